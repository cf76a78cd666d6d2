"""Names that libraries import. They need weight layouts of particular NVIDIA architectures."""

from ..._core.base.namespace import inner_paths, refused

llm_int8_linear, weight_dequantize, weight_only_linear, weight_quantize = (
    refused(f"nn.quant.{name}", "it needs Paddle's CUDA kernels")
    for name in ("llm_int8_linear", "weight_dequantize", "weight_only_linear", "weight_quantize")
)

_get_arch_info = refused("nn.quant", "it needs Paddle's CUDA kernels")
inner_paths(__name__, "quantized_linear")
