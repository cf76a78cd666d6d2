"""Passing arrays, and calls on them, between Paddle code and JAX."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from .._core.base.dtype import BY_NUMPY
from .._core.base.errors import require, users_line
from .._core.base.residence import as_jax_array, on_device
from .._core.deferred.donation import never_donate
from .._core.engine.dispatch import apply
from .._core.engine.op import Op
from .._core.engine.tensor import Tensor, constant


def _array_of(leaf: Any) -> Any:
    if not isinstance(leaf, Tensor):
        return leaf
    array = leaf._array()
    if not isinstance(array, jax.Array):
        array = leaf._value = as_jax_array(array)
    never_donate(array)
    return array


def to_jax(tree: Any) -> Any:
    """The pytree with each Tensor's own array. Later writes to the Tensor do not reach it."""
    return jax.tree.map(_array_of, tree)


def _tensor_of(leaf: Any) -> Any:
    if isinstance(leaf, jax.core.Tracer):
        raise TypeError(
            f"{users_line()}\nfrom_jax got a tracer. To use Paddle code inside a JAX "
            "transformation, "
            "wrap it with as_jax or functionalize."
        )
    if not isinstance(leaf, jax.Array):
        return leaf
    require(leaf.dtype in BY_NUMPY, f"Paddle has no dtype like {leaf.dtype}", TypeError)
    if leaf.weak_type:
        leaf = on_device(np.asarray(leaf))
    never_donate(leaf)
    return constant(leaf)


def from_jax(tree: Any) -> Any:
    """The pytree with a Tensor around each jax.Array, without a copy."""
    return jax.tree.map(_tensor_of, tree)


@functools.lru_cache(256)
def _op_for(function: Callable[..., Any], structure: Any) -> tuple[Op, list[Any]]:
    returned: list[Any] = []

    def flat(*arrays: Any) -> list[Any]:
        leaves, outputs = jax.tree.flatten(function(*jax.tree.unflatten(structure, arrays)))
        returned[:] = [outputs]
        return leaves

    return Op(getattr(function, "__name__", "call_jax"), flat, composite=True), returned


def call_jax(fn: Callable[..., Any], *tensors: Any) -> Any:
    """`fn` on the arrays of these Tensors, or pytrees of them, as one differentiable op.

    As under `jax.jit`, `fn` must be pure, and each new function object is compiled. It is traced
    with 64-bit types enabled.
    """
    leaves, structure = jax.tree.flatten(tensors)
    op, returned = _op_for(fn, structure)
    outputs = apply(op, leaves)
    return jax.tree.unflatten(returned[0], outputs)
