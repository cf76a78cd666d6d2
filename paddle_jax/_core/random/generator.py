"""The seeded source of randomness, and the counter-based keys that kernels take as data."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import hashlib
import secrets
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np
from jax import Array

from ..backends import forks
from ..base.spec import Spec
from ..engine.kernel import host_kernel
from ..engine.state import state
from ..engine.tensor import Tensor
from .stream import Stream


@dataclasses.dataclass(frozen=True)
class GeneratorState:
    seed: int
    keys_drawn: int
    stream: Stream | None

    def current_seed(self) -> int:
        return self.seed

    def __setstate__(self, saved: Any) -> None:
        """Real Paddle pickles a device, a seed, an offset and the characters of its C++ engine."""
        if isinstance(saved, tuple):
            _, seed, offset, engine = saved
            saved = {"seed": seed, "keys_drawn": offset, "stream": Stream.printed(bytes(engine))}
        vars(self).update(saved)


class Generator:
    def __init__(self, seed: int | None = None) -> None:
        self._lock = forks.lock()
        self.manual_seed(secrets.randbits(63) if seed is None else seed)

    def manual_seed(self, seed: int) -> Generator:
        self._seed, self._keys_drawn = int(seed), 0
        self._stream: Stream | None = None
        return self

    def seed(self) -> int:
        """Seed from the operating system."""
        return self.manual_seed(secrets.randbits(63))._seed

    @contextlib.contextmanager
    def streaming(self) -> Iterator[Stream]:
        with self._lock:
            self._stream = self._stream or Stream(self._seed)
            yield self._stream

    def get_state(self) -> GeneratorState:
        return GeneratorState(self._seed, self._keys_drawn, copy.copy(self._stream))

    def set_state(self, saved: GeneratorState) -> None:
        self._seed, self._keys_drawn = saved.seed, saved.keys_drawn
        self._stream = copy.copy(saved.stream)

    def initial_seed(self) -> int:
        return self._seed

    def draw_key(self) -> np.ndarray[Any, Any]:
        with self._lock:
            self._keys_drawn += 1
            return key_data(self._seed, self._keys_drawn)


default_generator = Generator()


def key_data(seed: int, counter: int = 0) -> np.ndarray[Any, Any]:
    """The two words of a key. Hashing on the host is far cheaper than a device call."""
    digest = hashlib.blake2b(f"{seed} {counter}".encode(), digest_size=8).digest()
    return np.frombuffer(digest, np.uint32)


@host_kernel(lambda: Spec((2,), np.dtype(np.uint32)), effect=True)
def _random_key() -> np.ndarray[Any, Any]:
    return default_generator.draw_key()


def next_key() -> Tensor:
    """A fresh key, as an operand. The kernel unwraps it with `as_key`."""
    mode = state.mode
    return mode.next_key() if mode is not None and mode.pure else _random_key()


def as_key(data: Array) -> Array:
    return jax.random.wrap_key_data(data, impl="threefry2x32")
