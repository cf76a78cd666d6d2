"""Paddle's older program files: a ProgramDesc message, with blocks of ops on named variables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError

from .._core.base.dtype import as_dtype
from .._core.base.errors import require
from .._core.base.spec import Spec
from ..framework.program_messages import MESSAGES, AttrType
from ..framework.tensor_records import DTYPE_NAMES

_KINDS = MESSAGES["VarType"]
_FIELDS = {
    "INT": "i",
    "FLOAT": "f",
    "STRING": "s",
    "BOOLEAN": "b",
    "LONG": "l",
    "BOOLEANS": "bools",
    "BLOCK": "block_idx",
    "BLOCKS": "blocks_idx",
    "VAR": "var_name",
    "VARS": "vars_name",
}
"""The field of an attribute's value, where it is not the name of its type."""
MOST_NESTED_BLOCKS = 64


class Declared(NamedTuple):
    spec: Spec | None
    """None for anything but a tensor."""
    is_array: bool
    is_stored: bool
    is_trainable: bool
    holds_sequences: bool


@dataclass
class Step:
    type: str
    inputs: dict[str, list[str]]
    """By slot, without the empty ones."""
    outputs: dict[str, list[str]]
    attrs: dict[str, Any]
    computed: dict[str, str | list[str]]
    """The attributes whose values are variables."""
    block: Block | None

    def reads(self) -> Iterator[str]:
        """Also whatever its block reads."""
        for names in (*self.inputs.values(), *self.computed.values()):
            yield from [names] if isinstance(names, str) else names
        for step in self.block.steps if self.block else ():
            yield from step.reads()

    def writes(self) -> Iterator[str]:
        """The variables of its own block, or of those around it, that it may assign."""
        if self.block is None:
            yield from (name for names in self.outputs.values() for name in names)
        else:
            inside = (name for step in self.block.steps for name in step.writes())
            yield from (name for name in inside if name not in self.block.variables)


@dataclass
class Block:
    variables: dict[str, Declared]
    steps: list[Step]

    def blocks(self) -> Iterator[Block]:
        yield self
        for step in self.steps:
            yield from step.block.blocks() if step.block else ()


def decode(data: bytes, label: str) -> Block:
    """The outermost block of the program in a file's bytes. `label` names the file in errors."""
    try:
        program = MESSAGES["ProgramDesc"].FromString(data)
        require(program.blocks and program.IsInitialized(), "parts are missing", DecodeError)
        return _block(dict(enumerate(program.blocks)), 0, 0)
    except (DecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"{label} is cut short, or is not a Paddle program: {error}") from None


def _block(unused: dict[int, Any], index: int, depth: int) -> Block:
    """Each block belongs to one op, so a damaged file cannot send this in circles."""
    require(
        index in unused and depth < MOST_NESTED_BLOCKS, f"block {index} is misplaced", DecodeError
    )
    block = unused.pop(index)
    return Block(
        {_text(each.name): _declared(each) for each in block.vars},
        [_step(each, unused, depth) for each in block.ops],
    )


def _text(value: Any) -> str:
    """Protobuf gives bytes for a string that is not UTF-8."""
    return value if isinstance(value, str) else value.decode()


def _declared(variable: Any) -> Declared:
    kind, dense = variable.type.type, variable.type.dense_tensor
    spec = None
    if kind == _KINDS.DENSE_TENSOR and dense.tensor.data_type in DTYPE_NAMES:
        dtype = as_dtype(DTYPE_NAMES[dense.tensor.data_type]).np
        spec = Spec(tuple(max(size, -1) for size in dense.tensor.dims), dtype)
    # Files from before Paddle 2.2 do not say what is a parameter.
    is_parameter = variable.is_parameter or not variable.HasField("is_parameter")
    return Declared(
        spec,
        kind == _KINDS.DENSE_TENSOR_ARRAY,
        variable.persistable and kind == _KINDS.DENSE_TENSOR,
        is_parameter and not variable.stop_gradient,
        dense.legacy_lod_level > 0,
    )


def _step(op: Any, unused: dict[int, Any], depth: int) -> Step:
    inputs, outputs = (
        {
            _text(each.parameter): list(map(_text, each.arguments))
            for each in slots
            if each.arguments
        }
        for slots in (op.inputs, op.outputs)
    )
    step = Step(_text(op.type), inputs, outputs, {}, {}, None)
    for each in op.attrs:
        kind = AttrType.Name(each.type)
        value = _plain(getattr(each, _FIELDS.get(kind, kind.lower())))
        if kind == "BLOCK":
            step.block = _block(unused, value, depth + 1)
        else:
            (step.computed if kind.startswith("VAR") else step.attrs)[_text(each.name)] = value
    return step


def _plain(value: Any) -> Any:
    if isinstance(value, MESSAGES["Scalar"]):
        return (value.b, value.i, value.r, complex(value.c.r, value.c.i))[value.type - 1]
    if isinstance(value, bytes):
        return _text(value)
    return value if isinstance(value, int | float | str) else list(map(_plain, value))
