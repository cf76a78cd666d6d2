"""From ids to vectors."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, as_int, check_kind
from ..._core.backends.forms import NUMBERS, PLAIN, Form
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.engine.kernel import kernel
from ..._core.engine.state import tracking
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state
from ...tensor.math.reduction import p_norm
from .row_sums import table_in_numpy
from .sparse_gradient import can_have_sparse_gradient, sparsely_taped


def _one_hot_in_numpy(x: Any, *, classes: int) -> Any:
    if not 0 <= x.min() <= x.max() < classes:
        return None
    rows = np.zeros((x.size, classes), np.float32)
    rows[np.arange(x.size), x.ravel()] = 1
    return rows.reshape(*x.shape, classes)


@kernel(differentiable=False, in_numpy=Form(_one_hot_in_numpy, dtypes=NUMBERS))
def _one_hot(x: Array, *, classes: int) -> Array:
    fault((x < 0) | (x >= classes), f"one_hot got the class {{}}, outside [0, {classes})", x)
    return jax.nn.one_hot(x, classes, dtype=np.float32)


@api(alias={"tensor": "x"})
def one_hot(x: Tensor, num_classes: int = -1, name: Name = None) -> Tensor:
    """Classes as float32 rows with a single 1. -1 means one more than the largest class."""
    check_kind(x, "iu", "one_hot")
    return _one_hot(
        x,
        classes=as_int(
            x.max() + 1 if isinstance(num_classes, int) and num_classes == -1 else num_classes
        ),
    )


def _embedding_in_numpy(ids: Any, weight: Any, *, padding: int | None, **_: Any) -> Any:
    if not 0 <= ids.min() <= ids.max() < len(weight):
        return None
    rows = weight.take(ids, 0)
    if padding is not None:
        rows[ids == padding] = 0
    return rows


def _embedding_gradient(
    _: Any, dy: Any, ids: Any, weight: Any, *, padding: int | None, by_frequency: bool = False
) -> Any:
    table = None if by_frequency else table_in_numpy(ids, dy, count=len(weight))
    if table is None:
        return None
    if padding is not None and padding >= 0:
        table[padding] = 0
    return None, table


@kernel(
    name="embedding",
    autocast="float32_always",
    in_numpy=Form(_embedding_in_numpy, _embedding_gradient, dtypes=PLAIN, passes=0),
)
def embedding_kernel(
    ids: Array, weight: Array, *, padding: int | None, by_frequency: bool = False
) -> Array:
    count = weight.shape[0]
    fault((ids < 0) | (ids >= count), f"embedding got the id {{}}, outside [0, {count})", ids)
    rows = weight.at[ids].get(mode="fill", wrap_negative_indices=False)
    if by_frequency:
        frozen = lax.stop_gradient(rows)
        rows = (
            frozen + (rows - frozen) / jnp.zeros(count, rows.dtype).at[ids].add(1)[ids][..., None]
        )
    return rows if padding is None else jnp.where((ids == padding)[..., None], 0, rows)


@kernel(differentiable=False)
def _renormed(ids: Array, weight: Array, *, limit: float, p: float) -> Array:
    rows = weight[ids]
    norms = p_norm(rows, p, (rows.ndim - 1,), True)
    return weight.at[ids].set(jnp.where(norms > limit, rows * (limit / (norms + 1e-7)), rows))


def embedding_renorm_(x: Tensor, weight: Tensor, max_norm: float, norm_type: float = 2.0) -> Tensor:
    """Shrink, in place, the rows of these ids that are longer than `max_norm`."""
    set_state(weight, _renormed(x, weight, limit=max_norm, p=float(norm_type)))
    return weight


@api
def embedding(
    x: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    sparse: bool = False,
    scale_grad_by_freq: bool = False,
    name: Name = None,
) -> Tensor:
    """The rows of `weight` for some ids.

    `padding_idx` gives zeros; `sparse` leaves the gradient dense, but optimizers then treat it as
    Paddle treats a sparse one.
    """
    require(
        not (sparse and scale_grad_by_freq),
        "a sparse gradient cannot be scaled by frequency",
        AttributeError,
    )
    check_kind(x, "iu", "embedding")
    require(weight.ndim == 2, f"an embedding table is 2-D, got shape {weight.shape}")
    count = weight.shape[0]
    if padding_idx is not None and count:
        require(
            -count <= padding_idx < count,
            f"padding_idx {padding_idx} is outside [{-count}, {count})",
        )
        padding_idx %= count
    if max_norm:
        embedding_renorm_(x, weight, max_norm, norm_type)
    if sparse and can_have_sparse_gradient(weight):
        with tracking(False):
            rows = embedding_kernel(x, weight, padding=padding_idx, by_frequency=False)
        return sparsely_taped(rows, weight, x, padding_idx)
    return embedding_kernel(x, weight, padding=padding_idx, by_frequency=scale_grad_by_freq)
