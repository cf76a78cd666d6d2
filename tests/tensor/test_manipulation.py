import numpy as np
import pytest
from harness import bools, case, each_of, floats, ints, table
from hypothesis import given
from hypothesis import strategies as st

import paddle_jax as paddle

X, Y, CUBE = floats(3, 4), floats(3, 4, seed=1), floats(2, 3, 4)

test_shapes = table(
    case(
        "x.reshape([0, -1]), x.flatten(1), x.unsqueeze([0, 2]).squeeze(0), x.unflatten(2, [2, 2])",
        x=CUBE,
        any_batch=True,
    ),
    case(
        "x.transpose([2, 0, 1]), x.moveaxis(0, 2), x.flip([1]), x.roll(1, 2), x.rot90(1, [1, 2])",
        x=CUBE,
    ),
    case(
        "x.tile([2, 1]), x.expand([2, 3, 4]), x.repeat_interleave(2, 0), "
        "paddle.broadcast_tensors([x, y[:1]])",
        x=X,
        y=Y,
    ),
    *each_of(
        "stack hstack vstack dstack column_stack concat",
        "paddle.{0}([x, y])",
        x=X,
        y=Y,
        expect="np.{0}([x, y])",
    ),
    case("x.split([1, -1], 1), x.chunk(2, 1), x.unbind(), x.tensor_split(3, 1), x.unstack(1)", x=X),
    case(
        "paddle.slice(x, [1], [1], [3]), paddle.strided_slice(x, [1], [3], [0], [-2]), "
        "paddle.crop(x, [2, 2], [1, 1])",
        x=X,
    ),
    case(
        "x.diagonal(), x.tril(), x.triu(1), paddle.diag_embed(x), paddle.diag(x[0]), "
        "paddle.diagflat(x[0])",
        x=X,
        oracle="values",
    ),
    case("x.unfold(1, 2, 2), x.as_strided([2, 2], [4, 1])", x=X, oracle="values"),
    case("x.reshape([5, -1])", x=X, raises=ValueError),
    case("paddle.concat([x, x.T])", x=X, raises=ValueError),
)
test_gathering = table(
    case("x.gather(i), x.index_select(i, 1), x.take(i), x.gather_nd(i[:, None])", x=X, i=[2, 0, 2]),
    case("x.take_along_axis(i, 1), x.index_sample(i)", x=X, i=ints(3, 2, high=4)),
    case(
        "paddle.scatter(x, i, y[:2]), x.index_add(i, 0, y[:2]), x.index_fill(i, 1, 2.0)",
        x=X,
        y=Y,
        i=[2, 0],
    ),
    case(
        "paddle.scatter_nd_add(x, i[:, None], y), x.put_along_axis(i[:, None], y[:, :1], 1, 'add')",
        x=X,
        y=Y,
        i=[2, 0, 2],
    ),
    case(
        "x.masked_fill(m, 2.0), x.masked_scatter(m, y), x.select_scatter(y[0], 0, 1)",
        x=X,
        y=Y,
        m=bools(3, 4),
        oracle="values",
    ),
    case("x.gather(i)", x=X, i=[3], raises=IndexError, oracle=False),
)
test_creation = table(
    case(
        "paddle.zeros([2]), paddle.ones([2], 'int32'), paddle.full([1], 2), paddle.eye(2, 3), "
        "paddle.arange(1, 7, 2)"
    ),
    case(
        "paddle.linspace(0, 1, 4), paddle.logspace(0, 2, 3), paddle.tril_indices(3, 3), "
        "paddle.triu_indices(3, 3)"
    ),
    case(
        "paddle.full_like(x, 3), paddle.meshgrid(x[0], x[1]), paddle.vander(x[0], 3), "
        "paddle.complex(x, x)",
        x=X,
    ),
    case(
        "paddle.cartesian_prod([x[0], x[1]]), paddle.block_diag([x, x]), paddle.combinations(x[0])",
        x=X,
    ),
)


@given(st.permutations(range(3)), st.integers(0, 1))
def test_a_write_through_a_view_reaches_the_base(order, at):
    array = CUBE.copy()
    tensor = paddle.to_tensor(array)
    tensor.transpose(order)[at].scale_(2.0)
    array.transpose(order)[at] *= 2
    np.testing.assert_array_equal(tensor, array)


def test_both_spellings_of_a_keyword_are_refused():
    with pytest.raises(ValueError, match="alias"):
        paddle.sum(paddle.ones([2]), axis=0, dim=0)


@pytest.mark.parametrize(
    "code",
    [
        "rand([5])",
        "randn([5])",
        "randint(0, 9, [5])",
        "randperm(6)",
        "uniform([3], seed=5)",
        "nn.Linear(3, 2).weight",
    ],
)
def test_a_seed_gives_paddles_numbers(real_paddle, code):
    found = []
    for framework in (paddle, real_paddle):
        framework.seed(3)
        found.append(eval(f"framework.{code}").numpy())
    np.testing.assert_allclose(*found, rtol=1e-6)


def test_reshaping_back_and_forth_keeps_the_recipe_short():
    from paddle_jax._core.engine.views import view_steps

    base = x = paddle.zeros([2, 3])
    for at in range(6):
        x = x.reshape([-1])
        x[at] = at
        x = x.reshape([3, 2])
    assert (base.flatten().tolist(), len(view_steps(x._view))) == ([0, 1, 2, 3, 4, 5], 1)
