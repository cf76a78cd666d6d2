"""The dtypes, under Paddle's inner path."""

from .._core.base.dtype import DType as dtype
from .._core.base.dtype import bool_
from .._core.base.namespace import lazy_attributes

__all__ = ["dtype"]
bool = bool_
__getattr__ = lazy_attributes(
    __name__,
    {
        "..._core.base.dtype": """bfloat16 complex64 complex128 float16 float32 float64 int8 int16
            int32 int64 uint8""",
        "...tensor": "finfo iinfo",
    },
)
