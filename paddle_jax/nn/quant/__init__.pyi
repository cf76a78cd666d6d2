# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from typing import Any


llm_int8_linear: Any
weight_dequantize: Any
weight_only_linear: Any
weight_quantize: Any
