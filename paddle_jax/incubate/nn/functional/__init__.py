"""Paddle's fused functions, as compositions that XLA fuses."""

from ...._core.base.namespace import export_submodules, inner_paths, refused
from .attention import *
from .dense import *
from .experts import *

block_multihead_attention = refused("block_multihead_attention", "paged caches are not implemented")
moe_gate_dispatch_partial_nosoftmaxtopk = refused(
    "moe_gate_dispatch_partial_nosoftmaxtopk", "expert parallelism is not implemented"
)
inner_paths(__name__, "fused_matmul_bias fused_rms_norm fused_transformer swiglu")
vars(fused_matmul_bias)["fused_linear"] = fused_linear  # type: ignore[name-defined]

export_submodules(__name__)
