"""One decoding step of multi-head attention, as one op: a token's ops cost more to start than to
compute. In deferred mode the cache has room to grow, so that many lengths share one executable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ..._core.backends.forms import Form
from ..._core.base.residence import is_on_host
from ..._core.base.spec import Spec, Symbol
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor, wrap
from . import formulas
from .common import pad
from .namespaces import JAX, NUMPY, Namespace

LEAST_ROOM = 128


def _as_heads(projected: Sequence[Any], heads: int) -> list[Any]:
    return [each.reshape(*each.shape[:2], heads, -1).swapaxes(1, 2) for each in projected]


def _attended(xp: Namespace, q: Any, k: Any, v: Any, **settings: Any) -> tuple[Any, Any, Any]:
    found = formulas.attention(xp, q, k, v, **settings)[0].swapaxes(1, 2)
    return found.reshape(*found.shape[:2], -1), k, v


def _step(xp: Namespace, join: Any, *operands: Any, heads: int, scale: float) -> Any:
    """From the projected queries, keys and values, a mask, and any cached keys and values, to the
    joined heads and the grown cache."""
    (q, k, v), (mask, *past) = _as_heads(operands[:3], heads), operands[3:]
    if past:
        k, v = join([past[0], k], 2), join([past[1], v], 2)
    return _attended(xp, q, k, v, masks=[mask], scale=scale)


attend_with_cache = kernel(
    partial(_step, JAX, jnp.concatenate),
    name="attend_with_cache",
    differentiable=False,
    in_numpy=Form(partial(_step, NUMPY, np.concatenate)),
)


def _step_in_room(
    xp: Namespace, write: Callable[..., Any], *operands: Any, heads: int, scale: float
) -> Any:
    """As `_step`, from the projections, the cache with its room, and how much of that is used."""
    (q, k, v), (keys, values, used) = _as_heads(operands[:3], heads), operands[3:]
    visible = np.arange(keys.shape[2]) < used + k.shape[2]
    k, v = write(keys, k, used, 2), write(values, v, used, 2)
    return _attended(xp, q, k, v, visible=visible, scale=scale)


def _written_in_numpy(room: Any, new: Any, start: int, axis: int) -> Any:
    before, _, after = np.split(room, [start, start + new.shape[axis]], axis)
    return np.concatenate([before, new, after], axis)


_attend_in_room = kernel(
    partial(_step_in_room, JAX, lax.dynamic_update_slice_in_dim),
    name="attend_in_room",
    differentiable=False,
    in_numpy=Form(partial(_step_in_room, NUMPY, _written_in_numpy)),
)


class _Used(Symbol):
    """The first positions of a cache that has room for more. They are cut out only on demand."""

    __slots__ = ("room",)

    def __init__(self, room: Tensor, length: int) -> None:
        batch, heads, _, width = room._value.shape
        super().__init__(Spec((batch, heads, length, width), room._value.dtype))
        self.room = room

    def force(self) -> Any:
        array = self.room._array()
        if is_on_host(array):
            return np.asarray(array)[:, :, : self.shape[2]].copy()
        with jax.enable_x64(True), jax.ensure_compile_time_eval():
            return array[:, :, : self.shape[2]]


def _with_room(cached: Tensor, size: int) -> Tensor:
    value = cached._current()
    room = value.room if type(value) is _Used else cached
    missing = size - room._value.shape[2]
    return pad(room, [0, 0, 0, 0, 0, missing, 0, 0]) if missing else room


def attend_in_room(
    projected: Sequence[Tensor], cache: Sequence[Tensor], heads: int, scale: float
) -> tuple[Tensor, Tensor, Tensor]:
    """`attend_with_cache` without a mask. The room doubles when it is full."""
    used = cache[0]._value.shape[2]
    length = used + projected[1]._value.shape[1]
    size = max(LEAST_ROOM, 1 << (length - 1).bit_length())
    rooms = [_with_room(each, size) for each in cache]
    found, keys, values = _attend_in_room(*projected, *rooms, used, heads=heads, scale=scale)
    return found, wrap(_Used(keys, length)), wrap(_Used(values, length))
