"""Table-driven checks: one line states a case, and it runs in every mode.

A case is an expression over `paddle`, `nn`, `F` and named NumPy inputs. Its eager values must equal
those of deferred and static mode, and its gradients must match in all three and agree with finite
differences. Where real Paddle is installed, the same expression must give the same there.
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
    """A floating-point output must have a gradient, if there is such an input."""
    smooth: bool = True
    """False at a kink or a tie, where finite differences do not apply."""
    oracle: bool | str = True
    """False where Paddle lacks the case or is wrong; "values" where only its gradient is."""
    static: bool = True
    any_batch: bool = False
    """The static Program is built with -1 for the first axis of the first input."""
    tol: float | None = None


def case(code, **given):
    """Keywords are the inputs, and the options of `Case`."""
    options = {f.name: given.pop(f.name) for f in dataclasses.fields(Case)[2:] if f.name in given}
    return Case(code, {name: np.asarray(value) for name, value in given.items()}, **options)


def table(*cases):
    """A test of these cases: `test_family = table(case(...), ...)`."""

    @pytest.mark.parametrize("each", cases, ids=[each.code for each in cases])
    def test(each):
        check(each)

    return test


def check(case):
    oracle = importlib.import_module("paddle") if HAS_ORACLE and case.oracle else None
    if case.raises:
        for paddle in filter(None, (paddle_jax, oracle)):
            with pytest.raises(case.raises):
                _eager(paddle, case, case.inputs, grad=False)
        with pytest.raises(case.raises), ways.recorded():
            _eager(paddle_jax, case, case.inputs, grad=False, wrap=paddle_jax.jit.to_static)
        return
    with ways.op_by_op():
        outputs, grads = _eager(paddle_jax, case, case.inputs, case.grad)
    if case.grad and _differentiable(case.inputs) and any(e.dtype.kind in "fc" for e in outputs):
        assert grads, "no output has a gradient; if that is right, say grad=False"
    if case.expect is not None:
        _compare(case, "the expected value", outputs, _expected(case), dtypes=False)
    if oracle:
        theirs = _eager(oracle, case, case.inputs, bool(grads) and case.oracle != "values")
        _compare(case, "Paddle", outputs, theirs[0])
        if grads and case.oracle != "values":
            _compare(case, "Paddle's gradient", grads, theirs[1])
    with ways.recorded():
        deferred = _eager(paddle_jax, case, case.inputs, case.grad, wrap=paddle_jax.jit.to_static)
    _compare(case, "deferred mode", outputs + grads, deferred[0] + deferred[1])
    if case.static:
        _compare(case, "static mode", outputs + grads, _static(case, outputs, bool(grads)))
    if grads and case.smooth:
        _check_slope(case, grads)


def _flat(result):
    if isinstance(result, list | tuple):
        return [leaf for item in result for leaf in _flat(item)]
    return [] if result is None else [result]


def _evaluate(paddle, case, tensors):
    names = {"paddle": paddle, "nn": paddle.nn, "F": paddle.nn.functional, "np": np}
    return _flat(eval(case.code, names | tensors))


def _expected(case):
    if not isinstance(case.expect, str):
        return [np.asarray(case.expect)]
    names = {"np": np, "scipy": importlib.import_module("scipy")}
    return [np.asarray(each) for each in _flat(eval(case.expect, names | case.inputs))]


def _differentiable(inputs):
    return [name for name, value in inputs.items() if value.dtype.kind in "fc"]


def _weights(output, position):
    return positive(*output.shape, seed=position).astype(output.dtype)


def _is_root(paddle, output):
    is_tensor = isinstance(output, paddle.Tensor)
    return is_tensor and not output.stop_gradient and str(output.dtype)[7:10] in ("flo", "com")


def _eager(paddle, case, inputs, grad, wrap=lambda function: function):
    tensors = {name: paddle.to_tensor(value) for name, value in inputs.items()}
    leaves = [tensors[name] for name in _differentiable(inputs)] if grad else []
    for leaf in leaves:
        leaf.stop_gradient = False

    def run():
        outputs = _evaluate(paddle, case, tensors)
        roots = {at: each for at, each in enumerate(outputs) if leaves and _is_root(paddle, each)}
        seeds = [
            paddle.to_tensor(positive(*root.shape, seed=at).astype(str(root.dtype)[7:]))
            for at, root in roots.items()
        ]
        if roots:
            paddle.autograd.backward(list(roots.values()), seeds)
        return outputs, bool(roots)

    outputs, differentiated = wrap(run)()
    arrays = [
        each.numpy() if isinstance(each, paddle.Tensor) else np.asarray(each) for each in outputs
    ]
    if not differentiated:
        return arrays, []
    names = _differentiable(inputs)
    grads = [tensors[name].grad for name in names]
    return arrays, [
        np.zeros_like(inputs[name]) if grad is None else grad.numpy()
        for name, grad in zip(names, grads, strict=True)
    ]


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


def _static(case, eager, grad):
    paddle, static = paddle_jax, paddle_jax.static
    with static_mode() as (main, startup):
        tensors = {}
        for name, value in case.inputs.items():
            shape = [-1, *value.shape[1:]] if case.any_batch and not tensors else value.shape
            tensors[name] = static.data(name, shape, value.dtype)
        names = _differentiable(case.inputs) if grad else []
        for name in names:
            tensors[name].stop_gradient = False
        results = _evaluate(paddle, case, tensors)
        if grad:
            roots = {at: each for at, each in enumerate(results) if _is_root(paddle, each)}
            seeds = [paddle.to_tensor(_weights(eager[at], at)) for at in roots]
            grads = static.gradients(list(roots.values()), [tensors[n] for n in names], seeds)
            results += [
                np.zeros_like(case.inputs[name]) if each is None else each
                for name, each in zip(names, grads, strict=True)
            ]
        executor = static.Executor()
        executor.run(startup)
        fetches = [each for each in results if isinstance(each, paddle.Tensor)]
        with ways.as_a_graph():
            fetched = iter(executor.run(main, case.inputs, fetches))
    return [next(fetched) if isinstance(e, paddle.Tensor) else np.asarray(e) for e in results]


def _check_slope(case, grads):
    """Compare with a central difference along one random direction."""
    names = _differentiable(case.inputs)
    double = all(np.finfo(case.inputs[name].dtype).bits == 64 for name in names)
    step, tolerance = (1e-6, 1e-4) if double else (1e-3, 3e-2)
    directions = {}
    for seed, name in enumerate(names, 7):
        value = case.inputs[name]
        directions[name] = (complexes if value.dtype.kind == "c" else floats)(
            *value.shape, seed=seed
        )

    def loss(sign):
        moved = {
            name: np.asarray(case.inputs[name] + sign * step * each, case.inputs[name].dtype)
            for name, each in directions.items()
        }
        outputs, _ = _eager(paddle_jax, case, case.inputs | moved, grad=False)
        inexact = [(at, each) for at, each in enumerate(outputs) if each.dtype.kind in "fc"]
        return sum(np.vdot(_weights(each, at), each).real for at, each in inexact)

    slope = sum(np.vdot(g, d).real for g, d in zip(grads, directions.values(), strict=True))
    numeric = (loss(1) - loss(-1)) / (2 * step)
    tolerance = max(tolerance, case.tol or 0)
    np.testing.assert_allclose(slope, numeric, tolerance, tolerance, err_msg="finite differences")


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
    lambda event, seconds, **_: (
        event.endswith("backend_compile_duration") and _compilations.append(event)
    )
)


@contextlib.contextmanager
def compiles_nothing():
    before = len(_compilations)
    yield
    assert len(_compilations) == before, f"{len(_compilations) - before} compilations"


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
