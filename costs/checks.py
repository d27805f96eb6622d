"""A check that any join cost should pass, for its author's own tests."""

import zlib

import numpy as np

from costs.common.arrays import Array
from costs.join_cost import (
    Edges,
    JoinCost,
    Side,
    check_factors,
    checked_embed,
    checked_matrix,
    edge_length,
    touching_frames,
)
from costs.phones import PAUSE, Phone
from costs.plugins.state import learn, restore
from costs.spectra import decibels

_PAIRS = 24  # of each phone
# One phone of each class, as an English voice names them.
_VOWEL, _STOP = Phone("AA", "low", "back", True, "ɑ"), Phone("T", "stop", "ridge", False, "t")
_VOWELS = (_VOWEL, _VOWEL)
_PHONES = (
    _VOWEL,
    Phone("L", "liquid", "side", True, "l"),
    Phone("N", "nasal", "ridge", True, "n"),
    Phone("S", "fricative", "ridge", False, "s"),
    _STOP,
    PAUSE,
)


def check_join_cost(cost: JoinCost) -> None:
    """Raise AssertionError, with the reason, if the engine could not rely on `cost`.

    The cost is fitted to made-up vowels at two sample rates. It is not changed.

    >>> from costs.builtin.spectral import Euclidean
    >>> check_join_cost(Euclidean())
    """
    _require(isinstance(cost, JoinCost), "it must be an instance of a JoinCost subclass")
    for sample_rate in (16_000, 24_000):
        try:
            check_factors(cost)
            _check_at(cost, sample_rate)
        except ValueError as error:
            raise AssertionError(str(error)) from error


def _check_at(cost: JoinCost, sample_rate: int) -> None:
    random, length = np.random.default_rng(0), edge_length(cost, sample_rate)
    natural = {phone: made_up_joins(random, _PAIRS, sample_rate, length) for phone in _PHONES}
    try:
        learned = learn(cost, natural)
    except TypeError as error:
        raise AssertionError(f"what fit learns cannot be stored: {error}") from error
    _check_fitted(restore(cost, learned), *made_up_joins(random, _PAIRS, sample_rate, length))


def made_up_joins(
    random: np.random.Generator, count: int, rate: int, length: int | None = None
) -> tuple[Edges, Edges]:
    """Return the two sides of a natural join in each of `count` different steady vowels.

    A vowel is 30 harmonics of a random pitch, shaped by three random formants, and a little noise.
    """
    length = length or round(JoinCost.edge_seconds * rate)
    f0 = random.uniform(90, 260, count)
    harmonics = f0[:, None, None] * np.arange(1, 31)[:, None]
    formants = random.uniform((300, 900, 2300), (800, 2200, 3200), (count, 1, 3))
    gains = (1 / (1 + ((harmonics - formants) / 120) ** 2)).sum(axis=2, keepdims=True)
    cycles, phases = harmonics / rate, random.random(gains.shape)
    waves = random.normal(0, 1e-3, (count, 2 * length))
    for k in range(gains.shape[1]):
        turns = cycles[:, k] * np.arange(2 * length) + phases[:, k]
        waves += 0.05 * gains[:, k] * np.sin(2 * np.pi * turns)
    return edges_of_clips(waves, rate, "left", f0), edges_of_clips(waves, rate, "right", f0)


def edges_of_clips(clips: Array, sample_rate: int, side: Side, f0: Array) -> Edges:
    """Treat each row of `clips` as a recording, and cut it in the middle."""
    clips = clips.astype(np.float32)
    before, after = np.hsplit(clips, 2)
    samples, beyond = (before, after) if side == "left" else (after, before)
    names = [f"made_up_{zlib.crc32(clip.tobytes()):08x}" for clip in clips]
    return Edges(
        samples,
        beyond,
        sample_rate,
        side,
        f0=f0.astype(np.float32),
        energy=decibels(touching_frames(samples, sample_rate, side)),
        recording=np.array(names),
        time=np.full(len(clips), before.shape[1] / sample_rate),
        audio_of=dict(zip(names, clips, strict=True)).__getitem__,
    )


def _check_fitted(cost: JoinCost, left: Edges, right: Edges) -> None:
    one, other = _embed(cost, left), _embed(cost, right)
    _require(np.array_equal(_embed(cost, left), one), "embed must give the same every time")
    if cost.same_on_both_sides:
        _require(np.array_equal(one, other), "same_on_both_sides is set, but the sides differ")
    whole, again = _matrix(cost, one, other), _matrix(cost, one, other)
    _require(np.array_equal(whole, again), "matrix must give the same every time")

    def agrees(part: Array, expected: Array) -> bool:
        return np.allclose(part, expected, rtol=0.01, atol=0.01 * np.abs(whole).mean())

    for rows, columns in ((slice(1), slice(1)), (slice(2, 5), slice(3, 10))):
        part = _matrix(cost, one[rows], other[columns])
        _require(agrees(part, whole[rows, columns]), "a pair's cost must not depend on other rows")
        part = _matrix(cost, _embed(cost, left[rows]), _embed(cost, right[columns]))
        _require(agrees(part, whole[rows, columns]), "an embedding must not depend on its batch")
    for phone in _PHONES:
        for phones in ((phone, phone), (phone, _STOP), (PAUSE, phone)):
            _matrix(cost, one[:2], other[:3], phones)

    for name, change in (("digital silence", np.zeros_like), ("clipped frames", np.sign)):
        odd = [
            _embed(cost, edges_of_clips(change(e.around), e.sample_rate, e.side, 0 * e.f0))
            for e in (left, right)
        ]
        for pair in (odd, (odd[0], other), (one, odd[1])):
            _matrix(cost, pair[0], pair[1], on=f" on {name}")
    _require(whole.diagonal().mean() < whole.mean(), "natural joins must cost less than others")


def _embed(cost: JoinCost, edges: Edges) -> Array:
    copy = edges[np.arange(len(edges))]  # since the cost may write to its input
    return checked_embed(cost, copy).copy()


def _matrix(
    cost: JoinCost, left: Array, right: Array, phones: tuple[Phone, Phone] = _VOWELS, on: str = ""
) -> Array:
    costs = checked_matrix(cost, left.copy(), right.copy(), phones).copy()
    _require(np.isfinite(costs).all(), f"matrix must be finite{on}")
    return costs


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise AssertionError(rule)
