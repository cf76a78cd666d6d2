"""Many devices and many processes, on `jax.sharding` and `jax.distributed`."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from .auto_parallel import *
from .checkpoint import *
from .communication import *
from .environment import *
from .parallel import *
from .sharded_weights import *
from .spawning import *

__getattr__ = lazy_attributes(
    __name__,
    {
        ".fleet.layers.mpu.mp_ops": "split",
        ".fleet.base.topology": "ParallelMode",
        ".communication": "stream",
    },
)

export_submodules(__name__)

inner_paths(
    __name__,
    """flex_checkpoint flex_checkpoint.dcp flex_checkpoint.dcp.full_param
    flex_checkpoint.dcp.sharded_weight""",
    ".sharded_weights",
    ".checkpoint",
)
