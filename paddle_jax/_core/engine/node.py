"""What the tape remembers of one op."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from ..base.dtype import INEXACT
from ..base.errors import permission_denied
from .op import Mask, Op
from .pullback import Pullback, SplitOp, SplitPullback
from .tensor import Edge, Tensor, wrap

_clock = itertools.count()


class Node:
    """A step of the forward pass. Nodes are numbered as they are made, parents first."""

    name: str
    resume: Callable[[], AbstractContextManager[None]] | None = None
    """Enters the kind of mode that recorded it, if its gradient should be recorded too."""
    scope: object = None
    released = False
    _guards: Sequence[tuple[list[int], int]] = ()

    def __init__(self, edges: Sequence[Edge | None]) -> None:
        self.edges, self.order = edges, next(_clock)

    def backward(self, grads: dict[int, Tensor], wanted: Mask) -> Sequence[Tensor | None]:
        """The gradients of the `wanted` edges, in order, from those of some outputs."""
        raise NotImplementedError

    def wanted(self) -> Mask:
        """The edges that can take a gradient."""
        return tuple([edge is not None for edge in self.edges])

    def release(self) -> None:
        """Free what it saved. Its edges stay, so that `paddle.grad` can tell what lies behind."""
        self.released = True

    def guard(self, operands: Sequence[Any]) -> None:
        """Make it an error to overwrite these tensors before the backward pass."""
        cells = [each._version_cell() for each in operands if isinstance(each, Tensor)]
        self._guards = [(cell, cell[0]) for cell in cells]

    def check_guards(self) -> None:
        for cell, version in self._guards:
            if cell[0] != version:
                raise permission_denied(
                    f"a tensor that the gradient of {self.name} needs has been modified by an "
                    f"inplace operation: received tensor_version:{cell[0]} != "
                    f"wrapper_version_snapshot:{version}. Use the operation without the "
                    "underscore, or clone the tensor first."
                )


class OpNode(Node):
    split: SplitOp | None = None
    residuals: Any = None

    def __init__(self, op: Op, values: list[Any], edges: Sequence[Edge | None]) -> None:
        self.op, self.values, self.edges, self.order = op, values, edges, next(_clock)

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.op.name

    def wanted(self) -> Mask:
        pairs = zip(self.edges, self.values, strict=True)
        return tuple([edge is not None and value.dtype in INEXACT for edge, value in pairs])

    def pullback(
        self, grads: dict[int, Any], wanted: Mask, differentiable: bool
    ) -> tuple[Op, list[Any]]:
        """The op that gives the `wanted` gradients, and its operands, which end in `grads`."""
        if len(grads) == 1 and 0 in grads:
            seeded, seeds = (True,), [grads[0]]  # type: Mask, list[Any]
        else:
            seeded = tuple(index in grads for index in range(max(grads) + 1))
            seeds = [grads[index] for index in sorted(grads)]
        if differentiable:
            pairs = zip(self.values, self.edges, strict=True)
            operands = [value if edge is None else wrap(value, edge) for value, edge in pairs]
            return self.op.derived(Pullback, wanted, seeded), operands + seeds
        if self.split is not None and wanted == self.split.wanted:
            return self.split.derived(SplitPullback, seeded), [*self.values, self.residuals, *seeds]
        return self.op.derived(Pullback, wanted, seeded), self.values + seeds

    def release(self) -> None:
        self.released, self.values, self.residuals, self._guards = True, [], None, ()
