"""Running a .pdmodel on Tensors: its variables, branches, loops and tensor arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .. import tensor as ops
from .._core.base.errors import precondition_not_met, require, unsupported
from .._core.base.spec import Spec
from .._core.engine.tensor import Tensor
from .._core.graph.control import UNDEFINED, is_unknown, record_branch, record_loop
from ..static.host_ops import Print
from ..static.nn.control_flow import Assert
from . import pdmodel_operators
from .pdmodel import Block, Step


class Values(dict[str, Any]):
    """The variables: tensors, and tuples for tensor arrays."""

    def __missing__(self, name: str) -> Any:
        raise precondition_not_met(f"the program reads {name} before anything has assigned it")

    def of(self, step: Step, slot: str) -> Any:
        return self[step.inputs[slot][0]]

    def among(self, names: Sequence[str]) -> dict[str, Any]:
        return {name: self.get(name, UNDEFINED) for name in names}

    def assign(self, found: Mapping[str, Any]) -> Values:
        self.update((name, each) for name, each in found.items() if each is not UNDEFINED)
        return self


class PdmodelInterpreter:
    def __init__(self, program: Block, label: str) -> None:
        self._program = program
        blocks = list(program.blocks())
        steps = [step for block in blocks for step in block.steps]
        declared = {name: each for block in blocks[::-1] for name, each in block.variables.items()}
        read = {name for step in steps if step.block is None for name in step.reads()}
        sequences = {name for name, each in declared.items() if each.holds_sequences}
        unknown = {
            each
            for step in steps
            if step.type not in _STRUCTURE
            for each in pdmodel_operators.obstacles(step, read, sequences)
        }
        if unknown:
            raise unsupported(
                f"loading {label}", f"it uses the operators {', '.join(sorted(unknown))}"
            )

        def specs(names: Sequence[str]) -> list[Spec]:
            found = [declared[name].spec if name in declared else None for name in names]
            require(all(found), f"{label} is damaged: it lacks the types of {names}", ValueError)
            return found  # type: ignore[return-value]

        require(all(map(_is_whole, steps)), f"{label} is damaged: an op lacks parts", ValueError)
        feeds, self.output_names = _columns(program, "feed"), _columns(program, "fetch")
        require(self.output_names, f"{label} has no outputs, so it is not an export", ValueError)
        stored = [name for name, each in declared.items() if each.is_stored]
        self.inputs = dict(zip(feeds, specs(feeds), strict=True))
        self.stored = dict(zip(stored, specs(stored), strict=True))
        self.output_specs = specs(self.output_names)
        statistics = {name for step in steps for name in step.writes()}
        self.trainable = [
            name
            for name, spec in self.stored.items()
            if declared[name].is_trainable and spec.dtype.kind in "fcV" and name not in statistics
        ]
        self.is_dynamic = len(blocks) > 1 or any(each.is_array for each in declared.values())
        last_uses = {
            name: at
            for at, step in enumerate(program.steps)
            for name in (*step.reads(), *step.writes())
        }
        self._finished: list[list[str]] = [[] for _ in program.steps]
        for name in last_uses.keys() - set(self.output_names):
            self._finished[last_uses[name]].append(name)

    def __call__(self, state: Mapping[str, Tensor], inputs: Sequence[Tensor]) -> list[Tensor]:
        values = Values(_empty_arrays(self._program), **state)
        values.update(zip(self.inputs, inputs, strict=True))
        for step, finished in zip(self._program.steps, self._finished, strict=True):
            _run(step, values)
            for name in finished:
                values.pop(name, None)
        return [values[name] for name in self.output_names]


def _columns(program: Block, kind: str) -> list[str]:
    """The variables that are fed or fetched, in order."""
    steps = [each for each in program.steps if each.type == kind]
    steps.sort(key=lambda each: each.attrs["col"])
    return [(each.outputs["Out"] if kind == "feed" else each.inputs["X"])[0] for each in steps]


def _is_whole(step: Step) -> bool:
    """The operators check their own arguments; these are the ops that need a block or a column."""
    if step.type in ("feed", "fetch"):
        return "X" in step.inputs and "Out" in step.outputs and type(step.attrs.get("col")) is int
    return (step.block is not None) == step.type.startswith(("while", "conditional_block"))


def _empty_arrays(block: Block) -> dict[str, Any]:
    return {name: () for name, each in block.variables.items() if each.is_array}


def _run(step: Step, values: Values) -> None:
    own = _STRUCTURE.get(step.type)
    if own is None and step.type in _ON_ARRAYS:
        slot, function = _ON_ARRAYS[step.type]
        own = function if isinstance(values.of(step, slot), tuple) else None
    try:
        if own is None:
            values.update(pdmodel_operators.call(step, values))
        elif (result := own(step, values)) is not None:
            values[step.outputs["Y" if step.type == "stack" else "Out"][0]] = result
    except Exception as error:
        error.add_note(f"In the program's op {step.type}, which gives {step.outputs}.")
        raise


def _enter(block: Any, values: Values) -> Values:
    """Run a block, whose own variables hide those around it and end with it."""
    own = [name for name, each in block.variables.items() if not each.is_stored]
    hidden = {name: values.pop(name) for name in own if name in values}
    values.update(_empty_arrays(block))
    for step in block.steps:
        _run(step, values)
    for name in own:
        values.pop(name, None)
    return values.assign(hidden)


def _conditional_block(step: Step, values: Values) -> None:
    if not step.attrs.get("is_scalar_condition"):
        condition: Any = all(values[name].size for name in step.inputs.get("Input", ()))
    elif is_unknown(condition := values.of(step, "Cond")):
        names = list(dict.fromkeys(step.writes()))
        sides = lambda: _enter(step.block, Values(values)).among(names), lambda: values.among(names)
        values.assign(record_branch(condition, *sides))
        return
    if condition:
        _enter(step.block, values)


def _select_input(step: Step, values: Values) -> Any:
    mask, names = values.of(step, "Mask"), step.inputs["X"]
    if not is_unknown(mask):
        return values[names[int(mask)]]
    second, first = names
    return record_branch(mask, lambda: {"it": values[first]}, lambda: {"it": values[second]})["it"]


def _while(step: Step, values: Values) -> None:
    [condition], names = step.inputs["Condition"], list(dict.fromkeys(step.writes()))

    def advance(carried: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        after = _enter(step.block, Values(values).assign(carried))
        return after[condition], after.among(names)

    while not is_unknown(values[condition]):
        if not values[condition]:
            return
        _enter(step.block, values)
    values.assign(record_loop(values[condition], values.among(names), advance))


def _position(index: Any) -> int:
    if is_unknown(index):
        raise unsupported(
            "a tensor array of a .pdmodel at a computed index, in a whole graph",
            "call the loaded model eagerly, or through paddle.inference",
        )
    return int(index)


def _write_to_array(step: Step, values: Values) -> tuple[Any, ...]:
    array, at = values[step.outputs["Out"][0]], _position(values.of(step, "I"))
    return (*array[:at], *[None] * (at - len(array)), values.of(step, "X"), *array[at + 1 :])


def _tensor_array_to_tensor(step: Step, values: Values) -> Tensor:
    array, axis = values.of(step, "X"), step.attrs.get("axis", 0)
    is_stacked = step.attrs.get("use_stack", step.type == "stack")
    require(array, "an empty tensor array cannot be joined")
    for name in step.outputs.get("OutIndex", ()):
        sizes = [ops.shape(each.unsqueeze(axis) if is_stacked else each)[axis] for each in array]
        values[name] = ops.stack(sizes).astype("int32")
    return (ops.stack if is_stacked else ops.concat)(list(array), axis)


def _slice_of_array(step: Step, values: Values) -> Any:
    def bound(name: str) -> int:
        slots = step.inputs.keys() & {f"{name}Tensor", f"{name}TensorList"}
        return _position(values.of(step, min(slots))) if slots else step.attrs[name.lower()][0]

    array, start = values.of(step, "Input"), bound("Starts")
    return array[start] if step.attrs.get("decrease_axis") else array[start : bound("Ends")]


def _assert(step: Step, values: Values) -> None:
    Assert(values.of(step, "Cond"), [values[each] for each in step.inputs.get("Data", ())])


Handler = Callable[[Step, Values], Any]
_STRUCTURE: dict[str, Handler] = {
    "feed": lambda *_: None,
    "fetch": lambda *_: None,
    "conditional_block": _conditional_block,
    "conditional_block_infer": _conditional_block,
    "select_input": _select_input,
    "while": _while,
    "write_to_array": _write_to_array,
    "read_from_array": lambda step, values: values.of(step, "X")[_position(values.of(step, "I"))],
    "lod_array_length": lambda step, values: ops.full([1], len(values.of(step, "X")), "int64"),
    "tensor_array_to_tensor": _tensor_array_to_tensor,
    "assert": _assert,
    "print": lambda step, values: Print(values.of(step, "In"), message=step.attrs.get("message")),
}
"""The ops that are not in the table. Each gives its output `Out`, if it has one."""
_ON_ARRAYS: dict[str, tuple[str, Handler]] = {
    "assign": ("X", lambda step, values: values.of(step, "X")),
    "slice": ("Input", _slice_of_array),
    "stack": ("X", _tensor_array_to_tensor),
}
"""Operators that may be given a tensor array, and its slot."""
