import librosa
import numpy as np
import pytest
import scipy.signal

from costs.audio.samples import resample, to_float
from costs.pitch import track_pitch


@pytest.mark.parametrize("rate", [16_000, 44_100])
@pytest.mark.parametrize(("low", "high"), [(65, 90), (100, 140), (180, 260), (330, 450)])
def test_follows_a_gliding_vowel(rate, low, high):
    f0 = np.linspace(low, high, rate)
    source = sum(np.sin(2 * np.pi * k * f0.cumsum() / rate) / k for k in range(1, 9))
    vowel = 0.1 * (source + 3 * scipy.signal.lfilter(*scipy.signal.iirpeak(600, 5, rate), source))
    found = track_pitch(vowel, rate)
    np.testing.assert_allclose(found[3:-3], np.linspace(low, high, 101)[3:-3], rtol=0.02)


def test_noise_and_silence_are_unvoiced():
    assert not track_pitch(np.random.default_rng(0).normal(0, 0.1, 16_000), 16_000).any()
    assert not track_pitch(np.zeros(16_000), 16_000).any()


def test_agrees_with_pyin_on_speech(recordings):
    audio = resample(to_float(recordings[0].audio), 24_000, 16_000)
    settings = {"fmin": 80, "fmax": 500, "frame_length": 800, "hop_length": 160, "resolution": 0.25}
    reference, voiced, _ = librosa.pyin(audio, sr=16_000, **settings)
    found = track_pitch(audio, 16_000)[: len(voiced)]
    both = voiced & (found > 0)
    assert both.sum() > 0.8 * voiced.sum()
    assert np.mean(np.abs(12 * np.log2(found[both] / reference[both])) < 1) > 0.9
