"""Layers for quantization. The functions need weight layouts of particular NVIDIA architectures."""

from ..._core.base.namespace import inner_paths, lazy_attributes, refused
from .stub import Stub

llm_int8_linear, weight_dequantize, weight_only_linear, weight_quantize = (
    refused(f"nn.quant.{name}", "it needs Paddle's CUDA kernels")
    for name in ("llm_int8_linear", "weight_dequantize", "weight_only_linear", "weight_quantize")
)

_get_arch_info = refused("nn.quant", "it needs Paddle's CUDA kernels")
__getattr__ = lazy_attributes(__name__)
inner_paths(__name__, "format qat quantized_linear")
