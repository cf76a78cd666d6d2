"""Python code that runs in the middle of a Program."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._core.authoring.args import as_list, check_tensor, one_of
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.base.spec import spec_of
from .._core.engine.dispatch import apply
from .._core.engine.op import Op
from .._core.engine.state import state
from .._core.engine.tensor import Tensor
from .._core.graph.block import Block
from .._core.graph.variable import Variable
from ..autograd.py_layer import PyLayer


def _call_on_host(
    function: Callable[..., Any], inputs: Sequence[Tensor], likes: Sequence[Tensor]
) -> Sequence[Tensor]:
    specs = [spec_of(each._value) for each in likes]

    def call(*arrays: Any) -> list[Any]:
        result = function(*map(np.array, arrays))
        results = as_list(result) if specs else []
        require(
            len(results) == len(specs), f"py_func expected {len(specs)} results, got {len(results)}"
        )
        return [
            np.zeros([max(size, 0) for size in spec.shape], spec.dtype)
            if each is None
            else np.array(each, spec.dtype)
            for each, spec in zip(results, specs, strict=True)
        ]

    return apply(
        Op(
            "py_func",
            call,
            host=True,
            effect=True,
            differentiable=False,
            results=list(map(Variable, specs)),
        ),
        inputs,
    )


@export
def py_func(
    func: Callable[..., Any],
    x: Any,
    out: Any,
    backward_func: Callable[..., Any] | None = None,
    skip_vars_in_backward_input: Any = None,
) -> Any:
    """Call `func` on NumPy arrays, and put its results in `out`, which gives their shapes.

    `backward_func` takes `x`, `out` and the gradients of `out`, and returns those of `x`.
    """
    inputs, outputs = as_list(x), as_list(out)
    require(
        all(isinstance(each, Tensor) for each in inputs + outputs),
        "x and out of py_func are Tensors or lists of them",
        TypeError,
    )
    skipped = set(map(id, as_list(skip_vars_in_backward_input)))

    class Call(PyLayer):
        @staticmethod
        def forward(ctx: Any, *given: Tensor) -> Any:
            results = _call_on_host(func, given, outputs)
            ctx.kept = [
                value
                for value, original in zip([*given, *results], inputs + outputs, strict=True)
                if id(original) not in skipped
            ]
            return results

        @staticmethod
        def backward(ctx: Any, *grads: Tensor) -> Any:
            return _call_on_host(backward_func, [*ctx.kept, *grads], inputs)  # type: ignore[arg-type]

    results = (
        as_list(Call.apply(*inputs))
        if backward_func and outputs
        else _call_on_host(func, inputs, outputs)
    )
    for target, result in zip(outputs, results, strict=True):
        target._value, target._edge, target._live = result._value, result._edge, result._live
    return out


def on_each_run(action: Callable[..., Any], tensors: Sequence[Tensor]) -> None:
    """Call `action` with the tensors' values whenever the graph runs."""
    _call_on_host(action, tensors, [])


@export
def Print(
    input: Tensor,
    first_n: int = -1,
    message: str | None = None,
    summarize: int = 20,
    print_tensor_name: bool = True,
    print_tensor_type: bool = True,
    print_tensor_shape: bool = True,
    print_tensor_layout: bool = True,
    print_tensor_lod: bool = True,
    print_phase: str = "both",
) -> Tensor:
    """Print the tensor, its gradient, or both, whenever the Program runs."""
    check_tensor(input, "input", "Print")
    phase = one_of(print_phase.lower(), ("forward", "backward", "both"), "print_phase")

    def report(tensor: Tensor, name: str) -> None:
        count = itertools.count()

        def show(array: Any) -> None:
            values = " ".join(
                f"{each:g}"
                for each in array.ravel()[: None if summarize == -1 else summarize].tolist()
            )
            fields = {
                "lod": print_tensor_lod and "{}",
                "message": message,
                "shape": print_tensor_shape and str(list(array.shape)),
                "layout": print_tensor_layout and "NCHW",
                "dtype": print_tensor_type and array.dtype.name,
                "data": f"[{values}]",
            }
            if first_n < 0 or next(count) < first_n:
                print(
                    *([f"Variable: {name}"] if print_tensor_name else []),
                    *(f"  - {key}: {text}" for key, text in fields.items() if text),
                    sep="\n",
                )

        on_each_run(show, [tensor])

    if phase != "backward":
        report(input, input.name)
    result: Tensor = input.clone()
    if phase != "forward" and not result.stop_gradient and not isinstance(state.mode, Block):
        result.register_hook(lambda grad: report(grad, f"{input.name}@GRAD"))
    return result
