# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.base.hints import Hint
from paddle_jax._core.engine.tensor import Tensor
from typing import Any
from typing import overload

from . import common as common
from . import control_flow as control_flow
from paddle_jax.static.nn.common import batch_norm as batch_norm
from paddle_jax.static.nn.common import bilinear_tensor_product as bilinear_tensor_product
from paddle_jax.static.nn.control_flow import case as case
from paddle_jax.static.nn.control_flow import cond as cond
from paddle_jax.static.nn.common import deform_conv2d as deform_conv2d
from paddle_jax.static.nn.common import embedding as embedding
from paddle_jax.static.nn.common import fc as fc
from paddle_jax.static.nn.common import group_norm as group_norm
from paddle_jax.static.nn.common import instance_norm as instance_norm
from paddle_jax.static.nn.common import layer_norm as layer_norm
from paddle_jax.static.nn.common import nce as nce
from paddle_jax.static.nn.common import prelu as prelu
from paddle_jax.static.host_ops import py_func as py_func
from paddle_jax.static.nn.common import row_conv as row_conv
from paddle_jax.static.nn.common import spectral_norm as spectral_norm
from paddle_jax.static.nn.control_flow import static_pylayer as static_pylayer
from paddle_jax.static.nn.control_flow import switch_case as switch_case
from paddle_jax.static.nn.control_flow import while_loop as while_loop

def conv2d(input: Tensor, num_filters: int, filter_size: Any, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int | None = None, param_attr: Any = None, bias_attr: Any = None, use_cudnn: Hint[bool] = True, act: str | None = None, name: str | None = None, data_format: str = 'NCHW') -> Tensor:
    """A convolution with new weights."""
def conv2d_transpose(input: Tensor, num_filters: int, output_size: Any = None, filter_size: Any = None, padding: Any = 0, stride: Any = 1, dilation: Any = 1, groups: int | None = None, param_attr: Any = None, bias_attr: Any = None, use_cudnn: Hint[bool] = True, act: str | None = None, name: str | None = None, data_format: str = 'NCHW') -> Tensor:
    """A transposed convolution with new weights."""
def conv3d(input: Tensor, num_filters: int, filter_size: Any, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int | None = None, param_attr: Any = None, bias_attr: Any = None, use_cudnn: Hint[bool] = True, act: str | None = None, name: str | None = None, data_format: str = 'NCDHW') -> Tensor:
    """A convolution with new weights."""
def conv3d_transpose(input: Tensor, num_filters: int, output_size: Any = None, filter_size: Any = None, padding: Any = 0, stride: Any = 1, dilation: Any = 1, groups: int | None = None, param_attr: Any = None, bias_attr: Any = None, use_cudnn: Hint[bool] = True, act: str | None = None, name: str | None = None, data_format: str = 'NCDHW') -> Tensor:
    """A transposed convolution with new weights."""
