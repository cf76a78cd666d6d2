# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.base.dtype import as_dtype
from paddle_jax._core.base.place import current_place
from paddle_jax._core.engine.state import in_dynamic_mode as _in_dynamic_mode
from paddle_jax._core.engine.tensor import Tensor
from paddle_jax.base.framework import use_pir_api as _use_pir_api
from paddle_jax.framework.parameter import Parameter as _Parameter
import paddle_jax.base.core as paddle_jax_base_core

from . import dtype as dtype
from . import io as io
from . import io_utils as io_utils
from . import param_attr as param_attr
from . import parameter as parameter
from . import program_messages as program_messages
from . import random as random
from . import raw_memory as raw_memory
from . import recall_error as recall_error
from . import safe_pickle as safe_pickle
from . import tensor_records as tensor_records
from . import top_level as top_level
from paddle_jax._core.base.place import CPUPlace as CPUPlace
from paddle_jax._core.base.place import CUDAPlace as CUDAPlace
from paddle_jax._core.base.place import CustomPlace as CustomPlace
from paddle_jax.base.layer_helper import LayerHelper as LayerHelper
from paddle_jax.framework.param_attr import ParamAttr as ParamAttr
from paddle_jax.framework.parameter import Parameter as Parameter
from paddle_jax.base.framework import _dygraph_tracer as _dygraph_tracer
from paddle_jax.framework.parameter import create_parameter as create_parameter
from paddle_jax.base.framework import dygraph_only as dygraph_only
from paddle_jax._core.base.dtype import get_default_dtype as get_default_dtype
from paddle_jax._core.base.flags import get_flags as get_flags
from paddle_jax._core.engine.state import in_dynamic_mode as in_dynamic_mode
from paddle_jax.base.framework import in_pir_mode as in_pir_mode
from paddle_jax.exchange.save_load import load as load
from paddle_jax.autograd.grad_mode import no_grad as no_grad
from paddle_jax.exchange.save_load import save as save
from paddle_jax.framework.random import seed as seed
from paddle_jax._core.base.dtype import set_default_dtype as set_default_dtype
from paddle_jax._core.base.flags import set_flags as set_flags
from paddle_jax.base.framework import use_pir_api as use_pir_api

EagerParamBase = _Parameter
Variable = Tensor
_current_expected_place = current_place
_current_expected_place_ = current_place
convert_np_dtype_to_dtype_ = as_dtype
core = paddle_jax_base_core
in_dygraph_mode = _in_dynamic_mode
in_dynamic_or_pir_mode = _use_pir_api
