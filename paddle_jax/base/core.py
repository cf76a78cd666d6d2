"""`paddle.base.core`: the names of Paddle's C++ module that Python code relies on."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from .._core.base import dtype as dtypes
from .._core.base.dtype import BY_NUMPY, VarType
from .._core.base.flags import FLAGS, set_flags
from .._core.base.hints import Hint
from .._core.base.machine import devices_of, has_cuda
from .._core.base.namespace import lazy_attributes, refused
from .._core.base.place import CPUPlace, CUDAPinnedPlace, CUDAPlace, CustomPlace, Place, XPUPlace
from .._core.engine.tensor import Tensor
from .._core.random.generator import Generator, default_generator
from ..static.scope import DenseTensor, Scope

__all__ = [
    "CPUPlace",
    "CUDAPinnedPlace",
    "CUDAPlace",
    "CustomPlace",
    "DenseTensor",
    "Generator",
    "Place",
    "Scope",
    "XPUPlace",
]

VarDesc = SimpleNamespace(VarType=VarType)


class _EveryDType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, dtypes.DType)


DataType = _EveryDType(
    "DataType",
    (),
    {each.name.upper(): ours for each, ours in BY_NUMPY.items()} | {"UNDEFINED": None},
)
vartype_to_datatype = {each: each for each in BY_NUMPY.values()}
# Libraries look for optional fused kernels in `ops.legacy`, and do without those that it lacks.
eager = SimpleNamespace(Tensor=Tensor, ops=SimpleNamespace(legacy=SimpleNamespace()))
LoDTensor, Value, _Scope = DenseTensor, Tensor, Scope

# XLA works on primitives anyway: these only tell callers whether to use `decompose`.
_primitives = {"forward": False, "backward": False, "eager": False}


def _set_prim_forward_enabled(value: bool, print_flag: Hint[bool] = False) -> None:
    _primitives["forward"] = value


def _set_prim_backward_enabled(value: bool, print_flag: Hint[bool] = False) -> None:
    _primitives["backward"] = value


def _set_prim_all_enabled(value: bool, print_flag: Hint[bool] = False) -> None:
    _primitives.update(forward=value, backward=value)


def set_prim_eager_enabled(value: bool, print_flag: Hint[bool] = False) -> None:
    _primitives["eager"] = value


def _is_fwd_prim_enabled() -> bool:
    return _primitives["forward"]


def _is_bwd_prim_enabled() -> bool:
    return _primitives["backward"]


def _is_all_prim_enabled() -> bool:
    return _primitives["forward"] and _primitives["backward"]


def _is_eager_prim_enabled() -> bool:
    return _primitives["eager"]


def op_support_gpu(op_type: str) -> bool:
    from ..operators.table import LEGACY, OPERATORS

    return has_cuda() and (op_type in LEGACY or op_type in OPERATORS)


def is_float16_supported(place: Hint[Any] = None) -> bool:
    """XLA computes in both 16-bit formats on every device."""
    return True


is_bfloat16_supported = supports_bfloat16 = is_float16_supported


def globals() -> dict[str, Any]:
    """The flags, by name."""
    return FLAGS


def use_layout_autotune() -> bool:
    return bool(FLAGS.get("FLAGS_layout_autotune"))


def _set_eager_deletion_mode(size: Hint[float], fraction: Hint[float], fast: Hint[bool]) -> None:
    """A value is freed after its last use in any case."""


# What only Paddle's C++ runtime has: its IR, its registries of kernels and its ciphers.
vars().update(
    (name, refused(f"base.core.{name}"))
    for name in """CipherFactory CipherUtils Graph ProgramDesc Property SelectedRows
    _get_all_register_op_kernels _get_amp_attrs autotune_status deserialize_pir_program
    get_op_attrs_default_value set_eval_frame set_feed_variable""".split()
)


def get_cuda_device_count() -> int:
    return len(devices_of("gpu"))


def default_cpu_generator() -> Generator:
    return default_generator


def default_cuda_generator(device_id: int) -> Generator:
    """All devices share one."""
    CUDAPlace(device_id)
    return default_generator


def set_cublas_switch(allows_tf32: bool) -> None:
    set_flags({"FLAGS_cublas_allow_tf32": bool(allows_tf32)})


def set_cudnn_switch(allows_tf32: bool) -> None:
    set_flags({"FLAGS_cudnn_allow_tf32": bool(allows_tf32)})


def get_cublas_switch() -> bool:
    return FLAGS["FLAGS_cublas_allow_tf32"]


def get_cudnn_switch() -> bool:
    return FLAGS["FLAGS_cudnn_allow_tf32"]


def convert_dtype(dtype: Any) -> dtypes.DType:
    return dtypes.as_dtype(dtype)


__getattr__ = lazy_attributes(
    __name__,
    {
        "...framework.raw_memory": "frombuffer",
        "...device.memory": "device_memory_stat_current_value device_memory_stat_peak_value",
        "..op_protos": "Operator get_all_op_names get_all_op_protos get_op_extra_attrs",
        "..predictor": "AnalysisConfig PaddleDType create_paddle_predictor",
    },
    search="paddle_jax.device",
)
