"""Views that change a tensor's shape or the order of its axes."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

from jax import Array

from ..._core.authoring.api import add_method, api, declared, method
from ..._core.authoring.args import AxesLike, Name, ShapeLike, as_axes, as_ints, axis_index
from ..._core.authoring.view_kernels import view_kernel
from ..._core.backends.forms import Form
from ..._core.base.errors import invalid_argument, require
from ..._core.base.spec import Spec
from ..._core.engine.basics import copied, itself
from ..._core.engine.convert import as_tensor
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor
from ..._core.graph.symbolic_sizes import as_sizes
from ..forms import RESHAPING


def _copied_zeros(old: Sequence[int], shape: tuple[int, ...]) -> list[int]:
    """A 0 copies the old size, unless the tensor is empty."""
    if 0 in old:
        return list(shape)
    if 0 in shape[len(old) :]:
        raise invalid_argument(f"a 0 in {list(shape)} has no size of {list(old)} to copy")
    return [old[axis] if size == 0 else size for axis, size in enumerate(shape)]


def _new_shape(old: tuple[int, ...], shape: tuple[int, ...]) -> list[int]:
    sizes, count = _copied_zeros(old, shape), math.prod(old)
    if math.prod(sizes) == count and all(size >= 0 for size in sizes):
        return sizes
    problem = f"reshape cannot make shape {list(shape)} from {list(old)}"
    require(sizes.count(-1) <= 1, f"{problem}: only one size may be -1")
    if -1 in sizes:
        known, whole = [size for size in sizes if size != -1], count
        if 0 in known:  # As many empty axes on each side cancel out.
            whole, pairs_off = math.prod(filter(None, old)), known.count(0) == old.count(0)
            known = list(filter(None, known))
            require(
                pairs_off and whole % math.prod(known) == 0,
                f"{problem}: -1 beside a size of 0 is ambiguous",
            )
        sizes[sizes.index(-1)] = whole // math.prod(known)
    require(all(size >= 0 for size in sizes) and math.prod(sizes) == count, problem)
    return sizes


@view_kernel(
    restride=lambda array, shape: array.reshape(_new_shape(array.shape, shape), copy=False),
    inverse=lambda parent, new, shape: new.reshape(parent.shape),
    may_copy=True,
    name="reshape",
    on_sizes="moves_first",
    in_numpy=RESHAPING,
    infer=lambda x, shape: Spec(tuple(_copied_zeros(x.shape, shape)), x.dtype),
)
def reshape_kernel(x: Array, *, shape: tuple[int, ...]) -> Array:
    return x.reshape(_new_shape(x.shape, shape))


@api(method=True, inplace="view", varargs="shape")
def reshape(x: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """A view with another shape, or a copy if strides cannot express it; `x` for its own shape."""
    sizes = as_ints(shape)
    if sizes == x._value.shape and not isinstance(shape, Tensor):
        return itself(x)
    return reshape_kernel(x if x.ndim else copied(x), shape=sizes)


def _untransposed(x: Any, perm: tuple[int, ...]) -> Any:
    return x.transpose([perm.index(axis) for axis in range(len(perm))])


@view_kernel(
    restride=lambda array, perm: array.transpose(perm),
    inverse=lambda parent, new, perm: _untransposed(new, perm),
    in_numpy=Form(None, lambda _, dy, x, perm: (_untransposed(dy, perm),), dtypes=None),
)
def _transpose(x: Array, *, perm: tuple[int, ...]) -> Array:
    return x.transpose(perm)


def _two_axes(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """PyTorch's form, `transpose(x, dim0, dim1)`."""
    if len(args) > 1 and not isinstance(args[1], int):
        return args
    pair = [
        *args[1:],
        *(kwargs.pop(key) for key in ("dim0", "dim1", "axis0", "axis1") if key in kwargs),
    ]
    if not pair:
        return args
    require(len(pair) == 2, f"transpose takes a permutation or two axes, got {pair}", TypeError)
    rank = (args[0] if args else kwargs.get("x", kwargs.get("input"))).ndim  # type: ignore[union-attr]
    perm = list(range(rank))
    if rank:
        first, second = (axis_index(axis, rank) for axis in pair)
        perm[first], perm[second] = second, first
    kwargs["perm"] = perm
    return args[:1]


@api(method=True, inplace="view", also="swapaxes swapdims", overload=_two_axes)
def transpose(x: Tensor, perm: Sequence[int], name: Name = None) -> Tensor:
    """A view with its axes in the order `perm`."""
    return _transpose(x, perm=_permutation(as_ints(perm), x.ndim))


@functools.lru_cache(256)
def _permutation(perm: tuple[int, ...], rank: int) -> tuple[int, ...]:
    axes = tuple(axis_index(axis, rank) for axis in perm)
    axes += tuple(range(len(axes), rank))  # Paddle leaves the axes that `perm` omits in place.
    require(sorted(axes) == list(range(rank)), f"{list(perm)} does not permute the {rank} axes")
    return axes


@kernel(shape_only=True, differentiable=False, autocast="never")
def _shape(x: Any) -> Any:
    return as_sizes(x.shape)


@api
def shape(input: Tensor) -> Tensor:
    """The shape as an int64 tensor. In a graph it has the real sizes where `.shape` has -1."""
    return _shape(input)


@api(method=True, varargs="dims")
def permute(input: Tensor, dims: Sequence[int]) -> Tensor:
    """A view with its axes in the order `dims`."""
    return transpose(input, dims)


@api(method=True, inplace="view")
def t(input: Tensor, name: Name = None) -> Tensor:
    """The transpose of a matrix. A vector stays as it is."""
    require(input.ndim <= 2, f"t takes at most 2 axes, got shape {input.shape}; use transpose")
    return _transpose(input, perm=(1, 0)) if input.ndim == 2 else itself(input)


@api(method=True)
def matrix_transpose(x: Tensor, name: Name = None) -> Tensor:
    """A view with the last two axes swapped."""
    require(x.ndim >= 2, f"expected at least 2 axes, got shape {x.shape}")
    return _transpose(x, perm=(*range(x.ndim - 2), x.ndim - 1, x.ndim - 2))


def _reversed_axes(self: Tensor) -> Tensor:
    """A view with the axes in reverse order. A vector stays as it is."""
    return itself(self) if self.ndim == 1 else _transpose(self, perm=tuple(range(self.ndim))[::-1])


add_method("T", property(_reversed_axes))
add_method("mT", property(matrix_transpose))


@api(method=True)
def moveaxis(
    x: Tensor, source: int | Sequence[int], destination: int | Sequence[int], name: Name = None
) -> Tensor:
    """A view with some axes moved, and the rest in their order."""
    moving, goals = (
        [axis_index(axis, x.ndim, AssertionError) for axis in as_ints(each)]
        for each in (source, destination)
    )
    require(
        len(moving) == len(goals), f"cannot move axes {source} to {destination}", AssertionError
    )
    require(
        len(set(moving)) == len(set(goals)) == len(goals),
        f"an axis is repeated in {source} or {destination}",
    )
    perm = [axis for axis in range(x.ndim) if axis not in moving]
    for goal, axis in sorted(zip(goals, moving, strict=True)):
        perm.insert(goal, axis)
    return _transpose(x, perm=tuple(perm))


def _reshaping(
    name: str, new_shape: Callable[..., Sequence[int]], may_copy: bool = False
) -> Kernel:
    """A view that keeps the order of the elements; `new_shape(old, **attrs)` gives its shape."""
    return view_kernel(
        lambda array, **attrs: array.reshape(new_shape(array.shape, **attrs), copy=False),
        lambda parent, new, **_: new.reshape(parent.shape),
        may_copy=may_copy,
        name=name,
        on_sizes="moves_first",
        in_numpy=RESHAPING,
    )(lambda x, **attrs: x.reshape(new_shape(x.shape, **attrs)))


def _flattened(old: tuple[int, ...], start: int, stop: int) -> tuple[int, ...]:
    return (*old[:start], math.prod(old[start : stop + 1]), *old[stop + 1 :])


def _squeezed(old: tuple[int, ...], axes: tuple[int, ...] | None) -> list[int]:
    chosen = range(len(old)) if axes is None else [axis_index(axis, len(old)) for axis in axes]
    return [size for axis, size in enumerate(old) if size != 1 or axis not in chosen]


def _unsqueezed(old: tuple[int, ...], axes: tuple[int, ...]) -> list[int]:
    sizes = list(old)
    for axis in axes:
        sizes.insert(axis_index(axis, len(sizes) + 1), 1)
    return sizes


def _unflattened(old: tuple[int, ...], axis: int, sizes: tuple[int, ...]) -> tuple[int, ...]:
    return (*old[:axis], *_new_shape(old[axis : axis + 1], sizes), *old[axis + 1 :])


_flatten = _reshaping("flatten", _flattened, True)
_squeeze = _reshaping("squeeze", _squeezed)
_unsqueeze = _reshaping("unsqueeze", _unsqueezed)
_unflatten = _reshaping("unflatten", _unflattened, True)


@api(method=True, inplace="view", alias={"start_dim": "start_axis", "end_dim": "stop_axis"})
def flatten(x: Tensor, start_axis: int = 0, stop_axis: int = -1, name: Name = None) -> Tensor:
    """`x` with the axes from `start_axis` to `stop_axis` merged."""
    start, stop = axis_index(start_axis, x.ndim), axis_index(stop_axis, x.ndim)
    require(start <= stop, f"start_axis {start_axis} comes after stop_axis {stop_axis}")
    return _flatten(x if x.ndim else copied(x), start=start, stop=stop)


@api(method=True)
def ravel(input: Tensor) -> Tensor:
    """`input` as a vector."""
    return flatten(input)


@api(method=True, inplace="view")
def squeeze(x: Tensor, axis: AxesLike = None, name: Name = None) -> Tensor:
    """A view without those of the given axes, by default all, whose size is 1."""
    axes = as_axes(axis)
    if -1 in x.shape and all(type(each) is int for each in axes or ()):
        # The rank must not depend on the size that is fed.
        axes = tuple(each for each in axes or range(x.ndim) if x.shape[each] == 1)
    return _squeeze(x, axes=axes)


@api(method=True, inplace="view")
def unsqueeze(x: Tensor, axis: AxesLike, name: Name = None) -> Tensor:
    """A view with axes of size 1, inserted one after another."""
    return _unsqueeze(x, axes=as_ints(axis))


@api(method=True, alias={"sizes": "shape"})
def unflatten(x: Tensor, axis: int, shape: ShapeLike, name: Name = None) -> Tensor:
    """`x` with one axis split into `shape`."""
    axis, sizes = axis_index(axis, x.ndim), as_ints(shape)
    if sizes == x._value.shape[axis : axis + 1]:
        return itself(x)
    return _unflatten(x, axis=axis, sizes=sizes)


def shape_of(x: Tensor) -> list[Any]:
    """The sizes of `x` for a shape argument: ints, and Tensors where a graph has -1."""
    return [size if size >= 0 else _shape(x)[axis] for axis, size in enumerate(x.shape)]


@method
def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    """`reshape` to the shape of `other`."""
    return reshape(self, shape_of(other))


def _at_least(rank: int, axes_for: dict[int, list[int]]) -> Callable[..., Any]:
    def public(*inputs: Any, name: Name = None) -> Any:
        if (
            len(inputs) == 1
            and isinstance(inputs[0], list | tuple)
            and any(isinstance(each, Tensor) for each in inputs[0])
        ):
            inputs = tuple(inputs[0])
        tensors = [as_tensor(each) for each in inputs]
        results = [
            unsqueeze(each if each.ndim else copied(each), axes_for[each.ndim])
            if each.ndim < rank
            else each
            for each in tensors
        ]
        return results[0] if len(results) == 1 else results

    return declared(
        public, f"atleast_{rank}d", __name__, f"Each input, with at least {rank} axes.", method=True
    )


atleast_1d = _at_least(1, {0: [0]})
atleast_2d = _at_least(2, {0: [0, 1], 1: [0]})
atleast_3d = _at_least(3, {0: [0, 1, 2], 1: [0, 2], 2: [2]})
