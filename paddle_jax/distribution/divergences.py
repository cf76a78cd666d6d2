"""The table of KL divergences, which `kl` fills and every Distribution looks in."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from .._core.engine.tensor import Tensor

Rule = Callable[[Any, Any], Tensor]
RULES: dict[tuple[type, type], Rule] = {}


def divergence(p: Any, q: Any) -> Tensor:
    for pair in itertools.product(type(p).__mro__, type(q).__mro__):
        if pair in RULES:
            return RULES[pair](p, q)
    raise NotImplementedError(
        f"no KL divergence is registered from {type(p).__name__} to {type(q).__name__}"
    )
