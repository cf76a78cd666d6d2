"""Sampling neighbours, and renumbering the nodes of a sample."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import tensor as ops
from .._core.authoring.api import api
from .._core.authoring.args import Name
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.spec import Spec
from .._core.engine.kernel import host_kernel
from .._core.engine.tensor import Tensor
from .._core.random.generator import next_key


@host_kernel(lambda x, neighbors, count: (Spec((-1,), x.dtype),) * 3)
def _reindex(x: Any, neighbors: Any, count: Any) -> tuple[Any, ...]:
    nodes, first, inverse = np.unique(
        np.concatenate([x, neighbors]), return_index=True, return_inverse=True
    )
    order = np.argsort(first)
    sources = np.argsort(order)[inverse[len(x) :]]
    destinations = np.repeat(np.resize(np.arange(len(x)), len(count)), count)
    return tuple(each.astype(x.dtype) for each in (sources, destinations, nodes[order]))


@api
def reindex_graph(
    x: Tensor,
    neighbors: Tensor,
    count: Tensor,
    value_buffer: Hint[Tensor | None] = None,
    index_buffer: Hint[Tensor | None] = None,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """The edges' sources and destinations, numbered as they first appear, and the nodes.

    The buffers are scratch space that is not needed here.
    """
    return _reindex(x, neighbors, count)


@api
def reindex_heter_graph(
    x: Tensor,
    neighbors: Sequence[Tensor],
    count: Sequence[Tensor],
    value_buffer: Hint[Tensor | None] = None,
    index_buffer: Hint[Tensor | None] = None,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """`reindex_graph` of several kinds of edge, with one numbering."""
    return _reindex(x, ops.concat(neighbors), ops.concat(count))


@host_kernel(lambda *_, **__: (Spec((-1,), np.dtype(np.int64)), Spec((-1,), np.dtype(np.int32))))
def _sampled_edges(
    colptr: Any, nodes: Any, weights: Any, key: Any, *, size: int
) -> tuple[Any, Any]:
    require(
        ((nodes >= 0) & (nodes < len(colptr) - 1)).all(),
        f"input_nodes must be in [0, {len(colptr) - 1})",
    )
    random, chosen = np.random.default_rng(key), []
    for node in nodes:
        edges = np.arange(colptr[node], colptr[node + 1])
        if 0 <= size < len(edges):
            delays = random.exponential(size=len(edges)) / (
                1 if weights is None else weights[edges]
            )
            edges = edges[np.argsort(delays)[:size]]
        chosen.append(edges)
    return np.concatenate([np.zeros(0, np.int64), *chosen]), np.array(
        list(map(len, chosen)), np.int32
    )


@api
def weighted_sample_neighbors(
    row: Tensor,
    colptr: Tensor,
    edge_weight: Any,
    input_nodes: Tensor,
    sample_size: int = -1,
    eids: Tensor | None = None,
    return_eids: bool = False,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """`sample_neighbors`, with chances that go with the edges' weights."""
    require(eids is not None or not return_eids, "return_eids needs eids", ValueError)
    edges, counts = _sampled_edges(
        colptr.flatten(), input_nodes.flatten(), edge_weight, next_key(), size=sample_size
    )
    found = (row.flatten().gather(edges), counts)
    return (*found, eids.flatten().gather(edges)) if return_eids and eids is not None else found


@api
def sample_neighbors(
    row: Tensor,
    colptr: Tensor,
    input_nodes: Tensor,
    sample_size: int = -1,
    eids: Tensor | None = None,
    return_eids: bool = False,
    perm_buffer: Hint[Tensor | None] = None,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """Up to `sample_size` neighbours of each node of a CSC graph, and how many each has."""
    return weighted_sample_neighbors(row, colptr, None, input_nodes, sample_size, eids, return_eids)
