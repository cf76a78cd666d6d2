"""Errors, checks and names that lead from compiled code back to the user's."""

import inspect
import re

import jax
import numpy as np
import pytest
from harness import static_mode

import paddle_jax as paddle
from paddle_jax import interop, nn
from paddle_jax._core.backends.tiers import compiling
from paddle_jax._core.deferred import choice
from paddle_jax.amp import debugging
from paddle_jax.nn import functional as F

pytestmark = pytest.mark.usefixtures("in_both_tiers")


def in_a_program(function):
    def run(x):
        with static_mode() as (main, _):
            fed = paddle.static.data("x", x.shape, x.dtype)
            fed.stop_gradient = x.stop_gradient
            result = function(fed)
            fetches = [result, *([] if x.stop_gradient else paddle.static.gradients(result, fed))]
        return paddle.to_tensor(paddle.static.Executor().run(main, {"x": x.numpy()}, fetches)[0])

    return run


def whole(function):
    return paddle.jit.to_static(function, full_graph=True)


def in_a_branch(function):
    return whole(lambda x: function(x) if x.sum() < 100 else function(x * 0))


COMPILED = [paddle.jit.to_static, whole, in_a_branch, in_a_program]
every_mode = pytest.mark.parametrize("mode", [lambda function: function, *COMPILED])


def look_up_twice(ids):
    first = F.embedding(ids, paddle.ones([9, 2]))
    return first + F.embedding(ids, paddle.ones([3, 2]))


@pytest.mark.parametrize("mode", COMPILED)
def test_a_fault_names_the_line_that_made_the_op(mode):
    compiled, start = mode(look_up_twice), inspect.getsourcelines(look_up_twice)[1]
    compiled(paddle.to_tensor([0]))  # At new shapes a deferred op runs, and fails, on its own line.
    for index, line in (5, start + 2), (20, start + 1):
        with pytest.raises(
            ValueError, match=rf'(?s){index}.*faults\.py", line {line}: .*embedding'
        ):
            compiled(paddle.to_tensor([index])).numpy()


def test_a_shape_that_fails_when_it_is_fed_names_the_line():
    with static_mode() as (main, _):
        y = paddle.static.data("x", [-1]).reshape([-1, 2])
    with pytest.raises(ValueError, match=r"(?s)reshape cannot.*line \d+: y = "):
        paddle.static.Executor().run(main, {"x": np.ones(3, "float32")}, [y])


@pytest.fixture
def checker():
    def enable(**options):
        debugging.enable_tensor_checker(debugging.TensorCheckerConfig(True, **options))

    yield enable
    enable()
    debugging.disable_tensor_checker()


def hidden_nan(x):
    return paddle.nan_to_num(x.tanh().sqrt())


@every_mode
def test_the_check_stops_at_the_op_that_makes_the_first_nan(checker, mode):
    compiled, bad = mode(hidden_nan), paddle.to_tensor([1.0, -1.0])
    assert compiled(bad)[1] == 0
    checker()
    compiled(bad.abs()).numpy()
    with pytest.raises(RuntimeError, match="NAN or INF in the output of sqrt: 1 of"):
        compiled(bad).numpy()
    checker(skipped_op_list=["sqrt"])
    assert compiled(bad)[1] == 0


@pytest.mark.parametrize("mode", [lambda f: f, paddle.jit.to_static, whole, in_a_program])
def test_the_check_stops_at_the_gradient_that_makes_the_first_infinity(checker, mode):
    checker()
    with pytest.raises(RuntimeError, match="output of sqrt_grad"):
        mode(hidden_nan)(paddle.to_tensor([0.0], stop_gradient=False)).backward()


def test_a_checked_step_leaves_the_weights_as_they_were(checker):
    weight = nn.Parameter(paddle.zeros([1]))
    optimizer = paddle.optimizer.SGD(1.0, [weight])
    with pytest.raises(RuntimeError, match="sqrt_grad"), paddle.jit.fuse():
        checker()
        weight.sqrt().backward()
        optimizer.step()
        debugging.disable_tensor_checker()
    assert weight.item() == 0


def test_the_checker_can_log_and_go_on(checker, tmp_path):
    checker(debug_mode=debugging.DebugMode.CHECK_NAN_INF, output_dir=str(tmp_path))
    assert hidden_nan(paddle.to_tensor([-1.0])) == 0
    jax.effects_barrier()
    assert re.findall(r"op=(\w+)", (tmp_path / "worker_0.log").read_text()) == ["sqrt"]


def test_check_numerics_counts_or_stops():
    x = paddle.to_tensor([1.0, 0.0, np.nan, -3.0])
    counts, summary = debugging.check_numerics(x, "op", "x", debugging.DebugMode.CHECK_NAN_INF)
    assert counts.tolist() == [1, 0, 1]
    np.testing.assert_array_equal(summary, [1, -3, np.nan])
    with pytest.raises(RuntimeError, match=r"op \(x\)"):
        debugging.check_numerics(x, "op", "x")


def test_one_layer_can_be_checked_in_both_directions(checker):
    class Root(nn.Layer):
        @debugging.check_layer_numerics
        def forward(self, x):
            return x.sqrt()

    with pytest.raises(RuntimeError, match="output of sqrt:"):
        Root()(-paddle.ones([1]))
    Root()(paddle.ones([1])).backward()
    result = Root()(paddle.zeros([1]))
    assert result.log().isinf()
    with pytest.raises(RuntimeError, match="sqrt_grad"):
        result.backward()


def named_model():
    return nn.Sequential(
        ("body", nn.Sequential(nn.Tanh(), nn.Linear(3, 3))), ("head", nn.Sigmoid())
    )


def test_the_hlo_of_a_pure_function_has_layer_names():
    apply, params, state = interop.functionalize(named_model())
    hlo = jax.jit(apply).lower(params, state, np.ones(3, "float32")).as_text(debug_info=True)
    assert "Sequential/body/1/" in hlo and "Sequential/head/" in hlo


def test_the_hlo_of_a_step_has_layer_names_in_both_directions(monkeypatch):
    monkeypatch.setattr(choice, "_compiled", {})
    model = named_model()
    with compiling("always"), paddle.jit.fuse():
        model(paddle.ones([3])).backward()
    [(structure, entry)] = choice._compiled.items()
    with jax.enable_x64(True):
        inputs = [spec and spec.abstract() for spec in structure.specs]
        hlo = entry.executable._op.launcher.compiled.lower(*inputs, False).as_text(debug_info=True)
    assert "Sequential/body/1/jit(linear)" in hlo and "Sequential/body/1/jit(linear_grad)" in hlo
