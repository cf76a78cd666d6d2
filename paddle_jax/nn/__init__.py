"""Layers and their functions."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from ..framework.parameter import Parameter
from .clip import *
from .decode import *
from .layer import *

export_submodules(__name__)
__all__ += ["Parameter"]
__getattr__ = lazy_attributes(__name__)

inner_paths(__name__, "loss", ".layer.loss")
# Before Paddle 2.0's release, layers were spelt Conv2d rather than Conv2D.
globals().update(
    {
        name.replace(f"{rank}D", f"{rank}d"): globals()[name]
        for rank in (1, 2, 3)
        for name in __all__
        if f"{rank}D" in name
    }
)
