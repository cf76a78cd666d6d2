"""Arithmetic, activations and reductions."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np

from ... import tensor as ops
from ..._core.base.dtype import INEXACT
from ..._core.base.hints import Hint
from ..._core.engine.late import lates_in
from ..._core.engine.tensor import Tensor
from ...nn import functional as F
from ..writer import Writer, refuse_if
from .registry import each_of, expansion, rule


def _unary(name: str, w: Writer, x: Any, **_: Any) -> Any:
    x, result = w.tensor(x), w.expected[0].dtype
    return w.op(
        name, w.tensor(x, result if result in INEXACT and x._value.dtype.kind in "biu" else None)
    )


def _binary(name: str, w: Writer, x: Any, y: Any) -> Any:
    dtype = w.expected[0].dtype
    if dtype.kind == "b":
        dtype = next(
            each._value.dtype if isinstance(each, Tensor) else each.dtype
            for each in (x, y)
            if isinstance(each, Tensor | np.ndarray)
        )
    return w.op(name, w.tensor(x, dtype), w.tensor(y, dtype))


each_of(
    """abs acos acosh asin asinh assign atan atanh bitwise_not ceil copy_to=assign cos cosh
    detach=assign erf erfinv exp expm1 floor hardswish isfinite isinf isnan log log10 log1p log2
    log_sigmoid=logsigmoid logical_not reciprocal relu relu6 rsqrt sigmoid sign sin sinh softsign
    sqrt square swish tan tanh tanhshrink=tanh_shrink trunc""",
    _unary,
)
each_of(
    """add atan2 bitwise_and bitwise_or bitwise_xor divide elementwise_pow equal floor_divide fmax
    fmin greater_equal greater_than less_equal less_than logical_and logical_or logical_xor maximum
    minimum multiply not_equal remainder subtract""",
    _binary,
)

_SETTINGS: dict[str, dict[str, tuple[str, Callable[[Any], Any]]]] = {
    "celu": {"alpha": ("alpha", float)},
    "elu": {"alpha": ("alpha", float)},
    "gelu": {"approximate": ("approximate", lambda how: how in (True, "tanh"))},
    "hardshrink": {"threshold": ("threshold", float)},
    "hardsigmoid": {"slope": ("slope", float), "offset": ("offset", float)},
    "hardtanh": {"min": ("t_min", float), "max": ("t_max", float)},
    "leaky_relu": {"negative_slope": ("negative_slope", float)},
    "log_softmax": {"axis": ("axis", int)},
    "pow": {"exponent": ("y", float)},
    "round": {"decimals": ("decimals", int)},
    "selu": {"scale": ("scale", float), "alpha": ("alpha", float)},
    "softmax": {"axis": ("axis", int)},
    "softplus": {"beta": ("beta", float), "threshold": ("threshold", float)},
    "softshrink": {"threshold": ("threshold", float)},
    "thresholded_relu": {"threshold": ("threshold", float), "value": ("value", float)},
}


def _with_settings(name: str, w: Writer, x: Any, **attrs: Any) -> Any:
    unknown = sorted(attrs.keys() - _SETTINGS[name].keys())
    refuse_if(unknown, f"the settings {unknown}")
    return w.op(
        name,
        x,
        **{theirs: convert(attrs[ours]) for ours, (theirs, convert) in _SETTINGS[name].items()},
    )


each_of(" ".join(_SETTINGS), _with_settings)


@expansion
def _scale(x: Tensor, scale: Any, bias: Any, *, after: bool) -> Any:
    return (x * scale + bias if after else (x + bias) * scale).astype(x.dtype)


@expansion
def _dropout_infer(x: Tensor, key: Hint[Any], p: Any, *, axes: Hint[Any], upscale: bool) -> Any:
    return x.clone() if upscale else x * (1 - p)


@rule
def _dropout(w: Writer, x: Any, key: Hint[Any], p: Any, *, axes: Any, upscale: bool) -> Any:
    refuse_if(axes is not None, "axes")
    mode = "upscale_in_train" if upscale else "downgrade_in_infer"
    attrs = {"is_test": False, "mode": mode, "seed": 0, "fix_seed": False}
    return w.op("dropout", x, None, w.tensor(p, np.float32), **attrs)[0]


@expansion
def _logit(x: Tensor, *, eps: float) -> Any:
    x = x.clip(eps, 1 - eps) if eps else x
    return (x / (1 - x)).log()


@expansion
def _stanh(x: Tensor, a: Any, b: Any) -> Any:
    return (x * a).tanh() * b


@expansion
def _nan_to_num(x: Tensor, nan: Any, posinf: Any, neginf: Any) -> Any:
    largest = float(jnp.finfo(x.dtype.np).max)
    x = x.masked_fill(x == math.inf, largest if posinf is None else posinf)
    x = x.masked_fill(x == -math.inf, -largest if neginf is None else neginf)
    return x.masked_fill(x.isnan(), nan)


@expansion
def _trunc_divide(x: Tensor, y: Tensor) -> Any:
    if x.dtype.is_inexact:
        return (x / y).trunc()
    return x.abs() // abs(y) * (x * y).sign()


@expansion
def _neg(x: Tensor) -> Any:
    return x * -1


@expansion
def _mish(x: Tensor) -> Any:
    return x * F.softplus(x).tanh()


@expansion
def _glu(x: Tensor, *, axis: int) -> Any:
    first, second = x.chunk(2, axis)
    return first * second.sigmoid()


@expansion
def _clip(x: Tensor, low: Any, high: Any) -> Any:
    for bound, limit in ((low, ops.maximum), (high, ops.minimum)):
        if bound is not None:
            x = limit(x, bound if isinstance(bound, Tensor) else ops.full([], bound, x.dtype))
    return x


@expansion
def _masked_fill(x: Tensor, mask: Tensor, value: Any) -> Any:
    return ops.where(mask.astype("bool"), ops.full([], value, x.dtype), x)


@expansion
def _add_n(*inputs: Tensor) -> Any:
    return functools.reduce(operator.add, inputs)


@rule
def _where(w: Writer, condition: Any, x: Any, y: Any) -> Any:
    dtype = w.expected[0].dtype
    parts = [w.tensor(condition), w.tensor(x, dtype), w.tensor(y, dtype)]
    # Paddle's operator wants one shape, which is that of their sum.
    total = functools.reduce(partial(w.op, "add"), [w.tensor(each, np.float32) for each in parts])
    shape = w.op("shape64", total)
    return w.op("where", *(w.op("expand", each, shape) for each in parts))


@rule
def _cast(w: Writer, x: Any, *, dtype: Any) -> Any:
    return w.op("cast", x, dtype=dtype)


def _reduction(
    name: str, w: Writer, x: Any, *, axes: Any, keepdim: bool, dtype: Hint[Any] = None
) -> Any:
    x = w.tensor(x, w.expected[0].dtype)
    axes = range(x.ndim) if axes is None else axes
    extra = {
        "sum": {"dtype": None},
        "prod": {"reduce_all": False},
        "logsumexp": {"reduce_all": False},
    }.get(name, {})
    if name in ("sum", "mean", "max", "min", "prod"):
        return w.op(name, x, w.ints(axes), keepdim=bool(keepdim), **extra)  # type: ignore[arg-type]
    refuse_if(any(lates_in(axes)), "axes from a tensor")
    return w.op(
        name,
        x,
        axis=list(axes) if extra else np.array(axes, np.int64),
        keepdim=bool(keepdim),
        **extra,
    )  # type: ignore[arg-type]


each_of("all amax amin any logsumexp max mean min prod sum", _reduction)


@rule
def _arg_extreme(w: Writer, x: Any, *, axis: Any, keepdim: bool, largest: bool, dtype: Any) -> Any:
    return w.op(
        "argmax" if largest else "argmin",
        x,
        w.ints([axis or 0]),
        keepdims=bool(keepdim),
        flatten=axis is None,
        dtype=dtype,
    )


@rule
def _topk(w: Writer, x: Any, *, k: Any, axis: int, largest: bool) -> Any:
    return w.op("topk", x, w.ints([k]), axis=axis, largest=bool(largest), sorted=True)


@rule
def _cumsum(w: Writer, x: Any, *, axis: Any) -> Any:
    return w.op(
        "cumsum",
        w.tensor(x, w.expected[0].dtype),
        w.ints([axis or 0]),
        flatten=axis is None,
        exclusive=False,
        reverse=False,
    )
