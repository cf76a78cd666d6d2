"""Mixed precision in Programs."""

from ..._core.base.namespace import lazy_attributes
from . import amp_nn
from .amp_nn import check_finite_and_unscale
from .fp16_utils import fp16_guard

__getattr__ = lazy_attributes(__name__)
