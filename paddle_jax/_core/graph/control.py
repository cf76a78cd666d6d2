"""Recording a branch or a loop whose condition is a tensor of a graph.

Values are Python structures of tensors, numbers and constants, given by name for error messages.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from ..base.errors import require
from ..base.size import Size
from ..base.spec import Spec, spec_of
from ..engine.basics import cast_to
from ..engine.convert import as_tensor, from_host
from ..engine.dispatch import apply
from ..engine.op import Op
from ..engine.state import running, state
from ..engine.tensor import Tensor
from ..engine.writes import overwrite
from .block import Block, Routine, outside_of
from .control_ops import branch_op, loop_op
from .plan import may_carry_gradient
from .variable import Variable

Values = dict[str, Any]
UNDEFINED: Any = type("Undefined", (), {"__repr__": lambda self: "<undefined>"})()
"""A variable with no value yet. Zeros take its place where a graph needs something."""
_MOST_RECORDINGS = 8


def is_unknown(value: Any) -> bool:
    """Whether it is a tensor whose value only a run of the graph can tell."""
    if not isinstance(value, Tensor) or state.mode is None or not state.mode.symbolic:
        return False
    return not value._current().is_constant


def _flatten(value: Any) -> tuple[list[Any], Any]:
    return jax.tree.flatten(
        list(value) if type(value) is Size else value, lambda each: each is None
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, bool | int | float | np.number | np.bool_)


def _same(first: Any, second: Any) -> bool:
    return first is second or (
        type(first) is type(second)
        and (_is_number(first) or isinstance(first, str))
        and bool(first == second)
    )


def _number_as_tensor(value: Any, other: Any) -> Tensor:
    if isinstance(value, Tensor):
        return value
    if isinstance(other, Tensor) and (
        other.dtype.is_inexact or (other.dtype.is_integer and not isinstance(value, float))
    ):
        return from_host(value, other.dtype)
    return from_host(float(value) if isinstance(other, float) else value)


def _paired(name: str, first: Any, second: Any) -> tuple[list[tuple[Any, Any]], Any]:
    """The leaves of the values that one variable has on two paths, and their structure."""
    (ones, structure), (others, other_structure) = _flatten(first), _flatten(second)
    if first is UNDEFINED:
        ones, structure = [UNDEFINED] * len(others), other_structure
    elif second is UNDEFINED:
        others = [UNDEFINED] * len(ones)
    elif structure != other_structure:
        raise ValueError(
            f"Incompatible values of {name} on the paths of a tensor condition: {structure} and "
            f"{other_structure}"
        )
    pairs = list(zip(ones, others, strict=True))
    for pair in pairs:
        if not (
            _same(*pair)
            or any(each is UNDEFINED for each in pair)
            or all(isinstance(each, Tensor) or _is_number(each) for each in pair)
        ):
            kinds = " and ".join(
                "a Tensor" if isinstance(each, Tensor) else repr(each) for each in pair
            )
            raise ValueError(
                f"Incompatible values of {name} on the paths of a tensor condition: {kinds}. "
                "Only tensors and numbers may differ."
            )
    return pairs, structure


def _joined(name: str, first: Variable, second: Variable) -> Variable:
    """A variable that can stand for either."""
    if first.dtype != second.dtype or len(first.shape) != len(second.shape):
        raise ValueError(
            f"Incompatible values of {name} on the paths of a tensor condition: {first.spec} and "
            f"{second.spec}"
        )
    if _same_shape(first, second):
        return first
    sizes = zip(first.shape, second.shape, strict=True)
    return Variable(Spec(tuple(one if one == other else -1 for one, other in sizes), first.dtype))


def _same_shape(first: Variable, second: Variable) -> bool:
    return [each.shape for each in first.examples] == [each.shape for each in second.examples]


def _check_predicate(predicate: Tensor) -> None:
    require(
        predicate.size in (1, -1), f"a condition must have one element, got shape {predicate.shape}"
    )


def record_branch(predicate: Tensor, *sides: Callable[[], Values]) -> Values:
    """The values of the first function if `predicate` holds, and else of the second."""
    _check_predicate(predicate)
    blocks, found = (Block(), Block()), []
    for block, side in zip(blocks, sides, strict=True):
        with block.recording():
            values = side()
            # Made now, while tensors that the branch wrote to are still on its tape.
            found.append(
                (
                    values,
                    {
                        leaf: block.result(leaf)
                        for value in values.values()
                        for leaf in _flatten(value)[0]
                        if isinstance(leaf, Tensor)
                    },
                )
            )
    columns: list[tuple[str, list[Variable | None]]] = []

    def output(side: int, leaf: Any, other: Any) -> Variable | None:
        if leaf is UNDEFINED:
            return None
        with running(blocks[side]):
            return (
                found[side][1][leaf]
                if isinstance(leaf, Tensor)
                else _number_as_tensor(leaf, other)._current()
            )

    def merge(name: str, first: Any, second: Any) -> Callable[[Sequence[Tensor]], Any]:
        defined = [each for each in (first, second) if each is not UNDEFINED]
        if _same(first, second) or (
            not any(isinstance(each, Tensor) for each in defined) and len(defined) == 1
        ):
            return lambda _: defined[0] if defined else UNDEFINED
        columns.append((name, [output(0, first, second), output(1, second, first)]))
        return operator.itemgetter(len(columns) - 1)

    layout = {}
    for name in found[0][0]:
        pairs, structure = _paired(name, found[0][0][name], found[1][0][name])
        layout[name] = structure, [merge(name, *pair) for pair in pairs]
    written = list(dict.fromkeys([*blocks[0].written, *blocks[1].written]))
    columns += [
        ("a tensor that is written to", [block.read(tensor) for block in blocks])
        for tensor in written
    ]
    both = [(name, first or second, second or first) for name, (first, second) in columns]
    outside = outside_of(*blocks)
    routines = [
        Routine(block, [each for _, pair in columns if (each := pair[side])], outside)
        for side, block in enumerate(blocks)
    ]
    present = [tuple(pair[side] is not None for _, pair in columns) for side in (0, 1)]
    results = [_joined(*each) for each in both]  # type: ignore[arg-type]
    host = not all(each.plan.traceable for each in routines) or not all(
        _same_shape(*each[1:])  # type: ignore[arg-type]
        for each in both
    )
    outputs = apply(branch_op(routines, present, results, host), [predicate, *outside])
    for tensor, value in zip(written, outputs[len(outputs) - len(written) :], strict=True):
        overwrite(tensor, value)
    return {
        name: structure.unflatten([pick(outputs) for pick in picks])
        for name, (structure, picks) in layout.items()
    }


def shaped_like(tensor: Tensor, like: Variable) -> Tensor:
    """The tensor, with some sizes shown as -1."""
    return apply(Op("assign", lambda x: (x,), results=[like]), [tensor])[0]


def _next_start(name: str, start: Any, end: Any, from_number: bool) -> Any:
    """What a loop should start from, given what one pass makes of `start`."""
    if start is UNDEFINED:
        if not isinstance(end, Tensor):
            return end
        return shaped_like(
            from_host(np.zeros([max(size, 0) for size in end.shape], end.dtype.np), end.dtype),
            end._value,
        )
    if not isinstance(start, Tensor):
        return start if _same(start, end) else _number_as_tensor(start, end)
    if not isinstance(end, Tensor):
        return start
    if from_number and end.dtype.is_inexact:
        start = cast_to(start, end.dtype)
    if from_number and end.ndim > start.ndim and -1 not in end.shape:
        start = start.expand(end.shape)
    joined = _joined(
        name, start._current(), Variable(spec_of(end._value), getattr(end._value, "examples", None))
    )
    return start if joined.shape == start._value.shape else shaped_like(start, joined)


def record_loop(
    predicate: Tensor, start: Values, step: Callable[[Values], tuple[Any, Values]]
) -> Values:
    """Repeat `step`, which gives the next predicate and values, while the predicate holds."""
    _check_predicate(predicate)
    numbers = {name for name, value in start.items() if _is_number(value)}
    rewritten: dict[Tensor, Variable] = {}
    for _ in range(_MOST_RECORDINGS):
        block = Block()
        with block.recording():
            block.offer(rewritten)
            inside = {name: _as_parameters(block, value) for name, value in start.items()}
            again, end = step(inside)
            pairs = {name: _paired(name, start[name], end[name]) for name in start}
            carried = [
                (name, first, last)
                for name, (leaves, _) in pairs.items()
                for first, last in leaves
                if isinstance(first, Tensor)
            ]
            outputs = [
                block.result(as_tensor(again)),
                *(block.result(_number_as_tensor(last, first)) for _, first, last in carried),
            ]
        better = {
            name: [_next_start(name, *pair, name in numbers) for pair in leaves]
            for name, (leaves, _) in pairs.items()
        }
        gained = {
            tensor: value
            for tensor, value in block.written.items()
            if tensor.stop_gradient and tensor not in rewritten and may_carry_gradient(value)
        }
        rewritten |= gained
        if not gained and all(
            new is old
            for name, (leaves, _) in pairs.items()
            for new, (old, _) in zip(better[name], leaves, strict=True)
        ):
            break
        start = {name: structure.unflatten(better[name]) for name, (_, structure) in pairs.items()}
    else:
        raise ValueError(
            f"the shapes or dtypes of {', '.join(start)} keep changing in a loop on a tensor"
        )
    results = iter(
        _apply_loop(block, predicate, [(name, first) for name, first, _ in carried], outputs)
    )
    return {
        name: structure.unflatten(
            [next(results) if isinstance(first, Tensor) else first for first, _ in leaves]
        )
        for name, (leaves, structure) in pairs.items()
    }


def _as_parameters(block: Block, value: Any) -> Any:
    leaves, structure = _flatten(value)
    return structure.unflatten(
        [
            block.parameter(block.parent.read(each), state.grad_enabled)  # type: ignore[union-attr]
            if isinstance(each, Tensor)
            else each
            for each in leaves
        ]
    )


def _apply_loop(
    block: Block, predicate: Tensor, carried: list[tuple[str, Tensor]], outputs: list[Variable]
) -> Sequence[Tensor]:
    written = list(block.written)
    for tensor in written:
        block.captured.setdefault(tensor, block.placeholder(block.parent.read(tensor)))  # type: ignore[union-attr]
    outside = outside_of(block)
    body = Routine(block, [*outputs, *block.written.values()], outside)
    count = len(carried)
    slots = [
        *range(count),
        *(count + list(map(id, outside)).index(id(tensor)) for tensor in written),
    ]
    key_slot = None if block.key is None else count + list(map(id, outside)).index(id(block.key))
    ends = list(zip([body.arguments[slot] for slot in slots], body.plan.outputs[1:], strict=True))
    results = [_joined("a tensor that a loop writes to", *pair) for pair in ends]  # type: ignore[arg-type]
    operands = [*(tensor for _, tensor in carried), *outside]
    # XLA cannot run a loop of unknown length backwards.
    tracked = (
        state.grad_enabled
        and not block.hostless
        and any(not each.stop_gradient for each in operands)
    )
    host = tracked or not body.plan.traceable or not all(_same_shape(*pair) for pair in ends)  # type: ignore[arg-type]
    finals = apply(loop_op(body, results, slots, key_slot, host), [predicate, *operands])
    for tensor, value in zip(written, finals[count:], strict=True):
        overwrite(tensor, value)
    return finals[:count]
