"""The names that a module takes from a package above it, where Paddle's layout leaves no choice.

They load on first use. import-linter cannot see that, so every one of them is listed here.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

UPWARD: dict[str, dict[str, str]] = {
    # Members of Tensor.
    "tensor.conversion": {
        "sparse.methods": """coalesce cols crows indices is_coalesced nnz to_dense to_sparse_coo
            to_sparse_csr values"""
    },
    "tensor.members": {
        "distributed.auto_parallel.mesh": "layout_of",
        "framework.parameter": "create_parameter",
        "special": "softmax",
        "static.listing": "Operation",
        "static.program": "default_main_program",
    },
    "sparse.tensor": {"sparse": "add divide matmul multiply neg subtract"},
    # Arguments that stand for something higher: `act="relu"`, and no initializer.
    "tensor.math.rescaling": {"nn": "functional"},
    "framework.parameter": {"nn": "initializer"},
    # Converted code calls the runtime, which converts the functions that it calls in turn.
    "jit.conversion.functions": {"jit.conversion": "runtime"},
    # Names that Paddle files under a package lower than their work.
    "autograd.ir_backward": {"static.backward": "gradients"},
    "framework": {
        "base.framework": """Variable _current_expected_place _current_expected_place_
            _dygraph_tracer
            convert_np_dtype_to_dtype_ core dygraph_only get_flags in_dygraph_mode in_dynamic_mode
            in_dynamic_or_pir_mode in_pir_mode set_flags use_pir_api""",
        "base.layer_helper": "LayerHelper",
    },
    "framework.io": {"exchange.save_load": "async_save clear_async_save_task_queue load save"},
    "framework.io_utils": {"static.scope": "get_value is_pir_fetch_var set_value"},
    "framework.random": {"static.program": "default_main_program default_startup_program"},
    "jit": {"exchange.saving": "save", "exchange.translated_layer": "TranslatedLayer load"},
    "nn.layer.layers": {
        "distributed.sharded_weights": "full_param layer_sharded_state_dict",
        "static.program": "startup_program_of",
    },
    "tensor.math": {
        "operators.elementwise": """_add_with_axis _divide_with_axis _multiply_with_axis
            _subtract_with_axis"""
    },
    "nn.layer.norm": {"distributed.sync_batch_norm": "normalize"},
    "nn.quant": {
        "quantization.layers": """LinearDequanter LinearQuanter LinearQuanterDequanter QuantedConv2D
            QuantedLinear"""
    },
    "static": {
        "exchange.programs": """deserialize_persistables deserialize_program load_from_file
            load_inference_model normalize_program save_inference_model save_to_file
            serialize_persistables serialize_program"""
    },
    "static.nn.common": {"vision.ops": "deform_conv2d"},
}
"""For each module, the modules that supply it, with their names separated by spaces."""

_ROOT = __name__.partition(".")[0]


@functools.cache
def supplied_to(module: str) -> dict[str, str]:
    """The names that the table grants a module, each with the full name of its home."""
    homes = UPWARD.get(module.removeprefix(f"{_ROOT}."), {})
    return {name: f"{_ROOT}.{home}" for home, names in homes.items() for name in names.split()}


def from_above(module: str, name: str, *, load: bool = True) -> Any:
    """What the table grants a module. Without `load`, None unless its home is already imported."""
    home = supplied_to(module)[name]
    if not load and home not in sys.modules:
        return None
    return getattr(__import__(home, fromlist=[name]), name)  # As `from home import name` does.


def forwarding(module: str, name: str) -> Callable[..., Any]:
    """A function that calls the one that the table grants a module."""

    def forward(*args: Any, **kwargs: Any) -> Any:
        return from_above(module, name)(*args, **kwargs)

    forward.__name__ = forward.__qualname__ = name
    vars(forward)["forwards_to"] = (supplied_to(module)[name], name)
    return forward
