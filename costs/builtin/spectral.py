"""The five distances of Karabetsos et al. (2010), between the frames on either side of a join.

The paper calls them E-MFCC, Mah-MFCC, KL-FFT, KL-LPC and ITAK. Last comes the baseline that
every join cost should beat.
"""

from typing import Self

import numpy as np

from costs import distances, lpc
from costs.common.arrays import Array
from costs.join_cost import Distance, Edges, JoinCost, NaturalJoins
from costs.spectra import mfcc, power_spectra


class Euclidean(Distance):
    """Euclidean distance between 12 MFCCs."""

    def embed(self, edges: Edges) -> Array:
        return mfcc(edges.frames, edges.sample_rate)


class Mahalanobis(Euclidean):
    """Distance between 12 MFCCs, whitened by their covariance in the voice.

    It is sqrt((x - y)' Σ⁻¹ (x - y)). With Σ⁻¹ = WW', that is the Euclidean distance from xW to yW.
    """

    whitening_: Array

    def fit(self, natural: NaturalJoins) -> Self:
        cepstra = np.concatenate([mfcc(e.frames, e.sample_rate) for e, _ in natural.values()])
        covariance = np.cov(cepstra.T, bias=True) + 1e-4 * np.eye(cepstra.shape[1])
        self.whitening_ = np.linalg.cholesky(np.linalg.inv(covariance)).astype(np.float32)
        return self

    def embed(self, edges: Edges) -> Array:
        return super().embed(edges) @ self.whitening_


class KullbackLeibler(JoinCost):
    """Symmetric Kullback-Leibler distance between FFT power spectra.

    With each spectrum scaled to sum to 1, it is the sum over frequencies of (p - q) log(p / q).
    """

    def embed(self, edges: Edges) -> Array:
        return distances.code_spectra(power_spectra(edges.frames, edges.sample_rate))

    def matrix(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        return distances.symmetric_kl(left, right)


class KullbackLeiblerLpc(KullbackLeibler):
    """Symmetric Kullback-Leibler distance between LPC envelopes."""

    def embed(self, edges: Edges) -> Array:
        return distances.code_spectra(lpc.envelopes(edges.frames, edges.sample_rate))


class Itakura(JoinCost):
    """Itakura distance: how much worse the right frame's LPC predicts the left frame.

    With the left frame's autocorrelation matrix R and filter a, and the right frame's filter b, it
    is log(b'Rb / a'Ra). Each diagonal of R holds one value, so b'Rb is R's first row dotted with
    b's autocorrelation. A left edge is therefore that row over a'Ra, and a right edge the other.
    """

    def embed(self, edges: Edges) -> Array:
        filters, correlations = lpc.predictors(edges.frames, edges.sample_rate)
        if edges.side == "left":
            return correlations
        terms = lpc.autocorrelations(filters, filters.shape[1])
        terms[:, 1:] *= 2  # these lags stand on both sides of R's diagonal
        return terms

    def matrix(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        return distances.log_dot(left, right)


class NoSpectrum(JoinCost):
    """No spectral term: only the engine's penalty, pitch and energy terms are left."""

    same_on_both_sides = True

    def embed(self, edges: Edges) -> Array:
        return np.zeros((len(edges), 1), np.uint8)

    def matrix(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        return np.zeros((len(left), len(right)), np.float32)
