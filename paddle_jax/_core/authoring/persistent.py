"""Making the tensors that outlive a step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from ..backends.tiers import is_tiered
from ..base.dtype import DType
from ..base.residence import on_device, resident
from ..base.spec import Spec
from ..engine.state import state, tracking
from ..engine.tensor import Tensor, wrap
from ..graph.variable import Variable

T = TypeVar("T", bound=Tensor)


def new_state(
    cls: type[T], shape: Sequence[int], dtype: DType, name: str, initial: Callable[[], Tensor]
) -> T:
    """A parameter, a buffer or an optimizer slot, whose first value is `initial()`.

    In a static Program the startup program computes that, and the value lives in the Scope.
    """
    tensor: Any = wrap(Variable(Spec(tuple(shape), dtype.np)), cls=cls)
    tensor.name, tensor.persistable = name, True
    state.fixed_seed = state.initializer_seed
    try:
        with tracking(False):
            if state.mode is None:
                tensor._value = initial()._array()
            else:
                state.mode.declare(tensor, initial)
    finally:
        state.fixed_seed = 0
    # It will be an operand many times, and each tier reads its own kind of array sooner.
    value = tensor._value
    if isinstance(value, np.ndarray):
        tensor._value = resident(value) if is_tiered() else on_device(value)
    return tensor
