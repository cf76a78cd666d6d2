# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import amp_nn as amp_nn
from . import fp16_utils as fp16_utils
from paddle_jax.static.amp.amp_nn import check_finite_and_unscale as check_finite_and_unscale
from paddle_jax.static.amp.fp16_utils import fp16_guard as fp16_guard
