"""`paddle.base`: the lower layer that Paddle's tests and older libraries import from."""

from .._core.base.flags import get_flags, set_flags
from .._core.base.namespace import inner_paths, lazy_attributes
from .._core.base.place import CPUPlace, CUDAPinnedPlace, CUDAPlace, CustomPlace, XPUPlace
from ..device import is_compiled_with_cuda, is_compiled_with_rocm, is_compiled_with_xpu
from ..framework.param_attr import ParamAttr
from ..static import (
    BuildStrategy,
    CompiledProgram,
    Executor,
    Program,
    Scope,
    cpu_places,
    cuda_places,
    default_main_program,
    default_startup_program,
    device_guard,
    global_scope,
    gradients,
    name_scope,
    program_guard,
    scope_guard,
)
from ..utils import require_version, unique_name
from . import core, data_feeder, dygraph, framework
from .core import DenseTensor, LoDTensor
from .data_feeder import DataFeeder, create_lod_tensor
from .dygraph import disable_dygraph, enable_dygraph
from .framework import Variable, in_dygraph_mode, in_pir_mode

enable_imperative, disable_imperative = enable_dygraph, disable_dygraph

inner_paths(__name__, "executor compiler", "..static", ".data_feeder")
inner_paths(__name__, "io", ".reader")
inner_paths(__name__, "layers", "..tensor")
inner_paths(__name__, "log_helper", "..utils.log_helper")
inner_paths(__name__, "param_attr", "..framework.param_attr")
inner_paths(__name__, "libpaddle libpaddle.pir", ".core")
inner_paths(__name__, "unique_name", "..utils.unique_name")
inner_paths(__name__, "dygraph.base", ".dygraph")
inner_paths(__name__, "proto proto.framework_pb2", "..framework.program_messages")

__getattr__ = lazy_attributes(__name__)
inner_paths(__name__, "initializer", "..nn.initializer")
