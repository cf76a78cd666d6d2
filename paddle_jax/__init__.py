"""PaddlePaddle's API on JAX. `import paddle_jax as paddle`, or run scripts with `paddle-jax`."""

from ._core.dtype import DType as dtype
from ._core.dtype import (
    bfloat16,
    complex64,
    complex128,
    float8_e4m3fn,
    float8_e5m2,
    float16,
    float32,
    float64,
    get_default_dtype,
    int8,
    int16,
    int32,
    int64,
    set_default_dtype,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ._core.dtype import bool_ as bool
from ._core.flags import get_flags, set_flags
from ._core.namespace import lazy_attributes
from ._core.place import CPUPlace, CUDAPinnedPlace, CUDAPlace, CustomPlace, XPUPlace
from ._core.size import Size
from ._core.state import in_dynamic_mode
from ._core.tensor import Tensor
from .autograd import enable_grad, grad, is_grad_enabled, no_grad, set_grad_enabled
from .tensor import *

# Subpackages load on first use, and so do these names.
__getattr__ = lazy_attributes(
    __name__,
    {
        ".cli.alias": "install",
        ".static.mode": "disable_static enable_static",
    },
)
