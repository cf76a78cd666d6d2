"""Paddle's random stream on a CPU: C++'s mt19937_64 and libstdc++'s distributions, vectorised."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

Words = np.ndarray[Any, np.dtype[np.uint64]]
_STATE, _LAG = 312, 156
_U32, _TWIST = 0xFFFFFFFF, 0xB5026F5AA96619E9
_STEP = _STATE - 1
"""A word is made from a pair that lies `_STATE` before it, so this many pairs are at hand."""
_STEPS = 64
_CHUNK = _STEPS * _STEP
"""So many words stay in the cache."""


def _seed_sequence(seed: int) -> Words:
    """The state that `std::seed_seq{seed}` gives the engine."""
    size = 2 * _STATE
    near, far, cells = 306, 317, [0x8B8B8B8B] * size
    for at in range(size):
        mixed = cells[at] ^ cells[(at + near) % size] ^ cells[at - 1]
        first = 1664525 * (mixed ^ mixed >> 27) & _U32
        cells[at] = first + (at or 1) + (seed if at == 1 else 0) & _U32
        cells[(at + near) % size] = cells[(at + near) % size] + first & _U32
        cells[(at + far) % size] = cells[(at + far) % size] + cells[at] & _U32
    for at in range(size):
        mixed = cells[at] + cells[(at + near) % size] + cells[at - 1] & _U32
        first = 1566083941 * (mixed ^ mixed >> 27) & _U32
        cells[at] = first - at & _U32
        cells[(at + near) % size] ^= first
        cells[(at + far) % size] ^= cells[at]
    return np.array(cells, "<u4").view("<u8")


def _direct_seed(seed: int) -> Words:
    words = [seed % 2**64]
    for at in range(1, _STATE):
        words.append((6364136223846793005 * (words[-1] ^ words[-1] >> 62) + at) % 2**64)
    return np.array(words, np.uint64)


class _Twister(threading.local):
    """The engine's recurrence. NumPy's overhead for each call is most of its cost, so all the
    operands are arrays that were made beforehand."""

    def __init__(self) -> None:
        words = self._words = np.empty(_STATE + _CHUNK, np.uint64)
        self._constants = [np.full(_STEP, each, np.uint64) for each in (0x7FFFFFFF, 1, _TWIST)]
        self._scratch = np.empty((2, _STEP), np.uint64)
        spans = ((0, _STEP), (1, _STEP), (_LAG, _LAG), (_STATE, _LAG))
        spans += ((_STATE, _STEP - _LAG), (_STATE + _LAG, _STEP - _LAG))
        self._steps = [
            [words[at + start : at + start + size] for start, size in spans]
            for at in range(0, _CHUNK, _STEP)
        ]

    def extended(self, state: Words, steps: int) -> Words:
        """The state followed by `steps * _STEP` more words. The next call overwrites them."""
        self._words[:_STATE] = state
        (lower, one, twist), (joined, odd) = self._constants, self._scratch
        head, tail = joined[:_LAG], joined[_LAG:]
        xor, mask, multiply, shift = np.bitwise_xor, np.bitwise_and, np.multiply, np.right_shift
        for first, second, head_lag, head_out, tail_lag, tail_out in self._steps[:steps]:
            xor(mask(xor(first, second, joined), lower, joined), first, joined)
            multiply(mask(second, one, odd), twist, odd)
            xor(shift(joined, one, joined), odd, joined)
            xor(head, head_lag, head_out)
            xor(tail, tail_lag, tail_out)
        return self._words[: _STATE + steps * _STEP]


_twister = _Twister()


def _tempered(words: Words) -> Words:
    words = words ^ words >> 29 & 0x5555555555555555  # type: ignore[assignment]
    words ^= words << 17 & 0x71D67FFFEDA60000
    words ^= words << 37 & 0xFFF7EEE000000000
    words ^= words >> 43
    return words


def _canonical(bits: Words, out: Any) -> None:
    one = out.dtype.type(1)
    out[...] = bits
    out *= 2.0**-64
    np.minimum(out, np.nextafter(one, 0 * one), out=out)


def _high_product(bits: Words, bound: Any) -> Words:
    """The upper 64 bits of the 128-bit product."""
    bound = np.asarray(bound, np.uint64)
    (a, b), (c, d) = ((each >> 32, each & _U32) for each in (bits, bound))
    middle = (b * d >> 32) + (a * d & _U32) + (b * c & _U32)
    return a * c + (a * d >> 32) + (b * c >> 32) + (middle >> 32)


class Stream:
    """Its arrays are replaced, never written to, so `copy.copy` takes a snapshot."""

    def __init__(self, seed: int, direct: bool = False) -> None:
        """Paddle seeds the engine directly, without a sequence, from an op's own `seed`."""
        self._state = _direct_seed(seed) if direct else _seed_sequence(seed & _U32)
        self._ready = np.empty(0, np.uint64)

    def _pieces(self, count: int) -> Iterator[tuple[slice, Words]]:
        """The next words in runs, each with its place among them."""
        done = 0
        while done < count:
            if not len(self._ready):
                words = _twister.extended(self._state, min(-((done - count) // _STEP), _STEPS))
                self._state, self._ready = words[-_STATE:].copy(), _tempered(words[_STATE:])
            piece, self._ready = self._ready[: count - done], self._ready[count - done :]
            yield slice(done, done + len(piece)), piece
            done += len(piece)

    def bits(self, count: int) -> Words:
        drawn = np.empty(count, np.uint64)
        for at, piece in self._pieces(count):
            drawn[at] = piece
        return drawn

    def uniform(self, count: int, dtype: Any) -> Any:
        """Values in [0, 1)."""
        drawn = np.empty(count, dtype)
        for at, piece in self._pieces(count):
            _canonical(piece, drawn[at])
        return drawn

    def normal(self, count: int, dtype: Any) -> Any:
        """Marsaglia's polar method, which rejects pairs outside the unit circle."""
        pairs, done = np.empty(((count + 1) // 2, 2), dtype), 0
        while done < len(pairs):
            tries = 2 * self.uniform(2 * min(len(pairs) - done, _CHUNK), dtype) - 1
            x, y = tries[::2], tries[1::2]
            radius = x * x + y * y
            inside = np.flatnonzero((radius > 0) & (radius <= 1))
            radius, found = radius[inside], pairs[done : done + len(inside)]
            scale = np.sqrt(-2 * np.log(radius) / radius)
            found[:, 0], found[:, 1] = y[inside] * scale, x[inside] * scale
            done += len(inside)
        return pairs.ravel()[:count]

    def below(self, count: int, bound: Any) -> Words:
        """Integers in [0, bound). C++ redraws with probability bound / 2^64; this does not."""
        return _high_product(self.bits(count), bound)

    def permutation(self, count: int) -> Any:
        """`std::shuffle`, which makes two swaps from each draw."""
        partners = self.below(1, 2).tolist() if count and count % 2 == 0 else []
        sizes = np.arange(len(partners) + 2, count + 1, 2, dtype=np.uint64)
        pairs = np.divmod(self.below(len(sizes), sizes * (sizes + 1)), sizes + 1)
        items = list(range(count))
        for at, other in enumerate(partners + np.stack(pairs, 1).ravel().tolist(), 1):
            items[at], items[other] = items[other], items[at]
        return np.array(items, np.int64)
