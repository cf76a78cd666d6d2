"""Branches and loops on tensors. In dynamic mode they are Python's."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from jax import Array

from ..._core.authoring.args import Name
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.base.hints import Hint
from ..._core.base.namespace import export, refused
from ..._core.engine.kernel import kernel
from ..._core.engine.state import in_dynamic_mode, tracking
from ..._core.engine.tensor import Tensor
from ..._core.graph.control import Values, record_branch, record_loop
from ...autograd.py_layer import PyLayer
from ...tensor.array import TensorArray

Branch = Callable[[], Any]


def _check_callable(function: Any, argument: str) -> None:
    require(
        callable(function), f"{argument} must be callable, got {type(function).__name__}", TypeError
    )


@export
def cond(
    pred: Tensor,
    true_fn: Branch | None = None,
    false_fn: Branch | None = None,
    name: Name = None,
    return_names: Hint[Any] = None,
) -> Any:
    """The result of `true_fn()` if `pred` holds, and else of `false_fn()`."""
    require(
        isinstance(pred, Tensor),
        f"pred must be a Tensor, got {type(pred).__name__}",
        AssertionError if in_dynamic_mode() else TypeError,
    )
    first, second = (function or (lambda: None) for function in (true_fn, false_fn))
    _check_callable(first, "true_fn")
    _check_callable(second, "false_fn")
    if in_dynamic_mode():
        return first() if pred.item() else second()
    return record_branch(pred, lambda: {"the result": first()}, lambda: {"the result": second()})[
        "the result"
    ]


@export
def case(
    pred_fn_pairs: Sequence[tuple[Tensor, Branch]], default: Branch | None = None, name: Name = None
) -> Any:
    """The result of the first function whose predicate holds; else of `default`, or of the last."""
    require(
        isinstance(pred_fn_pairs, list | tuple)
        and all(isinstance(each, tuple) and len(each) == 2 for each in pred_fn_pairs),
        "pred_fn_pairs must be a list of (Tensor, function) tuples",
        TypeError,
    )
    pairs = list(pred_fn_pairs)
    otherwise = pairs.pop()[1] if default is None else default
    _check_callable(otherwise, "default")
    for pred, function in reversed(pairs):
        otherwise = functools.partial(cond, pred, function, otherwise)
    return otherwise()


@export
def switch_case(
    branch_index: Tensor, branch_fns: Any, default: Branch | None = None, name: Name = None
) -> Any:
    """The result of the function with that index; else of `default`, or of the highest."""
    require(
        isinstance(branch_index, Tensor) and branch_index.dtype.is_integer,
        "branch_index must be an integer Tensor",
        TypeError,
    )
    require(
        isinstance(branch_fns, dict | list | tuple),
        "branch_fns must be a dict or a list",
        TypeError,
    )
    items = list(
        branch_fns.items()
        if isinstance(branch_fns, dict)
        else enumerate(branch_fns)
        if all(map(callable, branch_fns))
        else branch_fns
    )
    require(
        all(
            isinstance(each, tuple) and len(each) == 2 and isinstance(each[0], int)
            for each in items
        ),
        "branch_fns must hold (int, function) tuples",
        TypeError,
    )
    require(len(dict(items)) == len(items), "an index is repeated in branch_fns")
    return case(
        [(branch_index == index, function) for index, function in sorted(dict(items).items())],
        default,
    )


While = refused("static.nn.control_flow.While", "use static.nn.while_loop")


@export
def while_loop(
    cond: Callable[..., Tensor],
    body: Callable[..., Any],
    loop_vars: Sequence[Any],
    is_test: Hint[bool] = False,
    name: Name = None,
) -> list[Any]:
    """Replace `loop_vars` by `body(*loop_vars)` while `cond(*loop_vars)` holds."""
    _check_callable(cond, "cond")
    _check_callable(body, "body")
    require(isinstance(loop_vars, list | tuple), "loop_vars must be a list or a tuple", TypeError)
    require(loop_vars, "loop_vars in while_loop should not be empty")

    def step(values: Values) -> tuple[Tensor, Values]:
        result = body(*values.values())
        results = (
            result
            if isinstance(result, list | tuple) and not isinstance(result, TensorArray)
            else [result]
        )
        require(
            len(results) == len(values),
            f"body returned {len(results)} values for {len(values)} loop_vars",
        )
        return cond(*results), dict(zip(values, results, strict=True))

    again, values = (
        cond(*loop_vars),
        {f"loop_vars[{at}]": value for at, value in enumerate(loop_vars)},
    )
    require(
        isinstance(again, Tensor) and again.dtype.kind == "b" and again.size in (1, -1),
        "cond must return a bool Tensor with one element",
        TypeError,
    )
    if not in_dynamic_mode():
        return list(record_loop(again, values, step).values())
    while again.item():
        again, values = step(values)
    return list(values.values())


@export
def static_pylayer(
    forward_fn: Callable[..., Any],
    inputs: Sequence[Tensor],
    backward_fn: Callable[..., Any] | None = None,
    name: Name = None,
) -> Any:
    """`forward_fn(*inputs)`, whose gradients `backward_fn` computes."""
    if backward_fn is None:
        with tracking(False):
            return forward_fn(*inputs)
    methods = {
        "forward": staticmethod(lambda ctx, *given: forward_fn(*given)),
        "backward": staticmethod(lambda ctx, *grads: backward_fn(*grads)),
    }
    result = type("static_pylayer", (PyLayer,), methods).apply(*inputs)  # type: ignore[attr-defined]
    return result[0] if isinstance(result, list | tuple) and len(result) == 1 else result


@kernel(name="assert", effect=True, differentiable=False)
def _assert(condition: Array, *, message: str) -> Array:
    fault(~condition.astype(bool), message)
    return condition


def Assert(
    cond: Tensor, data: Hint[Any] = None, summarize: Hint[int] = 20, name: str | None = None
) -> None:
    """Raise when the graph runs, unless the one element of `cond` holds."""
    require(cond.size in (1, -1), f"a condition has one element, got shape {cond.shape}")
    _assert(cond, message=f"the condition of {name or 'an assertion'} is false")
