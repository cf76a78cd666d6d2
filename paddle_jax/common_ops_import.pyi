# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.base.dtype import as_dtype
from paddle_jax._core.engine.state import in_dynamic_mode as _in_dynamic_mode
from paddle_jax._core.engine.tensor import Tensor
import paddle_jax.base.core as paddle_jax_base_core

from paddle_jax.base.layer_helper import LayerHelper as LayerHelper
from paddle_jax.base.data_feeder import check_dtype as check_dtype
from paddle_jax.base.data_feeder import check_type as check_type
from paddle_jax.base.data_feeder import check_variable_and_dtype as check_variable_and_dtype
from paddle_jax.base.data_feeder import convert_dtype as convert_dtype
from paddle_jax.base.framework import dygraph_only as dygraph_only
from paddle_jax._core.engine.state import in_dynamic_mode as in_dynamic_mode

Variable = Tensor
convert_np_dtype_to_dtype_ = as_dtype
core = paddle_jax_base_core
in_dygraph_mode = _in_dynamic_mode
