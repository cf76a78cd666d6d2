"""The parallel layers, and the names of pipeline parallelism, which libraries import."""

from ...._core.base.namespace import lazy_attributes, refused
from ..layers.mpu.layers import *
from ..layers.mpu.random import *

globals().update(
    {
        name: refused(name, "pipeline parallelism is not implemented")
        for name in """LayerDesc LocalSharedLayerDesc PipelineLayer PipelineParallel
    SharedLayerDesc""".split()
    }
)
globals().update(
    {
        name: refused(name, "use fleet.distributed_optimizer or group_sharded_parallel")
        for name in """DygraphShardingOptimizer DygraphShardingOptimizerV2
        GroupShardedOptimizerStage2
    HybridParallelOptimizer""".split()
    }
)
__getattr__ = lazy_attributes(__name__)
