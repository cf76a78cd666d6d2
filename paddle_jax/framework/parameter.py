"""Tensors that layers own and optimizers update."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import tensor as ops
from .._core.authoring.args import as_shape
from .._core.authoring.persistent import new_state
from .._core.base import names
from .._core.base.dtype import DTypeLike, as_dtype, default_dtype
from .._core.base.errors import precondition_not_met, require
from .._core.base.spec import Spec, Symbol
from .._core.base.upward import from_above
from .._core.engine.state import in_dynamic_mode, tracking
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.views import share
from .._core.engine.writes import set_state
from .param_attr import ParamAttr


class Parameter(Tensor):
    """A tensor that needs a gradient, and that a Layer registers when it is assigned."""

    regularizer: Any = None
    do_model_average: bool | None = None
    need_clip = True
    is_distributed = False
    is_parameter = True
    _deferred_value: Callable[[], Tensor] | None = None

    def __init__(self, data: Any = None, *args: Any, **kwargs: Any) -> None:
        """From (data, requires_grad), or as zeros from (shape, dtype)."""
        if data is None and "shape" not in kwargs:
            data = ops.zeros([0])
        if isinstance(data, Tensor):
            self._value = data._current()
            share(data, self, data._view, detached=True)
            trainable = args[0] if args else kwargs.pop("requires_grad", True)
        else:
            self._value = ops.zeros(
                kwargs.pop("shape", data), args[0] if args else kwargs.pop("dtype")
            )._current()
            trainable = True
        self.name = kwargs.pop("name", None) or names.generate("_eager_param_base")
        self.persistable, self.trainable = True, kwargs.pop("trainable", trainable)
        self.optimize_attr = {"learning_rate": 1.0}
        vars(self).update(kwargs)

    @classmethod
    def from_tensor(cls, tensor: Tensor, **kwargs: Any) -> Parameter:
        return cls(tensor, **kwargs)

    @property
    def trainable(self) -> bool:
        return not self.stop_gradient

    @trainable.setter
    def trainable(self, trainable: bool) -> None:
        require(isinstance(trainable, bool), f"trainable must be a bool, got {trainable!r}")
        self.stop_gradient = not trainable

    def initialize(self) -> None:
        """Compute the first value of a parameter that was made under `LazyGuard`."""
        require(self._deferred_value, f"{self.name} was not made under LazyGuard", AssertionError)
        with tracking(False):
            set_state(self, self._deferred_value())  # type: ignore[misc]
        self._deferred_value = None

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"

    __str__ = __repr__


EagerParamBase = Parameter


class _Settings:
    weight_initializer: Any = None
    bias_initializer: Any = None
    lazy = False


settings = _Settings()


class LazyGuard:
    """Parameters made in the block get their values only from `initialize()`."""

    def __enter__(self) -> None:
        self._before, settings.lazy = settings.lazy, True

    def __exit__(self, *_: object) -> None:
        settings.lazy = self._before


class Uninitialized(Symbol):
    def force(self) -> Any:
        raise precondition_not_met(
            "this parameter was made under LazyGuard: call its initialize() first"
        )


def new_parameter(
    owner: str,
    shape: Any,
    attr: Any,
    dtype: DTypeLike | None,
    is_bias: bool,
    default_initializer: Any,
) -> Any:
    """A parameter named after its owner, or None if `attr` is False."""
    attr = ParamAttr._to_attr(attr)
    if attr is False:
        return None
    sizes, kind = as_shape(shape), default_dtype() if dtype is None else as_dtype(dtype)
    name = attr.name or names.generate(f"{owner}.{'b' if is_bias else 'w'}")
    initializer = (
        attr.initializer
        or (settings.bias_initializer if is_bias else settings.weight_initializer)
        or default_initializer
    )
    if initializer is None:
        require(
            is_bias or kind.kind == "f", f"a {kind.label} parameter needs an initializer", TypeError
        )
        defaults = from_above(__name__, "initializer")
        initializer = defaults.Constant() if is_bias else defaults.XavierUniform()

    def first_value() -> Tensor:
        if not (
            type(initializer).__module__.startswith("paddle_jax.")
            and hasattr(initializer, "values")
        ):
            scratch = Parameter(ops.zeros(sizes, kind), False)
            initializer(scratch, None)
            return scratch
        return initializer.values(sizes, kind)

    parameter: Any
    if settings.lazy and in_dynamic_mode():
        parameter = wrap(Uninitialized(Spec(sizes, kind.np)), cls=Parameter)
        parameter.name, parameter.persistable, parameter._deferred_value = name, True, first_value
    else:
        parameter = new_state(Parameter, sizes, kind, name, first_value)
    parameter.stop_gradient = not attr.trainable
    parameter.optimize_attr = {"learning_rate": attr.learning_rate}
    parameter.regularizer, parameter.need_clip = attr.regularizer, attr.need_clip
    parameter.do_model_average = attr.do_model_average
    return parameter


def create_parameter(
    shape: Any,
    dtype: DTypeLike,
    name: str | None = None,
    attr: Any = None,
    is_bias: bool = False,
    default_initializer: Any = None,
) -> Any:
    """A parameter that belongs to no layer."""
    require(
        isinstance(shape, list | tuple | np.ndarray),
        f"shape must be a list, got {type(shape).__name__}",
        TypeError,
    )
    return new_parameter(
        names.generate("create_parameter"),
        shape,
        ParamAttr(name=name) if attr is None else attr,
        dtype,
        is_bias,
        default_initializer,
    )
