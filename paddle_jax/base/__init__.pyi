# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.engine.state import in_dynamic_mode
from paddle_jax._core.engine.tensor import Tensor
from paddle_jax.static.mode import disable_static
from paddle_jax.static.mode import enable_static
from paddle_jax.static.scope import DenseTensor as _DenseTensor
from typing import Any
from typing import overload
import paddle_jax.utils.unique_name as paddle_jax_utils_unique_name

from . import backward as backward
from . import core as core
from . import data_feeder as data_feeder
from . import default_scope_funcs as default_scope_funcs
from . import dygraph as dygraph
from . import framework as framework
from . import layer_helper as layer_helper
from . import op_protos as op_protos
from . import predictor as predictor
from . import reader as reader
from . import scalars as scalars
from . import wrapped_decorator as wrapped_decorator
from paddle_jax.static.settings import BuildStrategy as BuildStrategy
from paddle_jax._core.base.place import CPUPlace as CPUPlace
from paddle_jax._core.base.place import CUDAPinnedPlace as CUDAPinnedPlace
from paddle_jax._core.base.place import CUDAPlace as CUDAPlace
from paddle_jax.static.executor import CompiledProgram as CompiledProgram
from paddle_jax._core.base.place import CustomPlace as CustomPlace
from paddle_jax.base.data_feeder import DataFeeder as DataFeeder
from paddle_jax.static.scope import DenseTensor as DenseTensor
from paddle_jax.static.executor import Executor as Executor
from paddle_jax.framework.param_attr import ParamAttr as ParamAttr
from paddle_jax.static.program import Program as Program
from paddle_jax.static.scope import Scope as Scope
from paddle_jax._core.base.place import XPUPlace as XPUPlace
from paddle_jax.static.settings import cpu_places as cpu_places
from paddle_jax.base.data_feeder import create_lod_tensor as create_lod_tensor
from paddle_jax.static.settings import cuda_places as cuda_places
from paddle_jax.static.program import default_main_program as default_main_program
from paddle_jax.static.program import default_startup_program as default_startup_program
from paddle_jax.static.settings import device_guard as device_guard
from paddle_jax._core.base.flags import get_flags as get_flags
from paddle_jax.static.scope import global_scope as global_scope
from paddle_jax.static.backward import gradients as gradients
from paddle_jax.base.framework import in_pir_mode as in_pir_mode
from paddle_jax.device.selection import is_compiled_with_cuda as is_compiled_with_cuda
from paddle_jax.static.settings import name_scope as name_scope
from paddle_jax.static.program import program_guard as program_guard
from paddle_jax.utils.environment import require_version as require_version
from paddle_jax.static.scope import scope_guard as scope_guard
from paddle_jax._core.base.flags import set_flags as set_flags

def is_compiled_with_rocm() -> Any:
    """Always False."""
def is_compiled_with_xpu() -> Any:
    """Always False."""
LoDTensor = _DenseTensor
Variable = Tensor
disable_dygraph = enable_static
disable_imperative = enable_static
enable_dygraph = disable_static
enable_imperative = disable_static
in_dygraph_mode = in_dynamic_mode
unique_name = paddle_jax_utils_unique_name
