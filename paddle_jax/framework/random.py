"""Seeding, and saving the random state."""

from __future__ import annotations

from collections.abc import Sequence

from .._core.errors import require
from .._core.generator import Generator, GeneratorState, default_generator
from .._core.place import PlaceLike, as_place, devices_of


def seed(seed: int) -> Generator:
    """Seed every sampler, initializer and dropout."""
    return default_generator.manual_seed(seed)


manual_seed = seed


def get_rng_state(device: PlaceLike | None = None) -> list[GeneratorState]:
    """The random state. All devices share one."""
    as_place(device)
    return [default_generator.get_state()]


def set_rng_state(state_list: Sequence[GeneratorState], device: PlaceLike | None = None) -> None:
    """Go back to a state from `get_rng_state`."""
    as_place(device)
    require(len(state_list) == 1, f"expected a list of one state, got {len(state_list)}")
    default_generator.set_state(state_list[0])


def get_cuda_rng_state() -> list[GeneratorState]:
    """The random state, or an empty list where there is no GPU."""
    return get_rng_state() if devices_of("gpu") else []


def set_cuda_rng_state(state_list: Sequence[GeneratorState]) -> None:
    """Go back to a state from `get_cuda_rng_state`."""
    if state_list:
        set_rng_state(state_list)
