# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import collectives as collectives
from . import group as group
from . import messages as messages
from . import primitives as primitives
from . import stream as stream
from paddle_jax.distributed.communication.primitives import ReduceOp as ReduceOp
from paddle_jax.distributed.communication.collectives import all_gather as all_gather
from paddle_jax.distributed.communication.collectives import all_gather_object as all_gather_object
from paddle_jax.distributed.communication.collectives import all_reduce as all_reduce
from paddle_jax.distributed.communication.collectives import alltoall as alltoall
from paddle_jax.distributed.communication.collectives import alltoall_single as alltoall_single
from paddle_jax.distributed.communication.collectives import barrier as barrier
from paddle_jax.distributed.communication.collectives import broadcast as broadcast
from paddle_jax.distributed.communication.collectives import broadcast_object_list as broadcast_object_list
from paddle_jax.distributed.communication.group import destroy_process_group as destroy_process_group
from paddle_jax.distributed.communication.collectives import gather as gather
from paddle_jax.distributed.communication.group import get_backend as get_backend
from paddle_jax.distributed.communication.group import get_group as get_group
from paddle_jax.distributed.communication.messages import irecv as irecv
from paddle_jax.distributed.communication.group import is_available as is_available
from paddle_jax.distributed.communication.group import is_initialized as is_initialized
from paddle_jax.distributed.communication.messages import isend as isend
from paddle_jax.distributed.communication.group import new_group as new_group
from paddle_jax.distributed.communication.messages import recv as recv
from paddle_jax.distributed.communication.messages import recv_object_list as recv_object_list
from paddle_jax.distributed.communication.collectives import reduce as reduce
from paddle_jax.distributed.communication.collectives import reduce_scatter as reduce_scatter
from paddle_jax.distributed.communication.group import restart_process_group as restart_process_group
from paddle_jax.distributed.communication.collectives import scatter as scatter
from paddle_jax.distributed.communication.collectives import scatter_object_list as scatter_object_list
from paddle_jax.distributed.communication.messages import send as send
from paddle_jax.distributed.communication.messages import send_object_list as send_object_list
from paddle_jax.distributed.communication.group import shutdown_process_group as shutdown_process_group
from paddle_jax.distributed.communication.collectives import wait as wait
