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


def by_framework(ours, theirs):
    return f"({theirs}) if paddle.__name__ == 'paddle' else ({ours})"


@pytest.mark.parametrize(
    ("ours", "theirs", "options", "complaint"),
    [
        ("x * y, x.detach()", "x * y, x", {"smooth": False}, "output 1 has a gradient only in"),
        ("x.detach()", "x", {"grad": False}, "output 0 has a gradient only in"),
        ("x * y, x", "x * y, x.detach()", {}, "output 1 has no gradient in"),
        ("x * y", "x * y.detach()", {}, "other inputs get a gradient"),
        ("x * y, x.detach().zero_()", "x * y, x.detach() * 0", {"grad": False}, "x afterwards"),
    ],
)
def test_a_difference_from_paddle_fails(real_paddle, ours, theirs, options, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check(case(by_framework(ours, theirs), x=floats(3), y=floats(3), **options))


@pytest.mark.parametrize(
    ("ours", "complaint"),
    [
        ("x * layer.weight + layer.bias.detach()", "other inputs get a gradient"),
        ("x * layer.weight.detach() + layer.bias + 0 * layer.weight", "gradient of layer.weight"),
        ("(x * layer.weight + layer.bias, layer._mean.zero_())[0]", "layer._mean afterwards"),
    ],
)
def test_a_wrong_use_of_a_layers_state_fails(real_paddle, ours, complaint):
    code = by_framework(ours, "x * layer.weight + layer.bias")
    with pytest.raises(AssertionError, match=complaint):
        check(case(code, layer="nn.BatchNorm1D(3)", x=floats(3)))


def test_a_gradient_that_nothing_checks_fails():
    with pytest.raises(AssertionError, match="nothing would check"):
        check(case("x * x", x=floats(3), smooth=False, oracle=False))


def test_an_error_that_a_program_lacks_fails():
    code = "x[3] if paddle.in_dynamic_mode() else x * x"
    with pytest.raises(pytest.fail.Exception, match="DID NOT RAISE"):
        check(case(code, x=floats(3), raises=IndexError, oracle=False))


@pytest.mark.parametrize("way", [ways.recorded, ways.as_a_graph])
def test_eager_code_does_not_pass_for_compiled_code(way):
    with pytest.raises(AssertionError, match=r"no op was deferred|no graph ran"), way():
        paddle.ones([2]).exp()


def test_compiled_code_does_not_pass_for_eager_code():
    with pytest.raises(AssertionError, match="ran together"), ways.op_by_op():
        paddle.jit.to_static(paddle.exp)(paddle.ones([2]))
