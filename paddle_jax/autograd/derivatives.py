"""Jacobians and Hessians, computed a row at a time as they are read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .._core.authoring.args import one_of
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from ..tensor.creation.filled import zeros_like
from ..tensor.manipulation.joining import stack
from .backward_mode import grad


class Jacobian:
    """Index it as a tensor of shape [outputs, inputs], with the batch first if there is one."""

    def __init__(self, ys: Tensor, xs: Tensor, is_batched: bool = False) -> None:
        for each in (ys, xs):
            require(
                is_batched <= each.ndim <= 1 + is_batched,
                f"a Jacobian takes vectors, or batches of them; got shape {each.shape}",
            )
        self._lead = list(ys.shape[:1]) if is_batched else []
        self._ys, self._xs = ys.reshape([*self._lead, -1]), xs
        self._has_rows = ys.ndim > is_batched
        self._columns = list(xs.shape[is_batched:])
        self.shape = [*ys.shape, *self._columns]
        self._rows: dict[int, Tensor] = {}

    def _row(self, at: int) -> Tensor:
        if at not in self._rows:
            (row,) = grad(self._ys[..., at], self._xs, create_graph=True, allow_unused=True)
            self._rows[at] = zeros_like(self._xs) if row is None else row
        return self._rows[at]

    def __getitem__(self, index: Any) -> Tensor:
        items = list(index) if isinstance(index, tuple) else [index]
        require(
            not any(each is Ellipsis for each in items), "a Jacobian takes no Ellipsis", IndexError
        )
        if not self._has_rows:
            return self._row(0)[index]
        axis = len(self._lead)
        items += [slice(None)] * (axis + 1 - len(items))
        rows = range(self._ys.shape[-1])[items[axis]]
        items[axis] = 0 if isinstance(rows, int) else slice(None)
        return stack([self._row(at) for at in ([rows] if isinstance(rows, int) else rows)], axis)[
            tuple(items)
        ]

    def _whole(self) -> Tensor:
        return self[:] if self.shape else self._row(0)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._whole(), name)


def _forwarded(name: str) -> Callable[..., Any]:
    return lambda self, other: getattr(self._whole(), name)(
        other._whole() if isinstance(other, Jacobian) else other
    )


for _stem in [
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "pow",
    "mod",
    "matmul",
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
]:
    setattr(Jacobian, f"__{_stem}__", _forwarded(f"__{_stem}__"))


class Hessian(Jacobian):
    """The Jacobian of a gradient."""


def _nested(cls: type[Jacobian], ys: Any, xs: Any, batch_axis: int | None) -> Any:
    one_of(batch_axis, (None, 0), "batch_axis")
    if isinstance(ys, Sequence):
        return tuple(_nested(cls, each, xs, batch_axis) for each in ys)
    if isinstance(xs, Sequence):
        return tuple(_nested(cls, ys, each, batch_axis) for each in xs)
    return cls(ys, xs, batch_axis == 0)


@export
def jacobian(ys: Any, xs: Any, batch_axis: int | None = None) -> Any:
    """The Jacobian of `ys` by `xs`; sequences of either give nested tuples."""
    return _nested(Jacobian, ys, xs, batch_axis)


@export
def hessian(ys: Tensor, xs: Any, batch_axis: int | None = None) -> Any:
    """The Hessian of one value, or of one for each row of a batch."""
    require(batch_axis in (None, 0), f"batch_axis is None or 0, got {batch_axis!r}", ValueError)
    require(
        ys.size == (1 if batch_axis is None else ys.shape[0]),
        f"a Hessian needs one value, got shape {ys.shape}",
    )
    slopes = jacobian(ys.reshape([] if batch_axis is None else [-1]), xs, batch_axis)
    wholes = (
        tuple(each._whole() for each in slopes) if isinstance(slopes, tuple) else slopes._whole()
    )
    return _nested(Hessian, wholes, xs, batch_axis)
