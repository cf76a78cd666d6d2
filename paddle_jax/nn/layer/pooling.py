"""Pooling as layers."""

import functools

from .. import functional as F
from .wrapping import function_layer

for _rank in (1, 2, 3):
    _window = functools.partial(
        function_layer,
        prefix="",
        renamed={
            "kernel_size": "kernel_size" if _rank == 1 else "ksize",
            "divisor_override": "divisor",
        },
    )
    _window(f"AvgPool{_rank}D", getattr(F, f"avg_pool{_rank}d"))
    _window(f"MaxPool{_rank}D", getattr(F, f"max_pool{_rank}d"))
    _window(
        f"MaxUnPool{_rank}D",
        getattr(F, f"max_unpool{_rank}d"),
        inputs=2,
        optional="output_size",
        also=f"MaxUnpool{_rank}d",
    )
    _prefix = "" if _rank == 1 else "_"
    function_layer(
        f"AdaptiveAvgPool{_rank}D",
        getattr(F, f"adaptive_avg_pool{_rank}d"),
        prefix=_prefix,
        also=f"AdaptiveAvgPool{_rank}d",
    )
    function_layer(
        f"AdaptiveMaxPool{_rank}D",
        getattr(F, f"adaptive_max_pool{_rank}d"),
        prefix=_prefix,
        also=f"AdaptiveMaxPool{_rank}d",
    )
    if _rank < 3:
        function_layer(
            f"LPPool{_rank}D", getattr(F, f"lp_pool{_rank}d"), prefix="", also=f"LPPool{_rank}d"
        )
    if _rank > 1:
        function_layer(f"FractionalMaxPool{_rank}D", getattr(F, f"fractional_max_pool{_rank}d"))
