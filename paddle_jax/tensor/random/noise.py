"""The sources of all samplers: Paddle's own stream on a CPU, and JAX keys elsewhere."""

from __future__ import annotations

import contextlib
import math
from typing import Any

import jax
import numpy as np
from jax import Array

from ..._core.authoring.args import ShapeLike, as_number, as_shape
from ..._core.base.dtype import DType
from ..._core.base.place import current_place
from ..._core.base.spec import Spec
from ..._core.engine.kernel import host_kernel, kernel
from ..._core.engine.state import state
from ..._core.engine.tensor import Tensor
from ..._core.random.generator import as_key, default_generator, key_data, next_key
from ..._core.random.stream import Stream


def _working(dtype: np.dtype[Any]) -> Any:
    return np.float64 if dtype == np.float64 else np.float32


def _from_stream(
    stream: Stream, kind: str, count: int, dtype: np.dtype[Any], a: Any, b: Any
) -> Any:
    real = _working(dtype)
    if kind in ("uniform", "normal"):
        values = getattr(stream, kind)(count, real)
        values *= real(b) - real(a) if kind == "uniform" else real(b)
        values += real(a)
        return values
    return (
        stream.permutation(count)
        if kind == "permutation"
        else stream.below(count, b - a).astype(np.int64) + a
    )


def _spec(*_: Any, shape: tuple[int, ...], dtype: np.dtype[Any], **__: Any) -> Spec:
    return Spec(shape, dtype)


@host_kernel(_spec, effect=True, name="random")
def _streamed(
    a: Any, b: Any, *, kind: str, shape: tuple[int, ...], dtype: np.dtype[Any], seed: int
) -> Any:
    a, b = np.asarray(a).item(), np.asarray(b).item()
    with (
        contextlib.nullcontext(Stream(seed, direct=True))
        if seed
        else default_generator.streaming() as stream
    ):
        return (
            _from_stream(stream, kind, math.prod(shape), dtype, a, b)
            .astype(dtype, copy=False)
            .reshape(shape)
        )


@kernel(differentiable=False, infer=_spec, name="random_from_key")
def _keyed(
    key: Array, a: Array, b: Array, *, kind: str, shape: tuple[int, ...], dtype: np.dtype[Any]
) -> Array:
    key, real = as_key(key), _working(dtype)
    if kind == "uniform":
        return jax.random.uniform(key, shape, real, a, b).astype(dtype)
    if kind == "normal":
        return (jax.random.normal(key, shape, real) * b + a).astype(dtype)
    values = (
        jax.random.permutation(key, shape[0])
        if kind == "permutation"
        else jax.random.randint(key, shape, a, b)
    )
    return values.astype(dtype)


def draw(
    kind: str, shape: ShapeLike, dtype: DType, a: Any = 0, b: Any = 1, seed: int = 0
) -> Tensor:
    """Draws "uniform" or "integer" in [a, b), "normal" (mean a, deviation b), or "permutation".

    A `seed` other than 0 gives the same values on every call.
    """
    seed = seed or state.fixed_seed
    sizes, a, b, mode = as_shape(shape), as_number(a), as_number(b), state.mode
    if current_place().is_cpu_place() and not (mode is not None and mode.pure):
        return _streamed(a, b, kind=kind, shape=sizes, dtype=dtype, seed=seed)
    return _keyed(key_data(seed) if seed else next_key(), a, b, kind=kind, shape=sizes, dtype=dtype)
