# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from typing import Any
import paddle_jax.distributed.communication.stream as paddle_jax_distributed_communication_stream

from . import auto_parallel as auto_parallel
from . import checkpoint as checkpoint
from . import checkpoint_folders as checkpoint_folders
from . import communication as communication
from . import environment as environment
from . import fleet as fleet
from . import job as job
from . import launch as launch
from . import parallel as parallel
from . import rearrangement as rearrangement
from . import sharded_weights as sharded_weights
from . import sharding as sharding
from . import spawning as spawning
from . import sync_batch_norm as sync_batch_norm
from paddle_jax.distributed.auto_parallel.plans import ColWiseParallel as ColWiseParallel
from paddle_jax.distributed.parallel import DataParallel as DataParallel
from paddle_jax.distributed.auto_parallel.mesh import DistAttr as DistAttr
from paddle_jax.distributed.auto_parallel.training import DistModel as DistModel
from paddle_jax.distributed.auto_parallel.api import LocalLayer as LocalLayer
from paddle_jax.distributed.environment import ParallelEnv as ParallelEnv
from paddle_jax.distributed.fleet.base.topology import ParallelMode as ParallelMode
from paddle_jax.distributed.auto_parallel.mesh import Partial as Partial
from paddle_jax.distributed.auto_parallel.mesh import Placement as Placement
from paddle_jax.distributed.auto_parallel.plans import PrepareLayerInput as PrepareLayerInput
from paddle_jax.distributed.auto_parallel.plans import PrepareLayerOutput as PrepareLayerOutput
from paddle_jax.distributed.auto_parallel.mesh import ProcessMesh as ProcessMesh
from paddle_jax.distributed.communication.primitives import ReduceOp as ReduceOp
from paddle_jax.distributed.auto_parallel.mesh import Replicate as Replicate
from paddle_jax.distributed.auto_parallel.plans import RowWiseParallel as RowWiseParallel
from paddle_jax.distributed.auto_parallel.plans import SequenceParallelBegin as SequenceParallelBegin
from paddle_jax.distributed.auto_parallel.plans import SequenceParallelDisable as SequenceParallelDisable
from paddle_jax.distributed.auto_parallel.plans import SequenceParallelEnable as SequenceParallelEnable
from paddle_jax.distributed.auto_parallel.plans import SequenceParallelEnd as SequenceParallelEnd
from paddle_jax.distributed.auto_parallel.mesh import Shard as Shard
from paddle_jax.distributed.sharded_weights import ShardedWeight as ShardedWeight
from paddle_jax.distributed.auto_parallel.training import ShardingStage1 as ShardingStage1
from paddle_jax.distributed.auto_parallel.training import ShardingStage2 as ShardingStage2
from paddle_jax.distributed.auto_parallel.training import ShardingStage3 as ShardingStage3
from paddle_jax.distributed.auto_parallel.plans import SplitPoint as SplitPoint
from paddle_jax.distributed.auto_parallel.training import Strategy as Strategy
from paddle_jax.distributed.communication.collectives import all_gather as all_gather
from paddle_jax.distributed.communication.collectives import all_gather_object as all_gather_object
from paddle_jax.distributed.communication.collectives import all_reduce as all_reduce
from paddle_jax.distributed.communication.collectives import alltoall as alltoall
from paddle_jax.distributed.communication.collectives import alltoall_single as alltoall_single
from paddle_jax.distributed.communication.collectives import barrier as barrier
from paddle_jax.distributed.communication.collectives import broadcast as broadcast
from paddle_jax.distributed.communication.collectives import broadcast_object_list as broadcast_object_list
from paddle_jax.distributed.sharded_weights import build_sharded_state_dict as build_sharded_state_dict
from paddle_jax.distributed.communication.group import destroy_process_group as destroy_process_group
from paddle_jax.distributed.auto_parallel.api import dtensor_from_fn as dtensor_from_fn
from paddle_jax.distributed.communication.collectives import gather as gather
from paddle_jax.distributed.communication.group import get_backend as get_backend
from paddle_jax.distributed.communication.group import get_group as get_group
from paddle_jax.distributed.auto_parallel.mesh import get_mesh as get_mesh
from paddle_jax.distributed.environment import get_rank as get_rank
from paddle_jax.distributed.environment import get_world_size as get_world_size
from paddle_jax.distributed.environment import in_auto_parallel_align_mode as in_auto_parallel_align_mode
from paddle_jax.distributed.environment import init_parallel_env as init_parallel_env
from paddle_jax.distributed.communication.messages import irecv as irecv
from paddle_jax.distributed.communication.group import is_available as is_available
from paddle_jax.distributed.communication.group import is_initialized as is_initialized
from paddle_jax.distributed.communication.messages import isend as isend
from paddle_jax.distributed.checkpoint import load_merged_state_dict as load_merged_state_dict
from paddle_jax.distributed.checkpoint import load_state_dict as load_state_dict
from paddle_jax.distributed.auto_parallel.api import local_map as local_map
from paddle_jax.distributed.communication.group import new_group as new_group
from paddle_jax.distributed.auto_parallel.plans import parallelize as parallelize
from paddle_jax.distributed.communication.messages import recv as recv
from paddle_jax.distributed.communication.messages import recv_object_list as recv_object_list
from paddle_jax.distributed.communication.collectives import reduce as reduce
from paddle_jax.distributed.communication.collectives import reduce_scatter as reduce_scatter
from paddle_jax.distributed.auto_parallel.api import reshard as reshard
from paddle_jax.distributed.communication.group import restart_process_group as restart_process_group
from paddle_jax.distributed.checkpoint import save_state_dict as save_state_dict
from paddle_jax.distributed.communication.collectives import scatter as scatter
from paddle_jax.distributed.communication.collectives import scatter_object_list as scatter_object_list
from paddle_jax.distributed.communication.messages import send as send
from paddle_jax.distributed.communication.messages import send_object_list as send_object_list
from paddle_jax.distributed.auto_parallel.mesh import set_mesh as set_mesh
from paddle_jax.distributed.auto_parallel.api import shard_dataloader as shard_dataloader
from paddle_jax.distributed.auto_parallel.api import shard_layer as shard_layer
from paddle_jax.distributed.auto_parallel.training import shard_optimizer as shard_optimizer
from paddle_jax.distributed.auto_parallel.training import shard_scaler as shard_scaler
from paddle_jax.distributed.auto_parallel.api import shard_tensor as shard_tensor
from paddle_jax.distributed.sharded_weights import shard_weight as shard_weight
from paddle_jax.distributed.communication.group import shutdown_process_group as shutdown_process_group
from paddle_jax.distributed.spawning import spawn as spawn
from paddle_jax.distributed.fleet.layers.mpu.mp_ops import split as split
from paddle_jax.distributed.auto_parallel.training import to_static as to_static
from paddle_jax.distributed.auto_parallel.api import unshard_dtensor as unshard_dtensor
from paddle_jax.distributed.communication.collectives import wait as wait

ReduceType: Any
ShardedStateDict: Any
stream = paddle_jax_distributed_communication_stream
