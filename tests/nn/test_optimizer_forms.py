"""Optimizers below XLA: no trace for a parameter's shape, and the same steps as compiled."""

import contextlib

import numpy as np
import pytest
import ways
from harness import floats

import paddle_jax
from paddle_jax._core.backends.tiers import compiling
from paddle_jax.optimizer import update

_SHAPES = (3, 2), (2,), (1,), ()


@pytest.fixture(autouse=True)
def unrecorded(monkeypatch):
    """A step's ops start on their own, as those of a recording that is not hot do."""
    monkeypatch.setattr("paddle_jax.optimizer.optimizer.deferring", contextlib.nullcontext)


def _stepped(code, shapes=_SHAPES):
    """A function that takes two steps, and gives the parameters."""
    paddle = paddle_jax
    values = [floats(*shape, dtype="float32") for shape in shapes]
    parameters = [paddle.to_tensor(each, stop_gradient=False) for each in values]
    optimizer = eval(code, vars(paddle.optimizer) | {"nn": paddle.nn, "p": parameters})

    def steps():
        for seed in (1, 2):
            for each in parameters:
                each.grad = paddle.to_tensor(floats(*each.shape, dtype="float32", seed=seed))
            optimizer.step()
        return np.concatenate([each.numpy().ravel() for each in parameters])

    return steps


@pytest.mark.parametrize(
    "code",
    [
        "AdamW(0.1, parameters=p, grad_clip=nn.ClipGradByGlobalNorm(1))",
        "Momentum(0.1, parameters=p, weight_decay=0.1, grad_clip=nn.ClipGradByValue(1))",
        "Lamb(0.1, parameters=p, grad_clip=nn.ClipGradByNorm(1))",
        "ASGD(0.1, 3, parameters=p)",
    ],
)
def test_updates_agree_with_xla(code):
    with compiling("always"):
        compiled = _stepped(code)()
    steps = _stepped(code)
    with ways.untraced():
        np.testing.assert_allclose(steps(), compiled, 1e-5)


def test_one_trace_updates_parameters_of_all_shapes(monkeypatch):
    monkeypatch.setattr(update, "evaluator", lambda _: pytest.fail("a shape was traced"))
    with ways.below_xla():
        _stepped("Adam(0.1, parameters=p)", [(5, 7), (9,), (2, 2, 3)])()


def _lbfgs_path(paddle):
    x = paddle.create_parameter([4], "float64")
    x.set_value(floats(4))
    optimizer = paddle.optimizer.LBFGS(1.0, 8, 50, 0, 1e-9, 3, "strong_wolfe", parameters=[x])
    losses = []

    def closure():
        optimizer.clear_grad()
        loss = ((x - 1) ** 4).sum() + (x.sum() - 2) ** 2
        loss.backward()
        losses.append(float(loss))
        return loss

    optimizer.step(closure)
    return losses


@pytest.mark.parametrize("when", ["never", "always"])
def test_lbfgs_takes_paddles_path(real_paddle, when):
    with compiling(when):
        ours = _lbfgs_path(paddle_jax)
    np.testing.assert_allclose(ours, _lbfgs_path(real_paddle), 1e-9)


def test_lbfgs_without_a_tolerance_goes_on_while_the_loss_rounds_to_one_value():
    x = paddle_jax.to_tensor([1.0, 2.0], stop_gradient=False)
    optimizer = paddle_jax.optimizer.LBFGS(0.1, 4, tolerance_change=0, parameters=[x])

    def closure():
        optimizer.clear_grad()
        loss = (x * x).sum() + 1e12
        loss.backward()
        return loss

    optimizer.step(closure)
    assert optimizer.state_dict()["state"]["n_iter"] == 4
