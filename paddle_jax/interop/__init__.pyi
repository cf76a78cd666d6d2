# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import arrays as arrays
from . import boundary as boundary
from . import checkpoints as checkpoints
from . import flax_module as flax_module
from . import layers as layers
from . import optimizers as optimizers
from . import padded as padded
from . import padded_arrays as padded_arrays
from . import pure as pure
from . import schedules as schedules
from paddle_jax.interop.optimizers import OptaxOptimizer as OptaxOptimizer
from paddle_jax.interop.pure import as_jax as as_jax
from paddle_jax.interop.arrays import call_jax as call_jax
from paddle_jax.interop.arrays import from_jax as from_jax
from paddle_jax.interop.layers import functionalize as functionalize
from paddle_jax.interop.checkpoints import load_checkpoint as load_checkpoint
from paddle_jax.interop.layers import load_state as load_state
from paddle_jax.interop.padded import padded_masked_select as padded_masked_select
from paddle_jax.interop.padded import padded_nms as padded_nms
from paddle_jax.interop.padded import padded_nonzero as padded_nonzero
from paddle_jax.interop.checkpoints import save_checkpoint as save_checkpoint
from paddle_jax.interop.arrays import to_jax as to_jax
from paddle_jax.interop.flax_module import to_nnx as to_nnx
from paddle_jax.interop.optimizers import to_optax as to_optax
