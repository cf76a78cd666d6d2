"""Operators that Paddle's passes put in the place of several others."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .. import tensor as ops
from .._core.authoring.args import one_of
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from .table import LEGACY, op


@op("* Input W Bias")
def fc(
    input: Tensor,
    w: Tensor,
    bias: Tensor | None = None,
    in_num_col_dims: int = 1,
    activation_type: str = "",
    padding_weights: bool = False,
) -> Tensor:
    """With `padding_weights`, `w` has four more rows and columns than it uses."""
    w = w[:-4, :-4] if padding_weights else w
    out = F.linear(input.flatten(in_num_col_dims), w, None if bias is None else bias.flatten())
    return F.relu(out) if one_of(activation_type, ("", "relu"), "activation_type") else out


@op("* X W Bias -> ReluOut Out")
def fusion_repeated_fc_relu(
    x: Tensor, w: Sequence[Tensor], bias: Sequence[Tensor]
) -> tuple[list[Tensor], Tensor]:
    found = [x := fc(x, *pair, 1, "relu") for pair in zip(w, bias, strict=True)]
    return found[:-1], found[-1]


@op("* X Y -> SquaredX SquaredY SquaredXY Out")
def fusion_squared_mat_sub(x: Tensor, y: Tensor, scalar: float = 1.0) -> tuple[Tensor, ...]:
    xx, yy, both = x.square(), y.square(), (x @ y).square()
    return xx, yy, both, (both - xx @ yy) * scalar


@op("* X")
def fusion_transpose_flatten_concat(
    x: Sequence[Tensor], trans_axis: Sequence[int], flatten_axis: int, concat_axis: int
) -> Tensor:
    moved = [each.transpose(trans_axis).unsqueeze(0) for each in x]
    return ops.concat([each.flatten(0, flatten_axis).flatten(1) for each in moved], concat_axis)


@op("* X Y -> Out IntermediateOut")
def fused_elemwise_activation(
    x: Tensor,
    y: Tensor,
    functor_list: Sequence[str],
    axis: int = -1,
    scale: float = 0.0,
    save_intermediate_out: Hint[bool] = False,
) -> tuple[Tensor, Tensor]:
    """The functors name a binary and a unary op, the outer one first."""

    def named(name: str) -> Callable[..., Tensor]:
        attrs = {"axis": axis, "scale": scale, "approximate": True}
        operator = LEGACY[one_of(name, LEGACY, "a functor")].operator
        return lambda *operands: operator(operands, attrs)[0]

    outer, inner = map(named, functor_list)
    if functor_list[0].startswith("elementwise_"):
        return outer(x, middle := inner(y)), middle
    return outer(middle := inner(x, y)), middle


@op("* X Mask")
def fused_softmax_mask(x: Tensor, mask: Tensor) -> Tensor:
    return F.softmax(x + mask)
