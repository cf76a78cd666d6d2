"""Names that libraries import. Sequence parallelism is had through `parallelize` instead."""

from ...._core.base.namespace import refused

globals().update(
    {
        name: refused(name, "use the SequenceParallel plans of paddle.distributed.parallelize")
        for name in """AllGatherOp ColumnSequenceParallelLinear GatherOp ReduceScatterOp
        RowSequenceParallelLinear
    ScatterOp mark_as_sequence_parallel_parameter
    register_sequence_parallel_allreduce_hooks""".split()
    }
)
