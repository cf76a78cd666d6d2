# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax.nn.initializer.fixed import Assign as _Assign
from paddle_jax.nn.initializer.fixed import Constant as _Constant
from paddle_jax.nn.initializer.sampled import Uniform as _Uniform

from . import fixed as fixed
from . import initializer as initializer
from . import sampled as sampled
from paddle_jax.nn.initializer.fixed import Assign as Assign
from paddle_jax.nn.initializer.fixed import Bilinear as Bilinear
from paddle_jax.nn.initializer.fixed import Constant as Constant
from paddle_jax.nn.initializer.fixed import Dirac as Dirac
from paddle_jax.nn.initializer.initializer import Initializer as Initializer
from paddle_jax.nn.initializer.sampled import KaimingNormal as KaimingNormal
from paddle_jax.nn.initializer.sampled import KaimingUniform as KaimingUniform
from paddle_jax.framework.parameter import LazyGuard as LazyGuard
from paddle_jax.nn.initializer.sampled import MSRAInitializer as MSRAInitializer
from paddle_jax.nn.initializer.sampled import Normal as Normal
from paddle_jax.nn.initializer.sampled import NormalInitializer as NormalInitializer
from paddle_jax.nn.initializer.sampled import Orthogonal as Orthogonal
from paddle_jax.nn.initializer.sampled import TruncatedNormal as TruncatedNormal
from paddle_jax.nn.initializer.sampled import Uniform as Uniform
from paddle_jax.nn.initializer.sampled import XavierInitializer as XavierInitializer
from paddle_jax.nn.initializer.sampled import XavierNormal as XavierNormal
from paddle_jax.nn.initializer.sampled import XavierUniform as XavierUniform
from paddle_jax.nn.initializer.initializer import calculate_gain as calculate_gain
from paddle_jax.nn.initializer.initializer import set_global_initializer as set_global_initializer

ConstantInitializer = _Constant
NumpyArrayInitializer = _Assign
UniformInitializer = _Uniform
