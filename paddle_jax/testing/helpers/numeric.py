"""Finite differences, and the comparison of gradients that Paddle's tests expect."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

Arrays = dict[str, Any]
MOST_PROBED = 24
DIRECTIONS = 6


def probes(shape: tuple[int, ...]) -> Iterator[np.ndarray[Any, Any]]:
    """Directions to differentiate along: single elements, then random mixes of all of them."""
    size, random = math.prod(shape), np.random.default_rng(0)
    for at in random.permutation(size)[:MOST_PROBED]:
        direction = np.zeros(size)
        direction[at] = 1
        yield direction.reshape(shape)
    for _ in range(DIRECTIONS if size > MOST_PROBED else 0):
        yield random.choice([-1.0, 1.0], shape)


def check_slopes(
    function: Callable[[Any], float],
    x: Any,
    gradient: Any,
    delta: float,
    tolerance: float,
    label: str,
    atol: float = 0,
) -> None:
    """Fail unless `gradient` gives the slopes of `function` at `x`.

    At a kink any slope between the two one-sided ones is a valid gradient.
    """
    here, scale = function(x), max(np.abs(gradient).max(initial=0), 1e-12)
    for direction in probes(x.shape):
        right, left = (
            sign * (function(x + sign * delta * direction) - here) / delta for sign in (1, -1)
        )
        claimed = float(np.sum(gradient.real * direction))
        size = max(abs(left), abs(right), 1e-2 * scale, float(np.linalg.norm(gradient * direction)))
        slack = atol + tolerance * size + 8 * np.finfo(x.dtype).eps * abs(here) / delta
        if not min(left, right) - slack <= claimed <= max(left, right) + slack:
            raise AssertionError(
                f"the gradient of {label} gives the slope {claimed}, but finite differences give "
                f"{(left + right) / 2}"
            )


def check_close(wanted: Any, gradient: Any, tolerance: float, label: str, atol: float = 0) -> None:
    """Relative error, which is absolute for values near zero."""
    wanted = np.asarray(wanted)
    assert wanted.size == gradient.size, (
        f"the gradient of {label} has shape {gradient.shape}, not {wanted.shape}"
    )
    wanted = wanted.reshape(gradient.shape).astype(gradient.dtype)
    error = np.abs(wanted - gradient) / np.where(np.abs(wanted) < 1e-3, 1, np.abs(wanted))
    worst = np.max(np.where(np.isclose(wanted, gradient, 0, atol), 0, error), initial=0)
    assert worst <= tolerance, f"the gradient of {label} is off by {worst}, above {tolerance}"
