"""The inputs of a graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from .. import tensor as ops
from .._core.authoring.args import spread
from .._core.authoring.persistent import new_state
from .._core.base import names
from .._core.base.dtype import DTypeLike, as_dtype
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.spec import Spec
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor, wrap
from .program import default_main_program


def _sizes(shape: Any) -> tuple[int, ...]:
    require(
        isinstance(shape, list | tuple),
        f"shape must be a list or a tuple, got {type(shape).__name__}",
        TypeError,
    )
    sizes = tuple(-1 if size is None else size for size in shape)
    require(
        all(isinstance(size, int | np.integer) and size >= -1 for size in sizes),
        f"a size is None, -1 or a non-negative integer, got {shape}",
    )
    return tuple(map(int, sizes))


@export
def data(
    name: str, shape: Sequence[int | None], dtype: DTypeLike | None = None, lod_level: Hint[int] = 0
) -> Tensor:
    """A placeholder that `Executor.run` feeds by name. None and -1 take any size."""
    require(
        not in_dynamic_mode(),
        "data() is only supported in static graph mode: call paddle.enable_static() first",
        AssertionError,
    )
    require(
        isinstance(name, str | bytes),
        f"name must be a string, got {type(name).__name__}",
        TypeError,
    )
    program, spec = default_main_program(), Spec(_sizes(shape), as_dtype(dtype).np)
    earlier = program.feeds.get(name)
    program.feeds[name] = (
        program.placeholder(spec) if earlier is None or earlier.spec != spec else earlier
    )
    tensor = program.feed_tensors[name] = wrap(program.feeds[name])
    tensor.name = name
    return tensor


@export
def create_global_var(
    shape: Sequence[int],
    value: float,
    dtype: DTypeLike,
    persistable: Hint[bool] = False,
    force_cpu: Hint[bool] = False,
    name: str | None = None,
) -> Tensor:
    """A tensor that keeps its value from one run of the Program to the next."""
    kind = as_dtype(dtype)
    return new_state(
        Tensor,
        _sizes(shape),
        kind,
        name or names.generate("global_var"),
        lambda: ops.full(shape, value, kind),
    )


@export
class InputSpec:
    """The shape, dtype and name of an input. None and -1 take any size."""

    def __init__(
        self,
        shape: Sequence[int | None],
        dtype: DTypeLike = "float32",
        name: str | None = None,
        stop_gradient: bool = False,
    ) -> None:
        self.shape, self.dtype = _sizes(shape), as_dtype(dtype)
        self.name, self.stop_gradient = name, stop_gradient

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: str | None = None) -> InputSpec:
        require(isinstance(tensor, Tensor), f"expected a Tensor, got {type(tensor).__name__}")
        return cls(tensor.shape, tensor.dtype, name or tensor.name)

    @classmethod
    def from_numpy(cls, ndarray: np.ndarray[Any, Any], name: str | None = None) -> InputSpec:
        return cls(ndarray.shape, ndarray.dtype, name)

    def batch(self, batch_size: int | Sequence[int]) -> Self:
        """Put a first dimension in front."""
        self.shape = (*spread(batch_size, 1, "batch_size"), *self.shape)
        return self

    def unbatch(self) -> Self:
        """Remove the first dimension."""
        require(self.shape, "a 0-D InputSpec has no batch dimension")
        self.shape = self.shape[1:]
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InputSpec) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.shape, self.dtype))

    def __repr__(self) -> str:
        return (
            f"InputSpec(shape={self.shape}, dtype={self.dtype}, name={self.name}, "
            f"stop_gradient={self.stop_gradient})"
        )


def fits(wanted: Spec, shape: Sequence[int]) -> bool:
    return shape == wanted.shape or (
        len(shape) == len(wanted.shape)
        and all(size in (-1, given) for size, given in zip(wanted.shape, shape, strict=True))
    )


def check_input(name: str, wanted: Spec, value: Any) -> None:
    """Refuse an array that a placeholder cannot take."""
    shape = value.shape
    if not fits(wanted, shape):
        raise ValueError(
            f"The fed Variable {name!r} should have dimensions = {len(wanted.shape)}, shape = "
            f"{list(wanted.shape)}, but received fed shape {list(shape)}"
        )
    if value.dtype != wanted.dtype:
        raise ValueError(
            f"The data type of fed Variable {name!r} must be {wanted.dtype.name!r}, but received "
            f"{value.dtype.name!r}"
        )


@export
def setitem(x: Tensor, index: Any, value: Any) -> Tensor:
    """A copy of `x` with `value` at `index`."""
    result = x.clone()
    result[index] = value
    return result
