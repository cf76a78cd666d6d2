"""Results that keep the layout which they were computed in, from one executable to the next."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from ...base.residence import xla
from ...base.spec import Spec, Symbol, spec_of
from .layouts import Axes, Laid
from .storing import LARGE

_transposed = jax.jit(jax.lax.transpose, static_argnums=1)


@jax.tree_util.register_pytree_node_class
class Permuted(Symbol):
    """A value whose axis `order[i]` is axis i of `array`. Only rewritten ops read it as it is."""

    __slots__ = ("_plain", "array", "order")

    def __init__(self, array: Any, order: Axes, spec: Spec) -> None:
        super().__init__(spec)
        self.array, self.order, self._plain = array, order, None

    def computed(self) -> Any:
        return self

    def force(self) -> Any:
        if xla.is_lost:
            return np.ascontiguousarray(self)
        if self._plain is None:
            with jax.ensure_compile_time_eval():
                self._plain = _transposed(self.array, _inverse(self.order))
        return self._plain

    def __array__(self, *_: Any, **__: Any) -> np.ndarray[Any, Any]:
        return np.asarray(self.array).transpose(_inverse(self.order))

    def tree_flatten(self) -> tuple[tuple[Any], tuple[Axes, Spec]]:
        return (self.array,), (self.order, self.spec)

    @classmethod
    def tree_unflatten(cls, layout: tuple[Axes, Spec], arrays: Sequence[Any]) -> Permuted:
        return cls(arrays[0], *layout)


@functools.cache
def _inverse(order: Axes) -> Axes:
    return tuple(np.argsort(order).tolist())


def unpermuted(values: Sequence[Any]) -> Sequence[Any]:
    if Permuted not in map(type, values):
        return values
    return [each.force() if type(each) is Permuted else each for each in values]


def order_of(value: Any) -> Axes | None:
    return value.order if type(value) is Permuted else None


def in_order(value: Any, order: Axes | None) -> Any:
    """The same value, with this `order_of`."""
    if order_of(value) == order:
        return value
    [plain] = unpermuted([value])
    return plain if order is None else Permuted(_transposed(plain, order), order, spec_of(plain))


def as_laid(value: Any) -> Laid:
    return (
        Laid(value.array, value.order, value.shape) if type(value) is Permuted else Laid.of(value)
    )


def as_result(x: Laid) -> Any:
    """In a trace: a Permuted, if its channels or its batch are last, as after a convolution."""
    order, rank = x.order(), len(x.shape)
    is_kept = rank > 2 and order in ((0, *range(2, rank), 1), (*range(1, rank), 0))
    if not is_kept or np.size(x.array) < LARGE or x.array.dtype != np.float32:
        return x.plain()
    return Permuted(x.arranged(order), order, Spec(x.shape, x.array.dtype))
