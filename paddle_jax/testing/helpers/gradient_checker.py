"""Checks of first, second and third derivatives against finite differences."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ... import static
from ... import tensor as ops
from ..._core.authoring.args import as_list
from ..._core.base.hints import Hint
from ..._core.engine.dispatch import apply
from ..._core.engine.op import as_tuple
from ..._core.engine.tensor import Tensor
from ..._core.graph.plan import Plan
from ...autograd.backward_mode import grad
from ...cli.compile_setting import testing_xla
from ...static.program import program_of
from .numeric import check_slopes
from .utils import dygraph_guard


def _projected(outputs: Sequence[Tensor | None]) -> Tensor:
    """One number that depends on every element, with fixed random weights."""
    random = np.random.default_rng(1)
    # Squaring keeps the higher derivatives of a linear op from being zero, and so untested.
    return ops.add_n(
        [
            (each * ops.to_tensor(random.uniform(0.5, 1, each.shape), each.dtype))
            .square()
            .sum()
            .astype("float64")
            for each in outputs
            if each is not None
        ]
    )


def _derivatives(
    outputs: Any, inputs: list[Tensor], order: int, differentiate: Callable[..., Any]
) -> list[Tensor]:
    """A number made of the derivatives of `order - 1`, then its gradients."""
    for _ in range(order):
        total = _projected(as_list(outputs))
        outputs = [
            ops.zeros_like(x) if each is None else each
            for x, each in zip(inputs, differentiate(total, inputs), strict=True)
        ]
    return [total, *outputs]


@testing_xla()
def _compare(
    evaluate: Callable[[list[Any]], list[Any]],
    arrays: list[Any],
    eps: float,
    atol: float,
    rtol: float,
    raise_exception: bool,
) -> bool:
    try:
        for at, gradient in enumerate(evaluate(arrays)[1:]):

            def total(value: Any, at: int = at) -> float:
                return float(
                    evaluate(
                        [*arrays[:at], np.asarray(value, arrays[at].dtype), *arrays[at + 1 :]]
                    )[0]
                )

            check_slopes(total, arrays[at], gradient, eps, rtol, f"input {at}", atol)
    except AssertionError as error:
        if raise_exception:
            raise RuntimeError(str(error)) from None
        return False
    return True


def _retaped(program: Any, inputs: list[Tensor], outputs: list[Tensor]) -> list[Tensor]:
    """The outputs with a gradient, although the inputs may have had none when they were used."""
    if not any(each.stop_gradient for each in inputs):
        return outputs
    for each in inputs:
        each.stop_gradient = False
    tensors = {each._value: each for each in inputs}
    for node in Plan(program.nodes, [each._value for each in outputs]).nodes:
        results = apply(node.op, [tensors.get(each, each) for each in node.inputs])
        tensors.update(zip(node.outputs, as_tuple(results), strict=True))
    return [tensors[each._value] for each in outputs]


def _static_check(order: int) -> Callable[..., bool]:
    def check(
        x: Any,
        y: Any,
        x_init: Any = None,
        y_grads: Hint[Any] = None,
        place: Any = None,
        program: Any = None,
        eps: float = 1e-6,
        atol: float = 1e-5,
        rtol: float = 1e-3,
        raise_exception: bool = True,
    ) -> bool:
        inputs, outputs = as_list(x), as_list(y)
        program = program or program_of(outputs[0])
        arrays = [
            np.asarray(each, tensor.dtype.np)
            for each, tensor in zip(as_list(x_init), inputs, strict=True)
        ]
        with static.program_guard(program):
            outputs = _retaped(program, inputs, outputs)
            fetches = _derivatives(outputs, inputs, order, static.gradients)
        executor = static.Executor(place)
        return _compare(
            lambda values: executor.run(
                program,
                {each.name: value for each, value in zip(inputs, values, strict=True)},
                fetches,
            ),
            arrays,
            eps,
            atol,
            rtol,
            raise_exception,
        )

    return check


def _eager_check(order: int) -> Callable[..., bool]:
    def check(
        func: Callable[[list[Tensor]], Any],
        x: Hint[Any],
        y: Hint[Any],
        x_init: Any = None,
        place: Any = None,
        program: Hint[Any] = None,
        eps: float = 1e-6,
        atol: float = 1e-5,
        rtol: float = 1e-3,
        raise_exception: bool = True,
    ) -> bool:
        def evaluate(values: list[Any]) -> list[Any]:
            inputs = [ops.to_tensor(each, place=place, stop_gradient=False) for each in values]
            return [
                each.numpy()
                for each in _derivatives(
                    func(inputs), inputs, order, partial(grad, create_graph=True, allow_unused=True)
                )
            ]

        with dygraph_guard():
            return _compare(
                evaluate,
                [np.asarray(each, np.float64) for each in as_list(x_init)],
                eps,
                atol,
                rtol,
                raise_exception,
            )

    return check


grad_check, double_grad_check, triple_grad_check = map(_static_check, (1, 2, 3))
double_grad_check_for_dygraph, triple_grad_check_for_dygraph = map(_eager_check, (2, 3))
