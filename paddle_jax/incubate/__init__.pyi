# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from typing import Any

from . import autograd as autograd
from . import nn as nn
from . import optimizer as optimizer
from paddle_jax.incubate.optimizer import LookAhead as LookAhead
from paddle_jax.geometric import segment_max as segment_max
from paddle_jax.geometric import segment_mean as segment_mean
from paddle_jax.geometric import segment_min as segment_min
from paddle_jax.geometric import segment_sum as segment_sum
from paddle_jax.incubate.nn.functional.attention import softmax_mask_fuse as softmax_mask_fuse
from paddle_jax.incubate.nn.functional.attention import softmax_mask_fuse_upper_triangle as softmax_mask_fuse_upper_triangle

create_async_load: Any
