"""The helpers of Paddle's unit tests must fail when they should."""

import importlib

import numpy as np
import pytest
from harness import case, floats, static_mode, table

import paddle_jax as paddle
from paddle_jax.testing.helpers import gradient_checker
from paddle_jax.testing.helpers.op_test import OpTest

X = floats(4, 5)


def op_case(op_type="tanh", outputs=None, **members):
    test = type("Case", (OpTest,), {"runTest": lambda self: None})()
    vars(test).update(
        op_type=op_type, inputs={"X": X}, outputs=outputs or {"Out": np.tanh(X)}, **members
    )
    return test


class WrongSlope(paddle.autograd.PyLayer):
    forward = staticmethod(lambda ctx, x: x.tanh())
    backward = staticmethod(lambda ctx, gradient: gradient)


def test_a_right_case_passes():
    op_case().check_output()
    op_case().check_grad(["X"], "Out")


def test_a_wrong_output_fails():
    with pytest.raises(AssertionError):
        op_case(outputs={"Out": np.tanh(X) + 1e-3}).check_output()


def test_a_wrong_gradient_fails():
    with pytest.raises(AssertionError):
        op_case(python_api=lambda x: WrongSlope.apply(x)).check_grad(["X"], "Out")
    with pytest.raises(AssertionError):
        op_case().check_grad(["X"], "Out", user_defined_grads=[np.ones_like(X)])


@pytest.mark.parametrize(
    ("arguments", "name"),
    [(("nonesuch",), "nonesuch"), (("tanh", {"Out": np.tanh(X), "Extra": X}), "Extra")],
)
def test_what_cannot_be_checked_fails_by_name(arguments, name):
    with pytest.raises((AssertionError, NotImplementedError), match=name):
        op_case(*arguments).check_output()


def test_the_second_order_check():
    with static_mode():
        x = paddle.static.data("x", [4, 5], "float64")
        assert gradient_checker.double_grad_check([x], x.tanh(), [X])


test_raw_operators = table(
    case(
        "paddle._C_ops.matmul(x, x, False, True), paddle._C_ops.scale(x, 2.0, 1.0, False)",
        x=X,
        static=False,
    ),
    case(
        "paddle._legacy_C_ops.softmax(x, 'axis', 0)",
        x=X,
        expect="scipy.special.softmax(x, 0)",
        oracle=False,
    ),
)


@pytest.mark.parametrize(
    "path",
    ["nn.functional.common.dropout", "tensor.ops.sigmoid", "optimizer.adamw.AdamW"],
)
def test_paddles_inner_paths_give_the_public_objects(path):
    module, _, name = f"paddle_jax.{path}".rpartition(".")
    assert getattr(importlib.import_module(module), name) is getattr(
        importlib.import_module(module.rpartition(".")[0]), name
    )
