"""The NumPy forms of a convolution and of its transpose, which is its input's gradient."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

from ..._core.backends.forms import Form
from . import conv_bands, conv_columns
from .norm_numpy import channel_sums
from .windows_numpy import Sizes, Sliding, channels_first, in_layout

Plan = Callable[..., tuple[Sliding, Sizes]]
"""From the shapes of the input and the filter, and the attributes, to the windows of the plain
convolution and the sizes of the result. It refuses what the kernel does."""


def _sweep(
    source: Any, w: Any, partner: Any, sliding: Sliding, groups: int, sizes: Sizes, transposed: bool
) -> tuple[Any, Any]:
    """As `conv_bands.sweep`, for any filter and any values."""
    is_depthwise = 1 < groups == source.shape[1] == (partner.shape[1] if w is None else len(w))
    if is_depthwise and (w is None or w.shape[1] == 1) and max(sliding.dilations) == 1:
        found = conv_bands.sweep(source, w, partner, sliding, sizes, transposed)
        if found is not None:
            return found
    if transposed:
        return conv_columns.sweep_back(source, w, partner, sliding, groups, sizes)
    return conv_columns.sweep(source, w, partner, sliding, groups)


def conv_form(plan: Plan, transposed: bool) -> Form:
    plan = functools.lru_cache(1024)(plan)

    def forward(x: Any, w: Any, bias: Any, *, last: bool, **attrs: Any) -> Any:
        x = channels_first(x, last)
        sliding, sizes = plan(x.shape, w.shape, **attrs)
        if min(sizes) <= 0:
            return None
        y, _ = _sweep(x, w, None, sliding, attrs["groups"], sizes, transposed)
        if bias is not None:
            y += bias.reshape(y.shape[1], *[1] * len(sizes))
        return in_layout(y, last)

    def gradient(wanted: Any, dy: Any, x: Any, w: Any, _: Any, *, last: bool, **attrs: Any) -> Any:
        x, dy = channels_first(x, last), channels_first(dy, last)
        sliding, groups = plan(x.shape, w.shape, **attrs)[0], attrs["groups"]
        dx = dw = None
        if wanted[0] or wanted[1]:
            w, partner = w if wanted[0] else None, x if wanted[1] else None
            dx, dw = _sweep(dy, w, partner, sliding, groups, x.shape[2:], not transposed)
        return in_layout(dx, last), dw, channel_sums(dy) if wanted[2] else None

    def multiplications(y: Any, x: Any, w: Any, _: Any) -> float:
        return math.prod((x if transposed else y).shape) * math.prod(w.shape[1:])

    return Form(forward, gradient, multiplications=multiplications, calls=12, compile_seconds=0.35)
