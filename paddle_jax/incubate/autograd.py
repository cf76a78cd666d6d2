"""Functional derivatives."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from .. import autograd as _autograd
from .. import tensor as ops
from .._core.authoring.args import as_list
from .._core.base.errors import require
from .._core.base.namespace import export, inner_paths
from .._core.engine.tensor import Tensor
from ..base import core


def _like(model: Any, values: Sequence[Tensor]) -> Any:
    return tuple(values) if isinstance(model, list | tuple) else values[0]


def _separate(xs: Any) -> list[Tensor]:
    """Inputs of their own, through which gradients still reach the originals."""
    copies = [each.clone() for each in as_list(xs)]
    for each in copies:
        each.stop_gradient = False
    return copies


@export
def grad(outputs: Any, inputs: Any, grad_outputs: Any = None) -> Any:
    """Reverse-mode derivatives, which are zeros for an unused input."""
    seeds = None if grad_outputs is None else as_list(grad_outputs)
    found = _autograd.grad(
        as_list(outputs), as_list(inputs), seeds, create_graph=True, allow_unused=True
    )
    return _like(
        inputs,
        [
            ops.zeros_like(x) if each is None else each
            for x, each in zip(as_list(inputs), found, strict=True)
        ],
    )


@export
def forward_grad(outputs: Any, inputs: Any, grad_inputs: Any = None) -> Any:
    """Forward-mode derivatives, as the transpose of the reverse mode."""
    seeds = _separate([ops.zeros_like(each) for each in as_list(outputs)])
    return _like(outputs, grad(grad(as_list(outputs), as_list(inputs), seeds), seeds, grad_inputs))


@export
def vjp(func: Callable[..., Any], xs: Any, v: Any = None) -> tuple[Any, Any]:
    """`func(xs)`, and `v` (ones by default) times its Jacobian."""
    inputs = _separate(xs)
    outputs = func(*inputs)
    return outputs, _like(xs, grad(outputs, inputs, v))


@export
def jvp(func: Callable[..., Any], xs: Any, v: Any = None) -> tuple[Any, Any]:
    """`func(xs)`, and its Jacobian times `v` (ones by default)."""
    inputs = _separate(xs)
    outputs = func(*inputs)
    return outputs, forward_grad(outputs, inputs, v)


@export
class Jacobian:
    """Of all the outputs, flattened and joined, by all the inputs. Index it for values."""

    def __init__(self, func: Callable[..., Any], xs: Any, is_batched: bool = False) -> None:
        self._inputs, self._start = _separate(xs), int(is_batched)
        self._outputs = self._joined(func(*self._inputs))
        self.shape = (*self._outputs.shape, self._joined(self._inputs).shape[-1])

    def _joined(self, tensors: Any) -> Tensor:
        return ops.concat(
            [each.reshape([*each.shape[: self._start], -1]) for each in as_list(tensors)], -1
        )

    @functools.cached_property
    def _matrix(self) -> Tensor:
        return ops.stack(
            [self._joined(grad(each, self._inputs)) for each in self._outputs.unbind(-1)], -2
        )

    def __getitem__(self, indexes: Any) -> Tensor:
        return self._matrix[indexes]


@export
class Hessian(Jacobian):
    """The second derivatives of a function with one output, or one for each sample."""

    def __init__(self, func: Callable[..., Any], xs: Any, is_batched: bool = False) -> None:
        def slopes(*inputs: Tensor) -> Tensor:
            first = Jacobian(func, inputs, is_batched)
            require(
                first.shape[-2] == 1,
                "the function given to Hessian must return one number",
                RuntimeError,
            )
            return first[..., 0, :]

        super().__init__(slopes, xs, is_batched)


@export
def enable_prim() -> None:
    """Every op can be differentiated to any order already; this only sets `prim_enabled`."""
    core._set_prim_all_enabled(True)


@export
def disable_prim() -> None:
    core._set_prim_all_enabled(False)


def as_tensors(xs: Any) -> Any:
    return tuple(as_list(xs))


prim_enabled = core._is_all_prim_enabled
inner_paths(__name__, "functional primapi utils")
