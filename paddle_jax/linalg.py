"""Linear algebra."""

from ._core.base.namespace import lazy_attributes
from .tensor import corrcoef, cov, diagonal, matrix_transpose
from .tensor import linalg as _linalg
from .tensor.linalg import *  # noqa: F403

__all__ = ["corrcoef", "cov", "diagonal", "matrix_transpose"]
__all__ += vars(_linalg)["__all__"]
__getattr__ = lazy_attributes(__name__)
