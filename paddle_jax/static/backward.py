"""Gradients in a Program: the same walk of the tape, recorded instead of run."""

from __future__ import annotations

from typing import Any

from .._core.authoring.args import as_list
from .._core.base.errors import require, unsupported
from .._core.base.namespace import export
from .._core.engine.tape import run_backward
from .._core.engine.tensor import Tensor
from .program import Program, building_update, default_main_program


def _tensors(program: Program, values: Any) -> list[Tensor]:
    found = [
        program.global_block().var(each) if isinstance(each, str) else each
        for each in as_list(values)
    ]
    require(
        all(isinstance(each, Tensor) for each in found),
        "expected Tensors or their names",
        TypeError,
    )
    return found


@export
def gradients(
    targets: Any, inputs: Any, target_gradients: Any = None, no_grad_set: Any = None
) -> list[Any]:
    """The gradients of `targets` with respect to `inputs`; None for one that is not used."""
    program = default_main_program()
    targets, inputs = _tensors(program, targets), _tensors(program, inputs)
    blocked = [each._live for each in _tensors(program, no_grad_set) if each._live is not None]
    seeds = as_list(target_gradients) or [None] * len(targets)
    require(len(seeds) == len(targets), "target_gradients needs one entry for each target")
    found = run_backward(
        targets,
        seeds,
        [each._live for each in inputs if each._live is not None],
        retain_graph=True,
        create_graph=True,
        blocked=blocked,
    )
    grads = [None if each._live is None else found.get(each._live) for each in inputs]
    for tensor, gradient in zip(inputs, grads, strict=True):
        if gradient is not None:
            gradient.name = f"{tensor.name}@GRAD"
    return grads


@export
def append_backward(
    loss: Tensor,
    parameter_list: Any = None,
    no_grad_set: Any = None,
    callbacks: Any = None,
    checkpoints: Any = None,
    distop_context: Any = None,
) -> list[tuple[Tensor, Tensor]]:
    """Each trainable parameter that `loss` depends on, with its gradient."""
    require(
        isinstance(loss, Tensor), f"loss must be a Tensor, got {type(loss).__name__}", TypeError
    )
    for name, value in {
        "callbacks": callbacks,
        "checkpoints": checkpoints,
        "distop_context": distop_context,
    }.items():
        if value:
            raise unsupported(
                f"append_backward({name}=...)", "gradients are recorded op by op from the tape"
            )
    with building_update(loss) as program:
        parameters = (
            [*program.all_parameters()[::-1], *program.kept_values()]  # Paddle's order.
            if parameter_list is None
            else _tensors(program, parameter_list)
        )
        fed = [
            each for each in program.feed_tensors.values() if not each.stop_gradient
        ]  # Their gradients can be fetched by name.
        grads = gradients(loss, [*parameters, *fed], None, no_grad_set)
    return [
        (parameter, gradient)
        for parameter, gradient in zip(parameters, grads, strict=False)
        if gradient is not None
    ]
