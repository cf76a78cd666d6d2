"""First values for parameters."""

from ..._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from ...framework.parameter import LazyGuard
from .fixed import *
from .fixed import ConstantInitializer, NumpyArrayInitializer
from .initializer import *
from .sampled import *
from .sampled import MSRAInitializer, NormalInitializer, UniformInitializer, XavierInitializer

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
inner_paths(__name__, "assign bilinear constant dirac kaiming normal orthogonal uniform xavier")
