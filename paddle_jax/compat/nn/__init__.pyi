# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax.compat.nn.layers import AvgPool1D as _AvgPool1D
from paddle_jax.compat.nn.layers import AvgPool2D as _AvgPool2D
from paddle_jax.compat.nn.layers import AvgPool3D as _AvgPool3D

from . import attention as attention
from . import functional as functional
from . import layers as layers
from paddle_jax.compat.nn.layers import AvgPool1D as AvgPool1D
from paddle_jax.compat.nn.layers import AvgPool2D as AvgPool2D
from paddle_jax.compat.nn.layers import AvgPool3D as AvgPool3D
from paddle_jax.compat.nn.layers import Linear as Linear
from paddle_jax.compat.nn.attention import MultiheadAttention as MultiheadAttention
from paddle_jax.compat.nn.layers import Softmax as Softmax
from paddle_jax.compat.nn.layers import Unfold as Unfold

AvgPool1d = _AvgPool1D
AvgPool2d = _AvgPool2D
AvgPool3d = _AvgPool3D
