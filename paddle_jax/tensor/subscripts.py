"""Whether the caller of `Tensor.__index__` may be NumPy, choosing how to index an array.

NumPy takes whatever has an `__index__` for an integer, so a vector of one element must refuse it
in `array[t]` to keep its axis. Everywhere else, as in `range(t)`, `items[t]` and `array[:t]`, it
can serve as its element. Python does not say who asks, so we read the caller's instruction.
"""

from __future__ import annotations

import dis
import functools
import inspect
from collections import ChainMap
from collections.abc import Sequence
from types import CodeType, FrameType
from typing import Any

# What is known of an operand: a dotted name, a list of the operands in a tuple, or one of these.
_UNKNOWN, _NO_ARRAY = object(), object()

_LOADS = ("LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL", "LOAD_NAME")
_LITERALS = ("LOAD_CONST", "LOAD_SMALL_INT", "BUILD_SLICE", "BUILD_LIST", "LIST_EXTEND")


def may_index_array(frame: FrameType, tensor: object) -> bool:
    """True at a subscript, unless it is of a sequence or the tensor only bounds a slice."""
    operands = _subscript_at(frame.f_code, frame.f_lasti)
    if operands is None:
        return False
    container, key = operands
    if container is _NO_ARRAY or isinstance(_value_of(container, frame), Sequence):
        return False
    values = [_value_of(each, frame) for each in (key if isinstance(key, list) else [key])]
    return any(each is _UNKNOWN or each is tensor or isinstance(each, tuple) for each in values)


def _value_of(operand: Any, frame: FrameType) -> Any:
    """Looks names up without running any of the caller's code."""
    if not isinstance(operand, str):
        return _NO_ARRAY if operand is _NO_ARRAY else _UNKNOWN
    name, *attributes = operand.split(".")
    value = ChainMap(frame.f_locals, frame.f_globals).get(name, _UNKNOWN)
    for attribute in attributes:
        value = inspect.getattr_static(value, attribute, _UNKNOWN)
    return _UNKNOWN if hasattr(type(value), "__get__") else value


@functools.lru_cache(maxsize=256)
def _subscript_at(code: CodeType, offset: int) -> tuple[Any, Any] | None:
    """The container and the key, if the instruction is a subscript."""
    *before, current = (each for each in dis.get_instructions(code) if each.offset <= offset)
    if not current.opname.endswith("_SUBSCR") and current.argrepr != "[]":
        return None
    stack: list[Any] = []
    for instruction in before:
        stack = _after(instruction, [] if instruction.is_jump_target else stack)
    container, key = [_UNKNOWN, _UNKNOWN, *([] if current.is_jump_target else stack)][-2:]
    return container, key


def _after(instruction: dis.Instruction, stack: list[Any]) -> list[Any]:
    """The top of the stack once the instruction has run."""
    name, count, argument = instruction.opname, instruction.arg or 0, instruction.argval
    growth = dis.stack_effect(instruction.opcode, instruction.arg)
    stack = [_UNKNOWN] * (max(3, -growth + 1) - len(stack)) + stack
    if name in ("EXTENDED_ARG", "NOP"):
        return stack
    if name.startswith(_LOADS):
        loaded = list(argument) if isinstance(argument, tuple) else [argument]
        return stack + (loaded if len(loaded) == growth else [_UNKNOWN] * growth)
    if name == "LOAD_ATTR" and not growth and isinstance(stack[-1], str):
        return [*stack[:-1], f"{stack[-1]}.{argument}"]
    if name == "COPY" and count <= len(stack):
        return [*stack, stack[-count]]
    if name == "SWAP" and count <= len(stack):
        stack[-1], stack[-count] = stack[-count], stack[-1]
        return stack
    kept = (stack + [_UNKNOWN] * growth)[: len(stack) + growth - 1]
    if name == "BUILD_TUPLE":
        return [*kept, stack[len(kept) :]]
    return [*kept, _NO_ARRAY if name in _LITERALS else _UNKNOWN]
