import io
import tracemalloc
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile

from costs.audio.reading import read_audio, sample_rate_of
from costs.common.errors import UniselError

RATE = 24_000
_TIMES = np.arange(4 * RATE) / RATE
# Quiet and then rich, so that a coder's bit rate varies and the start misleads about the rest.
SOUND = (0.3 * np.sin(2 * np.pi * 60 * _TIMES**3) * (_TIMES > 1)).astype(np.float32)
CODERS = {
    "wav": ("wav", "pcm_s16le"),
    "flac": ("flac", "flac"),
    "aiff": ("aiff", "pcm_s16be"),
    "caf": ("caf", "pcm_s16le"),
    "opus": ("ogg", "libopus"),
    "mp3": ("mp3", "libmp3lame"),
    "m4a": ("ipod", "aac"),
    "aac": ("adts", "aac"),
    "webm": ("webm", "libopus"),
}


class Pipe(io.BytesIO):
    """A coder cannot go back to put the length into its header."""

    def seekable(self):
        return False


def write(path, audio=SOUND, *, piped=False, **options):
    container, codec = CODERS[path.suffix[1:]]
    pipe = Pipe()
    with av.open(pipe if piped else str(path), "w", container, options) as file:
        settings = {"abr": "1"} if container == "mp3" else {}
        stream = file.add_stream(codec, RATE, settings, layout="mono", bit_rate=48_000)
        frame = av.AudioFrame.from_ndarray(audio[None], "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    if piped:
        path.write_bytes(pipe.getvalue())
    return path


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 8 // 10 + 1])
    return path


def assert_whole(path):
    audio, rate = read_audio(path, longest=4)
    assert (rate, sample_rate_of(path), audio.dtype) == (RATE, RATE, np.float32)
    assert 0 <= len(audio) - len(SOUND) < 0.1 * RATE  # coders pad
    overlaps = np.correlate(np.pad(audio, 200), SOUND)
    assert overlaps.max() / (SOUND @ SOUND) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("suffix", CODERS)
def test_a_whole_file_is_read_and_a_truncated_one_refused(tmp_path, suffix):
    assert_whole(path := write(tmp_path / f"a.{suffix}"))
    with pytest.raises(UniselError, match="truncated"):
        read_audio(cut(path))


def test_a_truncated_m4a_is_refused_even_if_its_index_is_whole(tmp_path):
    with pytest.raises(UniselError, match="is truncated"):
        read_audio(cut(write(tmp_path / "a.m4a", movflags="faststart")))


@pytest.mark.parametrize("suffix", ["wav", "flac", "opus", "mp3", "aac", "webm"])
def test_a_file_that_was_written_to_a_pipe_is_read_whole(tmp_path, suffix):
    assert_whole(write(tmp_path / f"a.{suffix}", piped=True))


def test_tags_and_cover_art_are_no_part_of_an_mp3s_length(tmp_path):
    from matplotlib.image import imsave

    imsave(picture := io.BytesIO(), np.random.default_rng(0).random((200, 200)), format="png")

    def size(data):
        return bytes(len(data) >> shift & 127 for shift in (21, 14, 7, 0))

    fields = {b"APIC": b"\0image/png\0\3\0" + picture.getvalue(), b"TIT2": b"\3caf\xe9"}
    tags = b"".join(name + size(data) + b"\0\0" + data for name, data in fields.items())
    for piped in (False, True):
        path = write(tmp_path / "a.mp3", piped=piped, id3v2_version="0")
        path.write_bytes(b"ID3\4\0\0" + size(tags) + tags + path.read_bytes() + b"APETAGEX" * 300)
        assert_whole(path)


@pytest.mark.parametrize(
    ("kind", "subtype"),
    [
        *(("WAV", subtype) for subtype in ("PCM_U8", "PCM_16", "PCM_24", "FLOAT", "ULAW")),
        ("RF64", "PCM_16"),
        ("FLAC", "PCM_24"),
        ("OGG", "VORBIS"),
    ],
)
def test_the_samples_are_those_that_libsndfile_reads(tmp_path, kind, subtype):
    noise = np.random.default_rng(0).normal(0, 0.1, (64_000, 3))
    soundfile.write(path := tmp_path / "a", noise, 16_000, subtype, format=kind)
    right = soundfile.read(path, dtype="float32")[0].mean(axis=1)
    np.testing.assert_allclose(read_audio(path)[0], right, rtol=0, atol=1e-6)
    with pytest.raises(UniselError, match="truncated"):
        read_audio(cut(path))


@pytest.mark.parametrize(("right", "mixed"), [(1, 1), (-1, 1), (-0.5, 0.75), (0, 0.5)])
def test_an_inverted_channel_does_not_cancel_the_other(tmp_path, right, mixed):
    soundfile.write(path := tmp_path / "a.wav", np.outer(SOUND, [1, right]), RATE, "FLOAT")
    np.testing.assert_allclose(read_audio(path)[0], mixed * SOUND, atol=1e-6)


@pytest.mark.parametrize("piped", [False, True])
def test_a_long_file_is_refused_before_it_is_decoded(tmp_path, piped):
    path = write(tmp_path / "a.flac", np.zeros(200 * RATE, np.float32), piped=piped)
    tracemalloc.start()
    with pytest.raises(UniselError, match="longer than 120 s"):
        read_audio(path, longest=120)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6


@pytest.mark.parametrize(
    ("name", "playlist"),
    [
        ("list.wav", "ffconcat version 1.0\nfile other.mp3\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nother.mp3\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, name, playlist):
    write(tmp_path / "other.mp3")
    (path := tmp_path / name).write_text(playlist)
    av.open(str(path)).close()  # as FFmpeg would by itself
    with pytest.raises(UniselError, match="cannot be read as audio"):
        read_audio(path)


def test_a_name_is_never_an_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert_whole(write(tmp_path / "a.wav").rename(Path("concat:take 1%d?.wav")))


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"Hello.\n", "another kind")])
def test_what_is_not_audio_is_named(tmp_path, content, cause):
    (path := tmp_path / "a.mp3").write_bytes(content)
    with pytest.raises(UniselError, match=f"a.mp3 .*{cause}"):
        read_audio(path)
