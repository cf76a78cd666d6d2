import itertools

import numpy as np
import pytest
from harness import floats, ints

from paddle_jax._core.backends import arrays


@pytest.mark.parametrize("shape", [(2243, 3), (2, 1, 70, 20), (3, 1100, 1), (5, 4, 3)])
@pytest.mark.parametrize("function", [np.add, np.maximum])
@pytest.mark.parametrize("dtype", ["float32", "int8", "bool"])
def test_reductions_over_any_axes_of_any_layout(shape, function, dtype):
    whole = ints(*shape, low=-50, high=50).astype(dtype)
    whole.flags.writeable = False
    for x in whole, whole.T, np.moveaxis(whole, 0, -1), whole[::-1]:
        for count in range(x.ndim + 1):
            for axes in itertools.combinations(range(-1, x.ndim - 1), count):
                found = arrays.reduced(function, x, axes, keepdims=count == 1)
                expected = function.reduce(x, axes, dtype, keepdims=count == 1)
                np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize("axes", [(0,), (1,), (0, 2), (1, 2), (0, 1)])
def test_float32_sums_do_not_drift(axes):
    for shape in (100_000, 2, 2), (2, 100_000, 2), (3, 40, 1000):
        x = np.full(shape, 0.1, "float32")
        for each in x, x[::-1]:
            np.testing.assert_allclose(arrays.total(each, axes), x.sum(axes, float), 2e-6)


@pytest.mark.parametrize("axes", [(2,), (0, -2)])
@pytest.mark.parametrize("length", [2, 2000])
def test_a_sum_refuses_a_missing_or_repeated_axis(axes, length):
    with pytest.raises(ValueError, match="axis"):
        arrays.total(np.ones((length, 2)), axes)


@pytest.mark.parametrize(
    "shapes",
    [
        [(9,), (2, 9, 7)],
        [(7, 9), (9,)],
        [(9,), (9,)],
        [(7, 1), (3, 1, 5)],
        [(3, 4), (4, 9)],
        [(1, 9, 4), (4, 3)],
    ],
)
def test_products_in_blocks(shapes, monkeypatch):
    for name in "_FEW_MULTIPLICATIONS", "_MULTIPLICATIONS_PER_BLOCK", "_LEAST_ROWS":
        monkeypatch.setattr(arrays, name, 2)
    x, y = (floats(*shape) for shape in shapes)
    np.testing.assert_allclose(arrays.matmul(x, y), x @ y, 1e-12, strict=True)
