"""C++'s mt19937_64: in NumPy, and compiled once a process has drawn enough to pay for that."""

from __future__ import annotations

import functools
import threading
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..backends.tiers import setting
from ..base.place import CPUPlace

Words = np.ndarray[Any, np.dtype[np.uint64]]
STATE, _LAG = 312, 156
_LOWER, _TWIST = np.uint64(0x7FFFFFFF), np.uint64(0xB5026F5AA96619E9)
_STEP = STATE - 1
"""A word is made from a pair that lies `STATE` before it, so this many pairs are at hand."""
_STEPS = 64
_CHUNK, _COMPILED_CHUNK = _STEPS * _STEP, 400 * _LAG
WORDS_BEFORE_COMPILING = 1 << 24


class _Twister(threading.local):
    """The engine's recurrence. NumPy's overhead for each call is most of its cost, so all the
    operands are arrays that were made beforehand."""

    made = 0

    def __init__(self) -> None:
        words = self._words = np.empty(STATE + _CHUNK, np.uint64)
        self._constants = [np.full(_STEP, each, np.uint64) for each in (_LOWER, 1, _TWIST)]
        self._scratch = np.empty((2, _STEP), np.uint64)
        spans = [(0, _STEP), (1, _STEP), (_LAG, _LAG), (STATE, _LAG)]
        spans += [(STATE, _STEP - _LAG), (STATE + _LAG, _STEP - _LAG)]
        self._steps = [
            [words[at + start : at + start + size] for start, size in spans]
            for at in range(0, _CHUNK, _STEP)
        ]

    def extended(self, state: Words, steps: int) -> Words:
        """The state followed by `steps * _STEP` more words. The next call overwrites them."""
        self._words[:STATE] = state
        self.made += steps * _STEP
        (lower, one, twist), (joined, odd) = self._constants, self._scratch
        head, tail = joined[:_LAG], joined[_LAG:]
        xor, mask, multiply, shift = np.bitwise_xor, np.bitwise_and, np.multiply, np.right_shift
        for first, second, head_lag, head_out, tail_lag, tail_out in self._steps[:steps]:
            xor(mask(xor(first, second, joined), lower, joined), first, joined)
            multiply(mask(second, one, odd), twist, odd)
            xor(shift(joined, one, joined), odd, joined)
            xor(head, head_lag, head_out)
            xor(tail, tail_lag, tail_out)
        return self._words[: STATE + steps * _STEP]


_twister = _Twister()


def tempered(words: Any) -> Any:
    words = words ^ words >> 29 & 0x5555555555555555
    words ^= words << 17 & 0x71D67FFFEDA60000
    words ^= words << 37 & np.uint64(0xFFF7EEE000000000)
    words ^= words >> 43
    return words


def _chunk_in_jax(state: Any) -> Any:
    def step(state: Any, _: None) -> Any:
        first, second = state[:_LAG], state[1 : _LAG + 1]
        new = state[_LAG:] ^ ((first ^ second) & _LOWER ^ first) >> 1 ^ (second & 1) * _TWIST
        return jnp.concatenate([state[_LAG:], new]), new

    state, words = jax.lax.scan(step, state, length=_COMPILED_CHUNK // _LAG)
    return state, tempered(words.ravel())


@functools.cache
def _compiled() -> Any:
    """Compiled ahead, so that it gives values even inside the user's own trace."""
    host = jax.sharding.SingleDeviceSharding(CPUPlace().device)
    state = jax.ShapeDtypeStruct((STATE,), np.uint64, sharding=host)
    return jax.jit(_chunk_in_jax).lower(state).compile()


def advanced(state: Words, wanted: int) -> tuple[Words, Words]:
    """A later state and the words up to it: about `wanted`, but no more than stay in the cache."""
    is_hot = _twister.made >= WORDS_BEFORE_COMPILING and setting.compile != "never"
    if is_hot and wanted >= _CHUNK:
        with jax.enable_x64(True):
            state, words = _compiled()(state)
        return np.array(state), np.asarray(words)
    words = _twister.extended(state, min(-(-wanted // _STEP), _STEPS))
    return words[-STATE:].copy(), tempered(words[STATE:])
