"""Einstein summation."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array

from .._core.authoring.api import api
from .._core.authoring.args import tensors_of
from .._core.base.errors import require
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor
from .._core.engine.writes import snapshot
from .linalg.products import check_factors


@kernel(saves="inputs", autocast="low")
def _einsum(*operands: Array, equation: str) -> Array:
    return jnp.einsum(equation, *operands)


@api
def einsum(equation: str, *operands: Tensor) -> Tensor:
    """Sums of products, as the subscripts in `equation` describe them."""
    tensors = tensors_of(
        operands[0] if len(operands) == 1 and isinstance(operands[0], list | tuple) else operands,
        "einsum",
    )
    equation = equation.replace(" ", "")
    terms = equation.partition("->")[0].split(",")
    require(
        len(terms) == len(tensors),
        f"{equation!r} has {len(terms)} operands, but {len(tensors)} were given",
        AssertionError,
    )
    check_factors("einsum", *tensors)
    if (
        equation == f"{terms[0]}->{terms[0]}"
        and terms[0].isalpha()
        and len(set(terms[0])) == len(terms[0]) == tensors[0].ndim
    ):
        return tensors[0].transpose(list(range(tensors[0].ndim)))  # Paddle gives a view here.
    # Paddle saves nothing of a single operand, so that may be overwritten.
    return _einsum(*(tensors if len(tensors) > 1 else [snapshot(tensors[0])]), equation=equation)
