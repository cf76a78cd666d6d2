"""How exactly float32 products are computed: by Paddle's flags for TF32, on an accelerator."""

from __future__ import annotations

import os
from typing import Any

import jax

from .machine import machine

DEFAULTS = {"FLAGS_cublas_allow_tf32": False, "FLAGS_cudnn_allow_tf32": True}
_IN_CUDNN = frozenset(("conv", "conv_transpose", "rnn"))
allowed = jax.make_user_context(tuple(DEFAULTS.values()))
"""The two flags. It is part of the key of JAX's caches, so a change compiles again."""


def precision_for(op_name: str) -> Any:
    """The context to trace a kernel in. JAX's own default would be rougher than Paddle's."""
    is_allowed = allowed.value[op_name in _IN_CUDNN] and machine.host is not None
    is_vetoed = os.environ.get("NVIDIA_TF32_OVERRIDE") == "0"
    return jax.default_matmul_precision("high" if is_allowed and not is_vetoed else "highest")
