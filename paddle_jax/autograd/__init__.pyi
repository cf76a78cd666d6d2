# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax.autograd.py_layer import PyLayer as _PyLayer

from . import backward_mode as backward_mode
from . import backward_utils as backward_utils
from . import derivatives as derivatives
from . import grad_mode as grad_mode
from . import ir_backward as ir_backward
from . import py_layer as py_layer
from paddle_jax.autograd.py_layer import PyLayer as PyLayer
from paddle_jax.autograd.py_layer import PyLayerContext as PyLayerContext
from paddle_jax.autograd.backward_mode import backward as backward
from paddle_jax.autograd.grad_mode import enable_grad as enable_grad
from paddle_jax.autograd.backward_mode import grad as grad
from paddle_jax.autograd.derivatives import hessian as hessian
from paddle_jax.autograd.grad_mode import inference_mode as inference_mode
from paddle_jax.autograd.grad_mode import is_grad_enabled as is_grad_enabled
from paddle_jax.autograd.derivatives import jacobian as jacobian
from paddle_jax.autograd.grad_mode import no_grad as no_grad
from paddle_jax.autograd.py_layer import saved_tensors_hooks as saved_tensors_hooks
from paddle_jax.autograd.grad_mode import set_grad_enabled as set_grad_enabled

Function = _PyLayer
