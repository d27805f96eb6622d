import numpy as np
import pytest
import soundfile


@pytest.fixture
def convert(unisel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda source, output: unisel("vc", "convert", "john", source, "-o", output)


@pytest.mark.parametrize("samples", [0, 1, 100])
def test_audio_too_short_for_speech_gets_a_message(convert, tmp_path, samples):
    soundfile.write("in.wav", np.full(samples, 0.5), 48_000)
    code, _, errors = convert("in.wav", "out.wav")
    assert (code, errors.count("\n")) == (1, 1)
    assert "too short" in errors
    assert not (tmp_path / "out.wav").exists()


@pytest.mark.parametrize("rate", [4000, 22_050, 192_000])
def test_the_shortest_audio_that_is_allowed_is_converted(convert, rate):
    soundfile.write("in.wav", np.random.default_rng(0).normal(0, 0.1, rate // 100 + 1), rate)
    assert convert("in.wav", "out.wav")[0] == 0
    assert soundfile.info("out.wav").frames == rate // 100 + 1


def test_stereo_with_an_inverted_channel_converts_as_mono_does(convert, recordings, tmp_path):
    audio = recordings[0].audio
    soundfile.write("mono.wav", audio, 24_000)
    soundfile.write("stereo.wav", np.column_stack([audio, -audio]), 24_000)
    assert convert("mono.wav", "a.wav")[0] == convert("stereo.wav", "b.wav")[0] == 0
    assert (tmp_path / "a.wav").read_bytes() == (tmp_path / "b.wav").read_bytes()
