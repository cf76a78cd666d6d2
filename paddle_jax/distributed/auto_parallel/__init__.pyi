# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from typing import Any

from . import api as api
from . import mesh as mesh
from . import plans as plans
from . import training as training
from paddle_jax.distributed.auto_parallel.plans import ColWiseParallel as ColWiseParallel
from paddle_jax.distributed.auto_parallel.mesh import DistAttr as DistAttr
from paddle_jax.distributed.auto_parallel.training import DistModel as DistModel
from paddle_jax.distributed.auto_parallel.api import LocalLayer as LocalLayer
from paddle_jax.distributed.auto_parallel.mesh import Partial as Partial
from paddle_jax.distributed.auto_parallel.mesh import Placement as Placement
from paddle_jax.distributed.auto_parallel.plans import PrepareLayerInput as PrepareLayerInput
from paddle_jax.distributed.auto_parallel.plans import PrepareLayerOutput as PrepareLayerOutput
from paddle_jax.distributed.auto_parallel.mesh import ProcessMesh as ProcessMesh
from paddle_jax.distributed.auto_parallel.mesh import Replicate as Replicate
from paddle_jax.distributed.auto_parallel.plans import RowWiseParallel as RowWiseParallel
from paddle_jax.distributed.auto_parallel.plans import SequenceParallelBegin as SequenceParallelBegin
from paddle_jax.distributed.auto_parallel.plans import SequenceParallelDisable as SequenceParallelDisable
from paddle_jax.distributed.auto_parallel.plans import SequenceParallelEnable as SequenceParallelEnable
from paddle_jax.distributed.auto_parallel.plans import SequenceParallelEnd as SequenceParallelEnd
from paddle_jax.distributed.auto_parallel.mesh import Shard as Shard
from paddle_jax.distributed.auto_parallel.training import ShardingStage1 as ShardingStage1
from paddle_jax.distributed.auto_parallel.training import ShardingStage2 as ShardingStage2
from paddle_jax.distributed.auto_parallel.training import ShardingStage3 as ShardingStage3
from paddle_jax.distributed.auto_parallel.plans import SplitPoint as SplitPoint
from paddle_jax.distributed.auto_parallel.training import Strategy as Strategy
from paddle_jax.distributed.auto_parallel.api import dtensor_from_fn as dtensor_from_fn
from paddle_jax.distributed.auto_parallel.mesh import get_mesh as get_mesh
from paddle_jax.distributed.auto_parallel.api import local_map as local_map
from paddle_jax.distributed.auto_parallel.plans import parallelize as parallelize
from paddle_jax.distributed.auto_parallel.api import reshard as reshard
from paddle_jax.distributed.auto_parallel.mesh import set_mesh as set_mesh
from paddle_jax.distributed.auto_parallel.api import shard_dataloader as shard_dataloader
from paddle_jax.distributed.auto_parallel.api import shard_layer as shard_layer
from paddle_jax.distributed.auto_parallel.training import shard_optimizer as shard_optimizer
from paddle_jax.distributed.auto_parallel.training import shard_scaler as shard_scaler
from paddle_jax.distributed.auto_parallel.api import shard_tensor as shard_tensor
from paddle_jax.distributed.auto_parallel.training import to_static as to_static
from paddle_jax.distributed.auto_parallel.api import unshard_dtensor as unshard_dtensor

ReduceType: Any
