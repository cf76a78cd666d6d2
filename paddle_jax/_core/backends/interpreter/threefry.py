"""JAX's Threefry random bits, bit for bit. A key is two uint32 on the last axis."""

from __future__ import annotations

import math
from typing import Any

import jax
import numpy as np

from ..threads import blocks, in_parallel
from .fusion import BLOCK
from .lowering import Rules
from .steps import Function, Shape, Step

_ROTATIONS = [
    [(np.array(bits, np.uint32), np.array(32 - bits, np.uint32)) for bits in each]
    for each in ((13, 15, 26, 6), (17, 29, 16, 24))
]
_PARITY = 0x1BD11BDA
_PASSES = 110


def _hashed(keys: Any, counts: Any) -> tuple[Any, Any]:
    """Threefry-2x32 of (0, count), in 20 rounds. The counts broadcast with a column of keys."""
    schedule = [keys[..., :1], keys[..., 1:], keys[..., :1] ^ keys[..., 1:] ^ _PARITY]
    low = counts + schedule[1]
    high, spare = np.empty_like(low), np.empty_like(low)
    high[...] = schedule[0]
    for group in range(1, 6):
        for left, right in _ROTATIONS[1 - group % 2]:
            high += low
            np.left_shift(low, left, out=spare)
            low >>= right
            low |= spare
            low ^= high
        high += schedule[group % 3]
        low += schedule[(group + 1) % 3] + group
    return high, low


def random_bits(keys: Any, shape: Shape, width: int = 32) -> Any:
    """What `jax.random.bits` gives for each key, for fewer than 2**32 elements."""
    size = math.prod(shape)
    out = np.empty((*keys.shape[:-1], size), f"u{width // 8}")

    def fill(part: slice) -> None:
        high, low = _hashed(keys, np.arange(part.start, part.stop, dtype=np.uint32))
        out[..., part] = high.astype(np.uint64) << 32 | low if width == 64 else high ^ low

    in_parallel(fill, blocks(size, BLOCK))
    return out.reshape((*keys.shape[:-1], *shape))


def _is_usual(step: Step) -> bool:
    step.cost = (_PASSES * step.output.size, 0, _PASSES)
    return bool(jax.config.values["jax_threefry_partitionable"]) and step.output.size < 1 << 32


def _bits(
    step: Step, *, bit_width: int, shape: Shape, num_streams: int = 1, **_: Any
) -> Function | None:
    def bits(keys: Any) -> Any:
        found = random_bits(keys, shape, bit_width)
        return [found] if step.several else found

    return bits if _is_usual(step) and num_streams == 1 else None


def _split(step: Step, *, shape: Shape, **_: Any) -> Function | None:
    def split(keys: Any) -> Any:
        counts = np.arange(math.prod(shape), dtype=np.uint32)
        return np.stack(_hashed(keys, counts), -1).reshape(step.output.shape)

    return split if _is_usual(step) else None


def _fold_in(keys: Any, data: Any) -> Any:
    return np.concatenate(_hashed(keys, data.astype(np.uint32)[..., None]), -1)


def _seed(seeds: Any) -> Any:
    high = seeds >> 32 if seeds.itemsize == 8 else np.zeros_like(seeds)
    return np.stack([high, seeds], -1).astype(np.uint32)


RULES: Rules = {
    "random_bits": _bits,
    "random_fold_in": lambda _: _fold_in,
    "random_seed": lambda _, **__: _seed,
    "random_split": _split,
}
