"""Each distance against its textbook formula, at the paper's settings and scaled from them."""

import librosa
import numpy as np
import pytest
import scipy.linalg
import scipy.signal
import scipy.spatial.distance
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from costs import distances, lpc, spectra
from costs.builtin.combined import Average
from costs.checks import made_up_joins
from costs.plugins.registry import JOIN_COSTS

PHONES = ("AA", "AA")
SETTINGS = {16_000: (320, 512, 18), 24_000: (480, 768, 27)}  # frame, FFT, LPC order


@pytest.fixture(params=SETTINGS)
def joins(request):
    return made_up_joins(np.random.default_rng(1), 41, request.param)


def matrix(name, left, right):
    cost = JOIN_COSTS.make(name).fit({"AA": (left, right)})
    return cost.matrix(cost.embed(left)[:7], cost.embed(right)[:9], PHONES)


def frames(edges):
    length = SETTINGS[edges.sample_rate][0]
    raw = edges.samples[:, -length:] if edges.side == "left" else edges.samples[:, :length]
    emphasised = librosa.effects.preemphasis(raw.astype(float), coef=0.97, zi=-0.97 * raw[:, :1])
    return emphasised * scipy.signal.windows.hamming(length)


def linear_prediction(edges):
    for r in librosa.autocorrelate(frames(edges), max_size=SETTINGS[edges.sample_rate][2] + 1):
        r[0] *= 1 + 1e-6
        yield np.append(1, -scipy.linalg.solve_toeplitz(r[:-1], r[1:])), scipy.linalg.toeplitz(r)


def table(distance, left, right):
    return [[distance(one, other) for other in right[:9]] for one in left[:7]]


def divergence(p, q):
    return scipy.stats.entropy(p, q) + scipy.stats.entropy(q, p)


def test_euclidean_and_mahalanobis(joins):
    left, right = (spectra.mfcc(edges.frames, edges.sample_rate) for edges in joins)
    expected = scipy.spatial.distance.cdist(left[:7], right[:9])
    np.testing.assert_allclose(matrix("euclidean", *joins), expected, rtol=1e-5)
    inverse = np.linalg.inv(np.cov(left.T, bias=True))
    expected = scipy.spatial.distance.cdist(left[:7], right[:9], "mahalanobis", VI=inverse)
    np.testing.assert_allclose(matrix("mahalanobis", *joins), expected, rtol=2e-3)


def test_kl(joins):
    size = SETTINGS[joins[0].sample_rate][1]
    powers = [np.abs(np.fft.rfft(frames(edges), size)) ** 2 for edges in joins]
    np.testing.assert_allclose(matrix("kl", *joins), table(divergence, *powers), rtol=0.01)


def test_kl_lpc(joins):
    bins = np.linspace(0, np.pi, SETTINGS[joins[0].sample_rate][1] // 2 + 1)
    powers = [
        [abs(scipy.signal.freqz(1, a, bins)[1]) ** 2 for a, _ in linear_prediction(e)]
        for e in joins
    ]
    found = matrix("kl-lpc", *joins)
    np.testing.assert_allclose(found, table(divergence, *powers), rtol=0.01, atol=1e-3)


def test_itakura(joins):
    def itakura(one, other):
        (a, correlations), (b, _) = one, other
        return np.log((b @ correlations @ b) / (a @ correlations @ a))

    expected = table(itakura, *(list(linear_prediction(edges)) for edges in joins))
    np.testing.assert_allclose(matrix("itakura", *joins), expected, rtol=1e-3, atol=1e-4)


def test_lpc_recovers_a_known_filter():
    known = [1, -1.2, 0.8]
    noise = np.random.default_rng(0).normal(0, 0.01, (1, 40_000))
    signal = scipy.signal.lfilter([1], np.convolve(known, [1, -0.97]), noise)  # undoes pre-emphasis
    np.testing.assert_allclose(lpc.predictors(signal, 16_000)[0][0], known + [0] * 16, atol=0.03)


def test_average_is_the_mean_of_the_five_on_a_common_scale(joins):
    parts = []
    for name in ("kl", "kl-lpc", "euclidean", "mahalanobis", "itakura"):
        cost = JOIN_COSTS.make(name).fit({"AA": joins})
        whole = cost.matrix(*map(cost.embed, joins), PHONES)
        parts.append(whole / whole.diagonal().mean())
    average = Average().fit({"AA": joins})
    found = average.matrix(*map(average.embed, joins), PHONES)
    np.testing.assert_allclose(found, np.mean(parts, axis=0), rtol=1e-4)


@given(st.integers(0, 2**32), st.integers(1, 9), st.integers(1, 9), st.integers(1, 40))
def test_kernels_at_any_shape(seed, m, n, width):
    random = np.random.default_rng(seed)
    left, right = (random.random((rows, width), np.float32) + 0.01 for rows in (m, n))
    expected = np.linalg.norm(left[:, None] - right, axis=2)
    np.testing.assert_allclose(distances.euclidean(left, right), expected, rtol=1e-5)
    found = distances.symmetric_kl(distances.code_spectra(left), distances.code_spectra(right))
    np.testing.assert_allclose(found, [[divergence(p, q) for q in right] for p in left], atol=0.02)


@pytest.mark.parametrize("kernel", [distances.euclidean, distances.symmetric_kl, distances.log_dot])
def test_rows_of_different_widths_never_reach_a_kernel(kernel):
    with pytest.raises(ValueError, match="cannot be compared"):
        kernel(np.ones((2, 3)), np.ones((2, 4)))
