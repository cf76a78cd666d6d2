"""Mixed precision in Programs."""

from ..._core.base.namespace import lazy_attributes
from . import amp_nn
from .amp_nn import check_finite_and_unscale

__getattr__ = lazy_attributes(__name__)
