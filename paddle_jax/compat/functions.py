"""Tensor functions whose PyTorch form differs from Paddle's."""

from __future__ import annotations

import collections
import functools
from collections.abc import Callable
from typing import Any

from .. import linalg
from .. import tensor as ops
from .._core.authoring.args import as_int, axis_index
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from .._core.random.generator import default_generator

Found = collections.namedtuple("Found", "values indices")


def torch_style(*refused: str) -> Callable[[Any], Any]:
    """Export a function or a layer that names Paddle's own keywords when it is given them."""

    def decorate(member: Any) -> Any:
        function = member.__init__ if isinstance(member, type) else member  # type: ignore[misc]

        @functools.wraps(function)
        def checked(*args: Any, **kwargs: Any) -> Any:
            if found := sorted(kwargs.keys() & {"x", "axis", "name", *refused}):
                path = (
                    member.__module__.replace("paddle_jax", "paddle")
                    .removesuffix(".functions")
                    .removesuffix(".layers")
                )
                raise TypeError(
                    f"{path}.{member.__name__}() received unexpected keyword "
                    f"argument{'s' * (len(found) > 1)} {', '.join(map(repr, found))}. Did you "
                    "mean the function outside paddle.compat?"
                )
            return function(*args, **kwargs)

        if isinstance(member, type):
            member.__init__ = checked  # type: ignore[misc]
        return export(member if isinstance(member, type) else checked)

    return decorate


def delivered(result: Any, out: Any) -> Any:
    if out is not None:
        pair = isinstance(result, Found)
        require(
            isinstance(out, list | tuple) and len(out) == 2 if pair else isinstance(out, Tensor),
            f"out must be {'two Tensors' if pair else 'a Tensor'}",
            TypeError,
        )
        for source, target in zip(result, out, strict=True) if pair else [(result, out)]:
            ops.assign(source, target)
    return result


@torch_style("y")
def equal(input: Tensor, other: Tensor) -> bool:
    """Whether the shapes and all values are the same."""
    return bool(
        input.shape == other.shape
        and (input == other.astype(input.dtype)).all()
        and (other == input.astype(other.dtype)).all()
    )


@export
def slogdet(x: Tensor, out: Any = None) -> Any:
    sign, logarithm = linalg.slogdet(x).unbind()
    result = delivered(Found(sign, logarithm.real() if logarithm.is_complex() else logarithm), out)
    return collections.namedtuple("SlogdetResult", "sign logabsdet")(*result)


@torch_style()
def sort(
    input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False, out: Any = None
) -> Any:
    return delivered(
        Found(
            ops.sort(input, dim, descending, stable), ops.argsort(input, dim, descending, stable)
        ),
        out,
    )


@torch_style("num_or_sections")
def split(tensor: Tensor, split_size_or_sections: Any, dim: int = 0) -> tuple[Tensor, ...]:
    """Parts of that size, the last of which may be smaller; or of the listed sizes."""
    sizes = split_size_or_sections
    if not isinstance(sizes, list | tuple):
        total, size = tensor.shape[axis_index(as_int(dim), tensor.ndim)], as_int(sizes)
        require(size > 0, f"split_size_or_sections must be positive, got {size}", AssertionError)
        sizes = [size] * (total // size) + [total % size] * bool(total % size or not total)
    require(
        all(isinstance(each, Tensor) or each >= 0 for each in sizes),
        f"the sizes of a split cannot be negative, got {sizes}",
    )
    return tuple(ops.split(tensor, sizes, dim))


def _extreme(
    name: str, input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None
) -> Any:
    require(
        isinstance(input, Tensor), f"input must be a Tensor, got {type(input).__name__}", TypeError
    )
    if isinstance(dim, Tensor) or other is not None:
        return getattr(ops, f"{name}imum")(input, dim if other is None else other)
    if dim is None:
        require(not keepdim, "keepdim needs dim", TypeError)
        return getattr(ops, f"a{name}")(input)
    require(type(dim) is int, f"dim must be an int, got {type(dim).__name__}", TypeError)
    indices = getattr(ops, f"arg{name}")(input, dim, keepdim=True)
    found = Found(ops.take_along_axis(input, indices, dim) if input.ndim else input, indices)
    return found if keepdim or not input.ndim else Found(*(each.squeeze(dim) for each in found))


@torch_style()
def min(input: Tensor, *args: Any, out: Any = None, **kwargs: Any) -> Any:
    """The least element; with `dim`, values and indices; with `other`, elementwise."""
    return delivered(_extreme("min", input, *args, **kwargs), out)


@torch_style()
def max(input: Tensor, *args: Any, out: Any = None, **kwargs: Any) -> Any:
    """The greatest element; with `dim`, values and indices; with `other`, elementwise."""
    return delivered(_extreme("max", input, *args, **kwargs), out)


@torch_style("return_index")
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    return ops.unique(
        input, return_inverse=return_inverse, return_counts=return_counts, axis=dim, sorted=sorted
    )


def _lower_median(
    function: Callable[..., Any], input: Tensor, dim: int | None, keepdim: bool
) -> Any:
    result = function(input, dim, keepdim, mode="min")
    return result if dim is None else Found(result[0], result[1].clip(min=0))


@torch_style()
def median(input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None) -> Any:
    return delivered(_lower_median(ops.median, input, dim, keepdim), out)


@torch_style()
def nanmedian(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None
) -> Any:
    return delivered(_lower_median(ops.nanmedian, input, dim, keepdim), out)


@export
def seed() -> int:
    """Seed from the operating system, and return the seed."""
    return default_generator.seed()
