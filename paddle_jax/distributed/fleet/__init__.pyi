# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax import nn
from paddle_jax._core.base.hints import Hint
from paddle_jax.distributed.fleet.fleet import Fleet as _Fleet
from paddle_jax.distributed.fleet.fleet import UtilBase as _UtilBase
from typing import Any
from typing import Self
from typing import overload

from . import base as base
from . import layers as layers
from . import meta_parallel as meta_parallel
from . import utils as utils
from paddle_jax.distributed.fleet.base.topology import CommunicateTopology as CommunicateTopology
from paddle_jax.distributed.fleet.base.distributed_strategy import DistributedStrategy as DistributedStrategy
from paddle_jax.distributed.fleet.fleet import Fleet as Fleet
from paddle_jax.distributed.fleet.base.topology import HybridCommunicateGroup as HybridCommunicateGroup
from paddle_jax.distributed.fleet.fleet import PaddleCloudRoleMaker as PaddleCloudRoleMaker
from paddle_jax.distributed.fleet.fleet import Role as Role
from paddle_jax.distributed.fleet.fleet import UserDefinedRoleMaker as UserDefinedRoleMaker
from paddle_jax.distributed.fleet.fleet import UtilBase as UtilBase
from paddle_jax.distributed.fleet.base.topology import get_hybrid_communicate_group as get_hybrid_communicate_group
from paddle_jax.distributed.fleet.utils.recomputation import recompute as recompute

def barrier_worker() -> None: ...
def distributed_model(model: nn.Layer) -> nn.Layer: ...
def distributed_optimizer(optimizer: Any, strategy: Any = None) -> Any: ...
def distributed_scaler(scaler: Any) -> Any: ...
fleet: _Fleet
def init(role_maker: Hint[Any] = None, is_collective: Hint[bool] = False, strategy: Any = None, log_level: Hint[Any] = 'INFO') -> Self:
    """Join the job, and make the groups of `strategy.hybrid_configs`."""
def is_first_worker() -> bool: ...
def is_server() -> bool: ...
def is_worker() -> bool: ...
def local_rank() -> int: ...
util: _UtilBase
def worker_endpoints(to_string: bool = False) -> Any: ...
def worker_index() -> int: ...
def worker_num() -> int: ...
