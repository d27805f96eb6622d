"""Linear prediction (LPC), by the autocorrelation method.

Each sample is predicted from those before it. The error, or *residual*, is the output of the
*inverse filter* a: e[n] = x[n] + a[1] x[n - 1] + ... + a[p] x[n - p]. The filter with the least
residual undoes the resonances of the mouth, so one over its response is the spectrum's envelope.
"""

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
    """Return r[lag] = sum over k of x[k] x[k + lag], for each row x."""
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
    """Return the best filter a for each autocorrelation r, and its residual power E.

    The Levinson-Durbin recursion starts from a = [1] and E = r[0]. Each order m then gives:

        reflection = -(a[0] r[m] + ... + a[m - 1] r[1]) / E
        a[k] += reflection * a[m - k], for all k at once
        E *= 1 - reflection²
    """
    filters, residuals = np.zeros(correlations.shape), np.empty(len(correlations))
    for i in range(len(correlations)):
        r, a = correlations[i], filters[i]
        a[0], residual = 1, r[0]
        for m in range(1, len(r)):
            reflection = 0.0
            for k in range(m):
                reflection -= a[k] * r[m - k] / residual
            for k in range(m // 2 + 1):  # in pairs, since each needs the other's old value
                a[k], a[m - k] = a[k] + reflection * a[m - k], a[m - k] + reflection * a[k]
            residual *= 1 - reflection**2
        residuals[i] = residual
    return filters, residuals
