"""Distributions over correlated vectors and over correlation matrices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import linalg
from .. import tensor as ops
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from . import constraint
from .base import Distribution, Shape, parameters
from .gamma_family import Beta


def half_log_det(factor: Tensor) -> Tensor:
    return ops.diagonal(factor, 0, -2, -1).log().sum(-1)


def mahalanobis(factor: Tensor, gap: Tensor) -> Tensor:
    """The squared length of `gap` under the covariance whose Cholesky factor is given."""
    # One inverse serves every sample, where a broadcast solve would copy the factor for each.
    inverse = linalg.triangular_solve(
        factor, ops.eye(factor.shape[-1], dtype=factor.dtype), upper=False
    )
    return ops.einsum("...ij,...j->...i", inverse, gap).square().sum(-1)


@export
class MultivariateNormal(Distribution):
    _constraints = {"loc": constraint.real}
    _support = constraint.real

    def __init__(
        self,
        loc: Any,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        given = [
            each for each in (covariance_matrix, precision_matrix, scale_tril) if each is not None
        ]
        require(
            len(given) == 1,
            "give exactly one of covariance_matrix, precision_matrix and scale_tril",
            ValueError,
        )
        require(given[0].ndim >= 2, "the matrix must have at least two dimensions", ValueError)
        loc = ops.atleast_1d(parameters(loc)[0])
        matrix, self.dtype = given[0].astype(loc.dtype), loc.dtype
        batch = ops.broadcast_shape(matrix.shape[:-2], loc.shape[:-1])
        self.loc = loc.expand([*batch, loc.shape[-1]])
        super().__init__(batch, loc.shape[-1:], validate_args)
        self._check(
            matrix,
            constraint.positive_definite if scale_tril is None else constraint.lower_cholesky,
            "the matrix",
        )
        if scale_tril is None:
            matrix = linalg.cholesky(matrix if precision_matrix is None else linalg.inv(matrix))
        self._unbroadcasted_scale_tril = matrix
        self.scale_tril = matrix.expand([*batch, *matrix.shape[-2:]])

    @property
    def covariance_matrix(self) -> Tensor:
        return self.scale_tril @ self.scale_tril.mT

    @property
    def precision_matrix(self) -> Tensor:
        return linalg.inv(self.covariance_matrix)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        return self.scale_tril.square().sum(-1)

    def rsample(self, shape: Shape = []) -> Tensor:
        noise = ops.standard_normal(self._drawn_shape(shape, self.loc), self.dtype)
        return self.loc + ops.einsum("...ij,...j->...i", self._unbroadcasted_scale_tril, noise)

    def log_prob(self, value: Tensor) -> Tensor:
        factor = self._unbroadcasted_scale_tril
        distance = mahalanobis(factor, self._observed(value, self.loc) - self.loc)
        return -0.5 * (self.event_shape[0] * math.log(math.tau) + distance) - half_log_det(factor)

    def entropy(self) -> Tensor:
        return 0.5 * self.event_shape[0] * (1 + math.log(math.tau)) + half_log_det(self.scale_tril)


@export
class LKJCholesky(Distribution):
    """Cholesky factors of correlation matrices, with a density like det ** (concentration - 1)."""

    _constraints = {"concentration": constraint.positive}
    _support = constraint.lower_cholesky

    def __init__(
        self,
        dim: int = 2,
        concentration: Any = 1.0,
        sample_method: str = "onion",
        validate_args: bool | None = None,
    ) -> None:
        require(isinstance(dim, int), f"dim must be an int, got {dim!r}", TypeError)
        require(dim >= 2, f"dim must be at least 2, got {dim}", ValueError)
        require(
            sample_method in ("onion", "cvine"),
            "sample_method must be 'onion' or 'cvine'",
            ValueError,
        )
        self.dim, self.sample_method = dim, sample_method
        (self.concentration,) = parameters(concentration)
        self.dtype = self.concentration.dtype
        require(
            not in_dynamic_mode() or bool((self.concentration > 0).all()),
            "concentration must be positive",
            ValueError,
        )
        super().__init__(self.concentration.shape, (dim, dim), validate_args)

    def sample(self, shape: Shape = []) -> Tensor:
        """Both methods have one law, so both draw partial correlations, column by column."""
        size = self._extend_shape(shape)
        columns = ops.arange(self.dim, dtype=self.dtype).clip(max=self.dim - 2)
        weight = (
            self.concentration.detach()[..., None, None] + (self.dim - 2 - columns) / 2
        ).expand(size)
        partial = ops.tril(2 * Beta(weight, weight, False).sample() - 1, -1)
        left = ops.cumprod(1 - partial.square(), -1).sqrt()
        before = ops.concat([ops.ones_like(left[..., :1]), left[..., :-1]], -1)
        return (partial + ops.eye(self.dim, dtype=self.dtype)) * before

    def log_prob(self, value: Tensor) -> Tensor:
        diagonal = ops.diagonal(self._observed(value, self.concentration), 0, -2, -1)[..., 1:]
        rest = self.dim - 1
        powers = 2 * (self.concentration[..., None] - 1) + ops.arange(
            rest - 1, -1, -1, dtype=self.dtype
        )
        alpha = self.concentration + rest / 2
        normalizer = (
            rest / 2 * math.log(math.pi)
            + ops.multigammaln(alpha - 0.5, rest)
            - rest * alpha.lgamma()
        )
        return (powers * diagonal.log()).sum(-1) - normalizer


def tril_matrix_to_vec(mat: Tensor, diag: int = 0) -> Tensor:
    """The lower triangle of each matrix, row by row."""
    rows, columns = np.tril_indices(mat.shape[-1], diag)
    return mat.flatten(-2).index_select(ops.to_tensor(rows * mat.shape[-1] + columns), -1)


def vec_to_tril_matrix(
    p_flatten: Tensor,
    dim: int,
    last_dim: Hint[int],
    flatten_shape: Hint[int],
    sample_shape: Sequence[int],
    diag: int = 0,
) -> Tensor:
    """Matrices of size `dim` whose lower triangles hold these values, row by row."""
    rows, columns = np.tril_indices(dim, diag)
    placing = ops.to_tensor(np.eye(dim * dim)[rows * dim + columns], p_flatten.dtype)
    return (p_flatten.reshape([-1, len(rows)]) @ placing).reshape([*sample_shape, dim, dim])
