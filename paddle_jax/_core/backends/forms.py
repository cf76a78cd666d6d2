"""NumPy forms: what a kernel computes, written so that a new shape needs no trace."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .tiers import COMPILE_SECONDS

FLOATS = frozenset(map(np.dtype, ("float32", "float64")))
NUMBERS = FLOATS | frozenset(map(np.dtype, ("int32", "int64")))
PLAIN = NUMBERS | frozenset(map(np.dtype, ("bool", "uint8")))
_AS_THEY_ARE = frozenset((np.ndarray, float, int, type(None)))


class Form(NamedTuple):
    """Functions of NumPy arrays that agree with a kernel in values, shapes and dtypes.

    They get its operands, none of them empty, and its attributes, and must not write to either.
    They leave anything unusual, and all errors, to the kernel: by returning None, or by letting
    NumPy raise.
    """

    forward: Callable[..., Any] | None = None
    """None if the kernel's own function takes NumPy arrays."""
    gradient: Callable[..., Any] | None = None
    """From (wanted, dy, *operands) to a gradient for each operand; None, or nothing, for those that
    are not wanted or are zero. With several outputs, `dy` is a tuple in which None is zero."""
    taped: Callable[..., Any] | None = None
    """In place of `gradient`, for a kernel with residuals: from (wanted, *operands) to the outputs
    and a function from `dy` to the gradients, which may be called more than once."""
    dtypes: frozenset[np.dtype[Any]] | None = FLOATS
    """What the arrays may have; None is anything. float32 never comes with float64."""
    multiplications: Callable[..., float] | None = None
    """For a product: how many it takes, from (the first output's Spec, *the operands' Specs)."""
    passes: float = 1
    """How many times it goes over its arrays, for each time that XLA does."""
    calls: float = 1
    """What it takes on tiny arrays, in calls of a simple op."""
    compile_seconds: float = COMPILE_SECONDS
    """About how long XLA takes to compile the kernel."""
    in_parts: bool = False
    """It starts other ops, on arrays as they come, and those choose their own tiers."""

    def takes(self, specs: Sequence[Any]) -> bool:
        if self.in_parts:
            return True
        given = [spec for spec in specs if spec is not None]
        dtypes = {dtype for _, dtype, weak in given if not weak or dtype.kind == "c"}
        return not any(0 in shape for shape, _, _ in given) and (
            self.dtypes is None or (dtypes <= self.dtypes and not dtypes >= FLOATS)
        )


def are_numpys(values: Sequence[Any]) -> bool:
    return _AS_THEY_ARE.issuperset(map(type, values))


def on_host(values: Sequence[Any]) -> Sequence[Any]:
    """Operands with JAX's arrays as NumPy's, which on a CPU copies nothing."""
    if are_numpys(values):
        return values
    return [each if type(each) in _AS_THEY_ARE else np.asarray(each) for each in values]


def as_outputs(found: Any) -> Any:
    """What a NumPy function gave, as the values of tensors: arrays, in C order."""
    if type(found) is tuple or type(found) is list:
        return tuple([np.asarray(each, order="C") for each in found])
    return None if found is None else np.asarray(found, order="C")
