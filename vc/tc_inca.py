"""TC-INCA: pairing the frames of two speakers who say different things.

Benisty, Malah and Crammer, "Non-parallel voice conversion using joint optimization of alignment
by temporal context and spectral distortion", ICASSP 2014. Equation numbers are theirs.
"""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from vc.matching import Frames, context_cost, nearest
from vc.regression import Regression

MOST_ITERATIONS = 30
_SETTLED = 0.002  # the share by which an iteration must lower the cost for another to follow


class Alignment(NamedTuple):
    """The pairs (k, p(k)) for each source context, and then (q(j), j) for each target context."""

    sources: Array
    targets: Array
    weights: Array
    forward: Regression  # F
    inverse: Regression
    costs: list[float]  # eq. 5 after each iteration, divided by the number of frames in it


def tc_inca(
    source: Frames,
    target: Frames,
    forward: Regression,
    inverse: Regression,
    *,
    context: int,
    ridge: float | None = None,
    iterations: Iterable[int] = range(MOST_ITERATIONS),
) -> Alignment:
    """Alternate matching and regression from a first `forward` and `inverse`.

    `context` is the paper's T, which is even; 0 gives INCA. With no `ridge`, the regression
    is the paper's. With one, it stays near the first mapping and keeps the other side's variance.
    As in the paper, x and y are the source's and target's frames, and k and j their centres.
    """
    x, y = source.values, target.values
    k, j = source.centres(context), target.centres(context)
    weights = np.ones(len(k) + len(j))
    if ridge is not None:  # give both directions equal weight, however few frames one side has
        weights = min(len(k), len(j)) / np.repeat([len(k), len(j)], [len(k), len(j)])
    converted, kept = [forward(x), inverse(y)], None
    iterations = iter(iterations)
    with ThreadPoolExecutor(2) as pool:
        for _ in iterations:
            queries = map(Frames, converted, (source.utterances, target.utterances), strict=True)
            p, q = pool.map(nearest, queries, (target, source), [context] * 2)  # eq. 13
            sources, targets = np.concatenate([k, q]), np.concatenate([p, j])
            fits = (
                pool.submit(_refit, forward, x, y, sources, targets, weights, ridge),  # eq. 14
                pool.submit(_refit, inverse, y, x, targets, sources, weights, ridge),
            )
            mappings = fits[0].result(), fits[1].result()
            converted = list(pool.map(Regression.__call__, mappings, (x, y)))
            cost = context_cost(converted[0], y, (k, p), context)  # eq. 5
            cost += context_cost(x, converted[1], (q, j), context)
            cost /= len(sources) * (context + 1)
            if kept and cost > kept.costs[-1]:  # possible, as eq. 14 fits only centre frames
                break
            settled = kept and cost > (1 - _SETTLED) * kept.costs[-1]
            costs = [*kept.costs, cost] if kept else [cost]
            kept = Alignment(sources, targets, weights, *mappings, costs)
            if settled:
                break
    deque(iterations, maxlen=0)  # lets a progress bar finish
    if kept is None:
        raise ValueError("there must be at least one iteration")
    return kept


def _refit(
    start: Regression,
    x: Array,
    y: Array,
    sources: Array,
    targets: Array,
    weights: Array,
    ridge: float | None,
) -> Regression:
    fitted = start.fit(x, sources, y[targets], weights, ridge or 0)
    return fitted if ridge is None else fitted.with_moments(x, y.mean(axis=0), y.std(axis=0))
