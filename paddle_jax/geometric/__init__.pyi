# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from collections.abc import Sequence
from paddle_jax._core.authoring.args import Name
from paddle_jax._core.base.hints import Hint
from paddle_jax._core.engine.tensor import Tensor
from typing import Any
from typing import overload

from . import messages as messages
from . import sampling as sampling
from paddle_jax.geometric.sampling import sample_neighbors as sample_neighbors
from paddle_jax.geometric.sampling import weighted_sample_neighbors as weighted_sample_neighbors

def reindex_graph(x: Tensor, neighbors: Tensor, count: Tensor, value_buffer: Hint[Tensor | None] = None, index_buffer: Hint[Tensor | None] = None, name: Name = None) -> tuple[Tensor, ...]:
    """The edges' sources and destinations, numbered as they first appear, and the nodes."""
def reindex_heter_graph(x: Tensor, neighbors: Sequence[Tensor], count: Sequence[Tensor], value_buffer: Hint[Tensor | None] = None, index_buffer: Hint[Tensor | None] = None, name: Name = None) -> tuple[Tensor, ...]:
    """`reindex_graph` of several kinds of edge, with one numbering."""
def segment_max(data: Tensor, segment_ids: Tensor, name: Name = None) -> Tensor:
    """The max of the rows with each id."""
def segment_mean(data: Tensor, segment_ids: Tensor, name: Name = None) -> Tensor:
    """The mean of the rows with each id."""
def segment_min(data: Tensor, segment_ids: Tensor, name: Name = None) -> Tensor:
    """The min of the rows with each id."""
def segment_sum(data: Tensor, segment_ids: Tensor, name: Name = None) -> Tensor:
    """The sum of the rows with each id."""
def send_u_recv(x: Tensor, src_index: Tensor, dst_index: Tensor, reduce_op: str = 'sum', out_size: Any = None, name: Name = None) -> Tensor:
    """Reduce at each edge's destination the features of its source."""
def send_ue_recv(x: Tensor, y: Tensor, src_index: Tensor, dst_index: Tensor, message_op: str = 'add', reduce_op: str = 'sum', out_size: Any = None, name: Name = None) -> Tensor:
    """`send_u_recv` of the source's features combined with the edge's."""
def send_uv(x: Tensor, y: Tensor, src_index: Tensor, dst_index: Tensor, message_op: str = 'add', name: Name = None) -> Tensor:
    """For each edge, the source's `x` combined with the destination's `y`."""
