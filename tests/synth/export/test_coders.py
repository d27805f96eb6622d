import io

import av
import numpy as np
import pytest
import soundfile
import soxr
from scipy.signal import correlate

from costs.common.errors import UniselError
from synth.export import ffmpeg
from synth.export.audio import encode, stream_audio
from synth.export.encoding import FORMATS, Encoding

RAW = {"pcm": "PCM_16", "mulaw": "ULAW", "ulaw": "ULAW", "alaw": "ALAW"}


@pytest.fixture(scope="module")
def sentences(tts):
    return [speech.audio for speech in tts.stream("The first is short. And here is one more.")]


def decoded(data, encoding):
    """libsndfile did not write these. It knows no AAC, nor a FLAC that gives no length."""
    file, rate = io.BytesIO(data), encoding.sample_rate
    if encoding.kind in RAW:
        raw = {"format": "RAW", "subtype": RAW[encoding.kind], "channels": 1, "samplerate": rate}
        return soundfile.read(file, **raw)[0]
    if encoding.kind not in ("aac", "flac"):
        return soundfile.read(file)[0]
    with av.open(file) as container:
        return np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])


def whole(pieces, rate, encoding):
    encode(file := io.BytesIO(), pieces, rate, encoding)
    return file.getvalue()


def streamed(pieces, rate, encoding):
    return b"".join(stream_audio(pieces, rate, encoding))


def assert_holds(audio, right, encoding):
    """A stream cannot tell its decoder to drop the coder's delay, nor what fills the last frame."""
    assert 0 <= len(audio) - len(right) < 0.3 * encoding.sample_rate
    delay = correlate(audio, right, "valid").argmax()
    least = 0.8 if encoding.kind == "opus" else 0.97  # it keeps a hiss's spectrum, not its samples
    assert np.corrcoef(audio[delay : delay + len(right)], right)[0, 1] > least


@pytest.mark.parametrize("write", [whole, streamed])
@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("own_rate", [8000, 24_000, 44_100])
def test_any_pieces_decode_to_the_speech(tts, sentences, kind, write, own_rate):
    audio = soxr.resample(np.concatenate(sentences), tts.sample_rate, own_rate)
    cuts = sorted([0, 0, 1, *np.random.default_rng(0).integers(len(audio), size=9)])
    encoding = Encoding.choose(kind, own_rate)
    heard = decoded(write(np.split(audio, cuts), own_rate, encoding), encoding)
    assert_holds(heard, soxr.resample(audio, own_rate, encoding.sample_rate), encoding)


@pytest.mark.parametrize("kind", [kind for kind in FORMATS if kind != "ogg"])
def test_a_sentence_is_out_before_the_next_is_asked_for(tts, sentences, kind):
    def pieces():
        yield sentences[0]
        raise InterruptedError

    encoding, chunks = Encoding.choose(kind, tts.sample_rate), []
    with pytest.raises(InterruptedError):
        chunks.extend(stream_audio(pieces(), tts.sample_rate, encoding))
    if kind == "opus":  # libsndfile wants the last page
        with av.open(io.BytesIO(b"".join(chunks))) as container:
            seconds = sum(frame.samples / frame.rate for frame in container.decode(audio=0))
    else:
        seconds = len(decoded(b"".join(chunks), encoding)) / encoding.sample_rate
    assert seconds > len(sentences[0]) / tts.sample_rate - 0.25  # its closing pause is 0.3 s


@pytest.mark.parametrize(
    ("kind", "bit_rate"),
    [("mp3", 32), ("mp3", 192), ("opus", 16), ("opus", 96), ("aac", 32), ("aac", 64)],
)
def test_the_bit_rate_sets_the_size(tts, sentences, kind, bit_rate):
    encoding = Encoding.choose(kind, tts.sample_rate, bit_rate=bit_rate)
    seconds = 3 * sum(map(len, sentences)) / tts.sample_rate
    size = len(whole(3 * sentences, tts.sample_rate, encoding))
    assert size * 8 / 1000 / seconds == pytest.approx(bit_rate, rel=0.25)


@pytest.mark.parametrize(("kind", "most"), [("opus", 36), ("mp3", 70), ("aac", 80)])
def test_the_default_sizes_in_kilobits(tts, sentences, kind, most):
    seconds = 3 * sum(map(len, sentences)) / tts.sample_rate
    size = len(whole(3 * sentences, tts.sample_rate, Encoding.choose(kind, tts.sample_rate)))
    assert most / 2 < size * 8 / 1000 / seconds < most


@pytest.mark.parametrize("kind", ["mp3", "opus"])
@pytest.mark.parametrize("rate", [8000, 24_000, 48_000])
def test_a_whole_file_starts_and_ends_on_time(kind, rate):
    click = np.zeros(6000, np.float32)
    click[2990:3011] = 0.5 * np.hanning(21)
    encoding = Encoding(kind, rate)
    heard = decoded(whole([click], rate, encoding), encoding)
    assert (len(heard), heard.argmax()) == (6000, pytest.approx(3000, abs=3))


@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize("kind", ["mp3", "opus", "aac", "flac", "mulaw", "alaw"])
def test_ffmpeg_knows_every_option(kind, live, caplog, monkeypatch):
    """It passes over an unknown one. PyAV keeps those of a coder, and logs those of a container."""
    tracks, add = [], ffmpeg._add_track
    monkeypatch.setattr(
        ffmpeg, "_add_track", lambda *a, **k: tracks.append(add(*a, **k)) or tracks[0]
    )
    pieces, encoding = [np.zeros(24_000, np.int16)], Encoding.choose(kind, 24_000)
    steps = ffmpeg.code_compressed(io.BytesIO(), pieces, encoding, live=live)
    next(steps)
    assert not tracks[0].codec_context.options
    list(steps)
    assert not caplog.text


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (("wav", 24_000, None, 64), "only mp3, opus and aac"),
        (("mp3", 24_000, 24_000, 192), "144, 160"),
        (("mp3", 24_000, None, 0), "bit rates 8, 16"),
        (("opus", 24_000, None, 64_000), "6 to 256"),
        (("alaw", 24_000, 16_000), "only the sample rate 8000"),
        (("wav", 24_000, 0), "from 8000"),
    ],
)
def test_what_a_format_lacks_is_refused(asked, cause):
    with pytest.raises(UniselError, match=cause):
        Encoding.choose(*asked)
