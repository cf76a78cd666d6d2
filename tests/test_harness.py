"""The harness fails the cases that it should."""

import pytest
import ways
from harness import case, check, floats

import paddle_jax as paddle


@pytest.mark.parametrize(
    ("code", "complaint"),
    [("x.detach() * 2", "no output has a gradient"), ("x.detach() * x", "finite differences")],
)
def test_a_lost_gradient_fails(code, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check(case(code, x=floats(3), oracle=False))


@pytest.mark.parametrize("way", [ways.recorded, ways.as_a_graph])
def test_eager_code_does_not_pass_for_compiled_code(way):
    with pytest.raises(AssertionError, match=r"no op was deferred|no graph ran"), way():
        paddle.ones([2]).exp()


def test_compiled_code_does_not_pass_for_eager_code():
    with pytest.raises(AssertionError, match="ran together"), ways.op_by_op():
        paddle.jit.to_static(paddle.exp)(paddle.ones([2]))
