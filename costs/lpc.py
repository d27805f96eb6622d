"""Linear prediction by the autocorrelation method."""

import numpy as np

from costs.common.arrays import Array
from costs.kernel import kernel
from costs.spectra import POWER_FLOOR, fft_size, windowed

# A floor of white noise 60 dB down, without which band-limited audio has no stable predictor.
_NOISE_FLOOR = 1e-6


def lpc_order(sample_rate: int) -> int:
    return round(18 * sample_rate / 16_000)


def predictors(frames: Array, sample_rate: int) -> tuple[Array, Array]:
    """Return the inverse filters [1, a1, ...] of (n, length) frames, and their autocorrelations.

    Both are (n, order + 1). An autocorrelation is divided by its own filter's residual power.
    """
    correlations = autocorrelations(windowed(frames).astype(float), lpc_order(sample_rate) + 1)
    correlations[:, 0] += _NOISE_FLOOR * correlations[:, 0] + POWER_FLOOR
    filters, residuals = _levinson(correlations)
    return filters, correlations / residuals[:, None]


def envelopes(frames: Array, sample_rate: int) -> Array:
    """Return the (n, fft_size / 2 + 1) LPC power spectra, without gain."""
    from scipy.fft import rfft

    responses = rfft(predictors(frames, sample_rate)[0].astype(np.float32), fft_size(sample_rate))
    return 1 / (responses.real**2 + responses.imag**2)


@kernel
def autocorrelations(rows: Array, lags: int) -> Array:
    sums = np.empty((len(rows), lags))
    for i in range(len(rows)):
        for lag in range(lags):
            row, later, total = rows[i], rows[i, lag:], 0.0
            for k in range(len(later)):
                total += row[k] * later[k]
            sums[i, lag] = total
    return sums


@kernel
def _levinson(correlations: Array) -> tuple[Array, Array]:
    filters, residuals = np.zeros(correlations.shape), np.empty(len(correlations))
    for i in range(len(correlations)):
        r, a = correlations[i], filters[i]
        a[0], residual = 1, r[0]
        for order in range(1, len(r)):
            reflection = 0.0
            for k in range(order):
                reflection -= a[k] * r[order - k] / residual
            for k in range(order // 2 + 1):
                low, high = a[k], a[order - k]
                a[k], a[order - k] = low + reflection * high, high + reflection * low
            residual *= 1 - reflection**2
        residuals[i] = residual
    return filters, residuals
