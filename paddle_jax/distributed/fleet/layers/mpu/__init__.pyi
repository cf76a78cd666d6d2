# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import exchanges as exchanges
from . import layers as layers
from . import mp_ops as mp_ops
from . import random as random
from paddle_jax.distributed.fleet.layers.mpu.layers import ColumnParallelLinear as ColumnParallelLinear
from paddle_jax.distributed.fleet.layers.mpu.layers import ParallelCrossEntropy as ParallelCrossEntropy
from paddle_jax.distributed.fleet.layers.mpu.random import RNGStatesTracker as RNGStatesTracker
from paddle_jax.distributed.fleet.layers.mpu.layers import RowParallelLinear as RowParallelLinear
from paddle_jax.distributed.fleet.layers.mpu.layers import VocabParallelEmbedding as VocabParallelEmbedding
from paddle_jax.distributed.fleet.layers.mpu.random import get_rng_state_tracker as get_rng_state_tracker
from paddle_jax.distributed.fleet.layers.mpu.random import model_parallel_random_seed as model_parallel_random_seed
