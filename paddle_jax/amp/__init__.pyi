# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax.amp.casting import auto_cast as _auto_cast
from paddle_jax.amp.decoration import decorate as _decorate
from paddle_jax.amp.grad_scaler import GradScaler as _GradScaler

from . import casting as casting
from . import debugging as debugging
from . import decoration as decoration
from . import grad_scaler as grad_scaler
from paddle_jax.amp.grad_scaler import GradScaler as GradScaler
from paddle_jax.amp.casting import auto_cast as auto_cast
from paddle_jax.amp.casting import autocast as autocast
from paddle_jax.amp.decoration import decorate as decorate
from paddle_jax.amp.casting import get_autocast_cpu_dtype as get_autocast_cpu_dtype
from paddle_jax.amp.casting import get_autocast_dtype as get_autocast_dtype
from paddle_jax.amp.casting import get_autocast_gpu_dtype as get_autocast_gpu_dtype
from paddle_jax.amp.casting import is_autocast_enabled as is_autocast_enabled
from paddle_jax.amp.casting import is_bfloat16_supported as is_bfloat16_supported
from paddle_jax.amp.casting import is_float16_supported as is_float16_supported

AmpScaler = _GradScaler
amp_decorate = _decorate
amp_guard = _auto_cast
