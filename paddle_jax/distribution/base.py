"""What all distributions share."""

from __future__ import annotations

import numbers
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import jax.numpy as jnp
import numpy as np

from .. import tensor as ops
from .._core.authoring.api import accepting
from .._core.base.dtype import default_dtype
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.state import in_dynamic_mode, tracking
from .._core.engine.tensor import Tensor
from ..autograd.backward_mode import grad
from .constraint import Constraint
from .divergences import divergence

Shape = Sequence[int]


def parameters(*values: Any, complex_ok: bool = False) -> list[Tensor]:
    """Numbers, lists, arrays or Tensors, as Tensors of one dtype and one shape."""
    for each in values:
        require(
            isinstance(each, numbers.Number | list | tuple | np.ndarray | Tensor),
            "a distribution's parameter must be a number, a list, an array or a Tensor, not "
            f"{each!r}",
            TypeError,
        )
    typed = [ops.to_tensor(each) if isinstance(each, np.ndarray) else each for each in values]
    dtype: Any = next(
        (each.dtype for each in typed if isinstance(each, Tensor) and each.dtype.is_inexact), None
    )
    if dtype is None:
        dtype = (
            "complex64"
            if complex_ok
            and any(np.iscomplexobj(each) for each in values if not isinstance(each, Tensor))
            else default_dtype()
        )
    tensors = [
        each
        if isinstance(each, Tensor) and each.dtype.is_inexact
        else ops.to_tensor(each, dtype, stop_gradient=True)
        for each in typed
    ]
    return (
        tensors
        if all(each.shape == tensors[0].shape for each in tensors)
        else ops.broadcast_tensors(tensors)
    )


def check_scalar_or_tensor(**named: Any) -> None:
    """In a graph, Paddle's newer distributions take no lists or arrays."""
    for name, value in named.items():
        check = in_dynamic_mode() or isinstance(value, numbers.Real | Tensor)
        require(check, f"{name} must be a real number or a Tensor, got {value!r}", TypeError)


def sum_rightmost(value: Tensor, count: int) -> Tensor:
    return value.sum(list(range(-count, 0))) if count > 0 else value


def clip_probs(probs: Tensor) -> Tensor:
    """Keep probabilities off 0 and 1, where their logarithms are infinite."""
    eps = float(jnp.finfo(probs.dtype.np).eps)
    return probs.clip(eps, 1 - eps)


def xlogy(x: Tensor, y: Tensor) -> Tensor:
    return x * ops.where(x == 0, ops.ones_like(y), y).log()


@export
class Distribution:
    """A batch of distributions over events of one shape.

    With `validate_args=True`, parameters and the values given to `log_prob` are checked, in
    dynamic mode. Paddle 3.3 checks nothing, so that needs asking for, here or by default.
    """

    _default_validation: ClassVar[bool | None] = None
    _constraints: ClassVar[Mapping[str, Constraint] | None] = None
    _support: ClassVar[Constraint | None] = None
    has_rsample = False

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith(__name__.partition(".")[0] + "."):
            for name in {"sample", "rsample"} & vars(cls).keys():
                setattr(cls, name, accepting(vars(cls)[name], alias={"sample_shape": "shape"}))
        cls.has_rsample = cls.has_rsample or "rsample" in vars(cls)

    def __init__(
        self, batch_shape: Shape = (), event_shape: Shape = (), validate_args: bool | None = None
    ) -> None:
        self._batch_shape, self._event_shape = tuple(batch_shape), tuple(event_shape)
        asked = Distribution._default_validation if validate_args is None else validate_args
        self._validate_args_enabled, self._validates = (
            __debug__ if asked is None else asked,
            bool(asked),
        )
        for name, constraint in (self._constraints or {}).items():
            self._check(getattr(self, name), constraint, f"the parameter {name}")

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        require(
            isinstance(value, bool),
            f"validate_args must be True or False, got {value!r}",
            ValueError,
        )
        Distribution._default_validation = value

    def _check(self, value: Tensor, constraint: Constraint, what: str) -> None:
        if self._validates and in_dynamic_mode() and not constraint.check(value).all():
            raise ValueError(
                f"Expected {what} of {type(self).__name__} to satisfy the constraint "
                f"{constraint}, but found {value.numpy()}"
            )

    def _observed(self, value: Any, like: Tensor) -> Tensor:
        """A value to be scored, in the parameters' dtype."""
        value = (
            value.astype(like.dtype)
            if isinstance(value, Tensor)
            else ops.to_tensor(value, like.dtype)
        )
        if self._validates:
            self._check(value, self.support, "the value (within the support)")
        return value

    def _validate_args(self, *args: Any) -> bool:
        """Whether the arguments are all Tensors. A mixture with numbers is refused."""
        kinds = {isinstance(each, Tensor) for each in args}
        require(len(kinds) < 2, "if one argument is a Tensor, all arguments should be", ValueError)
        return True in kinds

    def _extend_shape(self, sample_shape: Shape) -> tuple[int, ...]:
        require(
            isinstance(sample_shape, Sequence | np.ndarray),
            f"the sample shape must be a sequence, got {type(sample_shape).__name__}",
            TypeError,
        )
        return (*sample_shape, *self._batch_shape, *self._event_shape)

    def _drawn_shape(self, shape: Shape, like: Tensor) -> list[Any]:
        """`shape`, then that of a parameter, whose sizes a static graph may not know yet."""
        self._extend_shape(shape)
        return [
            *shape,
            *(ops.shape(like)[at] if size < 0 else size for at, size in enumerate(like.shape)),
        ]

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return self._batch_shape

    @property
    def event_shape(self) -> tuple[int, ...]:
        return self._event_shape

    @property
    def arg_constraints(self) -> Mapping[str, Constraint]:
        if self._constraints is None:
            raise NotImplementedError
        return self._constraints

    @property
    def support(self) -> Constraint:
        if self._support is None:
            raise NotImplementedError
        return self._support

    @property
    def mean(self) -> Tensor:
        raise NotImplementedError

    @property
    def variance(self) -> Tensor:
        raise NotImplementedError

    @property
    def stddev(self) -> Tensor:
        return self.variance.sqrt()

    def sample(self, shape: Shape = [], *, sample_shape: Shape | None = None) -> Tensor:
        """Draws of shape `shape + batch_shape + event_shape`, without gradients."""
        with tracking(False):
            return self.rsample(shape if sample_shape is None else sample_shape)

    def rsample(self, shape: Shape = [], *, sample_shape: Shape | None = None) -> Tensor:
        """Draws that are differentiable in the parameters."""
        raise NotImplementedError

    def sample_n(self, n: int) -> Tensor:
        return self.sample([n])

    def entropy(self) -> Tensor:
        raise NotImplementedError

    def perplexity(self) -> Tensor:
        return self.entropy().exp()

    def kl_divergence(self, other: Distribution) -> Tensor:
        require(isinstance(other, Distribution), f"{other!r} is no Distribution", TypeError)
        return divergence(self, other)

    def log_prob(self, value: Tensor) -> Tensor:
        raise NotImplementedError

    def prob(self, value: Tensor) -> Tensor:
        return self.log_prob(value).exp()

    def cdf(self, value: Tensor) -> Tensor:
        raise NotImplementedError

    def icdf(self, value: Tensor) -> Tensor:
        raise NotImplementedError

    def enumerate_support(self, expand: bool = True) -> Tensor:
        raise NotImplementedError


@export
class ExponentialFamily(Distribution):
    """A subclass that gives its natural parameters and log normalizer gets its entropy and KL."""

    @property
    def _natural_parameters(self) -> Sequence[Tensor]:
        raise NotImplementedError

    def _log_normalizer(self, *natural: Tensor) -> Tensor:
        raise NotImplementedError

    @property
    def _mean_carrier_measure(self) -> Any:
        raise NotImplementedError

    def _normalizer_and_slopes(self) -> tuple[Tensor, list[Tensor], list[Tensor]]:
        natural = [
            each.detach() if each.stop_gradient else each * 1 for each in self._natural_parameters
        ]
        for each in natural:
            each.stop_gradient = False
        with tracking(True):
            normalizer = self._log_normalizer(*natural)
            return normalizer, natural, grad(normalizer.sum(), natural, create_graph=True)

    def entropy(self) -> Tensor:
        entropy = -self._mean_carrier_measure
        normalizer, natural, slopes = self._normalizer_and_slopes()
        return (
            entropy
            + normalizer
            - sum(
                sum_rightmost(each * slope, each.ndim - normalizer.ndim)
                for each, slope in zip(natural, slopes, strict=True)
            )
        )
