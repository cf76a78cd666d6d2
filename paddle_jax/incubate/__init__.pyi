# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.authoring.args import Name
from paddle_jax._core.engine.tensor import Tensor
from typing import Any
from typing import overload

from . import autograd as autograd
from . import autotune as autotune
from . import graphs as graphs
from . import layers as layers
from . import nn as nn
from . import optimizer as optimizer
from paddle_jax.incubate.optimizer import LookAhead as LookAhead
from paddle_jax.incubate.graphs import graph_khop_sampler as graph_khop_sampler
from paddle_jax.incubate.graphs import graph_sample_neighbors as graph_sample_neighbors
from paddle_jax.geometric import segment_max as segment_max
from paddle_jax.geometric import segment_mean as segment_mean
from paddle_jax.geometric import segment_min as segment_min
from paddle_jax.geometric import segment_sum as segment_sum
from paddle_jax.incubate.nn.functional.attention import softmax_mask_fuse as softmax_mask_fuse
from paddle_jax.incubate.nn.functional.attention import softmax_mask_fuse_upper_triangle as softmax_mask_fuse_upper_triangle

create_async_load: Any
def graph_reindex(x: Tensor, neighbors: Tensor, count: Tensor, value_buffer: Tensor | None = None, index_buffer: Tensor | None = None, flag_buffer_hashtable: bool = False, name: Name = None) -> tuple[Tensor, ...]:
    """`geometric.reindex_graph`."""
def graph_send_recv(x: Tensor, src_index: Tensor, dst_index: Tensor, pool_type: str = 'sum', out_size: Any = None, name: Name = None) -> Tensor:
    """`geometric.send_u_recv`."""
