import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from costs.kernel.products import in_strips, product


@pytest.mark.parametrize("dtype", [np.float32, np.int8])
@given(st.integers(0, 2**32), st.integers(0, 5), st.integers(1, 50), st.integers(1, 200))
def test_a_product_in_strips_is_numpys(dtype, seed, rows, inputs, outputs):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, inputs)).astype(np.float32)
    weights = random.uniform(-99, 99, (inputs, outputs)).astype(dtype)
    found = product(values, in_strips(weights))
    np.testing.assert_allclose(found[:, :outputs], values.astype(float) @ weights, atol=0.01)
    assert not found[:, outputs:].any()


def test_values_that_do_not_fit_never_reach_the_kernel():
    with pytest.raises(ValueError, match="3 values cannot be given 2 weights"):
        product(np.ones((1, 3), np.float32), in_strips(np.ones((2, 5), np.float32)))
