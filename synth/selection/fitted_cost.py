"""A cost made ready for one voice: fitted, embedded, put on a common scale, and cached."""

import sys
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np
from threadpoolctl import threadpool_limits

from costs import join_cost, spectra
from costs.common.arrays import Array
from costs.common.progress import Progress
from costs.join_cost import Distance, JoinCost, Side, checked_embed, checked_matrix, edge_length
from costs.phones import Phone
from costs.plugins import state
from costs.plugins.fingerprint import fingerprint
from costs.plugins.registry import blamed_on
from synth.selection import edges
from voices.store.units import first_half, second_half
from voices.store.voice import Voice

_BATCH_SAMPLES = 2**19  # on one side of the edges that are embedded at a time
_LARGEST_EXPONENT = 16
_CALIBRATION_EXAMPLES = 50  # of each phone


class Embeddings(NamedTuple):
    """A spectral cost that is the distance between two float32 rows, or its square."""

    ends: Array  # a row for each unit
    starts: Array
    squared: bool


def cached_for(
    voice: Voice, cost: state.PlugIn, kind: str, prepare: Callable[[], dict[str, Array]]
) -> dict[str, Array]:
    """Return what `prepare` gives, from the cache while the voice and the cost stay the same."""
    name = type(cost).__qualname__

    def make() -> dict[str, Array]:
        # On one thread, so that rounding does not depend on the number of cores.
        with blamed_on(name, kind), threadpool_limits(1):
            return prepare()

    if not (key := fingerprint(cost)):
        return make()
    engine = [__file__, edges.__file__, join_cost.__file__, spectra.__file__, state.__file__]
    entry = f"{kind} {name} in {sys.modules[type(cost).__module__].__file__}"
    return voice.derived(entry, make, code=engine, key=key)


class FittedCost:
    """`(matrix(...) - natural) * scale` is about 0 on natural joins and 1 on random ones."""

    def __init__(self, cost: JoinCost, voice: Voice, progress: Progress) -> None:
        arrays = cached_for(voice, cost, "join cost", lambda: _prepare(cost, voice, progress))
        self.cost = state.restore(cost, arrays)
        self.left, self.right = _sides(arrays)  # one row for each unit
        self.natural, self.scale = self._calibration = arrays["calibration"].tolist()
        # The search works in float32, which holds neither a very large or small cost, nor small
        # steps on a large one. Such a cost is rescaled before the search sees it.
        self._is_extreme = bool(self.scale) and not (
            1e-12 < self.scale < 1e12 and abs(self.natural) * self.scale < 100
        )
        if self._is_extreme:
            self.natural, self.scale = 0.0, 1.0

    @cached_property
    def embeddings(self) -> Embeddings | None:
        """What the search needs to work a `Distance` out by itself, if the cost is one."""
        if not _is_distance(self.cost, self.left) or self._is_extreme:
            return None
        return Embeddings(self.left, self.right, bool(cast(Distance, self.cost).squared))

    def matrix(self, left: Array, right: Array, phones: tuple[Phone, Phone]) -> Array:
        """Return the costs of joining units `left` to units `right`."""
        costs = checked_matrix(
            self.cost, self.left.take(left, 0), self.right.take(right, 0), phones
        )
        if self._is_extreme:
            natural, scale = self._calibration
            return (costs.astype(float) - natural) * scale
        return costs


def _is_distance(cost: JoinCost, embeddings: Array) -> bool:
    return type(cost).matrix is Distance.matrix and embeddings.dtype == np.float32


def _prepare(unfitted: JoinCost, voice: Voice, progress: Progress) -> dict[str, Array]:
    length = edge_length(unfitted, voice.sample_rate)
    learned = state.learn(unfitted, edges.NaturalFrames(voice, length=length, progress=progress))
    cost = state.restore(unfitted, learned)

    def embed_all(places: Array, side: Side) -> Array:
        size = max(_BATCH_SAMPLES // length, 1)
        firsts = range(0, len(places), size)
        for first in progress(firsts, "preparing the join cost", len(firsts)):
            batch = edges.edges_at(voice, places[first : first + size], side, length)
            embedded = checked_embed(cost, batch)
            if not first:
                rows = np.empty((len(places), embedded.shape[1]), embedded.dtype)
            rows[first : first + size] = embedded
        return rows

    cuts = voice.unit_starts
    if cost.same_on_both_sides:
        rows = {"cuts": embed_all(cuts, "right")}
    else:
        rows = {"left": embed_all(cuts[1:], "left"), "right": embed_all(cuts[:-1], "right")}
    if _is_distance(cost, _sides(rows)[0]):
        # Squares of very large or small numbers leave float32. A power of 2 changes no digit.
        _, exponent = np.frexp(max(np.abs(each).max() for each in rows.values()))
        if abs(exponent) > _LARGEST_EXPONENT:
            rows = {name: np.ldexp(each, -exponent) for name, each in rows.items()}
    return {**rows, **learned, "calibration": _calibrate(cost, voice, *_sides(rows))}


def _sides(rows: dict[str, Array]) -> tuple[Array, Array]:
    """Return the embeddings of each unit's end, and of its start."""
    return (
        (rows["cuts"][1:], rows["cuts"][:-1]) if "cuts" in rows else (rows["left"], rows["right"])
    )


def _calibrate(cost: JoinCost, voice: Voice, left: Array, right: Array) -> Array:
    """Return the mean cost of natural joins, and the scale that puts random ones 1 above it."""
    natural, random = [], []
    for phone, numbers in edges.examples(voice).items():
        some = numbers[:_CALIBRATION_EXAMPLES]
        matrix = checked_matrix(
            cost, left[first_half(some)], right[second_half(some)], (phone, phone)
        )
        if not np.isfinite(matrix).all():
            raise ValueError("matrix must be finite")
        natural.append(matrix.diagonal())
        random.append(matrix.ravel())
    # The worst joins are capped, so that a few huge costs do not set the scale.
    cap = np.quantile(np.concatenate(random), 0.9, method="higher")
    low, high = (np.concatenate(x).clip(max=cap).mean(dtype=float) for x in (natural, random))
    return np.array([low, 1 / (high - low) if high > low else 0])
