import numpy as np
import pytest
from harness import bools, case, compiles_nothing, floats, ints, table
from hypothesis import given
from hypothesis.extra.numpy import basic_indices

import paddle_jax as paddle

X = floats(4, 3, 5)

test_getitem = table(
    case("x[1]", x=X, expect="x[1]", any_batch=True),
    case("x[-1, None, ..., 1:4]", x=X, expect="x[-1, None, ..., 1:4]", any_batch=True),
    case("x[1:, ::-1, 1::2]", x=X, expect="x[1:, ::-1, 1::2]", any_batch=True),
    case("x[3:1]", x=X, expect="x[3:1]", oracle="values"),
    case("x[i]", x=X, i=np.int64(2), expect="x[i]"),
    case("x[:i]", x=X, i=np.int64(2), expect="x[:i]"),
    case("x[[0, 0, -1]]", x=X, expect="x[[0, 0, -1]]", any_batch=True),
    case("x[i, :, i]", x=X, i=ints(2, high=4), expect="x[i, :, i]"),
    case("x[0, :, i]", x=X, i=ints(2, high=4), expect="x[0][:, i]"),
    case("x[m]", x=X, m=bools(4, 3), expect="x[m]"),
    case("x[:, m] * 2", x=X, m=np.array([True, False, True]), expect="x[:, m] * 2"),
    case("x[True]", x=X, expect="x[None]"),
    case("x[4]", x=X, raises=IndexError),
    case("x[0, 0, 0, 0]", x=X, raises=IndexError),
    case("x[m]", x=X, m=bools(3), raises=IndexError),
    case("x[[4]]", x=X, raises=IndexError, oracle=False),
    case("x[1.0]", x=X, raises=ValueError),
)


def assigned(index, value, **inputs):
    code = f"(lambda y: [y.__setitem__(np.s_[{index}], {value}), y][1])(x * 1)"
    expected = X.copy()
    expected[eval(f"np.s_[{index}]", {"np": np}, inputs)] = eval(value, {}, inputs)
    return case(code, x=X, expect=expected, **inputs)


test_setitem = table(
    assigned("1", "2.5"),
    assigned("1:3, ::-1", "v", v=floats(3, 1), oracle="values"),
    assigned("..., 1::2", "v", v=floats(2)),
    assigned("[2, 0], 1", "v", v=floats(2, 5), oracle="values"),
    assigned("m", "0", m=bools(4, 3)),
    assigned("m", "v", m=np.array([True, False, False, True]), v=floats(2, 3, 5), oracle="values"),
    case("x.__setitem__(0, v)", x=X, v=floats(4), raises=ValueError),
)


@given(basic_indices((3, 2, 4), allow_newaxis=True))
def test_a_write_through_any_basic_view_matches_numpy(index):
    expected = floats(3, 2, 4)
    x = paddle.to_tensor(expected)
    x[index][...] = paddle.to_tensor(np.asarray(expected[index] * 2))
    expected[index] *= 2
    np.testing.assert_array_equal(x.numpy(), expected)


@pytest.mark.usefixtures("always_compiled")
def test_moving_indices_compile_nothing():
    x = paddle.to_tensor(floats(8, 2))
    x[1], x[1:3]
    with compiles_nothing():
        assert [x[i].numpy()[0] for i in range(8)] == x.numpy()[:, 0].tolist()
        np.testing.assert_array_equal(x[4:6].numpy(), x.numpy()[4:6])


def test_a_failed_assignment_to_a_large_tensor_loses_nothing():
    x = paddle.to_tensor(np.ones(100_000, "float32")) * 2
    with pytest.raises(IndexError, match="index 100000 is out of bounds"):
        x[[0, 100_000]] = 0
    assert x.numpy().min() == 2
