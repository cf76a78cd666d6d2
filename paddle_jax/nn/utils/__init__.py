"""Tools for parameters, gradients and padded sequences."""

from ..._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from .parameters import *
from .reparametrization import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
inner_paths(
    __name__,
    "clip_grad_norm_ clip_grad_value_ spectral_norm_hook transform_parameters weight_norm_hook",
)
