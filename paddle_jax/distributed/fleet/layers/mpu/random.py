"""Random streams for tensor parallelism."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from ....._core.base.errors import require
from ....._core.base.namespace import export
from ....._core.random.generator import Generator, GeneratorState, default_generator
from ...base.topology import get_hybrid_communicate_group

MODEL_PARALLEL_RNG = "model_parallel_rng"


@export
class RNGStatesTracker:
    """Named random streams, so that ranks can draw alike in some places and apart in others."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.states_: dict[str, GeneratorState] = {}
        self.seeds_: set[int] = set()

    def add(self, name: str, seed: int) -> None:
        require(seed not in self.seeds_, f"seed {seed} already exists", ValueError)
        require(name not in self.states_, f"state {name} already exists", ValueError)
        self.seeds_.add(seed)
        self.states_[name] = Generator(seed).get_state()

    def get_states_tracker(self) -> dict[str, list[GeneratorState]]:
        """Each stream's state, in the form of `paddle.get_rng_state`."""
        return {name: [state] for name, state in self.states_.items()}

    def set_states_tracker(self, states: Mapping[str, Any]) -> None:
        for name, state in states.items():
            # Earlier releases saved a state without the list.
            self.states_[name] = state if isinstance(state, GeneratorState) else state[0]

    @contextlib.contextmanager
    def rng_state(self, name: str = MODEL_PARALLEL_RNG) -> Iterator[None]:
        require(name in self.states_, f"state {name} does not exist", ValueError)
        before = default_generator.get_state()
        default_generator.set_state(self.states_[name])
        try:
            yield
        finally:
            self.states_[name] = default_generator.get_state()
            default_generator.set_state(before)


_tracker = RNGStatesTracker()


@export
def get_rng_state_tracker() -> RNGStatesTracker:
    return _tracker


@export
def model_parallel_random_seed(seed: int | None = None) -> None:
    """Seed all ranks alike, and "model_parallel_rng" differently on each."""
    seed = 0 if seed is None else seed
    _tracker.reset()
    _tracker.add(
        MODEL_PARALLEL_RNG, seed + 1 + get_hybrid_communicate_group().get_model_parallel_rank()
    )
    default_generator.manual_seed(seed)
