"""Paddle code as a pure JAX function: it is recorded as a graph that the caller's trace replays."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Collection, Mapping
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .._core.base.errors import UnknownValueError, require, users_line
from .._core.base.faults import collect_faults, raise_faults
from .._core.base.spec import spec_of
from .._core.engine.op import Op
from .._core.engine.state import running, tracking
from .._core.engine.tensor import Tensor, wrap
from .._core.graph.plan import Plan
from .._core.random.generator import key_data
from ..jit.conversion.functions import converted
from ..jit.recording import Recording
from ..static.input import InputSpec
from .boundary import register_dataclasses, with_automatic_sharding


class _Pure(Recording):
    pure = True
    advice = (
        "This line needs the value of a tensor, which a pure function does not have. "
        "Use paddle.where, or paddle.static.nn.cond or while_loop. If a shape here depends on "
        "the data (a mask, nonzero, unique), keep the shape and mask the values with paddle.where."
    )
    why_no_value = (
        "belongs to a pure function, where it is traced. If that has returned, the tensor "
        "leaked out of it: return it instead of storing it."
    )

    def __init__(self, has_key: bool, is_open: bool) -> None:
        super().__init__()
        self.converts = is_open  # Converted code reads a size that is -1 from the tensor.
        self.hostless = True
        self.key = wrap(self.placeholder(spec_of(key_data(0)))) if has_key else None

    def next_key(self) -> Tensor:
        if self.key is None:
            raise ValueError(
                f"{users_line()}\nThis line draws random numbers: pass key=jax.random.key(...)."
            )
        return super().next_key()

    def run(self, op: Op, values: list[Any]) -> Any:
        if op.traits.host or not all(each.needs_no_data for each in op.late):
            raise UnknownValueError(f"{op.name} needs values")
        return super().run(op, values)


def _is_array(leaf: Any) -> bool:
    return isinstance(leaf, jax.Array | np.ndarray)


def _spec_for(array: Any) -> InputSpec:
    shape = [None if jax.export.is_symbolic_dim(size) else size for size in array.shape]
    return InputSpec(shape, jax.dtypes.canonicalize_dtype(array.dtype))


def _own_key(key: Any, kwargs: dict[str, Any]) -> Any:
    """`key` if it is a random key. Anything else of that name joins the function's arguments."""
    if key is None or (
        _is_array(key)
        and (
            jnp.issubdtype(key.dtype, jax.dtypes.prng_key)
            or (key.dtype, key.ndim) == (np.uint32, 1)
        )
    ):
        return key
    kwargs["key"] = key
    return None


def _key_words(key: Any) -> Any:
    """Two words, from a typed key of any kind or from a raw one."""
    return jax.random.bits(key, (2,), np.uint32)


def _poisoned(array: Any, failed: Any) -> Any:
    if jnp.issubdtype(array.dtype, jnp.inexact):
        return array * jnp.where(failed, jnp.nan, 1).astype(array.dtype)
    if jnp.issubdtype(array.dtype, jnp.integer):
        limits = jnp.iinfo(array.dtype)
        return jnp.where(failed, jnp.asarray(limits.min or limits.max, array.dtype), array)
    return array


def run_pure(
    function: Callable[..., Any],
    args: Any,
    kwargs: Any,
    key: Any,
    bound: Mapping[Tensor, Any],
    check: Callable[[Recording], None],
) -> Any:
    """The function's result, with arrays for its Tensors.

    `bound` has arrays to use for Tensors from outside. `check` may refuse the recording.
    """
    key = _own_key(key, kwargs)
    leaves, structure = jax.tree.flatten((args, kwargs))
    require(
        not any(isinstance(each, Tensor) for each in leaves),
        "a pure function takes arrays, not Tensors: pass to_jax(tensor)",
        TypeError,
    )
    specs = [_spec_for(each) if _is_array(each) else each for each in leaves]
    is_open = any(isinstance(each, InputSpec) and -1 in each.shape for each in specs)

    def flat(*inside: Any) -> Any:
        args, kwargs = jax.tree.unflatten(structure, inside)
        return (converted(function) if is_open else function)(*args, **kwargs)

    with running(None), tracking(True):
        recording = _Pure(key is not None, is_open).record(flat, specs, {})
        check(recording)
        values = dict(zip(recording.parameters, filter(_is_array, leaves), strict=True))
        values |= {
            variable: bound[tensor] if tensor in bound else tensor._array()
            for tensor, variable in recording.captured.items()
        }
    if recording.key is not None:
        values[recording.key._value] = _key_words(key)
    plan = Plan(recording.nodes, recording.outputs, differentiable=True)
    run = with_automatic_sharding(
        functools.partial(_run, plan),
        [each.shape for each in recording.outputs],
        list(bound.values()),
        list(filter(_is_array, leaves)),
    )
    register_dataclasses(recording.structure)
    return recording.rebuild(run(*(values[each] for each in plan.inputs)))


def _run(plan: Plan, *inputs: Any) -> list[Any]:
    with collect_faults() as faults, warnings.catch_warnings():
        # With 64-bit types off, Paddle's int64 and float64 narrow as the caller's own arrays do.
        warnings.filterwarnings("ignore", "Explicitly requested dtype")
        results = plan.run(inputs, lambda op, operands: tuple(op.function(*operands)))
        returned = list(map(jnp.asarray, results))
    checked = faults.attach(None)
    if checked is not None:
        if isinstance(checked.status, jax.core.Tracer):
            return [_poisoned(each, checked.failed()) for each in returned]
        raise_faults(checked)
    return returned


def refuse_writes(recording: Recording, allowed: Collection[Tensor] = ()) -> None:
    if strays := [each.name for each in recording.written if each not in allowed]:
        raise ValueError(
            f"{users_line()}\nThe function writes to {', '.join(strays)}, which is outside it. "
            "Return the new value, or make the tensor a persistable buffer of the layer."
        )


def as_jax(fn: Callable[..., Any]) -> Callable[..., Any]:
    """A function of Tensors as a pure function of arrays. It takes `key=` for its randomness."""

    @functools.wraps(fn, updated=())
    def pure(*args: Any, key: Any = None, **kwargs: Any) -> Any:
        return run_pure(fn, args, kwargs, key, {}, refuse_writes)

    del pure.__wrapped__  # Its signature has `key` too.
    return pure
