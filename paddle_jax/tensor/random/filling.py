"""Filling a tensor with noise, in place."""

from __future__ import annotations

import math

import jax.numpy as jnp
import numpy as np

from ..._core.authoring.api import accepting, add_method, api
from ..._core.authoring.args import Name, Operand
from ..._core.backends.forms import Form
from ..._core.base.dtype import float32, float64
from ..._core.base.errors import require, unimplemented
from ..._core.engine.basics import cast_to
from ..._core.engine.convert import as_tensor
from ..._core.engine.kernel import kernel
from ..._core.engine.state import state, tracking
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import overwrite, snapshot
from ..manipulation.shape import shape_of
from .discrete import randint
from .samplers import gaussian, uniform


def _filled(x: Tensor, noise: Tensor) -> Tensor:
    """Paddle allows this on a leaf too. Elsewhere the gradient through `x` is zero."""
    noise = cast_to(noise, x.dtype)
    with tracking(state.grad_enabled and not x.is_leaf):
        return overwrite(x, _replace(snapshot(x), noise))


_replace = kernel(
    lambda old, new: new,
    name="random_inplace",
    in_numpy=Form(None, lambda _, dy, old, new: (None, dy), dtypes=None),
)


def _unit(x: Tensor) -> Tensor:
    return uniform(shape_of(x), float64 if x.dtype is float64 else float32)


@api(method=True, alias={"from": "min", "to": "max"})
def uniform_(
    x: Tensor, min: float = 0, max: float = 1.0, seed: int = 0, name: Name = None
) -> Tensor:
    """Fill with uniform values in [min, max)."""
    return _filled(x, uniform(shape_of(x), x.dtype, min, max, seed))


@api(method=True)
def normal_(x: Tensor, mean: complex = 0.0, std: float = 1.0, name: Name = None) -> Tensor:
    """Fill with normal values."""
    return _filled(x, gaussian(shape_of(x), mean, std, dtype=x.dtype))


@api(method=True)
def log_normal_(x: Tensor, mean: float = 1.0, std: float = 2.0, name: Name = None) -> Tensor:
    """Fill with values whose logarithm is normal."""
    return _filled(x, gaussian(shape_of(x), mean, std, dtype=x.dtype).exp())


@api(method=True)
def bernoulli_(x: Tensor, p: Operand = 0.5, name: Name = None) -> Tensor:
    """Fill with 1 with probability `p`, and otherwise 0."""
    return _filled(x, _unit(x) < p)


@api(method=True, alias={"lambd": "lam"})
def exponential_(x: Tensor, lam: float = 1.0, name: Name = None) -> Tensor:
    """Fill with exponential values of rate `lam`."""
    return _filled(x, (1 - _unit(x)).log() * (-1 / lam))


@api(method=True)
def cauchy_(x: Tensor, loc: Operand = 0, scale: Operand = 1, name: Name = None) -> Tensor:
    """Fill with Cauchy values."""
    return _filled(x, ((_unit(x) - 0.5) * math.pi).tan() * scale + loc)


@api(method=True)
def geometric_(x: Tensor, probs: Operand, name: Name = None) -> Tensor:
    """Fill with the number of trials up to the first success."""
    noise = _unit(x).clip(min=float(np.finfo(np.float32).tiny))
    return _filled(x, (noise.log() / (-as_tensor(probs, noise.dtype)).log1p()).ceil())


def _random(x: Tensor, from_: int = 0, to: int | None = None, *, generator: None = None) -> Tensor:
    """Fill with integers in [from_, to); by default, with all that the dtype holds exactly."""
    require(generator is None, "random_ does not take a generator", unimplemented)
    if to is None and from_:
        from_, to = 0, from_
    if to is None:
        to = (
            2 ** (jnp.finfo(x.dtype.np).nmant + 1)
            if x.dtype.is_inexact
            else int(np.iinfo(x.dtype.np).max)
        )
    return _filled(x, randint(from_, to, shape_of(x)))


add_method("random_", accepting(_random, alias={"from": "from_"}))
