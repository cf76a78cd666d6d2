"""Finding the op that makes the first NaN or infinity."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from .._core.base import nan_check
from .._core.base.errors import require
from .._core.base.flags import flag, set_flags
from .._core.base.hints import Hint
from .._core.base.namespace import export, lazy_attributes
from .._core.base.nan_check import DebugMode, NanCheck
from .._core.engine.basics import copied, widened
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor
from .._core.random.generator import default_generator
from .casting import kernel_names

__all__ = ["DebugMode"]
__getattr__ = lazy_attributes(__name__)


def _switch(on: bool) -> None:
    set_flags({"FLAGS_check_nan_inf": on})


def _set_ops(field: str, ops: Sequence[str] | None) -> None:
    require(
        isinstance(ops, list | tuple | None), f"expected a list of ops, got {ops!r}", ValueError
    )
    nan_check.options[field] = kernel_names(ops)


def set_checked_op_list(checked_op_list: Sequence[str] | None) -> None:
    """Check only these ops, and their gradients."""
    _set_ops("only", checked_op_list)


def set_skipped_op_list(skipped_op_list: Sequence[str] | None) -> None:
    """Check neither these ops nor their gradients."""
    _set_ops("skipped", skipped_op_list)


@export
class TensorCheckerConfig:
    """What `enable_tensor_checker` checks. `debug_step` is a range of calls to that."""

    def __init__(
        self,
        enable: bool,
        debug_mode: DebugMode = DebugMode.CHECK_NAN_INF_AND_ABORT,
        output_dir: str | None = None,
        checked_op_list: Sequence[str] | None = None,
        skipped_op_list: Sequence[str] | None = None,
        debug_step: Sequence[int] | None = None,
        stack_height_limit: Hint[int] = 1,
    ) -> None:
        require(
            debug_step is None or (len(debug_step) == 2 and debug_step[0] < debug_step[1]),
            f"debug_step is a first step and a later one, got {debug_step}",
            AssertionError,
        )
        self.enable, self.debug_mode, self.output_dir = enable, DebugMode(debug_mode), output_dir
        self.checked_op_list, self.skipped_op_list = checked_op_list, skipped_op_list
        self.debug_step, self.current_step_id = debug_step, 0
        if enable:  # As in Paddle, so that two runs can be compared.
            seed = default_generator.initial_seed()
            seed = seed if 0 <= seed < 2**32 else 123
            for reseed in (default_generator.manual_seed, np.random.seed, random.seed):
                reseed(seed)


@export
def enable_tensor_checker(checker_config: TensorCheckerConfig) -> None:
    """Check every op's outputs from now on, if the config covers this step."""
    config, step = checker_config, checker_config.current_step_id
    config.current_step_id += 1
    set_checked_op_list(config.checked_op_list)
    set_skipped_op_list(config.skipped_op_list)
    nan_check.options["folder"] = config.output_dir
    set_flags({"FLAGS_check_nan_inf_level": config.debug_mode.value})
    _switch(config.enable and (config.debug_step is None or step in range(*config.debug_step)))


@export
def disable_tensor_checker() -> None:
    _switch(False)


@kernel(differentiable=False, composite=True, effect=True, autocast="never")
def _check_numerics(x: Array, *, label: str, mode: DebugMode) -> tuple[Array, Array]:
    NanCheck(mode).inspect(label, [x])
    counts = jnp.stack([jnp.isnan(x).sum(), jnp.isinf(x).sum(), (x == 0).sum()])
    summary = jnp.stack([jnp.nanmax(x), jnp.nanmin(x), widened(x).mean()])
    return counts, summary.astype(jnp.float32)


@export
def check_numerics(
    tensor: Tensor,
    op_type: str,
    var_name: str,
    debug_mode: DebugMode = DebugMode.CHECK_NAN_INF_AND_ABORT,
) -> tuple[Tensor, Tensor]:
    """Check one tensor. Returns its counts of NaNs, infinities and zeros; and max, min and mean."""
    return _check_numerics(tensor, label=f"{op_type} ({var_name})", mode=debug_mode)


@export
def check_layer_numerics(func: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Decorate a layer's `forward`, so that its ops and their gradients are checked."""

    @functools.wraps(func)
    def checked(self: Any, *args: Any, **kwargs: Any) -> Tensor:
        require(args and isinstance(args[0], Tensor), "the first input is a Tensor", RuntimeError)
        args[0].stop_gradient = False  # The backward pass must come out here to end the check.
        before, first = flag("FLAGS_check_nan_inf"), copied(args[0])
        _switch(True)
        try:
            result = copied(func(self, first, *args[1:], **kwargs))
        finally:
            _switch(before)
        if not (first.stop_gradient or result.stop_gradient):
            result.register_hook(lambda _: _switch(True))
            first.register_hook(lambda _: _switch(before))
        return result

    return checked
