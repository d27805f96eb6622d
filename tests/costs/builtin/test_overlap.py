import librosa
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from costs.builtin.overlap import Overlap
from costs.checks import made_up_joins


def joins(rate, seed):
    return made_up_joins(np.random.default_rng(seed), 150, rate)


def costs_of(cost, left, right):
    return cost.matrix(cost.embed(left), cost.embed(right), ("AA", "AA"))


@pytest.mark.parametrize(("rate", "size"), [(8000, 480), (16_000, 960), (24_000, 1440)])
def test_at_full_size_it_is_the_distance_between_librosas_loudness_spectra(rate, size):
    left, right = joins(rate, 0)
    middle = left.around[:, rate // 50 : 3 * rate // 50]
    power = np.abs(np.fft.rfft(middle * np.hanning(rate // 25), size)) ** 2
    settings = {"n_mels": 80, "fmax": min(8000, rate / 2), "htk": True, "norm": None}
    loudness = librosa.feature.melspectrogram(S=power.T, sr=rate, **settings).T ** 0.3
    expected = cdist(loudness, loudness, "sqeuclidean") / loudness.var(axis=0).sum()
    found = costs_of(Overlap(size=100, envelope=0).fit({"AA": (left, right)}), left, right)
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-4)


def test_the_learned_axes_keep_the_order_of_unseen_joins_and_natural_ones_are_free():
    natural, (left, right) = {"AA": joins(16_000, 0)}, joins(16_000, 1)
    small, full = (costs_of(Overlap(size).fit(natural), left, right) for size in (32, 100))
    assert np.corrcoef(small.ravel(), full.ravel())[0, 1] > 0.98
    assert not small.diagonal().any()
