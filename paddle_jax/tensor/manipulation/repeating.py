"""Repeating, reversing and rotating."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import accepting, add_method, api
from ..._core.authoring.args import (
    AxesLike,
    IntLike,
    Name,
    ShapeLike,
    as_axes,
    as_int,
    as_ints,
    axis_index,
    tensors_of,
)
from ..._core.backends.arrays import sum_to, total
from ..._core.backends.forms import PLAIN, Form
from ..._core.base.dtype import int64
from ..._core.base.errors import require
from ..._core.base.spec import Spec
from ..._core.engine.basics import itself
from ..._core.engine.kernel import host_kernel, kernel
from ..._core.engine.tensor import Tensor
from .shape import shape_of


def _expanded(old: Sequence[int], shape: tuple[int, ...]) -> tuple[int, ...]:
    extra = len(shape) - len(old)
    require(
        extra >= 0 and -1 not in shape[:extra], f"cannot expand shape {list(old)} to {list(shape)}"
    )
    return (
        *shape[:extra],
        *(have if size == -1 else size for have, size in zip(old, shape[extra:], strict=True)),
    )


@kernel(
    infer=lambda x, shape: Spec(shape, x.dtype),
    in_numpy=Form(
        lambda x, shape: np.broadcast_to(x, _expanded(x.shape, shape)),
        lambda _, dy, x, shape: (sum_to(dy, x.shape),),
        dtypes=PLAIN,
    ),
)
def _expand(x: Array, *, shape: tuple[int, ...]) -> Array:
    return jnp.broadcast_to(x, _expanded(x.shape, shape))


@api(method=True, varargs="shape", also="broadcast_to")
def expand(x: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """`x` broadcast to `shape`, in which -1 keeps a size."""
    sizes = as_ints(shape)
    return _expand(x, shape=sizes) if sizes or x.ndim else itself(x)


@api(method=True)
def expand_as(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """`x` broadcast to the shape of `y`."""
    return expand(x, shape_of(y))


def _broadcast_gradient(_: Any, dys: Any, *inputs: Any) -> Any:
    return [None if dy is None else sum_to(dy, x.shape) for dy, x in zip(dys, inputs, strict=True)]


_broadcast_tensors = kernel(
    lambda *inputs: jnp.broadcast_arrays(*inputs),
    name="broadcast_tensors",
    in_numpy=Form(np.broadcast_arrays, _broadcast_gradient, dtypes=PLAIN),
)


@api(method=True)
def broadcast_tensors(input: Sequence[Tensor], name: Name = None) -> list[Tensor]:
    """The tensors, broadcast to one shape."""
    return list(_broadcast_tensors(*tensors_of(input, "broadcast_tensors")))


def _tile_gradient(_: Any, dy: Any, x: Any, *, times: tuple[int, ...]) -> Any:
    pairs = [*itertools.zip_longest(times[::-1], x.shape[::-1], fillvalue=1)][::-1]
    copies = dy.reshape([size for pair in pairs for size in pair])
    return (total(copies, range(0, copies.ndim, 2)),)


@kernel(
    in_numpy=Form(
        lambda x, times: np.tile(x, times) if min(times, default=1) > 0 else None,
        _tile_gradient,
        dtypes=PLAIN,
    )
)
def _tile(x: Array, *, times: tuple[int, ...]) -> Array:
    require(all(each >= 0 for each in times), f"cannot repeat {list(times)} times")
    return jnp.tile(x, times)


@api(method=True, varargs="repeat_times", alias={"dims": "repeat_times"})
def tile(x: Tensor, repeat_times: ShapeLike, name: Name = None) -> Tensor:
    """`x`, repeated whole along each axis."""
    return _tile(x, times=as_ints(repeat_times))


def _repeat(input: Tensor, repeats: ShapeLike) -> Tensor:
    """`tile`, by PyTorch's name."""
    return tile(input, repeats)


add_method("repeat", accepting(_repeat, varargs="repeats"))


@kernel(
    in_numpy=Form(
        lambda x, times, axis: np.repeat(x, times, axis),
        lambda _, dy, x, times, axis: (
            total(dy.reshape(*x.shape[: axis + 1], times, -1), [axis + 1]),
        ),
        dtypes=PLAIN,
    )
)
def _repeat_interleave(x: Array, *, times: int, axis: int) -> Array:
    require(times >= 0, f"cannot repeat {times} times")
    return jnp.repeat(x, times, axis)


@host_kernel(lambda times, length: Spec((-1,), int64.np))
def _repeated_positions(times: Any, *, length: int) -> Any:
    require(
        times.size in (1, length) and (times >= 0).all(),
        f"expected {length} counts that are not negative, got {times.tolist()}",
    )
    return np.repeat(np.arange(length), times.ravel())


@api(method=True)
def repeat_interleave(
    x: Tensor,
    repeats: IntLike,
    axis: int | None = None,
    name: Name = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """Each slice along `axis` repeated, all equally often or each by its own count."""
    x, axis = (x.flatten(), 0) if axis is None else (x, axis_index(axis, x.ndim))
    if isinstance(repeats, Tensor):
        result = x.index_select(
            _repeated_positions(repeats, length=as_int(shape_of(x)[axis])), axis
        )
    else:
        result = _repeat_interleave(x, times=as_int(repeats), axis=axis)
    require(
        output_size in (None, -1) or result.shape[axis] in (output_size, -1),
        f"output_size is {output_size}, but the result has {result.shape[axis]}",
    )
    return result


@kernel(
    in_numpy=Form(
        lambda x, axes: np.flip(x, axes), lambda _, dy, x, axes: (np.flip(dy, axes),), dtypes=PLAIN
    )
)
def _flip(x: Array, *, axes: tuple[int, ...]) -> Array:
    return jnp.flip(x, tuple({axis_index(axis, x.ndim) for axis in axes})) if x.ndim else x


@api(method=True, also="reverse")
def flip(x: Tensor, axis: AxesLike, name: Name = None) -> Tensor:
    """`x` in reverse order along the axes."""
    return _flip(x, axes=as_ints(axis))


def _roll_in_numpy(x: Any, *, shifts: tuple[int, ...], axes: tuple[int, ...] | None) -> Any:
    return np.roll(x, shifts, axes) if len(shifts) == len(axes or [0]) else None


def _roll_gradient(_: Any, dy: Any, _x: Any, *, shifts: tuple[int, ...], axes: Any) -> Any:
    return (np.roll(dy, [-each for each in shifts], axes),)


@kernel(in_numpy=Form(_roll_in_numpy, _roll_gradient, dtypes=PLAIN))
def _roll(x: Array, *, shifts: tuple[int, ...], axes: tuple[int, ...] | None) -> Array:
    require(len(shifts) == len(axes or [0]), f"shifts {list(shifts)} do not match axes {axes}")
    return jnp.roll(x, shifts, axes and tuple(axis_index(axis, x.ndim) for axis in axes))


@api(method=True)
def roll(x: Tensor, shifts: AxesLike, axis: AxesLike = None, name: Name = None) -> Tensor:
    """`x` shifted along the axes, or as a flat vector; what leaves one end enters the other."""
    return _roll(x, shifts=as_ints(shifts), axes=as_axes(axis))


_rot90 = kernel(lambda x, k, axes: jnp.rot90(x, k, axes), name="rot90")


@api(method=True, alias={"dims": "axes"})
def rot90(x: Tensor, k: int = 1, axes: Sequence[int] = [0, 1], name: Name = None) -> Tensor:
    """`x` turned `k` quarter turns, from the first of `axes` toward the second."""
    turned = _rot90(x, k=k % 4, axes=as_ints(axes))  # It checks the axes.
    return turned if k % 4 else itself(x)
