"""The operators of pooling and unpooling."""

from __future__ import annotations

from typing import Any

from .._core.authoring.args import as_ints
from .._core.base.errors import unsupported
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from .network import Ints, layout_of, padding_of
from .table import op


@op("* X ksize=kernel_size", also="pool3d")
def pool2d(
    x: Tensor,
    kernel_size: Any,
    strides: Any = 1,
    paddings: Ints = (0,),
    ceil_mode: bool = False,
    exclusive: bool = True,
    data_format: str = "NCHW",
    pooling_type: str = "max",
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT",
) -> Tensor:
    rank, layout = x.ndim - 2, layout_of(data_format, x)
    size = [1] * rank if global_pooling else list(as_ints(kernel_size))
    if adaptive or global_pooling:
        last = layout[1] != "C"
        pooled = getattr(F, f"adaptive_{pooling_type}_pool{rank}d")(
            x.moveaxis(-1, 1) if last else x, size
        )
        return pooled.moveaxis(1, -1) if last else pooled
    extra = {"exclusive": exclusive} if pooling_type == "avg" else {}
    padding = 0 if padding_algorithm == "VALID" else padding_of(paddings, padding_algorithm)
    return getattr(F, f"{pooling_type}_pool{rank}d")(
        x, size, strides, padding, ceil_mode=ceil_mode, data_format=layout, **extra
    )


@op("* X ksize=kernel_size -> Out Mask", also="max_pool3d_with_index")
def max_pool2d_with_index(
    x: Tensor,
    kernel_size: Ints,
    strides: Any = 1,
    paddings: Ints = (0,),
    global_pooling: bool = False,
    adaptive: bool = False,
    ceil_mode: bool = False,
) -> Any:
    rank = x.ndim - 2
    if adaptive and global_pooling:  # Paddle then takes the whole size for that of the output.
        kernel_size, global_pooling = x.shape[2:], False
    if adaptive or global_pooling:
        return tuple(
            getattr(F, f"adaptive_max_pool{rank}d")(x, 1 if global_pooling else kernel_size, True)
        )
    return tuple(
        getattr(F, f"max_pool{rank}d")(x, kernel_size, strides, list(paddings), True, ceil_mode)
    )


@op("* X ksize=kernel_size -> out")
def lp_pool2d(
    x: Tensor,
    kernel_size: Any,
    strides: Any = 1,
    paddings: Ints = (0,),
    ceil_mode: bool = False,
    exclusive: Hint[bool] = True,
    data_format: str = "NCHW",
    pooling_type: Hint[str] = "",
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT",
    norm_type: float = 0.0,
) -> Tensor:
    if adaptive:
        raise unsupported("lp_pool2d(adaptive=True)", "give the size of its window")
    layout, padding = layout_of(data_format, x), padding_of(paddings, padding_algorithm)
    if global_pooling:
        kernel_size, padding = [x.shape[layout.index(each)] for each in "HW"], 0
    return F.lp_pool2d(
        x, norm_type, list(as_ints(kernel_size)), strides, padding, ceil_mode, layout
    )


@op("* x -> out mask", also="fractional_max_pool3d")
def fractional_max_pool2d(
    x: Tensor,
    output_size: Any,
    kernel_size: Any = None,
    random_u: float | None = 0.0,
    return_mask: Hint[bool] = True,
) -> Any:
    pool = F.fractional_max_pool3d if x.ndim == 5 else F.fractional_max_pool2d
    size = kernel_size if kernel_size and any(kernel_size) else None
    return tuple(pool(x, output_size, size, random_u or None, True))


@op("* X Indices paddings=padding", also="unpool3d")
def unpool(
    x: Tensor,
    indices: Tensor,
    ksize: Any,
    strides: Any,
    padding: Any,
    output_size: Any = None,
    data_format: str = "NCHW",
) -> Tensor:
    function = F.max_unpool3d if x.ndim == 5 else F.max_unpool2d
    return function(
        x,
        indices,
        ksize,
        strides,
        padding,
        layout_of(data_format, x),
        output_size if output_size is None else as_ints(output_size),
    )
