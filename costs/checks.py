"""A check that any join cost should pass, for its author's own tests."""

import numpy as np

from costs.join_cost import EDGE_SECONDS, Edges, JoinCost, checked_embed, checked_matrix
from costs.kernel import Array
from costs.phones import CLASS_OF
from costs.state import learn, restore

_PAIRS = 24  # of each phone


def check_join_cost(cost: JoinCost) -> None:
    """Raise AssertionError, with the reason, if the engine could not rely on `cost`.

    The cost is fitted to made-up vowels at two sample rates. It is not changed.

    >>> from costs.builtin.spectral import Euclidean
    >>> check_join_cost(Euclidean())
    """
    _require(isinstance(cost, JoinCost), "it must be an instance of a JoinCost subclass")
    for sample_rate in (16_000, 24_000):
        random = np.random.default_rng(0)
        natural = {phone: made_up_joins(random, _PAIRS, sample_rate) for phone in CLASS_OF}
        try:
            learned = learn(cost, natural)
        except TypeError as error:
            raise AssertionError(f"what fit learns cannot be stored: {error}") from error
        try:
            _check_fitted(restore(cost, learned), *made_up_joins(random, _PAIRS, sample_rate))
        except ValueError as error:
            raise AssertionError(str(error)) from error


def made_up_joins(random: "np.random.Generator", count: int, rate: int) -> tuple[Edges, Edges]:
    """Return the two sides of a natural join in each of `count` different steady vowels."""
    length = round(EDGE_SECONDS * rate)
    f0 = random.uniform(90, 260, (count, 1, 1))
    harmonics = f0 * np.arange(1, 31)[:, None]
    formants = random.uniform((300, 900, 2300), (800, 2200, 3200), (count, 1, 3))
    gains = (1 / (1 + ((harmonics - formants) / 120) ** 2)).sum(axis=2, keepdims=True)
    phases = 2 * np.pi * (harmonics * np.arange(2 * length) / rate + random.random(gains.shape))
    waves = 0.05 * (gains * np.sin(phases)).sum(axis=1) + random.normal(
        0, 1e-3, (count, 2 * length)
    )
    left, right = np.hsplit(waves.astype(np.float32), 2)
    pitch = f0.ravel().astype(np.float32)
    return Edges.measure(left, rate, "left", pitch), Edges.measure(right, rate, "right", pitch)


def _check_fitted(cost: JoinCost, left: Edges, right: Edges) -> None:
    one, other = _embed(cost, left), _embed(cost, right)
    _require(np.array_equal(_embed(cost, left), one), "embed must give the same every time")
    whole = _matrix(cost, one, other, ("AA", "AA"))
    same = np.array_equal(_matrix(cost, one, other, ("AA", "AA")), whole)
    _require(same, "matrix must give the same every time")

    def agrees(part: Array, expected: Array) -> bool:
        return np.allclose(part, expected, rtol=0.01, atol=0.01 * np.abs(whole).mean())

    for rows, columns in ((slice(1), slice(1)), (slice(2, 5), slice(3, 10))):
        part = _matrix(cost, one[rows], other[columns], ("AA", "AA"))
        _require(agrees(part, whole[rows, columns]), "a pair's cost must not depend on other rows")
        alone = _embed(cost, left[rows]), _embed(cost, right[columns])
        part = _matrix(cost, *alone, ("AA", "AA"))
        _require(agrees(part, whole[rows, columns]), "an embedding must not depend on its batch")
    for phone in CLASS_OF:
        for phones in ((phone, phone), (phone, "T"), ("PAU", phone)):
            _matrix(cost, one[:2], other[:3], phones)

    for name, change in (("digital silence", np.zeros_like), ("clipped frames", np.sign)):
        odd = [
            _embed(cost, Edges.measure(change(e.samples), e.sample_rate, e.side, 0 * e.f0))
            for e in (left, right)
        ]
        for pair in (odd, (odd[0], other), (one, odd[1])):
            _matrix(cost, pair[0], pair[1], ("AA", "AA"), f" on {name}")
    _require(whole.diagonal().mean() < whole.mean(), "natural joins must cost less than others")


def _embed(cost: JoinCost, edges: Edges) -> Array:
    copy = edges[np.arange(len(edges))]  # which the cost may alter
    return checked_embed(cost, copy).copy()


def _matrix(
    cost: JoinCost, left: Array, right: Array, phones: tuple[str, str], on: str = ""
) -> Array:
    costs = checked_matrix(cost, left.copy(), right.copy(), phones).copy()
    _require(np.isfinite(costs).all(), f"matrix must be finite{on}")
    return costs


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise AssertionError(rule)
