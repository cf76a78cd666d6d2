"""The NumPy form of a recurrent scan. One trace of the cell serves every length and size."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from ..._core.backends import arrays
from ..._core.backends.forms import NUMBERS, Form
from ..._core.backends.interpreter.elementwise import for_any_shape
from ..._core.backends.threads import one_blas_thread
from ..._core.backends.tiers import SECONDS_PER_CALL, SECONDS_PER_MULTIPLICATION
from ..._core.base.spec import Spec
from ...tensor.linalg.products import product, product_gradients
from .cells import GATES, gates_of, next_states


def _pulled(mode: str, count: int, *given: Any) -> Any:
    """From `count` gates and states, and the new states' gradients, to the gradients of those."""
    return jax.vjp(functools.partial(next_states, mode), *given[:count])[1](given[count:])


@functools.cache
def _in_numpy(function: Callable[..., Any], dtype: Any, operands: int, *settings: Any) -> Any:
    specs = [Spec((), dtype)] * operands
    return for_any_shape(functools.partial(function, *settings), specs, [True] * operands)


def _split(x: Any, parts: int, _axis: int) -> list[Any]:
    """Each part of a matrix's columns, contiguous, and sooner than `np.split` would give views."""
    return list(x.reshape(len(x), parts, -1).swapaxes(0, 1).copy())


def _scan_taped(
    wanted: Sequence[bool],
    x: Any,
    lengths: Any,
    w_ih: Any,
    w_hh: Any,
    b_ih: Any,
    b_hh: Any,
    w_ho: Any,
    *states: Any,
    mode: str,
    reverse: bool,
    time_major: bool,
    zero_padding: bool,
) -> Any:
    x = np.ascontiguousarray(x if time_major else x.swapaxes(0, 1))
    (count, batch, _), size, parts = x.shape, w_hh.shape[1], GATES.get(mode, 1)
    width = parts * size
    shapes = [
        (w_ih, (width, x.shape[2])),
        (w_hh, (width, size)),
        (b_ih, (width,)),
        (b_hh, (width,)),
    ]
    shapes += [(each, (batch, size)) for each in states]
    if (
        w_ho is not None
        or x.dtype.kind != "f"
        or (lengths is not None and lengths.shape != (batch,))
        or any(a is not None and (a.shape, a.dtype) != (shape, x.dtype) for a, shape in shapes)
    ):
        return None
    active = None if lengths is None else (np.arange(count)[:, None] < lengths)[..., None]
    times = range(count)[:: -1 if reverse else 1]
    projected: Any = product(x, w_ih.T, arrays.matmul)
    if b_ih is not None:
        projected += b_ih
    outputs, recurrent = np.empty((count, batch, size), x.dtype), w_hh.T.copy()
    kept: dict[int, tuple[Any, ...]] = {}
    with one_blas_thread:
        for at in times:
            carried = arrays.matmul(states[0], recurrent)
            carried = carried if b_hh is None else carried + b_hh
            given = *gates_of(mode, projected[at], carried, _split), *states
            new = _in_numpy(next_states, x.dtype, len(given), mode)(*given)
            outputs[at] = new[0]
            if active is not None:
                new = [np.where(active[at], *pair) for pair in zip(new, states, strict=True)]
            states = tuple(new)
            if wanted:
                kept[at] = given

    def unpadded(sequence: Any) -> Any:
        return np.where(active, sequence, 0) if zero_padding and active is not None else sequence

    def as_given(sequence: Any) -> Any:
        return sequence if time_major else sequence.swapaxes(0, 1)

    def pull(seeds: tuple[Any, ...]) -> list[Any]:
        of_outputs = None if seeds[0] is None else unpadded(as_given(seeds[0]))
        of_states = [np.zeros_like(states[0]) if each is None else each for each in seeds[1:]]
        of_projected = np.empty((count, batch, width), x.dtype)
        of_carried = np.empty_like(of_projected) if mode == "GRU" else of_projected
        last, operands = -len(states), len(kept[0])
        pulled = _in_numpy(_pulled, x.dtype, operands + len(states), mode, operands)
        with one_blas_thread:
            for at in reversed(times):
                of_new = [e if active is None else np.where(active[at], e, 0) for e in of_states]
                if of_outputs is not None:
                    of_new[0] = of_new[0] + of_outputs[at]
                found = pulled(*kept[at], *of_new)
                np.concatenate(found[:parts], 1, out=of_projected[at])
                if mode == "GRU":
                    np.concatenate(found[parts:last], 1, out=of_carried[at])
                found[last] = found[last] + arrays.matmul(of_carried[at], w_hh)
                if active is not None:
                    for state, each in enumerate(of_states, last):
                        found[state] = found[state] + np.where(active[at], 0, each)
                of_states = found[last:]
        earlier = np.stack([kept[at][last] for at in range(count)])
        transposed = functools.partial(product_gradients, transpose_y=True)
        of_x, of_w_ih = transposed((wanted[0], wanted[2]), of_projected, x, w_ih)
        return [
            None if of_x is None else as_given(of_x.reshape(x.shape)),
            None,
            of_w_ih,
            transposed((False, wanted[3]), of_carried, earlier, w_hh)[1],
            arrays.total(of_projected, (0, 1)) if wanted[4] else None,
            arrays.total(of_carried, (0, 1)) if wanted[5] else None,
            None,
            *of_states,
        ]

    return (as_given(unpadded(outputs)), *states), pull


def _scan_in_numpy(*operands: Any, **attrs: Any) -> Any:
    found = _scan_taped((), *operands, **attrs)
    return found and found[0]


def _multiplications(
    output: Spec, x: Spec, _lengths: Any, w_ih: Spec, w_hh: Spec, *_: Any
) -> float:
    """The small calls of each step count as the products that would lose as much time."""
    calls = 4 * max(output.shape[:2]) * SECONDS_PER_CALL / SECONDS_PER_MULTIPLICATION
    return x.size // x.shape[-1] * (w_ih.size + w_hh.size) + calls


SCAN = Form(
    _scan_in_numpy,
    taped=_scan_taped,
    dtypes=NUMBERS,
    multiplications=_multiplications,
    compile_seconds=0.3,
)
