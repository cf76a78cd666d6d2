"""Layer functions with PyTorch's signatures."""

from __future__ import annotations

from typing import Any

from ..._core.authoring.args import as_ints, spread
from ..._core.base.dtype import DTypeLike
from ..._core.base.errors import require
from ..._core.engine.tensor import Tensor
from ...nn import functional as F
from ...nn.functional.activation import torch_softmax
from ..functions import delivered, torch_style


@torch_style("data_format", "pad_from_left_axis")
def pad(input: Tensor, pad: Any, mode: str = "constant", value: float = 0.0) -> Tensor:
    """`pad` holds pairs of amounts, from the last axis backwards."""
    amounts = as_ints(pad)
    require(
        len(amounts) % 2 == 0 and len(amounts) <= 2 * input.ndim,
        f"cannot pad a {input.ndim}-D tensor by {list(amounts)}",
    )
    if mode == "constant":
        return F.pad(
            input,
            [*amounts, *[0] * (2 * input.ndim - len(amounts))],
            mode,
            value,
            pad_from_left_axis=False,
        )
    require(
        2 <= input.ndim <= 5, f"{mode} padding takes 2-D to 5-D tensors, got shape {input.shape}"
    )
    extra = list(range(5 - input.ndim))
    padded = F.pad(
        input.unsqueeze(extra) if extra else input,
        [*amounts, *[0] * (6 - len(amounts))],
        mode,
        data_format="NCDHW",
    )
    return padded.squeeze(extra) if extra else padded


@torch_style()
def softmax(
    input: Tensor,
    dim: int | None = None,
    dtype: DTypeLike | None = None,
    *,
    out: Tensor | None = None,
) -> Any:
    return delivered(torch_softmax(input, dim, dtype), out)


@torch_style()
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`weight` is [out_features, in_features]."""
    return F.linear(input, weight.t(), bias)


@torch_style("training")
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """On [batch, heads, length, features]."""
    require(
        not (is_causal and attn_mask is not None),
        "give attn_mask or is_causal, not both",
        RuntimeError,
    )
    query, key, value = (each.swapaxes(-3, -2) for each in (query, key, value))
    return F.scaled_dot_product_attention(
        query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
    ).swapaxes(-3, -2)


@torch_style("kernel_sizes", "dilations", "paddings", "strides")
def unfold(
    input: Tensor, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1
) -> Tensor:
    return F.unfold(  # type: ignore[call-overload]
        input,
        *(
            list(spread(each, 2, "a setting of unfold"))
            for each in (kernel_size, stride, padding, dilation)
        ),
    )
