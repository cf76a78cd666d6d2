"""Paddle code as JAX functions, and JAX code inside Paddle models. See docs/porting.md."""

from .._core.base.namespace import lazy_attributes
from .arrays import call_jax, from_jax, to_jax
from .layers import functionalize, load_state
from .optimizers import OptaxOptimizer, to_optax
from .padded import padded_masked_select, padded_nms, padded_nonzero
from .pure import as_jax

__all__ = [
    "OptaxOptimizer",
    "as_jax",
    "call_jax",
    "from_jax",
    "functionalize",
    "load_state",
    "padded_masked_select",
    "padded_nms",
    "padded_nonzero",
    "to_jax",
    "to_optax",
]
__getattr__ = lazy_attributes(
    __name__, {".flax_module": "to_nnx", ".checkpoints": "load_checkpoint save_checkpoint"}
)
