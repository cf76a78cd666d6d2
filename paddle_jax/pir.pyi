# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.engine.tensor import Tensor as _Tensor
import paddle_jax.base.core as paddle_jax_base_core

from paddle_jax.static.listing import Operation as Operation
from paddle_jax.static.program import Program as Program
from paddle_jax._core.engine.tensor import Tensor as Tensor

Value = _Tensor
core = paddle_jax_base_core
