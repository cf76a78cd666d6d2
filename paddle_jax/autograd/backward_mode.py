"""`backward`, `paddle.grad`, and the members of Tensor that concern gradients."""

from __future__ import annotations

import contextlib
import itertools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from .._core.authoring.api import add_method, method
from .._core.base.errors import ErrorFactory, invalid_argument, require, unsupported
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.deferred.recorder import deferring, pull_together
from .._core.engine import views
from .._core.engine.gradients import set_gradient, zero_gradients
from .._core.engine.node import Node
from .._core.engine.state import in_dynamic_mode, state
from .._core.engine.tape import run_backward
from .._core.engine.tensor import Edge, Tensor, wrap
from .._core.engine.writes import overwrite, set_state, snapshot
from .._core.graph.block import Block, with_gradient

Tensors = Tensor | Sequence[Tensor]
Seeds = Tensor | Sequence[Tensor | None] | None


def tensor_list(given: Any, name: str) -> list[Tensor]:
    found = list(given) if isinstance(given, list | tuple | set) else [given]
    is_valid = found and all(isinstance(each, Tensor) for each in found)
    require(is_valid, f"{name} must be a Tensor or a non-empty list of Tensors", AssertionError)
    return found


def seed_list(given: Seeds, count: int) -> list[Tensor | None]:
    if given is None or (isinstance(given, list | tuple) and not given):
        return [None] * count
    seeds: list[Any] = list(given) if isinstance(given, Sequence) else [given]
    is_valid = all(each is None or isinstance(each, Tensor) for each in seeds)
    require(is_valid, "an output's gradient must be a Tensor or None", AssertionError)
    require(len(seeds) == count, f"got {len(seeds)} gradients for {count} outputs", AssertionError)
    return seeds


def _refuse_dump(path: str | None) -> None:
    if path is not None:
        raise unsupported("dump_backward_graph_path", "it draws Paddle's C++ tape")


@export
def backward(
    tensors: Tensors,
    grad_tensors: Seeds = None,
    retain_graph: bool = False,
    *,
    dump_backward_graph_path: str | None = None,
) -> None:
    """Add the gradient of the sum of `tensors` to the `.grad` of every leaf behind them."""
    _refuse_dump(dump_backward_graph_path)
    require(
        in_dynamic_mode() or isinstance(state.mode, Block),
        "backward() is for dynamic mode: in a Program use paddle.static.gradients or minimize",
        AssertionError,
    )
    roots = tensor_list(tensors, "tensors")
    seeds = seed_list(grad_tensors, len(roots))
    run_backward(roots, seeds, retain_graph=retain_graph, shortcut=pull_together)


@export
def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Seeds = None,
    retain_graph: Hint[bool | None] = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool = False,
    no_grad_vars: Tensors | set[Tensor] | None = None,
    *,
    dump_backward_graph_path: str | None = None,
) -> list[Any]:
    """The gradients of `outputs` with respect to `inputs`. No leaf's `.grad` changes."""
    _refuse_dump(dump_backward_graph_path)
    require(only_inputs, "only_inputs=False is not supported, as in Paddle", AssertionError)
    roots, wrt = tensor_list(outputs, "outputs"), tensor_list(inputs, "inputs")
    no_vars = not isinstance(no_grad_vars, Tensor) and not no_grad_vars
    blocked = [] if no_vars else tensor_list(no_grad_vars, "no_grad_vars")
    edges = list(map(_edge_of, wrt))
    # Each higher derivative repeats the lower ones, unless they are compiled together.
    with deferring() if create_graph else contextlib.nullcontext():
        found = run_backward(
            roots,
            seed_list(grad_outputs, len(roots)),
            [edge for edge in edges if edge is not None],
            retain_graph=True,  # Paddle walks a copy of the tape, so it frees nothing.
            create_graph=create_graph,
            blocked=[each._live for each in blocked if each._live is not None],
        )
    grads = [None if edge is None else found.get(edge) for edge in edges]
    for position, each in enumerate(grads):
        if each is None and not allow_unused:
            raise invalid_argument(
                f"input {position} does not appear in the backward graph of the outputs. Set its "
                "stop_gradient to False before computing them, or pass allow_unused=True."
            )
        if each is not None and create_graph:
            each.stop_gradient = False
    return grads


def _backward(
    self: Tensor,
    grad_tensor: Tensor | None = None,
    retain_graph: bool = False,
    *,
    dump_backward_graph_path: str | None = None,
) -> None:
    """Add this tensor's gradient to the `.grad` of every leaf behind it."""
    backward([self], [grad_tensor], retain_graph, dump_backward_graph_path=dump_backward_graph_path)


def _edge_of(x: Tensor) -> Edge | None:
    """Where gradients arrive from the ops that read `x` while it needed one."""
    x._sync()
    return x._edge


def _get_grad(self: Tensor) -> Tensor | None:
    """The gradient that `backward` has accumulated, or None."""
    edge = _edge_of(self)
    return None if edge is None else edge.grad


def _grad_fn(self: Tensor) -> Node | None:
    """The step of the tape that made this tensor; None for a leaf."""
    edge = _edge_of(self)
    return None if edge is None else edge.node


def _set_grad(self: Tensor, value: Tensor | None) -> None:
    require(value is None or isinstance(value, Tensor), "grad must be a Tensor or None", TypeError)
    edge = self._edge or Edge()
    self._set_edge(edge, live=not self.stop_gradient)
    if value is None or edge.grad is None:
        return set_gradient(edge, None if value is None else wrap(value._current()))
    # Paddle copies into the gradient that is there. A new Tensor tells that it is dense now.
    set_state(edge.grad, value)
    set_gradient(edge, views.detach(edge.grad))


add_method("backward", _backward)
add_method("grad", property(_get_grad, _set_grad))
add_method("grad_fn", property(_grad_fn))
add_method("detach", views.detach)


@method
def detach_(self: Tensor) -> Tensor:
    """Take this tensor off the tape."""
    if self._twins is not None:
        del self._twins[id(self)]
        self._twins = None
    self.stop_gradient = True
    self._set_edge(None)
    return self


@method
def clear_gradient(self: Tensor, set_to_zero: bool = True) -> None:
    """Make `.grad` zero, or None."""
    if (edge := self._edge) is not None:
        if set_to_zero:
            zero_gradients([edge])
        else:
            set_gradient(edge, None)


add_method("clear_grad", clear_gradient)


@method
def retain_grads(self: Tensor) -> None:
    """Keep the latest `.grad` of a tensor that is not a leaf, as the hooks so far leave it."""
    if self.stop_gradient or self.is_leaf:
        return
    edge, tensor = _hooked_edge(self, AssertionError), weakref.ref(self)

    def keep(grad: Tensor) -> None:
        if (alive := tensor()) is not None and alive._edge is not None:
            set_gradient(alive._edge, snapshot(grad))

    edge.hooks = edge.hooks or {}
    edge.hooks.setdefault(_RETAINING, keep)


_RETAINING = -1
"""The key of the hook that `retain_grads` adds."""


class HookHandle:
    _keys = itertools.count()

    def __init__(self, hooks: dict[int, Any], hook: Callable[..., Any]) -> None:
        self._hooks, self._key = hooks, next(self._keys)
        hooks[self._key] = hook

    def remove(self) -> bool:
        """Remove the hook; False if that was done before."""
        return self._hooks.pop(self._key, None) is not None


def _hooked_edge(tensor: Tensor, error: ErrorFactory) -> Edge:
    if tensor.stop_gradient or tensor._live is None:
        raise error("cannot register a hook on a tensor whose stop_gradient is True")
    return tensor._live


@method
def register_hook(self: Tensor, hook: Callable[[Tensor], Tensor | None]) -> HookHandle:
    """Call `hook` with this tensor's gradient in each backward pass; it may return a new one."""
    edge = _hooked_edge(self, RuntimeError)
    if isinstance(state.mode, Block) and state.mode.owns(self._value):
        before, start = self._value, len(state.mode.nodes)
        hooked = with_gradient(
            [self], [self], lambda grad: [grad if (new := hook(grad)) is None else new]
        )
        state.mode.interpose(start, before, hooked[0]._value)
        version = self.inplace_version
        overwrite(self, hooked[0])._version_cell()[0] = version  # Its values have not changed.
        return HookHandle({}, hook)
    edge.hooks = edge.hooks or {}
    return HookHandle(edge.hooks, hook)


@method
def _register_backward_hook(self: Tensor, hook: Callable[[], Any]) -> HookHandle:
    """Call `hook` once this leaf's `.grad` has been accumulated."""
    edge = _hooked_edge(self, invalid_argument)
    require(self.is_leaf, "only a leaf takes a backward hook")
    edge.after = edge.after or {}
    return HookHandle(edge.after, hook)
