"""Trading time for memory: activations are computed again in the backward pass."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from ...._core.base.errors import unsupported
from ...._core.engine.kernel import kernel
from ...._core.engine.node import Node
from ...._core.engine.op import Mask
from ...._core.engine.state import in_dynamic_mode, state, tracking
from ...._core.engine.tape import run_backward
from ...._core.engine.tensor import Edge, Tensor, wrap
from ...._core.engine.writes import snapshot
from ...._core.graph.checkpoint import checkpointed
from ...._core.random.generator import default_generator
from ....jit.recording import flatten, unflatten
from ..layers.mpu.random import get_rng_state_tracker


@kernel(differentiable=False)
def _not_before(gradient: Array, one: Any, same: Any, *arrays: Array) -> list[Array]:
    """The arrays, as values that seem to depend on the gradient; `one` and `same` are both 1.

    A compiled step would otherwise merge the two computations or run them early, and keep the
    activations. XLA's CPU scheduler does not honour `optimization_barrier`.
    """
    factor = jnp.where(gradient.ravel()[:1].sum() == 0, one, same)
    return [
        each * factor.astype(each.dtype) if jnp.issubdtype(each.dtype, jnp.floating) else each
        for each in lax.optimization_barrier(arrays)
    ]


class _Recomputed(Node):
    name = "recompute"

    def __init__(
        self, run: Callable[[Sequence[Tensor]], list[Any]], inputs: Sequence[Tensor]
    ) -> None:
        super().__init__([each._live for each in inputs])
        self.run, self.inputs = run, list(map(snapshot, inputs))
        self.fused = state.mode is not None

    def backward(self, grads: dict[int, Tensor], wanted: Mask) -> Sequence[Tensor | None]:
        values = _not_before(next(iter(grads.values())), 1.0, 1.0, *self.inputs)
        inputs = [
            wrap(each._current(), Edge() if want else None)
            for each, want in zip(values, wanted, strict=True)
        ]
        with tracking(True):
            outputs = self.run(inputs)
        run_backward([outputs[index] for index in grads], list(grads.values()))
        return [each.grad for each, want in zip(inputs, wanted, strict=True) if want]

    def release(self) -> None:
        super().release()
        self.inputs = []


@contextlib.contextmanager
def switch_rng_state_tracker(rng_state: Any, tracker: Mapping[str, Any]) -> Iterator[None]:
    """Inside the block, draw from an earlier `get_rng_state()` and `get_states_tracker()`."""
    streams = get_rng_state_tracker()
    before = default_generator.get_state(), streams.get_states_tracker()
    default_generator.set_state(rng_state[0])
    streams.set_states_tracker(tracker)
    try:
        yield
    finally:
        default_generator.set_state(before[0])
        streams.set_states_tracker(before[1])


def check_recompute_necessary(inputs: Any) -> None:
    if all(each.stop_gradient for each in flatten(inputs)[0] if isinstance(each, Tensor)):
        warnings.warn("no input of this recomputed block needs a gradient", stacklevel=2)


def _under_jax(call: Callable[[], Any]) -> Any:
    leaves: list[Any] = []
    structure = None

    def tensors() -> list[Tensor]:
        nonlocal leaves, structure
        leaves, structure = flatten(call())
        return [each for each in leaves if isinstance(each, Tensor)]

    results = iter(checkpointed(tensors))
    return unflatten(structure, (next(results) if isinstance(e, Tensor) else e for e in leaves))


def recompute(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`function(*args, **kwargs)`, keeping only its inputs for `backward()`.

    It draws the same random numbers the second time, unless `preserve_rng_state=False`.
    """
    preserve = kwargs.pop("preserve_rng_state", True)
    kwargs.pop("use_reentrant", None)
    if kwargs.pop("offload_indices", None):
        raise unsupported("recompute(offload_indices=...)", "inputs stay on their device")
    leaves, structure = flatten((args, kwargs))
    inputs = [each for each in leaves if isinstance(each, Tensor)]
    if getattr(state.mode, "hostless", False):
        return _under_jax(lambda: function(*args, **kwargs))
    if not (state.grad_enabled and in_dynamic_mode() and inputs):
        return function(*args, **kwargs)
    randomness = [default_generator.get_state()], get_rng_state_tracker().get_states_tracker()
    autocast = state.autocast
    arguments = [None if isinstance(each, Tensor) else [each] for each in leaves]

    def again(tensors: Sequence[Tensor]) -> list[Any]:
        given = iter(tensors)
        args, kwargs = unflatten(
            structure, (next(given) if each is None else each[0] for each in arguments)
        )
        casting, state.autocast = state.autocast, autocast
        try:
            with switch_rng_state_tracker(*randomness) if preserve else contextlib.nullcontext():
                return flatten(function(*args, **kwargs))[0]
        finally:
            state.autocast = casting

    node = _Recomputed(again, inputs)
    with tracking(False):
        outputs, returned = flatten(function(*args, **kwargs))
    return unflatten(
        returned,
        (
            wrap(each._current(), Edge(node, index))
            if isinstance(each, Tensor) and each.dtype.is_inexact
            else each
            for index, each in enumerate(outputs)
        ),
    )
