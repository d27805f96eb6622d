"""The default join cost: how unlike the two sounds are that the cross-fade will mix.

The other costs compare the frame before a join with the frame after it. But at a join both
recordings run on through the cut while one fades into the other. So this cost looks at the same
stretch of both, centred on the cut, and natural neighbours cost exactly nothing.
"""

from typing import Self

import numpy as np

from costs.common.arrays import Array
from costs.join_cost import Distance, Edges, NaturalJoins
from costs.spectra import mel_filters

_WINDOW_SECONDS = 0.04  # long enough to tell the harmonics apart, so that a step in pitch shows
_BANDS = 80
_HIGHEST_HERTZ = 8000
_LOUDNESS_EXPONENT = 0.3  # loudness grows as about this power of the intensity (Stevens, 1957)
_BANDS_IN_A_GROUP = 4  # for the envelope
_FLOOR = 1e-8  # of a group's power: 80 dB below full scale
_EXAMPLES = 300  # of each phone, to learn from


class Overlap(Distance):
    """Squared distance between the spectra that the cross-fade mixes, on axes learned per voice."""

    edge_seconds = _WINDOW_SECONDS / 2
    squared = True
    search_weight = 8
    prosody_weight = 1 / 12  # it hears steps in pitch and energy itself
    same_on_both_sides = True
    projection_: Array  # (features, size)

    def __init__(self, size: int = 32, envelope: float = 0.5) -> None:
        """`size` is the embedding's, and `envelope` the weight of the log envelope."""
        if size < 1 or not 0 <= envelope < np.inf:
            raise ValueError("size is at least 1, and envelope at least 0")
        self.size = size
        self.envelope = envelope

    def fit(self, natural: NaturalJoins) -> Self:
        """Keep the directions in which examples of one phone differ most: that is what joins do.

        These are the principal components of the features, each less the mean of its own phone.
        """
        spreads = []
        for edges, _ in natural.values():
            features = _features(edges[:_EXAMPLES])
            spreads.append(features - features.mean(axis=0))
        spread = np.concatenate(spreads).astype(float)
        # The two kinds of feature have different units. Scale each kind to a total variance of 1.
        variances = np.square(spread).mean(axis=0) + 1e-12
        scales = np.empty(len(variances))
        scales[:_BANDS] = 1 / np.sqrt(variances[:_BANDS].sum())
        scales[_BANDS:] = self.envelope / np.sqrt(variances[_BANDS:].sum())
        spread *= scales
        _, axes = np.linalg.eigh(spread.T @ spread)  # the largest come last
        self.projection_ = (scales[:, None] * axes[:, ::-1][:, : self.size]).astype(np.float32)
        return self

    def embed(self, edges: Edges) -> Array:
        return _features(edges) @ self.projection_


def _features(edges: Edges) -> Array:
    """Return the loudness in narrow bands, and then the log power in wide ones.

    Loudness is ruled by a vowel's strong harmonics. The logarithm also hears quiet consonants.
    """
    from scipy.fft import next_fast_len, rfft

    rate = edges.sample_rate
    half, cut = round(_WINDOW_SECONDS / 2 * rate), edges.samples.shape[1]
    window = np.hanning(2 * half).astype(np.float32) / half
    size = next_fast_len(3 * half, real=True)
    spectra = rfft(edges.around[:, cut - half : cut + half] * window, size)
    filters = mel_filters(rate, size, _BANDS, min(_HIGHEST_HERTZ, rate / 2))
    bands = (spectra.real**2 + spectra.imag**2) @ filters
    groups = bands.reshape(len(bands), -1, _BANDS_IN_A_GROUP).sum(axis=2)
    return np.hstack([bands**_LOUDNESS_EXPONENT, np.log(groups + _FLOOR)])
