"""Seeding, and saving the random state."""

from __future__ import annotations

from collections.abc import Sequence

from .._core.base.errors import not_found, require
from .._core.base.machine import devices_of, has_cuda
from .._core.base.place import PlaceLike, as_place
from .._core.base.upward import from_above
from .._core.engine.state import state
from .._core.random.generator import Generator, GeneratorState, default_generator


def seed(seed: int) -> Generator:
    """Seed every sampler, initializer and dropout."""
    return default_generator.manual_seed(seed)


manual_seed = seed


def get_rng_state(device: PlaceLike | None = None) -> list[GeneratorState]:
    """The random state, once for each device of the kind. They all share one."""
    is_gpu = as_place(device).is_gpu_place()
    return [default_generator.get_state()] * (len(devices_of("gpu")) if is_gpu else 1)


def set_rng_state(state_list: Sequence[GeneratorState], device: PlaceLike | None = None) -> None:
    """Go back to a state from `get_rng_state`."""
    counts = {1, len(get_rng_state(device))}
    require(len(state_list) in counts, f"expected a state for each device, got {len(state_list)}")
    default_generator.set_state(state_list[0])


def get_cuda_rng_state() -> list[GeneratorState]:
    """The random state, or an empty list where there is no GPU."""
    return get_rng_state("gpu") if has_cuda() else []


def set_cuda_rng_state(state_list: Sequence[GeneratorState]) -> None:
    """Go back to a state from `get_cuda_rng_state`."""
    if state_list:
        set_rng_state(state_list, "gpu" if has_cuda() else None)


_named_generators: dict[str, Generator] = {}


def set_random_seed_generator(name: str, seed: int) -> None:
    """Register a generator under a name."""
    require(
        name not in _named_generators, f"a generator named {name!r} exists already", RuntimeError
    )
    _named_generators[name] = Generator(seed)


def get_random_seed_generator(name: str) -> Generator:
    require(name in _named_generators, f"no generator is named {name!r}", not_found)
    return _named_generators[name]


def _manual_program_seed(seed: int) -> None:
    """Give every initializer this seed, in dynamic mode and in the default Programs."""
    for program in ("default_main_program", "default_startup_program"):
        from_above(__name__, program)().random_seed = seed
    state.initializer_seed = seed
