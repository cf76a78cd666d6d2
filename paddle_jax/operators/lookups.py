"""Operators of recommenders: tables of embeddings, trees of items, and counts of clicks."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from .. import tensor as ops
from .._core.authoring.args import as_number
from .._core.base.hints import Hint
from .._core.engine.convert import from_host
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor
from .._core.graph.block import fold_key
from .._core.random.generator import as_key, key_data
from ..nn import functional as F
from .sequences import Lengths
from .table import op


@op("lookup_table_v2 Ids W is_sparse=sparse")
def embedding(x: Tensor, weight: Tensor, padding_idx: int = -1, sparse: bool = False) -> Tensor:
    return F.embedding(x, weight, None if padding_idx == -1 else padding_idx, sparse=sparse)


@op("* W Ids")
def lookup_table(w: Tensor, ids: Tensor, is_sparse: bool = False, padding_idx: int = -1) -> Tensor:
    return embedding(ids.squeeze(-1), w, padding_idx, is_sparse)


@op("* W Ids")
def lookup_table_dequant(w: Tensor, ids: Tensor, padding_idx: int = -1) -> Tensor:
    """A row holds its least and its greatest value, and then a byte for each element."""
    rows = lookup_table(w, ids, False, padding_idx)
    least, greatest = rows[..., :1], rows[..., 1:2]
    codes = rows[..., 2:].contiguous().view("uint8").astype(w.dtype)
    return codes * (greatest - least) / 256 + least


@op("* W Ids")
def c_embedding(
    weight: Tensor, x: Tensor, start_index: int = 0, vocab_size: Hint[int] = -1
) -> Tensor:
    """`weight` is the part of a table from `start_index` on. Other ids give zeros."""
    is_here = (x >= start_index) & (x < start_index + weight.shape[0])
    rows = F.embedding((x - start_index) * is_here.astype(x.dtype), weight)
    return rows * is_here.unsqueeze(-1).astype(weight.dtype)


@op("* X TreeInfo -> Child LeafMask")
def tdm_child(
    x: Tensor, tree_info: Tensor, child_nums: int, dtype: Any = "int32"
) -> tuple[Tensor, ...]:
    """A row of `tree_info` holds a node's item, layer and parent, and then its children."""
    children = tree_info[:, 3 : 3 + child_nums][x] * (x != 0).unsqueeze(-1).astype(tree_info.dtype)
    return children.astype(dtype), (tree_info[:, 0][children] != 0).astype(dtype)


@kernel
def _click_features(x: Array, counts: Array, *, keep: bool) -> Array:
    @jax.custom_vjp
    def features(x: Array, counts: Hint[Array]) -> Array:
        shows, clicks = jnp.log1p(x[:, :1]), jnp.log1p(x[:, 1:2])
        return jnp.concatenate([shows, clicks - shows, x[:, 2:]], 1) if keep else x[:, 2:]

    # In the place of a gradient, the parameter server expects the batch's own counts.
    features.defvjp(
        lambda x, counts: (features(x, counts), counts),
        lambda counts, dy: (jnp.concatenate([counts, dy[:, 2 * keep :]], 1), None),
    )
    return features(x, counts)


@op("* X CVM X@LOD=lengths -> Y")
def cvm(x: Tensor, cvm: Tensor, use_cvm: bool = True, *, lengths: Lengths = None) -> Tensor:
    """The first two columns count shows and clicks. They become logarithms, or are dropped."""
    if lengths is not None:
        cvm = cvm[[at for at, size in enumerate(lengths) for _ in range(size)]]
    return _click_features(x, cvm.detach().astype(x.dtype), keep=use_cvm)


@kernel(differentiable=False)
def _shuffled_rows(x: Array, key: Array) -> Array:
    return jax.random.permutation(as_key(key), len(x)).astype(jnp.int64)


@op("* X Seed -> Out ShuffleIdx SeedOut")
def shuffle_batch(x: Tensor, seed: Tensor, startup_seed: int = 0) -> tuple[Tensor, ...]:
    """All axes but the last count as the batch."""
    rows = x.reshape([-1, x.shape[-1]])
    order = _shuffled_rows(rows, fold_key(from_host(key_data(startup_seed)), as_number(seed)))
    return rows[order.argsort()].reshape(ops.shape(x)), order, seed + 1
