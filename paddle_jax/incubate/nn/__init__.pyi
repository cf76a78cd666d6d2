# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from typing import Any

from . import attn_bias as attn_bias
from . import functional as functional
from . import layers as layers
from paddle_jax.incubate.nn.layers import FusedDropoutAdd as FusedDropoutAdd
from paddle_jax.incubate.nn.layers import FusedLinear as FusedLinear

FusedMultiTransformer: Any
FusedTransformerEncoderLayer: Any
