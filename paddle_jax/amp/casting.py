"""`auto_cast`: the dispatcher casts each op's operands as its `autocast` trait says."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .._core.authoring.args import one_of
from .._core.base.dtype import DType, DTypeLike, as_dtype, bfloat16, float16, float32
from .._core.base.errors import require
from .._core.base.flags import flag
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.place import as_place, current_place
from .._core.engine.basics import cast_to
from .._core.engine.op import Op
from .._core.engine.state import state, without_autocast
from .._core.engine.tensor import Tensor

_KERNEL_OF = {
    "conv2d": "conv",
    "conv3d": "conv",
    "depthwise_conv2d": "conv",
    "matmul_v2": "matmul",
    "mul": "matmul",
    "flash_attn": "attention",
    "lookup_table": "embedding",
    "lookup_table_v2": "embedding",
    "softmax_with_cross_entropy": "cross_entropy",
    "c_softmax_with_cross_entropy": "cross_entropy",
    "sigmoid_cross_entropy_with_logits": "bce_with_logits",
    "hsigmoid_loss": "hsigmoid",
    "pnorm": "p_norm",
    "elementwise_sub": "subtract",
    "elementwise_mul": "multiply",
    "elementwise_div": "divide",
}


def kernel_names(ops: Iterable[str] | None) -> frozenset[str]:
    """Our kernels' names for Paddle's op types."""
    return frozenset(
        "interpolate"
        if "_interp" in op
        else _KERNEL_OF.get(op, op.removeprefix("elementwise_").removeprefix("reduce_"))
        for op in ops or ()
    )


def available() -> bool:
    return current_place().kind != "cpu" or bool(flag("FLAGS_amp_on_cpu"))


def low_precision(dtype: DTypeLike) -> DType:
    chosen = as_dtype(dtype.lower() if isinstance(dtype, str) else dtype)
    require(
        chosen in (float16, bfloat16),
        f"dtype must be 'float16' or 'bfloat16', got {dtype!r}",
        ValueError,
    )
    return chosen


@dataclass(frozen=True)
class _Policy:
    level: str
    dtype: DType
    white: frozenset[str]
    black: frozenset[str]
    """The names of kernels that the user has moved to 16 bits, and to float32."""
    promote: bool

    def __call__(self, op: Op, operands: Sequence[Any]) -> Sequence[Any]:
        rule, kinds = op.traits.autocast, (float32, self.dtype)
        chosen = [
            at
            for at, each in enumerate(operands)
            if isinstance(each, Tensor) and each.dtype in kinds
        ]
        if rule == "layer_norm":
            rule = "follow_first" if self.level == "O2" and op.name not in self.black else "float32"
        if rule == "follow_first":
            chosen = [at for at in chosen if at == 0]
        if not chosen or rule == "never":
            return operands
        if op.name in self.white or (rule == "low" and op.name not in self.black):
            target = self.dtype
        elif (
            op.name in self.black
            or rule == "float32_always"
            or self.level == "OD"
            or (rule == "float32" and self.level != "O2")
        ):
            target = float32
        elif self.level == "O2" and not self.promote:
            target = self.dtype
        else:
            target = float32 if any(operands[at].dtype is float32 for at in chosen) else self.dtype
        with without_autocast():
            return [
                cast_to(each, target) if at in chosen else each for at, each in enumerate(operands)
            ]


@export
@contextlib.contextmanager
def auto_cast(
    enable: bool = True,
    custom_white_list: Iterable[str] | None = None,
    custom_black_list: Iterable[str] | None = None,
    level: str = "O1",
    dtype: DTypeLike = "float16",
    use_promote: bool = True,
) -> Iterator[None]:
    """Run matrix products and convolutions in `dtype`, and sensitive ops in float32."""
    level, low = level.upper(), low_precision(dtype)
    one_of(level, ("O0", "OD", "O1", "O2"), "level")
    white, black = kernel_names(custom_white_list), kernel_names(custom_black_list)
    require(
        set(custom_white_list or ()).isdisjoint(custom_black_list or ()),
        "custom_white_list and custom_black_list overlap",
        ValueError,
    )
    policy = _Policy(level, low, white, black, use_promote)
    before, state.autocast = (
        state.autocast,
        policy if enable and level != "O0" and available() else None,
    )
    try:
        yield
    finally:
        state.autocast = before


@export
def is_autocast_enabled(device_type: Hint[Any] = None) -> bool:
    return state.autocast is not None


@export
def get_autocast_dtype(device_type: Hint[Any] = None) -> str:
    """The dtype of the `auto_cast` block that is active, or else the device's default."""
    if isinstance(state.autocast, _Policy):
        return state.autocast.dtype.np.name
    return "float16"


@export
def get_autocast_cpu_dtype(device_type: Hint[Any] = None) -> str:
    return get_autocast_dtype("cpu")


@export
def get_autocast_gpu_dtype(device_type: Hint[Any] = None) -> str:
    return get_autocast_dtype("gpu")


@export
def is_float16_supported(device: Any = None) -> bool:
    """Whether `auto_cast` takes effect on the device. XLA has both 16-bit types everywhere."""
    return available() if device is None else as_place(device).kind != "cpu"


@export
def is_bfloat16_supported(device: Any = None) -> bool:
    return is_float16_supported(device)


@export
def autocast(
    device_type: Hint[str | None],
    dtype: DTypeLike = "float16",
    enabled: bool = True,
    cache_enabled: Hint[bool] = True,
) -> Any:
    """`auto_cast`, in PyTorch's spelling."""
    return auto_cast(enabled, dtype=dtype)


def amp_state() -> Any:
    """The `auto_cast` that is in force, or None."""
    return state.autocast
