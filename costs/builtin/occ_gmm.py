"""One-class classification of joins by Gaussian mixtures (Karabetsos et al., 2010).

A voice is full of perfect joins: every pair of adjacent frames is one. Each pair gives a vector x
of five distances, and each phone gets a mixture p(x) of its own vectors. No bad join is needed to
learn from. A join is as bad as its x is surprising, and an *outlier* if p(x) is below a threshold
θ, which is set to reject 15% of the natural pairs.
"""

from collections.abc import Iterator
from typing import Self

import numpy as np

from costs.builtin.combined import FiveDistances
from costs.builtin.mixture import fit_mixture, surprise
from costs.common.arrays import Array
from costs.join_cost import NaturalJoins
from costs.kernel import bare_kernel
from costs.phones import CLASSES, Phone

_FEWEST_PAIRS = 100  # a phone with fewer is modelled by its class, and such a class by all
_MOST_PAIRS = 2000  # for the model of a class
_RANKS = {name: rank for rank, name in enumerate(CLASSES)}


class OccGmm(FiveDistances):
    """One-class GMM over the five distances, soft decision."""

    # All of these are by the name of a phone or of a broad class.
    mixtures_: dict[str, Array]
    thresholds_: dict[str, float]  # -log θ
    medians_: dict[str, Array]  # of each feature, in natural joins
    median_surprises_: dict[str, float]  # -log p(medians)

    def __init__(self, rejection: float = 0.15, most_components: int = 14) -> None:
        if not 0 < rejection < 0.5 or most_components < 1:
            raise ValueError("rejection lies between 0 and 0.5, and most_components is at least 1")
        self.rejection = rejection
        self.most_components = most_components

    def fit(self, natural: NaturalJoins) -> Self:
        from joblib import Parallel, delayed

        super().fit(natural)
        sets: list[tuple[list[str], Array]] = []

        def tasks() -> Iterator[object]:  # lazy, so the progress of `natural` follows the fitting
            for phones, features in self._training_sets(natural):
                sets.append((phones, features))
                yield delayed(fit_mixture)(features, self.rejection, self.most_components)

        mixtures = Parallel(-1)(tasks())
        self.mixtures_, self.thresholds_, self.medians_, self.median_surprises_ = {}, {}, {}, {}
        for (names, features), mixture in zip(sets, mixtures, strict=True):
            threshold = np.quantile(surprise(features.T, mixture), 1 - self.rejection)
            medians = np.median(features, axis=0)
            for name in names:
                self.mixtures_[name], self.thresholds_[name] = mixture, float(threshold)
                self.medians_[name] = medians
                self.median_surprises_[name] = float(surprise(medians[:, None], mixture)[0])
        return self

    def discontinuity(self, left: Array, right: Array, phones: tuple[Phone, Phone]) -> Array:
        """The paper's soft decision, as log(θ / p(x)). It is above 0 for an outlier."""
        model = self._model_for(phones)
        return self._surprise(left, right, model) - self.thresholds_[model]

    def matrix(self, left: Array, right: Array, phones: tuple[Phone, Phone]) -> Array:
        """The search's form of that: sqrt(log(p(medians) / p(x))), and at least 0.

        p(x) is also low for frames that are unusually alike, which the search must not avoid. So
        each distance is first raised to its median. Surprise grows as the square of a distance,
        and the root undoes that.
        """
        model = self._model_for(phones)
        costs = self._surprise(left, right, model, self.medians_[model])
        _to_root_of_excess(costs, self.median_surprises_[model])
        return costs

    def _model_for(self, phones: tuple[Phone, Phone]) -> str:
        """Name the model for a join: the more sonorous phone's, or else that of its class."""
        phone, other = phones
        if (_RANKS[other.broad_class], other) < (_RANKS[phone.broad_class], phone):
            phone = other
        return phone if phone in self.mixtures_ else phone.broad_class

    def _surprise(
        self, left: Array, right: Array, model: str, floors: Array | None = None
    ) -> Array:
        features = self.features(left, right)
        columns = features.reshape(len(features), -1)
        return surprise(columns, self.mixtures_[model], floors).reshape(features.shape[1:])

    def _training_sets(self, natural: NaturalJoins) -> Iterator[tuple[list[str], Array]]:
        """Yield the phones or classes that share a model, and its training features."""
        found = {}
        for phone, features in self.natural_features(natural):
            found[phone] = features
            if len(features) >= _FEWEST_PAIRS:
                yield [phone], features

        fallbacks: dict[tuple[Phone, ...], list[str]] = {}  # classes, by the phones they learn from
        for name in CLASSES:
            kin = tuple(phone for phone in found if phone.broad_class == name)
            enough = sum(len(found[phone]) for phone in kin) >= _FEWEST_PAIRS
            fallbacks.setdefault(kin if enough else tuple(found), []).append(name)
        for sources, names in fallbacks.items():
            pooled = np.concatenate([found[source] for source in sources])
            yield names, np.random.default_rng(0).permutation(pooled)[:_MOST_PAIRS]


class OccGmmHard(OccGmm):
    """One-class GMM, hard decision: 1 for a join that it rejects, and otherwise 0."""

    def discontinuity(self, left: Array, right: Array, phones: tuple[Phone, Phone]) -> Array:
        return (super().discontinuity(left, right, phones) > 0).astype(np.float32)

    def matrix(self, left: Array, right: Array, phones: tuple[Phone, Phone]) -> Array:
        model = self._model_for(phones)
        limit = max(self.thresholds_[model], self.median_surprises_[model])
        return (self._surprise(left, right, model, self.medians_[model]) > limit).astype(np.float32)


class OccGmmTotal(OccGmm):
    """One-class GMM over the five distances and the steps in pitch and energy: the whole cost."""

    covers_prosody = True

    def features(self, left: Array, right: Array) -> Array:
        """Add the step in semitones, 0 unless both sides are voiced, and the step in dB."""
        one, other = self.records(left)[:, None], self.records(right)
        octaves = np.log2(np.maximum(one["f0"], 1)) - np.log2(np.maximum(other["f0"], 1))
        semitones = np.where((one["f0"] > 0) & (other["f0"] > 0), 12 * np.abs(octaves), 0)
        steps = [semitones, np.abs(one["energy"] - other["energy"])]
        return np.concatenate([super().features(left, right), steps])


@bare_kernel
def _to_root_of_excess(costs: Array, floor: float) -> None:
    """For a matrix this small, one kernel is quicker than three of numpy's functions."""
    for i in range(len(costs)):
        for j in range(costs.shape[1]):
            costs[i, j] = np.sqrt(max(costs[i, j] - np.float32(floor), np.float32(0)))
