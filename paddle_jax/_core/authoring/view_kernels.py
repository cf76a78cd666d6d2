"""Kernels whose result is a view, and the strides that decide where Paddle can make one."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..backends.forms import Form
from ..engine.dispatch import apply
from ..engine.kernel import Kernel
from ..engine.op import Op
from ..engine.state import in_dynamic_mode
from ..engine.tensor import Tensor
from ..engine.views import Layout, View, share, view_steps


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
        form = self.traits.in_numpy
        self.inverse = Kernel(
            inverse or self._scatter_back,
            f"{self.name}_write",
            in_numpy=form and _writing_through(form.forward or function),
        )

    def __call__(self, *operands: Any, **attrs: Any) -> Any:
        op = self.bind(attrs)
        x, result = operands[0], apply(op, operands)
        if not in_dynamic_mode():
            return result
        extra = [each._current() if isinstance(each, Tensor) else each for each in operands[1:]]
        view = View(x._view, op, extra, self.inverse)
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


def _writing_through(view_of: Callable[..., Any]) -> Form:
    def written(parent: Any, new: Any, *operands: Any, **attrs: Any) -> Any:
        out = parent.copy()
        view_of(out, *operands, **attrs)[...] = new
        return out

    def gradient(_: Any, dy: Any, _parent: Any, _new: Any, *operands: Any, **attrs: Any) -> Any:
        return written(dy, 0, *operands, **attrs), view_of(dy, *operands, **attrs)

    return Form(written, gradient, dtypes=None)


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
    default scatters element by element. A NumPy form must give a view of an array in C order,
    never a copy: the inverse's form writes through it.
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
