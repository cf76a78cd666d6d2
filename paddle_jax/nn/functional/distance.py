"""Distances and similarities between vectors."""

from __future__ import annotations

import jax.numpy as jnp
import numpy as np
from jax import Array

from ... import tensor as ops
from ..._core.authoring.api import api
from ..._core.authoring.args import Name
from ..._core.base.errors import require
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ...tensor.math.reduction import p_norm
from ...tensor.math.rescaling import clipped


@api(alias={"x1": "x", "x2": "y"})
def pairwise_distance(
    x: Tensor,
    y: Tensor,
    p: float = 2.0,
    epsilon: float = 1e-6,
    keepdim: bool = False,
    name: Name = None,
) -> Tensor:
    """The p-norm of `x - y + epsilon` over the last axis."""
    return ops.norm(x - y + epsilon, p, -1, keepdim)


@kernel
def _pdist(x: Array, *, p: float) -> Array:
    first, second = np.triu_indices(x.shape[0], 1)
    return p_norm(x[first] - x[second], p, (1,), False)


@api
def pdist(x: Tensor, p: float = 2.0, name: Name = None) -> Tensor:
    """The distance between each pair of rows."""
    require(x.ndim == 2, f"pdist takes a matrix, got shape {x.shape}", AssertionError)
    return _pdist(x, p=float(p))


@kernel
def _cosine_similarity(x: Array, y: Array, *, axis: int, eps: float) -> Array:
    x, y = jnp.broadcast_arrays(x, y)
    return (x * y).sum(axis) / jnp.sqrt(
        clipped((x * x).sum(axis) * (y * y).sum(axis), eps * eps, None)
    )


@api
def cosine_similarity(x1: Tensor, x2: Tensor, axis: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors along an axis."""
    return _cosine_similarity(x1, x2, axis=axis, eps=eps)
