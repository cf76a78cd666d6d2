"""Names that libraries import. They need weight layouts of particular NVIDIA architectures."""

from .._core.namespace import refused

llm_int8_linear, weight_dequantize, weight_only_linear, weight_quantize = (
    refused(f"nn.quant.{name}", "it needs Paddle's CUDA kernels")
    for name in ("llm_int8_linear", "weight_dequantize", "weight_only_linear", "weight_quantize")
)
