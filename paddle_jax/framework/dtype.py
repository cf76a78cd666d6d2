"""The dtypes, under Paddle's inner path."""

from .._core.base.dtype import DType as dtype
from .._core.base.namespace import lazy_attributes

__all__ = ["dtype"]
__getattr__ = lazy_attributes(
    __name__,
    {
        "..": """bfloat16 bool complex64 complex128 finfo float16 float32 float64 iinfo int8 int16
    int32 int64 uint8"""
    },
)
