"""A join cost made ready for one voice: fitted, embedded, put on a common scale, and cached."""

import sys

import numpy as np

from costs import state
from costs.fingerprint import fingerprint
from costs.join_cost import JoinCost, Side, checked_embed, checked_matrix
from costs.kernel import Array
from costs.progress import Progress
from costs.registry import blamed_on
from synth.selection import edges
from voices.store.units import first_half, second_half
from voices.store.voice import Voice

_BATCH = 1024  # edges embedded at a time
_CALIBRATION_EXAMPLES = 50  # of each phone


class FittedCost:
    """`(matrix(...) - natural) * scale` is about 0 on natural joins and 1 on random ones."""

    def __init__(self, cost: JoinCost, voice: Voice, progress: Progress) -> None:
        self.name = type(cost).__qualname__

        def make() -> dict[str, Array]:
            from threadpoolctl import threadpool_limits

            # On one thread, so that rounding does not depend on the number of cores.
            with blamed_on(self.name), threadpool_limits(1):
                return _prepare(cost, voice, progress)

        if key := fingerprint(cost):
            engine = [__file__, edges.__file__, state.__file__]
            name = f"join cost {self.name} in {sys.modules[type(cost).__module__].__file__}"
            arrays = voice.derived(name, make, code=engine, key=key)
        else:
            arrays = make()
        self.cost = state.restore(cost, arrays)
        self.left, self.right = arrays["left"], arrays["right"]  # one row for each unit
        self.natural, self.scale = arrays["calibration"].tolist()

    def matrix(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        """Return the unscaled costs of joining units `left` to units `right`."""
        return checked_matrix(self.cost, self.left.take(left, 0), self.right.take(right, 0), phones)


def _prepare(unfitted: JoinCost, voice: Voice, progress: Progress) -> dict[str, Array]:
    learned = state.learn(unfitted, edges.NaturalFrames(voice, progress=progress))
    cost = state.restore(unfitted, learned)
    places: dict[Side, Array] = {"left": voice.unit_starts[1:], "right": voice.unit_starts[:-1]}
    rows: dict[str, Array] = {}
    firsts = range(0, len(voice.measures), _BATCH)
    for first in progress(firsts, "preparing the join cost", len(firsts)):
        for side, every in places.items():
            batch = edges.edges_at(voice, every[first : first + _BATCH], side)
            embedded = checked_embed(cost, batch)
            if not first:
                rows[side] = np.empty((len(every), embedded.shape[1]), embedded.dtype)
            rows[side][first : first + _BATCH] = embedded
    return {**rows, **learned, "calibration": _calibrate(cost, voice, rows["left"], rows["right"])}


def _calibrate(cost: JoinCost, voice: Voice, left: Array, right: Array) -> Array:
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
    # Capped, so that a cost with a long tail is scaled by its usual values.
    cap = np.quantile(np.concatenate(random), 0.9, method="higher")
    low, high = (np.concatenate(x).clip(max=cap).mean(dtype=float) for x in (natural, random))
    return np.array([low, 1 / (high - low) if high > low else 0])
