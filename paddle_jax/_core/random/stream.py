"""Paddle's random stream on a CPU: C++'s mt19937_64 and libstdc++'s distributions, vectorised."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from .twister import STATE, Words, advanced, tempered

_U32 = 0xFFFFFFFF
_PAIRS_AT_ONCE = 1 << 15


def _seed_sequence(seed: int) -> Words:
    """The state that `std::seed_seq{seed}` gives the engine."""
    size = 2 * STATE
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
    for at in range(1, STATE):
        words.append((6364136223846793005 * (words[-1] ^ words[-1] >> 62) + at) % 2**64)
    return np.array(words, np.uint64)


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

    @classmethod
    def printed(cls, text: bytes) -> Stream:
        """The stream that C++ prints as the words of its state, and how many of them are used."""
        *words, used = map(int, text.split())
        stream = cls(0, direct=True)
        stream._state = np.array(words, np.uint64).reshape(STATE)
        stream._ready = tempered(stream._state[used:])
        return stream

    def _pieces(self, count: int) -> Iterator[tuple[slice, Words]]:
        """The next words in runs, each with its place among them."""
        done = 0
        while done < count:
            if not len(self._ready):
                self._state, self._ready = advanced(self._state, count - done)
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
            tries = 2 * self.uniform(2 * min(len(pairs) - done, _PAIRS_AT_ONCE), dtype) - 1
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
