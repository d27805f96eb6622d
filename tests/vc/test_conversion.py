import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st

import vc
from costs.audio.samples import to_float
from costs.common.errors import UniselError
from costs.pitch import track_pitch
from costs.spectra import centred_frames, mfcc
from vc.speaker import Speaker

RATE, SLOWER = 24_000, 20_400  # played slower, the voice is a larger person's


@pytest.fixture(scope="module")
def sounds(recordings):
    return [to_float(recording.audio) for recording in recordings]


@pytest.fixture(scope="module")
def train(sounds):
    def run(**settings):
        source, target = [(s, RATE) for s in sounds[:12]], [(s, SLOWER) for s in sounds[12:20]]
        return vc.train(source, target, vc.Settings(**settings))

    return run


@pytest.fixture(scope="module")
def model(train):
    return train()


def test_a_larger_speaker_is_learned_from_other_sentences(model, sounds):
    def spectra(audio):
        return mfcc(centred_frames(soxr.resample(audio, RATE, 16_000), 400, 160), 16_000)

    assert model.facts.warp == pytest.approx(SLOWER / RATE, abs=0.03)
    audio = sounds[25]
    converted = vc.Converter(model).convert(audio, RATE)
    assert (len(converted), converted.dtype) == (len(audio), np.float32)
    assert np.std(converted) == pytest.approx(np.std(audio), rel=0.2)
    before, after = track_pitch(audio, RATE), track_pitch(converted, RATE)
    voiced = np.flatnonzero(before * after)
    assert np.median(after[voiced] / before[voiced]) == pytest.approx(SLOWER / RATE, abs=0.05)
    truth = spectra(soxr.resample(audio, SLOWER, RATE))[np.rint(voiced * RATE / SLOWER).astype(int)]
    far, near = (np.mean((spectra(x)[voiced] - truth) ** 2) for x in (audio, converted))
    assert near < 0.4 * far


def test_training_is_repeatable_and_the_file_holds_it_all(model, train, sounds):
    assert train().to_bytes() == model.to_bytes()
    again = vc.Model.read(io.BytesIO(model.to_bytes()), "it")
    assert str(again) == str(model)
    assert np.array_equal(*(vc.Converter(m).convert(sounds[0], RATE) for m in (model, again)))


def test_less_likeness_drops_the_broad_shape_and_tames_the_rest(train, model):
    full, none = model.mapping.corrections, train(likeness=0).mapping.corrections
    assert (full[:, :8].any(), none[:, :8].any()) == (True, False)
    assert 0 < np.median(abs(none[:, 8:])) < 0.5 * np.median(abs(full[:, 8:]))


def test_each_setting_can_be_overridden(train, model):
    other = train(context=2, mixtures=3, target_pitch=(90, 400), silence_db=20, paper=True)
    assert (other.facts.context, other.facts.warp, other.target_pitch[:2]) == (2, 1, (90, 400))
    assert len(other.mapping.mixture.constants) == 3
    assert other.facts.target_seconds < model.facts.target_seconds


@pytest.mark.parametrize(
    "bad",
    [
        {"context": 3},
        {"mixtures": 0},
        {"source_pitch": (300, 100)},
        {"silence_db": np.nan},
        {"likeness": 2},
    ],
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(UniselError):
        vc.Settings(**bad)


def test_one_long_file_gives_what_many_short_ones_do_and_a_large_source_is_sampled(sounds):
    many = Speaker.hear([(s, RATE) for s in sounds[:20]], "x")
    one = Speaker.hear([(np.concatenate(sounds[:20]), RATE)], "x")
    assert one.seconds == pytest.approx(many.seconds, rel=0.05)
    assert one.pitch == pytest.approx(many.pitch, rel=0.05)
    remaining = iter([(s, RATE) for s in sounds])
    assert 10 <= Speaker.hear(remaining, "x", most_seconds=10).seconds < 20
    assert len(list(remaining)) > len(sounds) / 2


def test_silence_hiss_and_hum_are_no_speech(sounds):
    hiss = np.random.default_rng(0).normal(0, 0.1, 20 * RATE)
    noises = [0 * hiss, hiss, np.sin(np.arange(20 * RATE) * 2 * np.pi * 60 / RATE), hiss[:0]]
    with pytest.raises(UniselError, match=r"target has [12]\.\d s of speech, and at least 5 s"):
        vc.train([], [(sound, RATE) for sound in (*noises, sounds[0][: 2 * RATE])])


@given(
    st.integers(0, 999), st.integers(0, 6000), st.sampled_from([8000, 11_025, 48_000]), st.data()
)
def test_any_audio_keeps_its_length_and_does_not_clip(model, seed, length, rate, data):
    random = np.random.default_rng(seed)
    waves = [random.uniform(-1, 1, length), np.sign(np.sin(np.arange(length) / 9)), np.ones(length)]
    audio = data.draw(st.sampled_from(waves)) * data.draw(st.sampled_from([0, 1e-20, 1e-4, 1]))
    converted = vc.Converter(model).convert(audio, rate)
    assert len(converted) == length
    assert np.all(np.abs(converted) < 1)


def test_a_stranger_is_told_from_the_source(model, sounds):
    audio, converter = np.concatenate(sounds[25:28]), vc.Converter(model)
    assert not converter.is_stranger(0.1 * audio, RATE)
    assert converter.is_stranger(audio, 18_000)


def rewritten(model, members):
    with zipfile.ZipFile(io.BytesIO(model.to_bytes())) as old:
        content = {Path(name).stem: (name, old.read(name)) for name in old.namelist()}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for stem, (name, data) in content.items():
            with new.open(name, "w") as file:
                if isinstance(change := members.get(stem, data), np.ndarray):
                    np.save(file, change)
                else:
                    file.write(
                        json.dumps(json.loads(data) | change).encode()
                        if isinstance(change, dict)
                        else change
                    )
    return buffer


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"model": {"version": 2}}, "upgrade unisel"),
        (
            {"model": {"target_pitch": {"lowest": 1, "highest": 2, "mean": 90, "deviation": 1}}},
            "pitch",
        ),
        ({"model": b"[" * 100_000}, "damaged"),
        ({"base": np.array([print])}, "pickle"),
        ({"base": np.zeros((3, 3), "f4")}, "wrong shape"),
        ({"base": np.full((42, 41), np.nan, "f4")}, "values"),
        ({"base": bytes(5_000_000)}, "too large"),
    ],
)
def test_a_newer_or_unsound_file_is_refused(model, members, cause):
    with pytest.raises(UniselError, match=cause):
        vc.Model.read(rewritten(model, members), "it")


@given(st.floats(0, 0.999), st.booleans())
def test_a_damaged_file_is_refused_or_else_whole(model, share, cut):
    data = bytearray(whole := model.to_bytes())
    data[int(share * len(data))] ^= 0x55
    try:
        read = vc.Model.read(io.BytesIO(data[: int(share * len(data))] if cut else data), "it")
    except UniselError as error:
        assert "it is not a conversion model" in str(error)
    else:
        assert read.to_bytes() == whole


def test_a_rate_too_low_for_speech_is_refused(model):
    with pytest.raises(UniselError, match="sample rate"):
        vc.Converter(model).convert(np.ones(999), 40)
