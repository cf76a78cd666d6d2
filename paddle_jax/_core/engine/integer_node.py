"""Gradients of integer tensors, which Paddle gives once their `stop_gradient` is false."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np

from ..base.dtype import INEXACT
from ..base.hints import Hint
from ..base.spec import Spec, spec_of
from .node import OpNode
from .op import Mask, Op
from .pullback import Pullback
from .tensor import Edge

_REAL = np.dtype(np.float64)


def _on_reals(op: Op) -> Op:
    """The op, with float64 for each integer dtype among its attributes."""
    changed = {
        key: _REAL
        for key, each in op.attrs.items()
        if isinstance(each, np.dtype) and each.kind in "biu"
    }
    return op.kernel.bind({**op.attrs, **changed}) if changed and op.kernel else op


def _as_reals(dtypes: Sequence[Any], wanted: Mask) -> list[bool]:
    """The wanted operands, and a first one of their dtype, which they may be written into."""
    chosen = [dtype for dtype, is_wanted in zip(dtypes, wanted, strict=True) if is_wanted]
    return [wanted[0] or (dtypes[0] is not None and dtypes[0] in chosen), *wanted[1:]]


def _takes_reals(op: Op, wanted: Mask, specs: tuple[Spec | None, ...]) -> bool:
    """An index, a count or a bit pattern cannot be real, and has no gradient."""
    chosen = _as_reals([each and each.dtype for each in specs], wanted)
    real = [
        Spec(each.shape, _REAL) if each and is_real else each
        for each, is_real in zip(specs, chosen, strict=True)
    ]
    try:
        _on_reals(op).output_specs(tuple(real))
    except (TypeError, ValueError, IndexError, NotImplementedError):
        return False
    return True


class _IntegerPullback(Op):
    """The gradients that the same numbers would have as floats, cut to integers."""

    may_fault = False

    def __init__(self, forward: Op, wanted: Mask, seeded: Mask) -> None:
        self._at = tuple(at for at, each in enumerate(wanted) if each)
        super().__init__(
            f"{forward.name}_grad", self._pull, like=self._at, host=forward.traits.host
        )
        self.forward, self.wanted, self.seeded, self.late = forward, wanted, seeded, forward.late

    def _pull(self, *values: Any) -> tuple[Any, ...]:
        operands, seeds = values[: len(self.wanted)], values[len(self.wanted) :]
        chosen = _as_reals([getattr(each, "dtype", None) for each in operands], self.wanted)
        reals = [
            jnp.asarray(each, _REAL) if is_real else each
            for each, is_real in zip(operands, chosen, strict=True)
        ]
        found = _on_reals(self.forward).derived(Pullback, self.wanted, self.seeded)
        grads = zip(self._at, found.function(*reals, *seeds), strict=True)
        return tuple(grad.astype(operands[at].dtype) for at, grad in grads)

    def settle(self, value_of: Callable[[Any], Any]) -> Op:
        return self.forward.settle(value_of).derived(_IntegerPullback, self.wanted, self.seeded)


class IntegerNode(OpNode):
    """An op whose operands with gradients are all integers or booleans."""

    @staticmethod
    def serves(values: Sequence[Any], edges: Sequence[Edge | None]) -> bool:
        for value, edge in zip(values, edges, strict=True):
            if edge is not None and value.dtype in INEXACT:
                return False
        return True

    def wanted(self) -> Mask:
        live = tuple(edge is not None for edge in self.edges)
        specs = tuple(None if each is None else spec_of(each) for each in self.values)
        is_opaque = self.op.traits.host or self.op.late
        return (
            live
            if is_opaque or self.op.derived(_takes_reals, live, specs)
            else (False,) * len(live)
        )

    def pullback(
        self, grads: dict[int, Any], wanted: Mask, differentiable: Hint[bool]
    ) -> tuple[Op, list[Any]]:
        seeded = tuple(index in grads for index in range(max(grads) + 1))
        seeds = [grads[index] for index in sorted(grads)]
        return self.op.derived(_IntegerPullback, wanted, seeded), self.values + seeds
