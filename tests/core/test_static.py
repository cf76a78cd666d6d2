import re

import chex
import numpy as np
import pytest
from harness import floats, static_mode

import paddle_jax as paddle
from paddle_jax import static
from paddle_jax.nn import functional as F


def test_a_loop_and_a_branch_have_gradients():
    with static_mode() as (program, _):
        x, times = static.data("x", [None]), static.data("times", [], "int64")
        x.stop_gradient = False
        _, y = static.nn.while_loop(
            lambda i, y: i < times, lambda i, y: (i + 1, y * x), [paddle.zeros([], "int64"), x]
        )
        y = static.nn.cond(y.sum() > 0, lambda: y, lambda: -y)
        fetches = [y, *static.gradients(y, x)]
    assert np.concatenate(
        static.Executor().run(program, {"x": np.float32([-2]), "times": 2}, fetches)
    ).tolist() == [8, -12]


@pytest.mark.parametrize(
    "feed", [{}, {"pixels": np.ones((2, 4), "float32")}, {"pixels": np.ones((2, 3))}]
)
def test_a_bad_feed_is_named(feed):
    with static_mode(), pytest.raises(ValueError, match="pixels"):
        static.Executor().run(feed=feed, fetch_list=[static.data("pixels", [None, 3]).sum()])


def test_backward_is_refused_in_a_program():
    with static_mode(), pytest.raises(AssertionError, match="gradients"):
        static.data("x", [1]).backward()


def test_decompose_keeps_values_and_gradients():
    with static_mode() as (program, _):
        x = static.data("x", [3, 4])
        x.stop_gradient = False
        y = F.softmax(F.layer_norm(F.dropout(F.silu(x), 0.3), [4])).square()
        fetches = [y, *static.gradients(y, x)]
    found = []
    for _ in range(2):
        paddle.seed(0)
        found.append(static.Executor().run(program, {"x": floats(3, 4, dtype="float32")}, fetches))
        paddle.decomposition.decompose(program, [y])
    assert not [
        op
        for op in program.global_block().ops
        if re.search("softmax|dropout|layer_norm", op.name())
    ]
    chex.assert_trees_all_close(*found, atol=1e-5)
