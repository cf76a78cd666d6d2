"""Random integers, choices and counts."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, Operand, ShapeLike, as_int, one_of
from ..._core.backends.forms import Form
from ..._core.base.dtype import DType, DTypeLike, as_dtype, float32, float64, int64
from ..._core.base.errors import out_of_range, require
from ..._core.base.faults import fault
from ..._core.base.hints import Hint
from ..._core.base.place import PlaceLike
from ..._core.engine.basics import widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..._core.random.generator import as_key, key_data, next_key
from ..creation.filled import zeros_like
from ..creation.from_data import placed
from ..manipulation.shape import shape_of
from .noise import draw


def _size_first(args: tuple[Any, ...], kwargs: Hint[dict[str, Any]]) -> tuple[Any, ...]:
    """PyTorch's forms, `randint(high, size)` and `randint(high=, size=)`."""
    if len(args) == 2 and isinstance(args[1], list | tuple):
        return 0, *args
    return args


@api(out=True, overload=_size_first)
def randint(
    low: int = 0,
    high: int | None = None,
    shape: ShapeLike = [1],
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """Integers in [low, high); with one bound, in [0, low)."""
    low, high = (0, as_int(low)) if high is None else (as_int(low), as_int(high))
    require(low < high, f"there is no integer in [{low}, {high})")
    return placed(
        draw("integer", shape, as_dtype(dtype, int64), low, high), device, requires_grad, pin_memory
    )


@api
def randint_like(
    x: Tensor,
    low: int = 0,
    high: int | None = None,
    dtype: DTypeLike | None = None,
    name: Name = None,
) -> Tensor:
    """`randint` with the shape of `x`, and by default its dtype."""
    return randint(low, high, shape_of(x), dtype or x.dtype)


@api(out=True)
def randperm(
    n: int,
    dtype: DTypeLike = "int64",
    name: Name = None,
    *,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """The integers below `n`, shuffled."""
    return placed(draw("permutation", [n], as_dtype(dtype)), device, requires_grad, pin_memory)


def _bernoulli_in_numpy(p: Any, noise: Any) -> Any:
    return (noise < p).astype(p.dtype) if p.min() >= 0 and p.max() <= 1 else None


@kernel(differentiable=False, in_numpy=Form(_bernoulli_in_numpy))
def _bernoulli(p: Array, noise: Array) -> Array:
    fault(~((p >= 0) & (p <= 1)), "a probability must be in [0, 1]", error=out_of_range)
    return (noise < p).astype(p.dtype)


def _noise_dtype(x: Tensor) -> DType:
    return float64 if x.dtype is float64 else float32


@api(method=True)
def bernoulli(x: Tensor, p: Operand | None = None, name: Name = None) -> Tensor:
    """1 with probability `x`, or `p` in the shape of `x`, and otherwise 0."""
    chances = x if p is None else zeros_like(x) + p
    return _bernoulli(chances, draw("uniform", shape_of(x), _noise_dtype(x)))


@kernel
def _poisson(key: Array, rate: Array) -> Array:
    counts = jax.random.poisson(as_key(key), widened(rate))
    return jnp.maximum(counts, 0).astype(rate.dtype)  # For a bad rate JAX gives -1, and Paddle 0.


@api
def poisson(x: Tensor, name: Name = None) -> Tensor:
    """Poisson counts with the rates `x`."""
    return _poisson(next_key(), x)


@kernel(differentiable=False)
def _binomial(key: Array, count: Array, prob: Array) -> Array:
    return jax.random.binomial(
        as_key(key), count.astype(float), jnp.clip(prob.astype(float), 0, 1)
    ).astype(int)


@api
def binomial(count: Tensor, prob: Tensor, name: Name = None) -> Tensor:
    """The number of successes in `count` trials."""
    return _binomial(next_key(), count, prob)


def _multinomial_in_numpy(weights: Any, noise: Any, *, count: int, replacement: bool) -> Any:
    enough = np.count_nonzero(weights, -1) >= (1 if replacement else count)
    if noise.shape[-1] != count or not (
        weights.min() >= 0 and weights.max() < np.inf and enough.all()
    ):
        return None
    chosen = np.empty(noise.shape, np.int64)
    turns = [slice(None)] if replacement else [slice(at, at + 1) for at in range(count)]
    for row, draws, found in zip(*np.atleast_2d(weights.copy(), noise, chosen), strict=True):
        for turn in turns:
            totals = np.cumsum(row, dtype=np.float64)
            found[turn] = np.minimum(
                totals.searchsorted(draws[turn] * totals[-1], "right"), totals.argmax()
            )
            row[found[turn]] = 0
    return chosen


@kernel(differentiable=False, in_numpy=Form(_multinomial_in_numpy))
def _multinomial(weights: Array, noise: Array, *, count: int, replacement: bool) -> Array:
    weights = widened(weights)
    fault(~(weights >= 0), "the weights of multinomial cannot be negative or NaN")
    fault(
        jnp.sum(weights > 0, -1) < (1 if replacement else count),
        "multinomial has too few weights above zero for these samples",
    )

    def choose(weights: Array, noise: Array) -> Array:
        totals = jnp.cumsum(weights)
        return jnp.minimum(
            jnp.searchsorted(totals, noise * totals[-1], "right"), jnp.argmax(totals)
        )

    def choose_and_remove(weights: Array, noise: Array) -> tuple[Array, Array]:
        chosen = choose(weights, noise)
        return weights.at[chosen].set(0), chosen

    if replacement:
        return jnp.vectorize(choose, signature="(n),(k)->(k)")(weights, noise).astype(int)
    if noise.shape[-1] != count:
        return jnp.argsort(jnp.where(weights > 0, -jnp.log1p(-noise) / weights, jnp.inf))[
            ..., :count
        ]
    in_turn = jnp.vectorize(
        lambda *row: lax.scan(choose_and_remove, *row)[1], signature="(n),(k)->(k)"
    )
    return in_turn(weights, noise).astype(int)


_MOST_DRAWS_IN_TURN = 256
"""Paddle draws one sample after another, in quadratic time. Past this, one sort draws them all."""


@api(method=True, out=True)
def multinomial(
    x: Tensor, num_samples: int = 1, replacement: bool = False, name: Name = None
) -> Tensor:
    """Indices drawn in proportion to the weights in each row."""
    count = as_int(num_samples)
    require(x.ndim in (1, 2) and count > 0, f"cannot draw {count} samples from shape {x.shape}")
    *rows, width = shape_of(x)
    noise = draw(
        "uniform",
        [*rows, count if replacement or count <= _MOST_DRAWS_IN_TURN else width],
        _noise_dtype(x),
    )
    return _multinomial(x, noise, count=count, replacement=bool(replacement))


@kernel(differentiable=False)
def _top_p(
    key: Array,
    x: Array,
    ps: Array,
    threshold: Array | None,
    seeds: Array | None,
    *,
    k: int,
    truncated: bool,
) -> tuple[Array, ...]:
    order = jnp.argsort(x, descending=True).astype(int)
    ordered = jnp.take_along_axis(x, order, -1)
    kept = (
        jnp.cumsum(widened(ordered), -1) - ordered < ps.reshape(-1, 1)
        if truncated
        else jnp.ones(x.shape, bool)
    )
    kept = kept if threshold is None else kept & (ordered >= threshold.reshape(-1, 1))
    keys = (
        jax.random.split(as_key(key), len(x))
        if seeds is None
        else jax.vmap(jax.random.key)(seeds.ravel())
    )
    chosen = jax.vmap(jax.random.categorical)(
        keys, jnp.where(kept.at[:, 0].set(True), jnp.log(widened(ordered)), -jnp.inf)
    )[:, None]
    return (
        jnp.take_along_axis(ordered, chosen, -1),
        jnp.take_along_axis(order, chosen, -1),
        ordered[:, :k],
        order[:, :k],
    )


@api(method=True)
def top_p_sampling(
    x: Tensor,
    ps: Tensor,
    threshold: Tensor | None = None,
    topp_seed: Tensor | None = None,
    seed: int = -1,
    k: int = 0,
    mode: str = "truncated",
    return_top: bool = False,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """For each row, a probability and its index, drawn from the likeliest that add up to `ps`."""
    truncated = one_of(mode, ("truncated", "non-truncated"), "mode") == "truncated"
    return _top_p(
        next_key() if seed == -1 else key_data(seed),
        x,
        ps,
        threshold,
        topp_seed,
        k=k,
        truncated=truncated,
    )[: 4 if return_top else 2]
