"""The older names of `paddle.geometric`'s functions, and sampling over several hops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import geometric
from .. import tensor as ops
from .._core.authoring.api import api
from .._core.authoring.args import Name
from .._core.base.errors import require
from .._core.engine.tensor import Tensor


@api
def graph_send_recv(
    x: Tensor,
    src_index: Tensor,
    dst_index: Tensor,
    pool_type: str = "sum",
    out_size: Any = None,
    name: Name = None,
) -> Tensor:
    """`geometric.send_u_recv`."""
    return geometric.send_u_recv(x, src_index, dst_index, pool_type, out_size)


@api
def graph_reindex(
    x: Tensor,
    neighbors: Tensor,
    count: Tensor,
    value_buffer: Tensor | None = None,
    index_buffer: Tensor | None = None,
    flag_buffer_hashtable: bool = False,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """`geometric.reindex_graph`."""
    has_buffers = value_buffer is not None and index_buffer is not None
    require(has_buffers or not flag_buffer_hashtable, "flag_buffer_hashtable needs both buffers")
    require(x.size, "graph_reindex needs at least one node")
    return geometric.reindex_graph(x, neighbors, count)


@api
def graph_sample_neighbors(
    row: Tensor,
    colptr: Tensor,
    input_nodes: Tensor,
    eids: Tensor | None = None,
    perm_buffer: Tensor | None = None,
    sample_size: int = -1,
    return_eids: bool = False,
    flag_perm_buffer: bool = False,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """`geometric.sample_neighbors`."""
    require(perm_buffer is not None or not flag_perm_buffer, "flag_perm_buffer needs perm_buffer")
    return geometric.sample_neighbors(row, colptr, input_nodes, sample_size, eids, return_eids)


@api
def graph_khop_sampler(
    row: Tensor,
    colptr: Tensor,
    input_nodes: Tensor,
    sample_sizes: Sequence[int],
    sorted_eids: Tensor | None = None,
    return_eids: bool = False,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """Sample the neighbours, then theirs, and so on. Each node's own are sampled once.

    It gives the edges' renumbered sources and destinations, the nodes, and the inputs' numbers.
    """
    require(
        row.size and colptr.size and input_nodes.size, "the graph and the nodes cannot be empty"
    )
    front = seen = input_nodes.flatten().unique()
    hops = []
    for size in sample_sizes:
        found = geometric.sample_neighbors(row, colptr, front, size, sorted_eids, return_eids)
        hops.append((front, *found))
        reached = found[0].unique()
        front = reached[~ops.isin(reached, seen)]
        seen = ops.concat([seen, front])
    centres, neighbors, counts, *eids = (ops.concat(list(each)) for each in zip(*hops, strict=True))
    sources, destinations, nodes = geometric.reindex_graph(centres, neighbors, counts)
    numbers = ops.searchsorted(hops[0][0], input_nodes).astype(input_nodes.dtype)
    return sources.unsqueeze(1), destinations.unsqueeze(1), nodes, numbers, *eids
