"""Table-driven checks: one line states a case, and it runs in every mode.

A case is an expression over `paddle`, `nn`, `F` and named NumPy inputs. Its values and gradients
must be the same in eager, deferred and static mode, in XLA and in the tiers below it, and agree
with finite differences. Where real Paddle is installed, the expression must give the same there.

A case may also build a `layer`. Its trainable parameters then count as inputs, and what its state
holds after the call counts as a result.
"""

import contextlib
import dataclasses
import importlib
import importlib.util
import os
import subprocess
import sys
import zlib
from pathlib import Path

import jax
import numpy as np
import pytest
import ways

import paddle_jax
from paddle_jax._core.base.machine import machine

HAS_ORACLE = importlib.util.find_spec("paddle") is not None


def _rng(shape, seed):
    return np.random.default_rng(zlib.crc32(repr((shape, seed)).encode()))


def floats(*shape, low=-2.0, high=2.0, dtype="float64", seed=0):
    return np.asarray(_rng(shape, seed).uniform(low, high, shape), dtype)


def positive(*shape, **options):
    return floats(*shape, low=0.1, high=0.9, **options)


def ints(*shape, low=0, high=5, dtype="int64", seed=0):
    return np.asarray(_rng(shape, seed).integers(low, high, shape), dtype)


def bools(*shape, seed=0):
    return np.asarray(floats(*shape, seed=seed) > 0)


def complexes(*shape, seed=0):
    return np.asarray(floats(*shape, seed=seed) + 1j * floats(*shape, seed=seed + 100))


@dataclasses.dataclass
class Case:
    code: str
    inputs: dict
    expect: object = None
    """An expression over `np`, `scipy` and the inputs, or the value itself."""
    raises: type | None = None
    grad: bool = True
    """False if nothing has a gradient, or if going backward is beside the point."""
    smooth: bool = True
    """False at a kink or a tie, where finite differences do not apply."""
    oracle: bool | str = True
    """False where Paddle lacks the case or is wrong; "values" where only its gradient is."""
    static: bool = True
    any_batch: bool = False
    """The static Program is built with -1 for the first axis of the first input."""
    tol: float | None = None
    layer: str | None = None
    """An expression that builds the Layer that the code calls `layer`."""


def case(code, **given):
    """Keywords are the inputs, and the options of `Case`."""
    options = {f.name: given.pop(f.name) for f in dataclasses.fields(Case)[2:] if f.name in given}
    return Case(code, {name: np.asarray(value) for name, value in given.items()}, **options)


def table(*cases, by=None):
    """A test of these cases: `test_family = table(case(...), ...)`. `by` checks each."""

    @pytest.mark.op_table
    @pytest.mark.parametrize("each", cases, ids=[each.layer or each.code for each in cases])
    def test(each):
        (by or check if machine.host is None else check_on_accelerator)(each)

    test.cases = cases
    return test


@dataclasses.dataclass
class _Run:
    """What one way of running a case gave."""

    outputs: list
    tracked: list
    """For each output, whether a gradient can flow from it."""
    grads: dict
    """By the name of an input or a parameter, for those that got one."""
    afterwards: dict
    """What the inputs and the layer's state hold after the call."""


def check(case):
    oracle = importlib.import_module("paddle") if HAS_ORACLE and case.oracle else None
    if case.raises:
        return _check_refusal(case, oracle)
    values = case.inputs | _state(case, oracle)
    with ways.op_by_op():
        ours = _eager(paddle_jax, case, values, case.grad)
    assert ours.outputs, "the case gives nothing"
    inexact = any(each.dtype.kind in "fc" for each in ours.outputs)
    if case.grad and _differentiable(values) and inexact:
        assert ours.grads, "no output has a gradient; if that is right, say grad=False"
        assert case.smooth or case.oracle is True, "nothing would check the gradient"
    if case.expect is not None:
        _compare(case, "the expected value", ours.outputs, _expected(case), dtypes=False)
    if oracle:
        backward = case.grad and case.oracle != "values"
        _compare_runs(case, "Paddle", ours, _eager(oracle, case, values, backward), backward)
    for name, way in (("NumPy", ways.below_xla), ("the interpreter", ways.interpreted)):
        with way():
            _compare_runs(case, name, ours, _eager(paddle_jax, case, values, case.grad))
    for way in (ways.below_xla, ways.recorded):
        with way():
            deferred = _eager(paddle_jax, case, values, case.grad, wrap=paddle_jax.jit.to_static)
        _compare_runs(case, f"deferred mode, {way.__name__}", ours, deferred)
    for way in (ways.below_xla, ways.as_a_graph) if case.static else ():
        static = _static(case, values, ours.outputs, way)
        _compare_runs(case, f"static mode, {way.__name__}", ours, static)
    if ours.grads and case.smooth:
        _check_slope(case, values, ours.grads)


def check_on_accelerator(case):
    """It gives what the host gives, eagerly and deferred. TF32 is off."""
    if "rnnt" in f"{case.layer} {case.code}".lower():
        pytest.skip("as in Paddle, it takes logits on a GPU and log-probabilities on a CPU")
    paddle_jax.set_flags({"FLAGS_cudnn_allow_tf32": False})
    if case.raises:
        with pytest.raises(case.raises):
            _eager(paddle_jax, case, case.inputs, grad=False)
        return
    with paddle_jax.device.device_guard("cpu"):
        values = case.inputs | _state(case, None)
        wanted = _eager(paddle_jax, case, values, case.grad)
    for wrap in (lambda function: function, paddle_jax.jit.to_static):
        _compare_runs(case, "the host", _eager(paddle_jax, case, values, case.grad, wrap), wanted)


def check_forms(case):
    """NumPy forms run the whole case, and its gradients, and agree with XLA."""
    values = case.inputs | _state(case, None)
    with ways.op_by_op():
        compiled = _eager(paddle_jax, case, values, case.grad)
    with ways.untraced():
        _compare_runs(case, "NumPy", compiled, _eager(paddle_jax, case, values, case.grad))


def _check_refusal(case, oracle):
    if oracle:
        with pytest.raises(case.raises):
            _eager(oracle, case, case.inputs, grad=False)
    for way in (ways.op_by_op, ways.below_xla, ways.interpreted):
        with pytest.raises(case.raises), way():
            _eager(paddle_jax, case, case.inputs, grad=False)
    with pytest.raises(case.raises), ways.recorded():
        _eager(paddle_jax, case, case.inputs, grad=False, wrap=paddle_jax.jit.to_static)
    for way in (ways.below_xla, ways.as_a_graph) if case.static else ():
        with pytest.raises(case.raises):
            _static(dataclasses.replace(case, grad=False), case.inputs, [], way)


def _flat(result):
    if isinstance(result, list | tuple):
        return [leaf for item in result for leaf in _flat(item)]
    return [] if result is None else [result]


def _evaluate(paddle, code, names):
    return eval(
        code, {"paddle": paddle, "nn": paddle.nn, "F": paddle.nn.functional, "np": np} | names
    )


def _build(paddle, case):
    """The name `layer` for the code, and the layer's state. It has the precision of the inputs."""
    if not case.layer:
        return {}, {}
    dtypes = [case.inputs[name].dtype.name for name in _differentiable(case.inputs)]
    paddle.set_default_dtype(dtypes[0] if dtypes else "float64")
    try:
        paddle.seed(0)
        layer = _evaluate(paddle, case.layer, {})
    finally:
        paddle.set_default_dtype("float32")
    return {"layer": layer}, {f"layer.{key}": each for key, each in layer.state_dict().items()}


def _state(case, oracle):
    """Arbitrary values for the layer's state: a fresh one's zeros and ones would hide faults."""
    fresh = _build(paddle_jax, case)[1]
    if oracle:
        theirs = _build(oracle, case)[1]
        assert list(fresh) == list(theirs), "the keys of the state differ from Paddle's"
        for key, each in fresh.items():
            assert each.stop_gradient == theirs[key].stop_gradient, (
                f"Paddle differs on training {key}"
            )
            _compare(case, f"Paddle's first {key}", [each.numpy()], [theirs[key].numpy()])
    first_keys = {id(each): key for key, each in reversed(fresh.items())}
    return {
        key: floats(
            *each.shape, low=0.1 if each.stop_gradient else -1, high=1, dtype=_dtype(each), seed=key
        )
        for key, each in fresh.items()
        if key == first_keys[id(each)]
    }


def _assign(state, values):
    """Give a layer's state its values, and return the tensors that were given one."""
    given = {key: each for key, each in state.items() if key in values}
    for key, each in given.items():
        each.set_value(values[key])
    return given


def _expected(case):
    if not isinstance(case.expect, str):
        return [np.asarray(case.expect)]
    names = {"np": np, "scipy": importlib.import_module("scipy")}
    return [np.asarray(each) for each in _flat(eval(case.expect, names | case.inputs))]


def _differentiable(inputs):
    return [name for name, value in inputs.items() if value.dtype.kind in "fc"]


def _dtype(tensor):
    return str(tensor.dtype).removeprefix("paddle.")


def _weights(output, position):
    return positive(*output.shape, seed=position).astype(output.dtype)


def _is_tracked(paddle, output):
    is_tensor = isinstance(output, paddle.Tensor)
    return is_tensor and not output.stop_gradient and _dtype(output).startswith(("flo", "com"))


def _eager(paddle, case, values, grad, wrap=lambda function: function):
    inputs = {name: paddle.to_tensor(values[name]) for name in case.inputs}
    for name in _differentiable(case.inputs):
        inputs[name].stop_gradient = False
    names, state = _build(paddle, case)
    tensors = inputs | _assign(state, values)

    def run():
        outputs = _flat(_evaluate(paddle, case.code, inputs | names))
        tracked = [_is_tracked(paddle, each) for each in outputs]
        roots = {at: each for at, each in enumerate(outputs) if tracked[at]}
        if grad and roots:
            seeds = [
                paddle.to_tensor(positive(*root.shape, seed=at).astype(_dtype(root)))
                for at, root in roots.items()
            ]
            paddle.autograd.backward(list(roots.values()), seeds)
        return outputs, tracked

    outputs, tracked = wrap(run)()
    return _Run(
        [each.numpy() if isinstance(each, paddle.Tensor) else np.asarray(each) for each in outputs],
        tracked,
        {name: each.grad.numpy() for name, each in tensors.items() if each.grad is not None},
        {name: each.numpy() for name, each in tensors.items()},
    )


@contextlib.contextmanager
def static_mode():
    """Yield a fresh main Program and a fresh startup Program."""
    paddle_jax.enable_static()
    try:
        programs = paddle_jax.static.Program(), paddle_jax.static.Program()
        with paddle_jax.static.program_guard(*programs):
            yield programs
    finally:
        paddle_jax.disable_static()


def _static(case, values, eager, way):
    paddle, static = paddle_jax, paddle_jax.static
    with static_mode() as (main, startup):
        inputs = {}
        for name, value in case.inputs.items():
            shape = [-1, *value.shape[1:]] if case.any_batch and not inputs else value.shape
            inputs[name] = static.data(name, shape, value.dtype)
            inputs[name].stop_gradient = value.dtype.kind not in "fc"
        names, state = _build(paddle, case)
        outputs = _flat(_evaluate(paddle, case.code, inputs | names))
        tracked = [_is_tracked(paddle, each) for each in outputs]
        roots, grads = {at: each for at, each in enumerate(outputs) if tracked[at]}, {}
        if case.grad and roots:
            leaves = {
                k: v for k, v in (inputs | state).items() if k in values and not v.stop_gradient
            }
            seeds = [paddle.to_tensor(_weights(eager[at], at)) for at in roots]
            found = static.gradients(list(roots.values()), list(leaves.values()), seeds)
            grads = {k: v for k, v in zip(leaves, found, strict=True) if v is not None}
        executor = static.Executor()
        executor.run(startup)
        state = _assign(state, values)
        fetches = [each for each in (*outputs, *grads.values()) if isinstance(each, paddle.Tensor)]
        with way():
            arrays = executor.run(main, case.inputs, fetches)
        find = static.global_scope().find_var
        afterwards = {key: np.array(find(each.name).get_tensor()) for key, each in state.items()}
    for declared, array in zip(fetches, arrays, strict=True):
        sizes = zip(declared.shape, array.shape, strict=True)
        assert all(a in (-1, b) for a, b in sizes), "the Program declares another shape"
        assert _dtype(declared) == array.dtype.name, "the Program declares another dtype"
    fetched = iter(arrays)
    outputs = [next(fetched) if isinstance(e, paddle.Tensor) else np.asarray(e) for e in outputs]
    return _Run(outputs, tracked, dict(zip(grads, fetched, strict=True)), afterwards)


def _check_slope(case, values, grads):
    """Compare with a central difference along one random direction."""
    frozen = [key for key, each in _build(paddle_jax, case)[1].items() if each.stop_gradient]
    names = [name for name in _differentiable(values) if name not in frozen]
    double = all(np.finfo(values[name].dtype).bits == 64 for name in names)
    step, tolerance = (1e-6, 1e-4) if double else (1e-3, 3e-2)
    directions = {
        name: (complexes if values[name].dtype.kind == "c" else floats)(
            *values[name].shape, seed=seed
        )
        for seed, name in enumerate(names, 7)
    }

    def loss(sign):
        moved = {
            name: np.asarray(values[name] + sign * step * each, values[name].dtype)
            for name, each in directions.items()
        }
        outputs = _eager(paddle_jax, case, values | moved, grad=False).outputs
        inexact = [(at, each) for at, each in enumerate(outputs) if each.dtype.kind in "fc"]
        return sum(np.vdot(_weights(each, at), each).real for at, each in inexact)

    slope = sum(np.vdot(grad, directions[name]).real for name, grad in grads.items())
    numeric = (loss(1) - loss(-1)) / (2 * step)
    tolerance = max(tolerance, case.tol or 0)
    np.testing.assert_allclose(
        slope, numeric, tolerance, tolerance, equal_nan=False, err_msg="finite differences"
    )


def _compare_runs(case, other, ours, theirs, backward=True):
    _compare(case, other, ours.outputs, theirs.outputs)
    for at, (mine, wanted) in enumerate(zip(ours.tracked, theirs.tracked, strict=True)):
        assert mine or not wanted, f"output {at} has a gradient only in {other}"
        assert wanted or not (mine and backward), f"output {at} has no gradient in {other}"
    for name, each in theirs.afterwards.items():
        _compare(case, f"{name} afterwards in {other}", [ours.afterwards[name]], [each])
    if backward:
        assert ours.grads.keys() == theirs.grads.keys(), f"other inputs get a gradient in {other}"
        for name, each in theirs.grads.items():
            _compare(case, f"the gradient of {name} in {other}", [ours.grads[name]], [each])


def _compare(case, other, ours, theirs, dtypes=True):
    assert len(ours) == len(theirs), f"the number of results differs from {other}"
    for mine, wanted in zip(ours, theirs, strict=True):
        assert mine.shape == wanted.shape, f"the shape differs from {other}"
        assert not dtypes or mine.dtype == wanted.dtype, f"the dtype differs from {other}"
        if mine.dtype.kind in "fc":
            tol = case.tol or {16: 1e-2, 32: 2e-5, 64: 1e-6}[np.finfo(mine.dtype).bits]
            np.testing.assert_allclose(mine, wanted, tol, tol, err_msg=f"differs from {other}")
        else:
            np.testing.assert_array_equal(mine, wanted, err_msg=f"differs from {other}")


_compilations = []
jax.monitoring.register_event_duration_secs_listener(
    lambda event, seconds, fun_name="", **_: (
        event.endswith("backend_compile_duration") and _compilations.append(fun_name)
    )
)


@contextlib.contextmanager
def compilations():
    """Yield a list, which ends up with the names of what the block has compiled."""
    before, names = len(_compilations), []
    yield names
    names += _compilations[before:]


@contextlib.contextmanager
def compiles_nothing():
    with compilations() as names:
        yield
    assert not names, f"{names} were compiled"


ROOT = Path(__file__).parent.parent


def run_python(*arguments, cwd=None, check=True, **variables):
    """Run Python in a process of its own, and return that."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def run_on_jax(*arguments, **options):
    return run_python("-m", "paddle_jax", "--no-compile-cache", *arguments, **options)


def each_of(names, code, **given):
    """A case for each name, which stands for {0} in the code and in the expected value."""
    expect = given.pop("expect", None)
    return [
        case(code.format(name), expect=expect and expect.format(name), **given)
        for name in names.split()
    ]
