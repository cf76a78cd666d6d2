"""The layers of neural networks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core.base.hints import Hint
from ..._core.engine.basics import cast_to
from ..._core.engine.late import lates_in
from ..._core.engine.tensor import Tensor
from ...nn.functional import formulas
from ...nn.functional.namespaces import TENSORS
from ...nn.functional.sdpa import attention_in_steps, with_heads_axis
from ..writer import Writer, refuse_if
from .registry import expansion, rule


@rule
def _matmul(
    w: Writer, x: Any, y: Any, *, transpose_x: bool = False, transpose_y: bool = False
) -> Any:
    return w.op("matmul", x, y, transpose_x=bool(transpose_x), transpose_y=bool(transpose_y))


@rule
def _linear(w: Writer, x: Any, weight: Any, bias: Any) -> Any:
    product = _matmul(w, x, weight)
    return product if bias is None else w.op("add", product, bias)


@rule
def _embedding(
    w: Writer, ids: Any, weight: Any, *, padding: int | None, by_frequency: Hint[bool] = False
) -> Any:
    return w.op(
        "embedding",
        ids,
        weight,
        padding_idx=np.int64(-1 if padding is None else padding),
        sparse=False,
    )


class _Spatial:
    """Paddle's operators take two or three spatial axes, so a single one gets a partner."""

    def __init__(self, w: Writer, x: Any, last: bool) -> None:
        self.w, self.flat, self.last = w, x.ndim == 3, last
        self.rank = max(x.ndim - 2, 2)
        axes = "DHW"[-self.rank :]
        self.format = f"N{axes}C" if last else f"NC{axes}"

    def lift(self, x: Any, axis: int | None = None) -> Any:
        return self.w.op("unsqueeze", x, self.w.ints([axis or 2 - self.last])) if self.flat else x

    def lower(self, x: Any) -> Any:
        return self.w.op("squeeze", x, self.w.ints([2 - self.last])) if self.flat else x

    def each(self, values: Sequence[Any], partner: Any = 1) -> list[Any]:
        return [partner, *values] if self.flat else list(values)

    def pads(self, padding: Any) -> list[int]:
        return (
            [0] * self.rank
            if padding == "SAME"
            else [each for pair in self.each(padding, (0, 0)) for each in pair]
        )

    def biased(self, y: Any, bias: Any) -> Any:
        if bias is not None:
            shape = [-1] if self.last else [-1, *[1] * self.rank]
            y = self.w.op("add", y, self.w.op("reshape", bias, self.w.ints(shape)))
        return self.lower(y)


def _algorithm(padding: Any) -> str:
    return "SAME" if padding == "SAME" else "EXPLICIT"


@rule
def _conv(
    w: Writer,
    x: Any,
    weight: Any,
    bias: Any,
    *,
    strides: Any,
    padding: Any,
    dilations: Any,
    groups: int,
    last: bool,
) -> Any:
    space = _Spatial(w, x, last)
    y = w.op(
        f"conv{space.rank}d",
        space.lift(x),
        space.lift(weight, 2),
        strides=space.each(strides),
        paddings=space.pads(padding),
        padding_algorithm=_algorithm(padding),
        dilations=space.each(dilations),
        groups=groups,
        data_format=space.format,
    )
    return space.biased(y, bias)


@rule
def _conv_transpose(
    w: Writer,
    x: Any,
    weight: Any,
    bias: Any,
    *,
    strides: Any,
    padding: Any,
    dilations: Any,
    groups: int,
    last: bool,
    extra: Any,
    size: Any,
) -> Any:
    space = _Spatial(w, x, last)
    sizes = space.each(size) if size else []
    refuse_if(space.rank == 3 and any(lates_in(size)), "an output size from a tensor")
    y = w.op(
        f"conv{space.rank}d_transpose",
        space.lift(x),
        space.lift(weight, 2),
        *([w.ints(sizes)] if space.rank == 2 else []),
        **({"output_size": sizes} if space.rank == 3 else {}),
        strides=space.each(strides),
        paddings=space.pads(padding),
        output_padding=space.each(extra, 0) if extra and any(extra) else [],
        padding_algorithm=_algorithm(padding),
        groups=groups,
        dilations=space.each(dilations),
        data_format=space.format,
    )
    return space.biased(y, bias)


def _pool(
    w: Writer,
    x: Any,
    kind: str,
    window: Any,
    strides: Any,
    padding: Any,
    last: bool,
    ceil: bool = False,
    exclusive: bool = True,
) -> Any:
    space = _Spatial(w, x, last)
    adaptive = strides is None
    refuse_if(space.rank == 3 and any(lates_in(window)), "a size from a tensor")
    y = w.op(
        f"pool{space.rank}d",
        space.lift(x),
        *([w.ints(space.each(window))] if space.rank == 2 else []),
        **({"kernel_size": list(window)} if space.rank == 3 else {}),
        strides=[1] * space.rank if adaptive else space.each(strides),
        paddings=[0] * space.rank if adaptive else space.pads(padding),
        ceil_mode=bool(ceil),
        exclusive=bool(exclusive),
        data_format=space.format,
        pooling_type=kind,
        global_pooling=False,
        adaptive=adaptive,
        padding_algorithm=_algorithm(padding),
    )
    return space.lower(y)


@rule
def _max_pool(w: Writer, x: Any, *, mask: bool = False, **geometry: Any) -> Any:
    refuse_if(mask, "return_mask")
    return _pool(w, x, "max", **geometry)


@rule
def _avg_pool(w: Writer, x: Any, *, divisor: Any = None, **geometry: Any) -> Any:
    refuse_if(divisor, "divisor_override")
    return _pool(w, x, "avg", **geometry)


@rule
def _adaptive_avg_pool(w: Writer, x: Any, *, size: Any, last: bool) -> Any:
    refuse_if(None in size, "a size of None")
    return _pool(w, x, "avg", size, None, None, last)


@rule
def _adaptive_max_pool(w: Writer, x: Any, *, size: Any) -> Any:
    refuse_if(None in size or any(lates_in(size)), "a size of None or from a tensor")
    space = _Spatial(w, x, False)
    found = w.op(
        f"max_pool{space.rank}d_with_index",
        space.lift(x),
        kernel_size=space.each(size),
        strides=[1] * space.rank,
        paddings=[0] * space.rank,
        global_pooling=False,
        adaptive=True,
        ceil_mode=False,
    )
    return list(map(space.lower, found))


@rule
def _unfold(w: Writer, x: Any, *, window: Any, strides: Any, pads: Any, dilations: Any) -> Any:
    (top, bottom), (left, right) = pads
    geometry = {"kernel_sizes": window, "strides": strides, "dilations": dilations}
    return w.direct("unfold", x, **geometry, paddings=[top, left, bottom, right])


@rule
def _temporal_shift(w: Writer, x: Any, *, frames: int, ratio: float, last: bool) -> Any:
    attrs = {"seg_num": frames, "shift_ratio": float(ratio)}
    return w.direct("temporal_shift", x, **attrs, data_format="NHWC" if last else "NCHW")


@rule
def _batch_norm_infer(
    w: Writer,
    x: Any,
    mean: Any,
    variance: Any,
    weight: Any,
    bias: Any,
    *,
    epsilon: float,
    last: bool,
) -> Any:
    return w.op(
        "batch_norm",
        x,
        mean,
        variance,
        weight,
        bias,
        is_test=True,
        momentum=0.9,
        epsilon=float(epsilon),
        data_format="NHWC" if last else "NCHW",
        use_global_stats=True,
        trainable_statistics=False,
    )


@rule
def _batch_norm_for_test(w: Writer, *operands: Any, momentum: Hint[float], **attrs: Any) -> Any:
    return _batch_norm_infer(w, *operands, **attrs)


@rule
def _layer_norm(w: Writer, x: Any, *affine: Any, start: int, epsilon: float) -> Any:
    flat = [
        each if each is None or each.ndim == 1 else w.op("reshape", each, w.ints([-1]))
        for each in affine
    ]
    return w.op("layer_norm", x, *flat, epsilon=float(epsilon), begin_norm_axis=start % x.ndim)


@rule
def _group_norm(
    w: Writer, x: Any, weight: Any, bias: Any, *, groups: Any, epsilon: float, last: bool
) -> Any:
    return w.op(
        "group_norm",
        x,
        weight,
        bias,
        epsilon=float(epsilon),
        groups=groups or x.shape[-1 if last else 1],
        data_format="NHWC" if last else "NCHW",
    )


@expansion
def _rms_norm(x: Tensor, weight: Any, bias: Any, *, start: int, epsilon: float) -> Any:
    found = formulas.layer_norm(TENSORS, x, weight, bias, start, epsilon, centre=False)
    return cast_to(found.y, x.dtype)


@expansion
def _normalize(x: Tensor, *, p: float, axis: int, epsilon: float) -> Any:
    refuse_if(not 0 < p < math.inf, f"p={p}")
    return x / ((x.abs() ** p).sum(axis, keepdim=True) ** (1 / p)).clip(min=epsilon)


@rule
def _prelu(w: Writer, x: Any, weight: Any, *, last: bool) -> Any:
    return w.op(
        "prelu",
        x,
        weight,
        data_format="NHWC" if last else "NCHW",
        mode="all" if weight.size == 1 else "channel",
    )


@rule
def _shuffle(w: Writer, x: Any, *, kind: str, factor: int, last: bool) -> Any:
    key = {"pixel_shuffle": "upscale_factor", "pixel_unshuffle": "downscale_factor"}.get(
        kind, "groups"
    )
    return w.op(kind, x, **{key: factor}, data_format="NHWC" if last else "NCHW")


@rule
def _interpolate(
    w: Writer,
    x: Any,
    *,
    size: Any,
    scales: Any,
    mode: str,
    corners: bool,
    align_mode: int,
    last: bool,
    antialias: bool = False,
    recompute: Any = None,
) -> Any:
    refuse_if(
        antialias or recompute or x.ndim == 3 or mode == "area" or any(lates_in(scales)),
        "these settings",
    )
    return w.op(
        f"{mode}_interp",
        x,
        w.tensor(w.ints(size), np.int32) if size else None,
        None,
        None,
        data_format="NHWC" if last else "NCHW",
        out_d=-1,
        out_h=-1,
        out_w=-1,
        scale=[] if size else list(map(float, scales)),
        interp_method=mode,
        align_corners=bool(corners),
        align_mode=align_mode,
    )


@expansion
def _attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Any,
    key: Any,
    *,
    p: Hint[float],
    causal: bool,
    scale: Any,
    weights: bool = False,
) -> Any:
    refuse_if(
        key is not None or causal or q.shape[2] != k.shape[2], "dropout, is_causal or grouped heads"
    )
    q, k, v = (each.transpose([0, 2, 1, 3]) for each in (q, k, v))
    mask = with_heads_axis(mask)
    is_boolean = mask is not None and mask.dtype.kind == "b"
    output, shares = attention_in_steps(
        q,
        k,
        v,
        [] if is_boolean else [mask],
        scale=scale,
        as_bias=cast_to,
        visible=mask if is_boolean else None,
        zero_if_blind=mask is not None,
    )
    output = output.transpose([0, 2, 1, 3])
    return (output, shares) if weights else output


@rule
def _rnn(
    w: Writer,
    x: Any,
    lengths: Any,
    w_ih: Any,
    w_hh: Any,
    b_ih: Any,
    b_hh: Any,
    w_ho: Any,
    *states: Any,
    mode: str,
    reverse: bool,
    time_major: bool,
    zero_padding: bool,
) -> Any:
    refuse_if(
        w_ho is not None or (lengths is not None and not zero_padding),
        "a projection or unpadded outputs",
    )
    # Paddle's operator runs backwards only as the second half of both directions.
    copies, hidden = 1 + reverse, w_hh.shape[1]
    biases = [
        np.zeros(w_hh.shape[0], w_hh.dtype.np) if each is None else each for each in (b_ih, b_hh)
    ]
    x = x if time_major else w.op("transpose", x, perm=[1, 0, 2])
    first = [w.op("stack", [each] * copies, axis=0) for each in states]
    y, _, finals, _ = w.op(
        "rnn",
        x,
        first,
        [w_ih, w_hh] * copies + biases * copies,
        None if lengths is None else w.tensor(lengths, np.int32),
        np.zeros(1, np.uint8),
        dropout_prob=0.0,
        is_bidirec=bool(reverse),
        input_size=w_ih.shape[1],
        hidden_size=hidden,
        num_layers=1,
        mode=mode,
        seed=0,
        is_test=True,
    )
    y = w.sliced(y, [2], [hidden], [2 * hidden], []) if reverse else y
    return [
        y if time_major else w.op("transpose", y, perm=[1, 0, 2]),
        *(w.sliced(each, [0], [copies - 1], [copies], [0]) for each in finals),
    ]


@rule
def _rnn_cell(w: Writer, x: Any, *operands: Any, mode: str) -> Any:
    step = w.op("unsqueeze", x, w.ints([0]))
    attrs = {"reverse": False, "time_major": True, "zero_padding": True}
    return _rnn(w, step, None, *operands, mode=mode, **attrs)[1:]
