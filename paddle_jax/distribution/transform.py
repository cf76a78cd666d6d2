"""Maps of random variables, with the log determinants of their Jacobians."""

from __future__ import annotations

import enum
import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

from .. import tensor as ops
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from . import constraint, variable
from .base import Shape, sum_rightmost


class Type(enum.Enum):
    BIJECTION = "bijection"
    INJECTION = "injection"
    SURJECTION = "surjection"
    OTHER = "other"

    @classmethod
    def is_injective(cls, _type: Type) -> bool:
        return _type in (cls.BIJECTION, cls.INJECTION)


def _event(value: Tensor, space: variable.Variable) -> Tensor:
    require(
        isinstance(value, Tensor),
        f"a transform takes a Tensor, got {type(value).__name__}",
        TypeError,
    )
    require(
        value.ndim >= space.event_rank,
        f"the transform needs at least {space.event_rank} dimensions, got {value.ndim}",
        ValueError,
    )
    return value


def _shape(shape: Shape, space: variable.Variable) -> Shape:
    require(
        isinstance(shape, Sequence),
        f"a shape must be a sequence, got {type(shape).__name__}",
        TypeError,
    )
    require(
        len(shape) >= space.event_rank,
        f"the shape needs at least {space.event_rank} dimensions, got {shape}",
        ValueError,
    )
    return shape


def check_transforms(transforms: Sequence[Transform]) -> Sequence[Transform]:
    require(
        isinstance(transforms, Sequence)
        and all(isinstance(each, Transform) for each in transforms),
        "transforms must be a sequence of Transforms",
        TypeError,
    )
    return transforms


@export
class Transform:
    """A subclass gives `_forward`, `_inverse`, and either of the `_log_det_jacobian` methods."""

    _type = Type.INJECTION
    _domain: variable.Variable = variable.real
    _codomain: variable.Variable = variable.real
    _forward_log_det_jacobian: Callable[[Tensor], Any]
    _inverse_log_det_jacobian: Callable[[Tensor], Any]

    def _is_injective(self) -> bool:
        return Type.is_injective(self._type)

    def __call__(self, input: Any) -> Any:
        return applied(input, self)

    def forward(self, x: Tensor) -> Tensor:
        return self._forward(_event(x, self._domain))

    def inverse(self, y: Tensor) -> Any:
        return self._inverse(_event(y, self._codomain))

    def forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        _event(x, self._domain)
        require(
            self._is_injective(),
            "a transform that is not injective has no Jacobian determinant",
            NotImplementedError,
        )
        if hasattr(self, "_forward_log_det_jacobian"):
            return self._forward_log_det_jacobian(x)
        require(
            hasattr(self, "_inverse_log_det_jacobian"),
            "the transform defines no log determinant",
            NotImplementedError,
        )
        return -self._inverse_log_det_jacobian(self.forward(x))

    def inverse_log_det_jacobian(self, y: Tensor) -> Any:
        _event(y, self._codomain)
        if hasattr(self, "_inverse_log_det_jacobian"):
            return self._inverse_log_det_jacobian(y)
        require(
            hasattr(self, "_forward_log_det_jacobian"),
            "the transform defines no log determinant",
            NotImplementedError,
        )
        return -self._forward_log_det_jacobian(self._inverse(y))

    def forward_shape(self, shape: Shape) -> Shape:
        return self._forward_shape(_shape(shape, self._domain))

    def inverse_shape(self, shape: Shape) -> Shape:
        return self._inverse_shape(_shape(shape, self._codomain))

    def _forward(self, x: Tensor) -> Tensor:
        raise NotImplementedError("the transform defines no forward map")

    def _inverse(self, y: Tensor) -> Any:
        raise NotImplementedError("the transform defines no inverse")

    def _forward_shape(self, shape: Shape) -> Shape:
        return shape

    def _inverse_shape(self, shape: Shape) -> Shape:
        return shape


@export
class AbsTransform(Transform):
    _type, _codomain = Type.SURJECTION, variable.positive

    def _forward(self, x: Tensor) -> Tensor:
        return x.abs()

    def _inverse(self, y: Tensor) -> tuple[Tensor, Tensor]:
        return -y, y

    def _inverse_log_det_jacobian(self, y: Tensor) -> tuple[Tensor, Tensor]:
        return ops.zeros([], y.dtype), ops.zeros([], y.dtype)


@export
class AffineTransform(Transform):
    _type = Type.BIJECTION

    def __init__(self, loc: Tensor, scale: Tensor) -> None:
        self.loc, self.scale = _event(loc, variable.real), _event(scale, variable.real)

    def _forward(self, x: Tensor) -> Tensor:
        return self.loc + self.scale * x

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def _forward_log_det_jacobian(self, x: Hint[Tensor]) -> Tensor:
        return self.scale.abs().log()

    def _forward_shape(self, shape: Shape) -> Shape:
        return tuple(
            ops.broadcast_shape(ops.broadcast_shape(shape, self.loc.shape), self.scale.shape)
        )

    _inverse_shape = _forward_shape


@export
class ExpTransform(Transform):
    _type, _codomain = Type.BIJECTION, variable.positive

    def _forward(self, x: Tensor) -> Tensor:
        return x.exp()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return x


@export
class PowerTransform(Transform):
    _type, _codomain = Type.BIJECTION, variable.positive

    def __init__(self, power: Tensor) -> None:
        self.power = _event(power, variable.real)

    def _forward(self, x: Tensor) -> Tensor:
        return x.pow(self.power)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.pow(1 / self.power)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return (self.power * x.pow(self.power - 1)).abs().log()

    def _forward_shape(self, shape: Shape) -> Shape:
        return tuple(ops.broadcast_shape(shape, self.power.shape))

    _inverse_shape = _forward_shape


@export
class SigmoidTransform(Transform):
    _type, _codomain = Type.BIJECTION, variable.Variable(False, 0, constraint.unit_interval)

    def _forward(self, x: Tensor) -> Tensor:
        return F.sigmoid(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log() - ops.log1p(-y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return F.log_sigmoid(x) + F.log_sigmoid(-x)


@export
class TanhTransform(Transform):
    _type, _codomain = Type.BIJECTION, variable.Variable(False, 0, constraint.Range(-1, 1))

    def _forward(self, x: Tensor) -> Tensor:
        return x.tanh()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.atanh()

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return 2 * (math.log(2) - x + F.log_sigmoid(2 * x))


@export
class SoftmaxTransform(Transform):
    _type = Type.OTHER
    _domain, _codomain = variable.Real(1), variable.Variable(False, 1, constraint.simplex)

    def _forward(self, x: Tensor) -> Tensor:
        return F.softmax(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()


@export
class StickBreakingTransform(Transform):
    """From n real numbers to the simplex of n + 1."""

    _type = Type.BIJECTION
    _domain, _codomain = variable.Real(1), variable.Variable(False, 1, constraint.simplex)

    @staticmethod
    def _offset(x: Tensor) -> Tensor:
        return ops.arange(x.shape[-1], 0, -1, dtype=x.dtype).log()

    def _forward(self, x: Tensor) -> Tensor:
        share = F.sigmoid(x - self._offset(x))
        one = ops.ones_like(share[..., :1])
        return ops.concat([share, one], -1) * ops.concat([one, (1 - share).cumprod(-1)], -1)

    def _inverse(self, y: Tensor) -> Tensor:
        taken = y[..., :-1]
        return taken.log() - ops.log1p(-taken.cumsum(-1)) + self._offset(taken)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return (F.log_sigmoid(self._offset(x) - x) + self._forward(x)[..., :-1].log()).sum(-1)

    def _forward_shape(self, shape: Shape) -> Shape:
        return (*shape[:-1], shape[-1] + 1)

    def _inverse_shape(self, shape: Shape) -> Shape:
        return (*shape[:-1], shape[-1] - 1)


@export
class ReshapeTransform(Transform):
    _type = Type.BIJECTION

    def __init__(self, in_event_shape: Shape, out_event_shape: Shape) -> None:
        self.in_event_shape, self.out_event_shape = (
            tuple(_shape(in_event_shape, variable.real)),
            tuple(_shape(out_event_shape, variable.real)),
        )
        require(
            math.prod(in_event_shape) == math.prod(out_event_shape),
            f"{in_event_shape} and {out_event_shape} differ in size",
            ValueError,
        )
        self._domain, self._codomain = (
            variable.Independent(variable.real, len(in_event_shape)),
            variable.Independent(variable.real, len(out_event_shape)),
        )

    @staticmethod
    def _swap(shape: Shape, old: tuple[int, ...], new: tuple[int, ...]) -> Shape:
        start = len(shape) - len(old)
        require(
            tuple(shape[start:]) == old, f"expected events of shape {old}, got {shape}", ValueError
        )
        return (*shape[:start], *new)

    def _forward_shape(self, shape: Shape) -> Shape:
        return self._swap(shape, self.in_event_shape, self.out_event_shape)

    def _inverse_shape(self, shape: Shape) -> Shape:
        return self._swap(shape, self.out_event_shape, self.in_event_shape)

    def _forward(self, x: Tensor) -> Tensor:
        return x.reshape([*x.shape[: x.ndim - len(self.in_event_shape)], *self.out_event_shape])

    def _inverse(self, y: Tensor) -> Tensor:
        return y.reshape([*y.shape[: y.ndim - len(self.out_event_shape)], *self.in_event_shape])

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return ops.zeros(x.shape[: x.ndim - len(self.in_event_shape)], x.dtype)


@export
class IndependentTransform(Transform):
    """`base`, with its last batch axes taken as part of the event."""

    def __init__(self, base: Transform, reinterpreted_batch_rank: int) -> None:
        require(
            reinterpreted_batch_rank > 0, "reinterpreted_batch_rank must be positive", ValueError
        )
        (self._base,), self._rank = check_transforms([base]), reinterpreted_batch_rank
        self._type = base._type
        self._domain, self._codomain = (
            variable.Independent(base._domain, self._rank),
            variable.Independent(base._codomain, self._rank),
        )

    def _forward(self, x: Tensor) -> Tensor:
        return self._base.forward(x)

    def _inverse(self, y: Tensor) -> Any:
        return self._base.inverse(y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return sum_rightmost(_per_event(self._base, x), self._rank)

    def _forward_shape(self, shape: Shape) -> Shape:
        return self._base.forward_shape(shape)

    def _inverse_shape(self, shape: Shape) -> Shape:
        return self._base.inverse_shape(shape)


def _per_event(transform: Transform, x: Tensor) -> Tensor:
    """The log determinant, once for each event even where it is the same for all."""
    log_det = transform.forward_log_det_jacobian(x)
    return log_det + sum_rightmost(ops.zeros_like(x), transform._domain.event_rank)


@export
class ChainTransform(Transform):
    def __init__(self, transforms: Sequence[Transform]) -> None:
        self.transforms = check_transforms(transforms)
        self._type = (
            Type.INJECTION if all(each._is_injective() for each in transforms) else Type.OTHER
        )
        needed = growth = 0
        for each in transforms:
            needed = max(needed, each._domain.event_rank - growth)
            growth += each._codomain.event_rank - each._domain.event_rank
        if transforms:
            first, last = transforms[0]._domain, transforms[-1]._codomain
            self._domain, self._codomain = (
                variable.Independent(first, needed - first.event_rank),
                variable.Independent(last, needed + growth - last.event_rank),
            )

    def _forward(self, x: Tensor) -> Tensor:
        return functools.reduce(lambda value, each: each.forward(value), self.transforms, x)

    def _inverse(self, y: Tensor) -> Any:
        return functools.reduce(lambda value, each: each.inverse(value), self.transforms[::-1], y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Any:
        total: Any = 0.0
        rank = self._domain.event_rank
        for each in self.transforms:
            extra = rank - each._domain.event_rank
            total = total + (
                sum_rightmost(_per_event(each, x), extra)
                if extra
                else each.forward_log_det_jacobian(x)
            )
            x, rank = each.forward(x), extra + each._codomain.event_rank
        return total

    def _forward_shape(self, shape: Shape) -> Shape:
        return functools.reduce(
            lambda value, each: each.forward_shape(value), self.transforms, shape
        )

    def _inverse_shape(self, shape: Shape) -> Shape:
        return functools.reduce(
            lambda value, each: each.inverse_shape(value), self.transforms[::-1], shape
        )


@export
class StackTransform(Transform):
    """One transform for each slice along `axis`."""

    def __init__(self, transforms: Sequence[Transform], axis: int = 0) -> None:
        require(
            bool(check_transforms(transforms)) and isinstance(axis, int),
            "StackTransform takes some transforms and an int axis",
            TypeError,
        )
        self.transforms, self.axis = transforms, axis
        self._type = (
            Type.INJECTION if all(each._is_injective() for each in transforms) else Type.OTHER
        )
        self._domain, self._codomain = (
            variable.Stack([each._domain for each in transforms], axis),
            variable.Stack([each._codomain for each in transforms], axis),
        )

    def _map(self, method: str, x: Tensor) -> Tensor:
        require(
            -x.ndim <= self.axis < x.ndim and x.shape[self.axis] == len(self.transforms),
            f"axis {self.axis} of shape {x.shape} must have one slice for each transform",
            ValueError,
        )
        return ops.stack(
            [
                getattr(each, method)(part)
                for each, part in zip(self.transforms, ops.unstack(x, self.axis), strict=True)
            ],
            self.axis,
        )

    def _forward(self, x: Tensor) -> Tensor:
        return self._map("forward", x)

    def _inverse(self, y: Tensor) -> Tensor:
        return self._map("inverse", y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return self._map("forward_log_det_jacobian", x)


@functools.singledispatch
def applied(input: Any, transform: Transform) -> Any:
    """What calling a transform gives. `transformed` adds the case of a Distribution."""
    if isinstance(input, Transform):
        return ChainTransform([transform, input])
    return transform.forward(input)
