"""The experimental parts of Paddle that libraries use."""

from .._core.base.namespace import inner_paths, lazy_attributes, refused, refused_paths

__getattr__ = lazy_attributes(
    __name__,
    {
        "..geometric": "segment_max segment_mean segment_min segment_sum",
        ".graphs": "graph_khop_sampler graph_reindex graph_sample_neighbors graph_send_recv",
        ".optimizer": "LookAhead",
        ".nn.functional.attention": "softmax_mask_fuse softmax_mask_fuse_upper_triangle",
    },
)
inner_paths(__name__, "tensor tensor.math", "..geometric")
inner_paths(__name__, "tensor.manipulation")
refused_paths(
    f"{__name__}.tensor.manipulation",
    "async_offload async_offload_with_offset",
    "it needs CUDA streams",
)
create_async_load = refused("create_async_load", "it needs CUDA streams")
