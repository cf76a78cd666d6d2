"""Many devices and many processes, on `jax.sharding` and `jax.distributed`."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes, refused_paths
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
        ".environment": "in_auto_parallel_align_mode",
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
inner_paths(__name__, "auto_parallel.local_layer", ".auto_parallel")
refused_paths(
    __name__,
    """auto_parallel._utils._patch_grads_for_step
    auto_parallel.intermediate.parallelize.parallelize_model
    auto_parallel.intermediate.parallelize.parallelize_optimizer
    auto_parallel.ring_attention.shard_seq_load_balance fsdp.fully_shard.fully_shard
    communication.batch_isend_irecv._coalescing_manager""",
    "docs/distributed.md lists the kinds of parallelism that there are",
)
refused_paths(
    f"{__name__}.flex_checkpoint.dcp",
    """load_state_dict._load_state_dict load_state_dict.get_rank_to_read_files
    metadata.LocalTensorIndex metadata.LocalTensorMetadata metadata.Metadata
    save_state_dict.dedup_key_in_dict utils.flatten_state_dict utils.merge_state_dict_metadata""",
    "sharded checkpoints are Orbax's here, without Paddle's metadata",
)
