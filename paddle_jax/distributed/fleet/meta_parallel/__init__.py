"""The parallel layers, and the names of pipeline parallelism, which libraries import."""

from ...._core.base.namespace import lazy_attributes, refused_paths
from ..layers.mpu.layers import *
from ..layers.mpu.random import *

refused_paths(
    __name__,
    """LayerDesc LayerSpec LocalSharedLayerDesc NoPipelineParallel PipelineLayer PipelineParallel
    SharedLayerDesc build_spec_layer zero_bubble_utils.WeightGradStore""",
    "pipeline parallelism is not implemented",
)
refused_paths(
    __name__,
    """DygraphShardingOptimizer DygraphShardingOptimizerV2 GroupShardedOptimizerStage2
    HybridParallelOptimizer TensorParallel""",
    "use fleet.distributed_optimizer, fleet.distributed_model or group_sharded_parallel",
)
__getattr__ = lazy_attributes(__name__)
