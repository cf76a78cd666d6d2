# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.engine.tensor import Tensor

from . import amp as amp
from . import averaging as averaging
from . import backward as backward
from . import executor as executor
from . import host_ops as host_ops
from . import input as input
from . import listing as listing
from . import metrics as metrics
from . import mode as mode
from . import nn as nn
from . import program as program
from . import scope as scope
from . import settings as settings
from . import state_files as state_files
from paddle_jax.static.settings import BuildStrategy as BuildStrategy
from paddle_jax.static.executor import CompiledProgram as CompiledProgram
from paddle_jax.static.executor import Executor as Executor
from paddle_jax.static.averaging import ExponentialMovingAverage as ExponentialMovingAverage
from paddle_jax.static.input import InputSpec as InputSpec
from paddle_jax.static.host_ops import Print as Print
from paddle_jax.static.program import Program as Program
from paddle_jax.static.scope import Scope as Scope
from paddle_jax.static.settings import WeightNormParamAttr as WeightNormParamAttr
from paddle_jax.metric.metrics import accuracy as accuracy
from paddle_jax.static.backward import append_backward as append_backward
from paddle_jax.static.metrics import auc as auc
from paddle_jax.static.settings import cpu_places as cpu_places
from paddle_jax.static.input import create_global_var as create_global_var
from paddle_jax.framework.parameter import create_parameter as create_parameter
from paddle_jax.static.settings import cuda_places as cuda_places
from paddle_jax.static.input import data as data
from paddle_jax.static.program import default_main_program as default_main_program
from paddle_jax.static.program import default_startup_program as default_startup_program
from paddle_jax.exchange.programs import deserialize_persistables as deserialize_persistables
from paddle_jax.exchange.programs import deserialize_program as deserialize_program
from paddle_jax.static.settings import device_guard as device_guard
from paddle_jax.static.scope import global_scope as global_scope
from paddle_jax.static.backward import gradients as gradients
from paddle_jax.static.state_files import load as load
from paddle_jax.exchange.programs import load_from_file as load_from_file
from paddle_jax.exchange.programs import load_inference_model as load_inference_model
from paddle_jax.static.state_files import load_program_state as load_program_state
from paddle_jax.static.settings import name_scope as name_scope
from paddle_jax.exchange.programs import normalize_program as normalize_program
from paddle_jax.static.program import program_guard as program_guard
from paddle_jax.static.host_ops import py_func as py_func
from paddle_jax.static.state_files import save as save
from paddle_jax.exchange.programs import save_inference_model as save_inference_model
from paddle_jax.exchange.programs import save_to_file as save_to_file
from paddle_jax.static.scope import scope_guard as scope_guard
from paddle_jax.exchange.programs import serialize_persistables as serialize_persistables
from paddle_jax.exchange.programs import serialize_program as serialize_program
from paddle_jax.static.state_files import set_program_state as set_program_state
from paddle_jax.static.input import setitem as setitem

Variable = Tensor
