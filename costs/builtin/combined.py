"""The five distances of `spectral` as one vector, and their average."""

from collections.abc import Iterator
from functools import cache
from typing import Self

import numpy as np

from costs import distances
from costs.builtin import spectral
from costs.common.arrays import Array
from costs.join_cost import Edges, JoinCost, NaturalJoins, pairwise_costs
from costs.lpc import lpc_order
from costs.phones import Phone
from costs.spectra import MFCC_COUNT, fft_size


class FiveDistances(JoinCost):
    """A base for costs that combine kl, kl-lpc, euclidean, mahalanobis and itakura, in that order.

    An embedding is one row of one type, and these five differ in type. So they are put in a numpy
    record, with the edge's pitch and energy, and the row holds that record's bytes.
    """

    search_width = 0.5
    whitening_: Array
    sample_rate_: int

    def fit(self, natural: NaturalJoins) -> Self:
        self.whitening_ = spectral.Mahalanobis().fit(natural).whitening_
        self.sample_rate_ = next(iter(natural.values()))[0].sample_rate
        return self

    def embed(self, edges: Edges) -> Array:
        records = np.zeros(len(edges), _record(self.sample_rate_))
        records["kl"] = spectral.KullbackLeibler().embed(edges)
        records["kl_lpc"] = spectral.KullbackLeiblerLpc().embed(edges)
        records["euclidean"] = spectral.Euclidean().embed(edges)
        records["mahalanobis"] = records["euclidean"] @ self.whitening_
        records["itakura"] = spectral.Itakura().embed(edges)
        records["f0"], records["energy"] = edges.f0, edges.energy
        return records[:, None].view(np.uint8)

    def records(self, rows: Array) -> Array:
        """View embeddings as the records that they hold."""
        return rows.view(_record(self.sample_rate_))[:, 0]

    def features(self, left: Array, right: Array) -> Array:
        """Return the (5, m, n) distances between m left and n right embeddings."""
        return distances.five_distances(left, right, _spans(self.sample_rate_))

    def natural_features(self, natural: NaturalJoins) -> Iterator[tuple[Phone, Array]]:
        """Yield each phone with the (pairs, features) of its natural joins."""
        for phone, (left, right) in natural.items():
            yield phone, pairwise_costs(self.features, self.embed(left), self.embed(right)).T


class Average(FiveDistances):
    """The mean of the five distances, each divided by its mean on natural joins."""

    weights_: Array

    def fit(self, natural: NaturalJoins) -> Self:
        super().fit(natural)
        means = np.concatenate([rows for _, rows in self.natural_features(natural)]).mean(axis=0)
        self.weights_ = 1 / (len(means) * np.maximum(means, 1e-6))
        return self

    def matrix(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        return np.einsum("k,kmn->mn", self.weights_, self.features(left, right))


@cache
def _record(sample_rate: int) -> np.dtype[np.void]:
    bins, lags = fft_size(sample_rate) // 2 + 1, lpc_order(sample_rate) + 1
    fields = [("kl", "u2", (bins,)), ("kl_lpc", "u2", (bins,))]
    fields += [("euclidean", "f4", (MFCC_COUNT,)), ("mahalanobis", "f4", (MFCC_COUNT,))]
    fields += [("itakura", "f8", (lags,))]
    return np.dtype([*fields, ("f0", "f4"), ("energy", "f4")], align=True)


@cache
def _spans(sample_rate: int) -> Array:
    """Return the bytes at which each of the five embeddings starts and ends in a record."""
    fields = list((_record(sample_rate).fields or {}).values())[:5]
    return np.array([(start, start + kind.itemsize) for kind, start, *_ in fields])
