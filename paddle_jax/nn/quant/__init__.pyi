# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from typing import Any

from . import stub as stub
from paddle_jax.quantization.layers import LinearDequanter as LinearDequanter
from paddle_jax.quantization.layers import LinearQuanter as LinearQuanter
from paddle_jax.quantization.layers import LinearQuanterDequanter as LinearQuanterDequanter
from paddle_jax.quantization.layers import QuantedConv2D as QuantedConv2D
from paddle_jax.quantization.layers import QuantedLinear as QuantedLinear
from paddle_jax.nn.quant.stub import Stub as Stub

llm_int8_linear: Any
weight_dequantize: Any
weight_only_linear: Any
weight_quantize: Any
