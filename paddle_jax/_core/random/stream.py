"""Paddle's random stream on a CPU: C++'s mt19937_64 and libstdc++'s distributions, vectorised."""

from __future__ import annotations

from typing import Any

import numpy as np

Words = np.ndarray[Any, np.dtype[np.uint64]]
_STATE, _LAG = 312, 156
_U32 = 0xFFFFFFFF
_CHUNK = 1 << 18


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


def _extended(words: Words, blocks: int) -> Words:
    """The state followed by more words. Those less than `_LAG` apart are independent."""
    words = np.concatenate([words, np.empty(blocks * _LAG, np.uint64)])
    upper, twist = np.uint64(0xFFFFFFFF80000000), np.array([0, 0xB5026F5AA96619E9], np.uint64)
    lower, one, signed = ~upper, np.uint64(1), words.view(np.int64)
    for at in range(0, blocks * _LAG, _LAG):
        joined = words[at : at + _LAG] & upper | words[at + 1 : at + _LAG + 1] & lower
        words[at + _STATE : at + _STATE + _LAG] = (
            words[at + _LAG : at + _STATE]
            ^ joined >> one
            ^ twist[signed[at + 1 : at + _LAG + 1] & 1]
        )
    return words


def _tempered(words: Words) -> Words:
    words = words ^ words >> 29 & 0x5555555555555555  # type: ignore[assignment]
    words ^= words << 17 & 0x71D67FFFEDA60000
    words ^= words << 37 & 0xFFF7EEE000000000
    return words ^ words >> 43  # type: ignore[return-value]


def _canonical(bits: Words, dtype: Any) -> Any:
    one = np.ones((), dtype)
    return np.minimum(bits.astype(dtype) * np.ldexp(one, -64), np.nextafter(one, 0 * one))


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

    def _peek(self, count: int) -> Words:
        if len(self._ready) < count:
            words = _extended(self._state, -((len(self._ready) - count) // _LAG))
            self._state = words[-_STATE:].copy()
            self._ready = np.concatenate([self._ready, _tempered(words[_STATE:])])
        return self._ready[:count]

    def bits(self, count: int) -> Words:
        drawn = self._peek(count)
        self._ready = self._ready[count:].copy()
        return drawn

    def uniform(self, count: int, dtype: Any) -> Any:
        """Values in [0, 1)."""
        chunks = [min(_CHUNK, count - start) for start in range(0, count, _CHUNK)] or [0]
        return np.concatenate([_canonical(self.bits(chunk), dtype) for chunk in chunks])

    def normal(self, count: int, dtype: Any) -> Any:
        """Marsaglia's polar method, which rejects pairs outside the unit circle."""
        found, needed = [np.empty(0, dtype)], (count + 1) // 2
        while needed:
            tries = min(needed, _CHUNK)
            x, y = (2 * self.uniform(2 * tries, dtype) - 1).reshape(tries, 2).T
            radius = x * x + y * y
            inside = (radius > 0) & (radius <= 1)
            scale = np.sqrt(-2 * np.log(radius[inside]) / radius[inside])
            found.append(np.stack([y[inside] * scale, x[inside] * scale], 1).ravel())
            needed -= len(scale)
        return np.concatenate(found)[:count]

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
