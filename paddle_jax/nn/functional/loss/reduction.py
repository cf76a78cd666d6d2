"""The `reduction` argument of the losses, and PyTorch's older spelling of it."""

from __future__ import annotations

import functools
import inspect
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

from ...._core.authoring.args import one_of
from ...._core.engine.tensor import Tensor

_Loss = TypeVar("_Loss", bound=Callable[..., Any])


def check_reduction(reduction: str) -> str:
    return one_of(reduction, ("mean", "sum", "none"), "reduction")


def reduced(loss: Tensor, reduction: str) -> Tensor:
    return (
        loss
        if check_reduction(reduction) == "none"
        else loss.mean()
        if reduction == "mean"
        else loss.sum()
    )


def legacy_reduction(function: _Loss) -> _Loss:
    """Also accept `size_average` and `reduce`, by keyword or in the place of `reduction`."""
    position = list(inspect.signature(function).parameters).index("reduction")

    @functools.wraps(function)
    def with_flags(*args: Any, **kwargs: Any) -> Any:
        flags = {key: kwargs.pop(key) for key in ("size_average", "reduce") if key in kwargs}
        if len(args) > position and isinstance(args[position], bool | None):
            flags |= dict(  # type: ignore[arg-type]
                zip(("size_average", "reduce", "reduction"), args[position:], strict=False)
            )
            args = args[:position]
        if flags.get("size_average") is not None or flags.get("reduce") is not None:
            kwargs["reduction"] = (
                "none"
                if flags.get("reduce") is False
                else "sum"
                if flags.get("size_average") is False
                else "mean"
            )
            warnings.warn(
                f"size_average and reduce are deprecated: use reduction={kwargs['reduction']!r}",
                DeprecationWarning,
                stacklevel=3,
            )
        elif "reduction" in flags:
            kwargs["reduction"] = flags["reduction"]  # type: ignore[index]
        return function(*args, **kwargs)

    return with_flags  # type: ignore[return-value]
