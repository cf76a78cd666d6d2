"""What JAX asks of the values that leave a pure function: a pytree, and shardings."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import jax


def register_dataclasses(structure: Any) -> None:
    """Make those in a structure from `jit.recording.flatten` nodes of pytrees, if they are not."""
    if structure is None:
        return
    kind, _, children = structure
    for each in children:
        register_dataclasses(each)
    if dataclasses.is_dataclass(kind):
        _register(kind)


def _register(kind: Any) -> None:
    def parts(value: Any) -> tuple[list[Any], tuple[str, ...]]:
        fields = value if isinstance(value, dict) else vars(value)
        return list(fields.values()), tuple(fields)

    def whole(names: tuple[str, ...], values: Any) -> Any:
        # The constructor may check its arguments, and JAX rebuilds trees with any leaves.
        value, fields = kind.__new__(kind), dict(zip(names, values, strict=True))
        vars(value).update(fields)
        if isinstance(value, dict):
            value.__ior__(fields)
        return value

    with contextlib.suppress(ValueError):
        jax.tree_util.register_pytree_node(kind, parts, whole)


def with_automatic_sharding(
    run: Callable[..., list[Any]],
    shapes: Sequence[tuple[int, ...]],
    held: Sequence[Any],
    arguments: Sequence[Any],
) -> Callable[..., list[Any]]:
    """On a mesh with explicit axes, XLA shards the ops, since Paddle's cannot be told how.

    An output is sharded like a `held` array of its shape, else like an argument of its batch size.
    """
    if not jax.sharding.get_abstract_mesh().explicit_axes:
        return run

    def spec_for(shape: tuple[int, ...]) -> jax.P:
        for each in held:
            if each.shape == shape:
                return jax.typeof(each).sharding.spec
        for each in arguments:
            if shape and each.ndim and shape[0] in (-1, each.shape[0]):
                return jax.P(*jax.typeof(each).sharding.spec[:1])
        return jax.P()

    axes = jax.sharding.get_abstract_mesh().explicit_axes
    return jax.sharding.auto_axes(run, axes=axes, out_sharding=list(map(spec_for, shapes)))
