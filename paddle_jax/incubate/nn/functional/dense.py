"""Products, activations and norms."""

from __future__ import annotations

from typing import Any

from .... import tensor as ops
from ...._core.authoring.api import api
from ...._core.authoring.args import Name, one_of
from ...._core.base.errors import unsupported
from ...._core.base.hints import Hint
from ...._core.engine.tensor import Tensor
from ....nn import functional as F
from ....nn.functional import formulas, swiglu
from ....nn.functional.formulas import Standardized
from ....nn.functional.namespaces import TENSORS

__all__ = ["swiglu"]


def refuse_given(op: str, **options: Any) -> None:
    """Refuse, by name, the options that are neither None nor False."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise unsupported(f"{op}({name}=...)", "only Paddle's CUDA kernel has it")


def plus(x: Tensor, y: Tensor | None) -> Tensor:
    return x if y is None else x + y


def activated(x: Tensor, name: str | None) -> Tensor:
    if name == "geglu":
        gate, value = x.chunk(2, -1)
        return F.gelu(gate) * value
    name = one_of(
        name or "none",
        ("none", "identity", "gelu", "relu", "silu", "swish", "swiglu"),
        "the activation",
    )
    return x if name in ("none", "identity") else getattr(F, name)(x)


@api
def fused_matmul_bias(
    x: Tensor,
    y: Tensor,
    bias: Tensor | None = None,
    transpose_x: bool = False,
    transpose_y: bool = False,
    name: Name = None,
) -> Tensor:
    """matmul(x, y) + bias."""
    return plus(ops.matmul(x, y, transpose_x, transpose_y), bias)


@api
def fused_linear(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    transpose_weight: bool = False,
    name: Name = None,
) -> Tensor:
    """matmul(x, weight) + bias."""
    return fused_matmul_bias(x, weight, bias, False, transpose_weight)


@api
def fused_linear_activation(
    x: Tensor,
    y: Tensor,
    bias: Tensor,
    trans_x: bool = False,
    trans_y: bool = False,
    activation: str | None = None,
) -> Tensor:
    """activation(matmul(x, y) + bias)."""
    return activated(fused_matmul_bias(x, y, bias, trans_x, trans_y), activation)


@api
def fused_bias_act(
    x: Tensor,
    bias: Tensor | None = None,
    dequant_scales: Any = None,
    shift: Any = None,
    smooth: Any = None,
    act_method: str = "gelu",
    compute_dtype: Hint[str] = "default",
    quant_scale: float = -1,
    quant_round_type: Hint[int] = 0,
    quant_max_bound: Hint[float] = 0,
    quant_min_bound: Hint[float] = 0,
) -> Tensor:
    """activation(x + bias)."""
    refuse_given(
        "fused_bias_act",
        dequant_scales=dequant_scales,
        shift=shift,
        smooth=smooth,
        quant_scale=quant_scale > 0,
    )
    return activated(plus(x, bias), act_method)


@api
def fused_dropout_add(
    x: Tensor,
    y: Tensor,
    p: float = 0.5,
    training: bool = True,
    mode: str = "upscale_in_train",
    name: Name = None,
) -> Tensor:
    """dropout(x) + y."""
    return F.dropout(x, p, training=training, mode=mode) + y


def normalized(
    x: Tensor, weight: Any, bias: Any, epsilon: float, start: int = -1, centre: bool = True
) -> Standardized:
    """The result, and the statistics of each row in at least float32."""
    rows = TENSORS.widened(x.flatten(start))
    weight, bias = (None if each is None else each.astype(rows.dtype) for each in (weight, bias))
    y, mean, variance, scale = formulas.layer_norm(TENSORS, rows, weight, bias, -1, epsilon, centre)
    return Standardized(
        y.astype(x.dtype).reshape_as(x),
        *(None if each is None else each.squeeze(-1) for each in (mean, variance, scale)),
    )


@api
def fused_layer_norm(
    x: Tensor,
    norm_weight: Any,
    norm_bias: Any,
    epsilon: float,
    residual_alpha: float = 1.0,
    begin_norm_axis: int = 1,
    bias: Any = None,
    residual: Any = None,
    quant_scale: float = -1,
    quant_round_type: Hint[int] = 0,
    quant_max_bound: Hint[float] = 0,
    quant_min_bound: Hint[float] = 0,
) -> tuple[Any, ...]:
    """The layer norm of x + bias + residual, that sum, and its means and variances."""
    refuse_given("fused_layer_norm", quant_scale=quant_scale > 0)
    total = plus(x, bias) if residual is None else plus(x, bias) + residual * residual_alpha
    y, mean, variance, _ = normalized(total, norm_weight, norm_bias, epsilon, begin_norm_axis)
    return (
        total if norm_weight is None and norm_bias is None else y,
        None if residual is None else total,
        mean.flatten(),
        variance.flatten(),
    )


@api
def fused_rms_norm(
    x: Tensor,
    norm_weight: Any,
    norm_bias: Any,
    epsilon: float,
    begin_norm_axis: int = 1,
    bias: Any = None,
    residual: Any = None,
    quant_scale: float = -1,
    quant_round_type: Hint[int] = 0,
    quant_max_bound: Hint[float] = 0,
    quant_min_bound: Hint[float] = 0,
) -> tuple[Any, ...]:
    """The RMS norm of x + bias + residual, and that sum."""
    refuse_given("fused_rms_norm", quant_scale=quant_scale > 0)
    total = plus(plus(x, bias), residual)
    y = normalized(total, norm_weight, norm_bias, epsilon, begin_norm_axis, centre=False).y
    return y, None if residual is None else total


@api
def fast_ln(x: Tensor, scale: Tensor, bias: Tensor, epsilon: float = 1e-5) -> tuple[Tensor, ...]:
    """The layer norm, the means, and the inverse standard deviations."""
    found = normalized(x, scale, bias, epsilon)
    return found.y, found.mean, found.scale


@api
def fast_rms_norm(x: Tensor, scale: Tensor, epsilon: float = 1e-5) -> tuple[Tensor, ...]:
    """The RMS norm, and the inverse root mean squares."""
    found = normalized(x, scale, None, epsilon, centre=False)
    return found.y, found.scale


@api
def fused_rms_norm_ext(
    x: Tensor, scale: Tensor, epsilon: float = 1e-5, name: Name = None
) -> tuple[Tensor, ...]:
    """The same as `fast_rms_norm`."""
    return fast_rms_norm(x, scale, epsilon)


@api
def fused_bias_dropout_residual_layer_norm(
    x: Tensor,
    residual: Tensor,
    bias: Any = None,
    ln_scale: Any = None,
    ln_bias: Any = None,
    dropout_rate: float = 0.5,
    ln_epsilon: float = 1e-5,
    training: bool = True,
    mode: str = "upscale_in_train",
    name: Name = None,
) -> Tensor:
    """layer_norm(residual + dropout(x + bias))."""
    return normalized(
        fused_dropout_add(plus(x, bias), residual, dropout_rate, training, mode),
        ln_scale,
        ln_bias,
        ln_epsilon,
    )[0]


@api(in_graphs="float")
def fused_feedforward(
    x: Tensor,
    linear1_weight: Tensor,
    linear2_weight: Tensor,
    linear1_bias: Any = None,
    linear2_bias: Any = None,
    ln1_scale: Any = None,
    ln1_bias: Any = None,
    ln2_scale: Any = None,
    ln2_bias: Any = None,
    dropout1_rate: float = 0.5,
    dropout2_rate: float = 0.5,
    activation: str = "relu",
    ln1_epsilon: float = 1e-5,
    ln2_epsilon: float = 1e-5,
    pre_layer_norm: bool = False,
    training: bool = True,
    mode: str = "upscale_in_train",
    ring_id: int = -1,
    add_residual: bool = True,
    name: Name = None,
) -> Tensor:
    """The feed-forward half of a Transformer layer."""
    refuse_given("fused_feedforward", ring_id=ring_id != -1)
    y = normalized(x, ln1_scale, ln1_bias, ln1_epsilon)[0] if pre_layer_norm else x
    y = F.dropout(
        activated(F.linear(y, linear1_weight, linear1_bias), activation),
        dropout1_rate,
        training=training,
        mode=mode,
    )
    y = F.dropout(
        F.linear(y, linear2_weight, linear2_bias), dropout2_rate, training=training, mode=mode
    )
    y = y + x if add_residual else y
    return y if pre_layer_norm else normalized(y, ln2_scale, ln2_bias, ln2_epsilon)[0]


@api
def cross_entropy_with_softmax_bwd_w_downcast(
    label: Tensor, softmax: Tensor, loss_grad: Tensor, name: Name = None
) -> Tensor:
    """The gradient of the logits, in bfloat16. The label -100 is ignored."""
    label = label.reshape([*softmax.shape[:-1], 1])
    chosen = (ops.arange(softmax.shape[-1], dtype=label.dtype) == label).astype(softmax.dtype)
    return (
        ((softmax - chosen) * loss_grad.reshape_as(label))
        .masked_fill(label == -100, 0)
        .astype("bfloat16")
    )


@api
def embedding_grad_add_to_(
    token_indices: Tensor, main_grad_: Tensor, out_grad: Tensor, name: Name = None
) -> Tensor:
    """Add the gradients of looked-up rows to that of the table, in place."""
    return main_grad_.index_add_(
        token_indices.flatten(), 0, out_grad.flatten(0, -2).astype(main_grad_.dtype)
    )


@api
def fused_swiglu_weighted_bwd(
    o1: Tensor, do2_s: Tensor, unzipped_probs: Tensor, name: Name = None
) -> tuple[Tensor, ...]:
    """For swiglu(o1) * probs: the gradients of `o1` and of the probs, and the result itself."""
    (gate, value), seed = o1.astype("float32").chunk(2, -1), do2_s.astype("float32")
    probs, share = unzipped_probs.reshape([*gate.shape[:-1], 1]), gate.sigmoid()
    slopes = [value * share * (1 + gate * (1 - share)), gate * share]
    output = slopes[1] * value
    return (
        ops.concat([each * seed * probs for each in slopes], -1).astype(o1.dtype),
        (seed * output).sum(-1).reshape_as(unzipped_probs),
        (output * probs).astype(o1.dtype),
    )
