"""Tables of a network's layers: shapes, parameters and operations."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import nn
from .. import tensor as ops
from .._core.base.dtype import default_dtype
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.deferred.recorder import deferring
from .._core.engine.state import tracking
from .._core.engine.tensor import Tensor
from ..jit.recording import flatten
from ..static.input import InputSpec


class _Call(NamedTuple):
    layer: Any
    inputs: tuple[Any, ...]
    output: Any

    def row(self) -> list[Any]:
        shapes = [
            [list(each.shape) for each in flatten(side)[0] if isinstance(each, Tensor)]
            for side in (self.inputs, self.output)
        ]
        number = int(self.layer.full_name().rpartition("_")[2]) + 1
        return [
            f"{type(self.layer).__name__}-{number}",
            shapes[0],
            shapes[1][0] if len(shapes[1]) == 1 else shapes[1],
            f"{sum(each.size for each in self.layer.parameters(include_sublayers=False)):,}",
        ]


def _calls(net: Any, inputs: Any) -> list[_Call]:
    calls: list[_Call] = []
    layers = net.sublayers(include_self=True)
    with contextlib.ExitStack() as undo:
        for layer in layers:
            undo.callback(setattr, layer, "training", layer.training)
            layer.training = False
            # A fused RNN is a list of layers that it never calls.
            if getattr(layer, "could_use_cudnn", False) or (
                not isinstance(layer, nn.Sequential | nn.LayerList)
                and (layer is not net or len(layers) == 1)
            ):
                undo.callback(
                    layer.register_forward_post_hook(
                        lambda *call: calls.append(_Call(*call))
                    ).remove
                )
        with deferring(), tracking(False):
            net(*inputs)
    return calls


def _print_table(header: list[str], rows: list[list[Any]]) -> None:
    cells = [[str(each) for each in row] for row in [header, *rows]]
    widths = [max(map(len, column)) + 4 for column in zip(*cells, strict=True)]
    lines = [
        "".join(cell.center(width) for cell, width in zip(row, widths, strict=True))
        for row in cells
    ]
    print("-" * sum(widths), lines[0], "=" * sum(widths), *lines[1:], "=" * sum(widths), sep="\n")


def _sample_inputs(input_size: Any, dtypes: Any) -> list[Tensor]:
    several = isinstance(input_size, list | tuple) and isinstance(
        input_size[0], list | tuple | InputSpec
    )
    sizes = input_size if several else [input_size]
    kinds = dtypes if isinstance(dtypes, list | tuple) else [dtypes] * len(sizes)
    specs = [
        size
        if isinstance(size, InputSpec)
        else InputSpec(np.atleast_1d(size).tolist(), kind or default_dtype())
        for size, kind in zip(sizes, kinds, strict=True)
    ]
    return [
        ops.zeros([1 if size == -1 else size for size in each.shape], each.dtype) for each in specs
    ]


@export
def summary(
    net: Any, input_size: Any = None, dtypes: Any = None, input: Any = None
) -> dict[str, int]:
    """Print each layer's shapes and parameter count, and return the totals."""
    require(
        input_size is not None or input is not None,
        "input_size and input cannot be None at the same time",
    )
    _print_table(
        ["Layer (type)", "Input Shape", "Output Shape", "Param #"],
        [
            each.row()
            for each in _calls(
                net, _sample_inputs(input_size, dtypes) if input is None else [input]
            )
        ],
    )
    total, trainable = (
        sum(each.size for each in net.parameters()),
        sum(each.size for each in net.parameters() if not each.stop_gradient),
    )
    print(
        f"Total params: {total:,}\nTrainable params: {trainable:,}\nNon-trainable params: "
        f"{total - trainable:,}"
    )
    return {"total_params": total, "trainable_params": trainable}


def _operations(call: _Call, custom_ops: Mapping[type, Callable[..., None]]) -> int:
    layer, x, y = call.layer, call.inputs[0] if call.inputs else None, call.output
    kind = type(layer).__name__
    if type(layer) in custom_ops:
        vars(layer)["total_ops"] = 0
        custom_ops[type(layer)](*call)
        return int(layer.total_ops)
    if re.fullmatch(r"Conv\dD(Transpose)?", kind):
        return int(
            y.size
            * (
                x.shape[1] // layer._groups * math.prod(layer.weight.shape[2:])  # type: ignore[union-attr]
                + (layer.bias is not None)
            )
        )
    if re.fullmatch(r"AdaptiveAvgPool\dD", kind):
        return int(
            y.size
            * (
                math.prod(
                    wide // narrow
                    for wide, narrow in zip(x.shape[2:], y.shape[2:], strict=True)  # type: ignore[union-attr]
                )
                + 1
            )
        )
    if kind == "Linear":
        return int(y.size * layer.weight.shape[0])
    return (
        2 * y.size
        if kind in ("BatchNorm", "BatchNorm2D")
        else y.size
        if re.fullmatch(r"LeakyReLU|AvgPool\dD", kind)
        else 0
    )


@export
def flops(
    net: Any,
    input_size: Sequence[int],
    custom_ops: Mapping[type, Callable[..., None]] | None = None,
    print_detail: bool = False,
) -> int:
    """The multiply-adds of one forward pass, as Paddle counts them."""
    require(isinstance(net, nn.Layer), f"flops takes a Layer, got {type(net).__name__}", TypeError)
    calls = [
        each for each in _calls(net, _sample_inputs(input_size, None)) if not each.layer._sub_layers
    ]
    counts = [_operations(each, custom_ops or {}) for each in calls]
    if print_detail:
        _print_table(
            ["Layer Name", "Input Shape", "Output Shape", "Params", "Flops"],
            [[*call.row(), count] for call, count in zip(calls, counts, strict=True)],
        )
    print(
        f"Total Flops: {sum(counts)}     Total Params: "
        f"{sum(each.size for each in net.parameters())}"
    )
    return sum(counts)
