"""The `.grad` that an edge keeps."""

from __future__ import annotations

from collections.abc import Iterable

import jax
import jax.numpy as jnp
import numpy as np

from ..base.dtype import float32
from ..base.machine import machine
from .basics import add_gradients, cast_to
from .state import in_dynamic_mode, state
from .tensor import Edge, Tensor, wrap
from .writes import store, store_all


def is_cleared(edge: Edge) -> bool:
    return edge.grad is None or edge.grad._was_cleared or edge.grad._current() is edge.zeros


def accumulate(edge: Edge, grad: Tensor) -> None:
    """Add to the edge's `.grad` in place. One that was cleared is replaced, as in Paddle."""
    held, grad = edge.grad, cast_to(grad, float32) if edge.keeps_float32 else grad
    if held is None or (is_cleared(edge) and in_dynamic_mode()):
        held = wrap(_zeros(edge, grad))
    set_gradient(edge, held)
    if held._current() is not edge.zeros:  # In a graph it never is: each run reads `.grad`.
        grad = add_gradients(held, grad)
    store(held, grad._current())
    if state.grad_enabled:
        held._set_edge(grad._live)


def set_gradient(edge: Edge, grad: Tensor | None) -> None:
    if state.mode is not None:
        state.mode.remember(edge)
    edge.grad = grad


def zero_gradients(edges: Iterable[Edge | None]) -> None:
    held = {edge: edge.grad for edge in edges if edge is not None and edge.grad is not None}
    store_all(list(held.values()), list(map(_zeros, held, held.values())))
    for grad in held.values():
        grad._edge, grad._live, grad._was_cleared = None, None, in_dynamic_mode()


def _zeros(edge: Edge, like: Tensor) -> object:
    value, zeros = like._value, edge.zeros
    if zeros is None or zeros.shape != value.shape or zeros.dtype != value.dtype:
        shape = [max(size, 0) for size in value.shape]
        edge.zeros = np.broadcast_to(np.zeros((), value.dtype), shape)
        if machine.host is not None and in_dynamic_mode() and not like.place.is_cpu_place():
            with jax.enable_x64(True):  # A NumPy array would count as being on the host.
                edge.zeros = jnp.zeros(shape, value.dtype, device=getattr(value, "sharding", None))
    return edge.zeros
