import librosa
import numpy as np
import pytest
import scipy.signal

from costs import spectra


@pytest.mark.parametrize(("rate", "length", "size"), [(16_000, 320, 512), (24_000, 480, 768)])
def test_mfcc_agrees_with_librosa(rate, length, size):
    frames = np.random.default_rng(0).normal(0, 0.1, (5, length)).astype(np.float32)
    frames[:, 0] = 0  # so that the filter's start does not matter
    emphasised = scipy.signal.lfilter([1, -0.97], 1, frames)
    power = np.abs(np.fft.rfft(emphasised * scipy.signal.windows.hamming(length), size)) ** 2
    bands = librosa.feature.melspectrogram(S=power.T, sr=rate, n_mels=26, htk=True, norm=None)
    expected = librosa.feature.mfcc(S=np.log(bands), n_mfcc=13)[1:].T
    np.testing.assert_allclose(spectra.mfcc(frames, rate), expected, atol=1e-3)


def test_a_full_scale_sine_is_3_db_down():
    sine = np.sin(2 * np.pi * np.arange(320) / 32)
    assert spectra.decibels(sine[None])[0] == pytest.approx(-3.01, abs=0.01)


def test_frames_are_centred_on_every_hop():
    frames = spectra.centred_frames(np.arange(1, 11), 4, 5)
    assert frames.tolist() == [[0, 0, 1, 2], [4, 5, 6, 7], [9, 10, 0, 0]]
