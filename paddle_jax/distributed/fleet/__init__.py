"""Hybrid data, sharding and tensor parallelism with a process for each device."""

from ..._core.base.namespace import inner_paths, lazy_attributes
from . import base, layers, meta_parallel, utils
from .base.distributed_strategy import DistributedStrategy
from .base.topology import CommunicateTopology, HybridCommunicateGroup
from .fleet import Fleet, PaddleCloudRoleMaker, Role, UserDefinedRoleMaker, UtilBase
from .utils import recompute

__all__ = [
    "CommunicateTopology",
    "DistributedStrategy",
    "Fleet",
    "HybridCommunicateGroup",
    "PaddleCloudRoleMaker",
    "Role",
    "UserDefinedRoleMaker",
    "UtilBase",
]

fleet, util = Fleet(), UtilBase()
globals().update({name: getattr(fleet, name) for name in vars(Fleet) if name[0] != "_"})
get_hybrid_communicate_group = base.topology.get_hybrid_communicate_group
inner_paths(
    __name__,
    """model meta_optimizers meta_optimizers.dygraph_optimizer
    meta_optimizers.dygraph_optimizer.dygraph_sharding_optimizer
    meta_optimizers.dygraph_optimizer.hybrid_parallel_optimizer meta_parallel.parallel_layers
    meta_parallel.parallel_layers.random meta_parallel.sharding
    meta_parallel.sharding.group_sharded_optimizer_stage2 layers.mpu.mp_layers""",
    ".meta_parallel",
)
inner_paths(__name__, "base.role_maker")
_package, _ = inner_paths(__name__, "recompute recompute.recompute", ".utils.recomputation")
vars(_package)["recompute"] = recompute  # As in Paddle, the function hides the module.
__getattr__ = lazy_attributes(__name__)
