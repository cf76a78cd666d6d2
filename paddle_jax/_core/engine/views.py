"""Views. JAX arrays are immutable, so aliases share a Storage and recompute themselves from it."""

from __future__ import annotations

import functools
import math
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from .dispatch import apply
from .kernel import Kernel
from .op import Op
from .state import in_dynamic_mode, running, state, tracking, without_autocast
from .tensor import Edge, Tensor, wrap

Layout = tuple[tuple[int, ...], tuple[int, ...]]
"""A shape and its strides, in elements."""


class View:
    """One step from a parent view, or from the storage itself."""

    __slots__ = ("layout", "op", "operands", "parent")

    def __init__(self, parent: View | None, op: Op, operands: Sequence[Any]) -> None:
        self.parent, self.op, self.operands = parent, op, operands
        self.layout: Layout | None = None


def view_steps(view: View | None) -> list[View]:
    steps = []
    while view is not None:
        steps.append(view)
        view = view.parent
    return steps[::-1]


class Storage:
    """The value that a tensor, its views and their detached twins share."""

    def __init__(self, value: Any, edge: Edge | None) -> None:
        self._value, self.edge = value, edge
        self.stamp = 0
        """Goes up with every write."""
        self.edge_stamp = 0
        """The stamp of the last write that the tape recorded."""

    def _restore(self, value: Any) -> None:
        self._value = value
        self.stamp += 1

    def refresh(self, tensor: Tensor) -> None:
        stamp = self.stamp  # Read first: another thread may write meanwhile.
        follows = not tensor._detached and self.edge_stamp > tensor._stamp
        fresh = wrap(self._value, self.edge if follows else None)
        mode = state.mode if in_dynamic_mode() else None  # A graph only captures the tensor.
        with running(mode), tracking(True), without_autocast():
            for step in view_steps(tensor._view):
                fresh = apply(step.op, (fresh, *step.operands))
        if mode is not None and tensor._view is not None:
            mode.remember(tensor, "_stamp")
        tensor._value, tensor._stamp = fresh._value, stamp
        if follows:
            tensor._set_edge(fresh._live)

    def update(self, writer: Tensor, value: Any, edge: Edge | None) -> None:
        """Take the writer's new value. With its new `edge`, the aliases' gradients follow."""
        is_leaf = self.edge is not None and self.edge.node is None
        follows = edge is not None and not writer._detached and not is_leaf
        steps = view_steps(writer._view)
        parents = [wrap(self._value, self.edge if follows else None)]
        new = wrap(value, edge if follows else None)
        with without_autocast():
            for step in steps[:-1]:
                parents.append(apply(step.op, (parents[-1], *step.operands)))
            for step, parent in zip(steps[::-1], parents[::-1], strict=False):
                assert isinstance(step.op.kernel, ViewKernel)
                new = step.op.kernel.inverse(parent, new, *step.operands, **step.op.attrs)
        if state.mode is None:
            self._value = new._value
        else:
            state.mode.write(self, new._value)
        self.stamp += 1
        if follows:
            self.edge, self.edge_stamp = new._live, self.stamp


def share(source: Tensor, alias: Tensor, view: View | None, *, detached: bool) -> None:
    """Make `alias`, which has the right value already, a view of the source's storage."""
    if not in_dynamic_mode():
        return
    storage = source._storage
    if storage is None:
        storage = source._storage = Storage(source._value, source._live)
        source._stamp, source._detached = 0, False
        storage._value = source._value  # Another thread may have written meanwhile.
    alias._storage, alias._view, alias._stamp = storage, view, storage.stamp
    alias._version = source._version_cell()
    alias._detached = detached or source._detached


def detach(x: Tensor) -> Tensor:
    """A tensor that shares the values of `x` and is off the tape."""
    twin = wrap(x._current())
    share(x, twin, x._view, detached=True)
    return twin


def twin(x: Tensor) -> Tensor:
    """Another Tensor for the same values, and for the same `stop_gradient`, `.grad` and hooks."""
    other = wrap(x._current(), x._live)
    if in_dynamic_mode():
        share(x, other, x._view, detached=False)
        twins = other._twins = x._twins = x._twins or weakref.WeakValueDictionary({id(x): x})
        twins[id(other)], other._edge = other, x._edge
    return other


class ViewKernel(Kernel):
    """A kernel whose output aliases its first operand."""

    def __init__(
        self,
        function: Callable[..., Any],
        restride: Callable[..., Any],
        inverse: Callable[..., Any] | None,
        may_copy: bool,
        **traits: Any,
    ) -> None:
        super().__init__(function, **traits)
        self.restride, self.may_copy = restride, may_copy
        self.inverse = Kernel(inverse or self._scatter_back, f"{self.name}_write")

    def __call__(self, *operands: Any, **attrs: Any) -> Any:
        op = self.bind(attrs)
        x, result = operands[0], apply(op, operands)
        if not in_dynamic_mode():
            return result
        extra = [each._current() if isinstance(each, Tensor) else each for each in operands[1:]]
        view = View(x._view, op, extra)
        if self.may_copy and x._view is not None:
            view.layout = _restrided(op, layout_of(x))
            if view.layout is None:
                return result
            # Or reshaping back and forth in a loop would make every write slower than the last.
            if self.name == x._view.op.name == "reshape" and 0 not in op.attrs["shape"]:
                view.parent = x._view.parent
        share(x, result, view, detached=x._live is not None and result._live is None)
        return result

    def _scatter_back(self, parent: Array, new: Array, *operands: Any, **attrs: Any) -> Array:
        positions = self.function(jnp.arange(parent.size).reshape(parent.shape), *operands, **attrs)
        return parent.ravel().at[positions].set(new).reshape(parent.shape)


def view_kernel(
    restride: Callable[..., Any],
    inverse: Callable[..., Any] | None = None,
    *,
    may_copy: bool = False,
    **traits: Any,
) -> Callable[[Callable[..., Any]], ViewKernel]:
    """Make a kernel that selects or rearranges elements, and aliases its first operand.

    `restride(array, **attrs)` takes the same view of a NumPy array, whose strides alone are read
    (never its data). With `may_copy` it raises ValueError where Paddle makes a copy.
    `inverse(parent, new, *operands, **attrs)` is the parent with the view replaced by `new`; the
    default scatters element by element.
    """
    return lambda function: ViewKernel(function, restride, inverse, may_copy, **traits)


def dense_layout(shape: Sequence[int]) -> Layout:
    return tuple(shape), tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def layout_of(x: Tensor) -> Layout:
    """The strides that `x` has in Paddle."""
    if x._view is None or x._storage is None:
        return dense_layout(x._value.shape)
    if x._view.layout is None:
        layout = dense_layout(x._storage._value.shape)
        for step in view_steps(x._view):
            layout = step.layout = step.layout or _restrided(step.op, layout) or layout
    return x._view.layout or dense_layout(x._value.shape)


def is_contiguous(x: Tensor) -> bool:
    return bool(_strided(layout_of(x)).flags.c_contiguous)


def _strided(layout: Layout) -> Any:
    return np.lib.stride_tricks.as_strided(np.empty(1, np.uint8), *layout, writeable=False)


@functools.lru_cache(4096)
def _restrided(op: Op, layout: Layout) -> Layout | None:
    assert isinstance(op.kernel, ViewKernel)
    try:
        array = op.kernel.restride(_strided(layout), **op.attrs)
    except ValueError:
        return None
    return array.shape, array.strides
