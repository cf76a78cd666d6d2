"""Means, variances and covariances."""

from __future__ import annotations

import math

import jax.numpy as jnp
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import AxesLike, Name, as_axes, check_kind, reduced_axes
from ..._core.base.dtype import INEXACT, DTypeLike, as_dtype
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.engine.basics import cast_to, widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..math.reduction import reducer
from ..math.reduction_forms import MEAN, VAR
from ..math.rescaling import clipped


def _average(x: Array, axes: tuple[int, ...], keepdims: bool) -> Array:
    if x.dtype in INEXACT:
        return jnp.mean(x, axes, keepdims=keepdims)
    return jnp.mean(x.astype(float), axes, keepdims=keepdims).astype(x.dtype)


_mean = reducer("mean", _average, autocast="float32", in_numpy=MEAN)


@api(method=True, out=True)
def mean(
    x: Tensor,
    axis: AxesLike = None,
    keepdim: bool = False,
    name: Name = None,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor:
    """The mean over `axis`."""
    return _mean(x if dtype is None else cast_to(x, as_dtype(dtype)), axis, keepdim)


@kernel(in_numpy=VAR)
def _var(
    x: Array, *, axes: tuple[int, ...] | None, keepdim: bool, correction: float, root: bool
) -> Array:
    axes, wide = reduced_axes(axes, x.ndim), widened(x)
    count = math.prod(x.shape[axis] for axis in axes)
    squares = jnp.sum(
        jnp.square(wide - jnp.mean(wide, axes, keepdims=True)), axes, keepdims=keepdim
    )
    variance = squares / jnp.maximum(jnp.asarray(count, wide.dtype) - correction, 0)
    return (jnp.sqrt(variance) if root else variance).astype(x.dtype)


@api(method=True, out=True, in_graphs="float")
def var(
    x: Tensor,
    axis: AxesLike = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    name: Name = None,
    *,
    correction: float = 1,
) -> Tensor:
    """The variance, with `n - correction` as the divisor."""
    require(unbiased is None or correction == 1, "give unbiased or correction, not both")
    check_kind(x, "f", "var")
    correction = correction if unbiased is None else bool(unbiased)
    return _var(
        x, axes=as_axes(axis), keepdim=bool(keepdim), correction=float(correction), root=False
    )


@api(method=True, out=True, in_graphs="float")
def std(
    x: Tensor,
    axis: AxesLike = None,
    unbiased: bool = True,
    keepdim: bool = False,
    name: Name = None,
    *,
    correction: float | None = None,
) -> Tensor:
    """The standard deviation."""
    check_kind(x, "f", "std")
    correction = bool(unbiased) if correction is None else correction
    return _var(
        x, axes=as_axes(axis), keepdim=bool(keepdim), correction=float(correction), root=True
    )


@kernel
def _cov(
    x: Array, counts: Array | None, weights: Array | None, *, rowvar: bool, ddof: bool
) -> Array:
    require(x.ndim in (1, 2), f"cov takes a vector or a matrix, got shape {list(x.shape)}")
    x = jnp.atleast_2d(x if rowvar else x.T)
    total = jnp.ones(x.shape[1], x.dtype)
    for each in (counts, weights):
        if each is not None:
            require(
                each.shape == total.shape,
                f"cov needs {total.size} weights, got shape {list(each.shape)}",
            )
            fault(each < 0, "the weights of cov cannot be negative")
            total = total * each.astype(x.dtype)
    lost = 1 if weights is None else jnp.sum(total * weights.astype(x.dtype)) / total.sum()
    centred = x - jnp.sum(x * total, 1, keepdims=True) / total.sum()
    return jnp.squeeze(
        (centred * total) @ centred.conj().T / jnp.maximum(total.sum() - lost * ddof, 0)
    )


@api(method=True, in_graphs="float")
def cov(
    x: Tensor,
    rowvar: bool = True,
    ddof: bool = True,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """The covariance matrix of the rows, or of the columns."""
    return _cov(x, fweights, aweights, rowvar=bool(rowvar), ddof=bool(ddof))


@kernel
def _correlation(covariance: Array) -> Array:
    if covariance.ndim == 0:
        return covariance / covariance
    deviation = jnp.sqrt(jnp.diag(covariance))
    return clipped(covariance / deviation[:, None] / deviation, -1, 1)


@api(method=True, in_graphs="float")
def corrcoef(x: Tensor, rowvar: bool = True, name: Name = None) -> Tensor:
    """Pearson's correlation matrix of the rows, or of the columns."""
    return _correlation(cov(x, rowvar))
