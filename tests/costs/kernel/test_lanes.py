import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from costs.kernel import kernel, lanes
from costs.kernel.lanes import WIDEST

WIDTH = 32


@kernel
def everything(rows, start, number, out, whole):
    one, other = lanes.load(rows, (0, start), WIDTH), lanes.load(rows, (1, start), WIDTH)
    lanes.prefetch(rows, (10**9, -5))
    mixed = (lanes.full(WIDTH, number) + one) * other - 2 * abs(one - lanes.numbered(WIDTH))
    mixed /= lanes.maximum(other, 1) + lanes.sqrt(abs(lanes.minimum(one, other) + 0.5))
    lanes.store(out, (0, 1), lanes.where(one < other, mixed, number))
    lanes.store(out, (1, 0), lanes.exp(one * 0.75))
    lanes.store(out, (2, 0), lanes.gather(rows[1], WIDTH - lanes.numbered(WIDTH)))
    lanes.store(whole, 0, lanes.numbered(WIDTH) + start)
    masks = [one <= other, one > number, number >= other, one == other, one != other, one < 0]
    return (
        [float(lanes.bits(mask)) for mask in masks]
        + [float(lanes.count(mask)) for mask in masks]
        + [float(lanes.total(one)), float(lanes.lowest(other)), float(lanes.first_bit(start + 1))]
    )


@pytest.mark.parametrize("dtype", [np.float32, np.int8, np.uint8, np.int16, np.uint16, np.int32])
@given(seed=st.integers(0, 2**32), start=st.integers(0, 8))
def test_compiled_lanes_do_what_numpy_does(dtype, seed, start):
    random = np.random.default_rng(seed)
    rows = random.integers(-128, 128, (2, WIDTH + 8)).astype(dtype)
    results = []
    for function, given_rows in ((everything, rows), (everything.__wrapped__, rows.astype("f4"))):
        out, whole = np.zeros((3, WIDTH + 1), np.float32), np.zeros(WIDTH, np.int32)
        results.append((function(given_rows, start, 3.0, out, whole), out, whole))
    for found, wanted in zip(*results, strict=True):
        np.testing.assert_allclose(found, wanted, rtol=2e-5)
    assert results[0][0] == results[1][0]


@kernel
def negatives(values):
    return lanes.bits(lanes.load(values, 0, WIDEST) < 0)


def test_the_last_of_the_widest_lanes_has_a_bit():
    values = np.ones(WIDEST, np.float32)
    values[[1, -1]] = -1
    assert negatives(values) == negatives.__wrapped__(values) == 2 - 2**63


def test_a_read_past_the_end_is_caught_when_bounds_are_checked():
    import costs.kernel.lanes_code  # noqa: F401

    checked = numba.njit(boundscheck=True)(negatives.__wrapped__)
    assert checked(np.ones(WIDEST, np.float32)) == 0
    with pytest.raises(IndexError):
        checked(np.ones(WIDEST - 1, np.float32))
