"""The table, and the two ways of calling its operators: by position, and by legacy names."""

from __future__ import annotations

import functools
import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from .._core.base.errors import require, unsupported
from ..framework.tensor_records import DTYPE_NAMES

HINTS = re.compile(
    r"use_(mkldnn|onednn|cudnn|quantizer)|(mkldnn|onednn)_data_type|force_cpu|is_test|place(_type)?|struct_name|op_(callstack|role\w*|device|namescope|dist_attr)|with_quant_attr|stop_gradient|chunk_id|infer_flags"
)
"""Attributes that only steer Paddle's own runtime."""
_DTYPE_NAMES = DTYPE_NAMES | {-1: None}


@dataclass(frozen=True)
class Operator:
    name: str
    function: Callable[..., Any]
    """It has the parameters of Paddle's C++ function; keyword-only ones are for legacy callers."""
    shown: int | None = None
    """How many outputs `_C_ops` returns, where the rest only serve Paddle's backward pass."""
    writes: tuple[str, ...] = ()
    """The parameters that the in-place form writes its outputs to; by default the first."""

    @functools.cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    def __call__(self, operands: Sequence[Any], attrs: Mapping[str, Any]) -> tuple[Any, ...]:
        """Every output. The operands fill, in order, the parameters that `attrs` leaves open."""
        open_ = [name for name in self.parameters if name not in attrs]
        require(
            len(operands) <= len(open_),
            f"{self.name} takes {list(self.parameters)}, got {len(operands)} operands",
            TypeError,
        )
        given = dict(zip(open_, operands, strict=False)) | {
            key: value for key, value in attrs.items() if key in self.parameters
        }
        for key in given.keys() & {"dtype", "out_dtype"}:
            if isinstance(given[key], int):
                require(given[key] in _DTYPE_NAMES, f"{given[key]} is not the number of a dtype")
                given[key] = _DTYPE_NAMES[given[key]]
        if given.get("multi_precision") is False:
            given["master_param"] = None
        for key, parameter in self.parameters.items():
            if (
                key not in given
                and parameter.default is parameter.empty
                and parameter.kind is parameter.POSITIONAL_OR_KEYWORD
            ):
                raise TypeError(f"the operator {self.name} needs {key!r}")
        result = self.function(**given)
        return tuple(result) if isinstance(result, tuple) else (result,)

    def unknown(self, attrs: Iterable[str]) -> list[str]:
        return [each for each in attrs if each not in self.parameters and not HINTS.fullmatch(each)]


@dataclass(frozen=True)
class Legacy:
    """An operator under the type, input names and output names of Paddle's older graphs."""

    operator: Operator
    inputs: Mapping[str, str]
    """The parameter for each input, and for each attribute with another name. Later ones win."""
    outputs: tuple[str, ...]

    def __call__(self, inputs: Mapping[str, Any], attrs: Mapping[str, Any]) -> dict[str, Any]:
        return dict(
            zip(self.outputs, self.operator((), self.arguments(inputs, attrs)), strict=False)
        )

    def arguments(self, inputs: Mapping[str, Any], attrs: Mapping[str, Any]) -> dict[str, Any]:
        """The inputs and attributes, under the names of the operator's parameters.

        Newer operators' inputs have those names already.
        """
        known = self.inputs.keys() | self.operator.parameters.keys()
        if strangers := [name for name in inputs if name not in known]:
            raise unsupported(
                f"the input {strangers[0]} of {self.operator.name}",
                f"it takes {', '.join(self.inputs)}",
            )
        given = {
            key: value.tolist() if isinstance(value, np.ndarray | np.generic) else value
            for key, value in attrs.items()
            if value is not None
        }
        found = given | {key: value for key, value in inputs.items() if value is not None}
        named = {key: value for key, value in found.items() if key not in self.inputs}
        for key, parameter in self.inputs.items():
            # Files hold every spelling of an attribute, with the unused ones empty.
            if key in found and not (parameter in named and _is_empty(found[key])):
                named[parameter] = found[key]
        return named


def _is_empty(value: Any) -> bool:
    return isinstance(value, list) and not value


OPERATORS: dict[str, Operator] = {}
LEGACY: dict[str, Legacy] = {}
Function = TypeVar("Function", bound=Callable[..., Any])


def register(
    name: str,
    function: Callable[..., Any],
    legacy: str = "",
    shown: int | None = None,
    writes: str = "",
) -> None:
    """Add an operator.

    `legacy` reads "type,other_type Input Input Name=parameter -> Output Output": plain inputs
    follow the order of the parameters. The type "*" is the operator's own name.
    """
    entry = OPERATORS[name] = Operator(name, function, shown, tuple(writes.split()))
    if legacy:
        head, _, outputs = legacy.partition("->")
        types, *words = head.split()
        inputs = {
            word.partition("=")[0]: word.partition("=")[2] or parameter
            for word, parameter in zip(
                words, itertools.chain(entry.parameters, itertools.repeat("")), strict=False
            )
        }
        for each in types.replace("*", name).split(","):
            LEGACY[each] = Legacy(entry, inputs, tuple(outputs.split() or ["Out"]))


def op(legacy: str = "", *, also: str = "", **options: Any) -> Callable[[Function], Function]:
    """`register` as a decorator. A trailing underscore in the function's name is dropped."""

    def declare(function: Function) -> Function:
        for name in (*also.split(), function.__name__.rstrip("_")):
            register(name, function, legacy, **options)
        return function

    return declare


def public(home: Any, entries: str) -> None:
    """Register public functions whose parameters are the operator's: "name: legacy", by ";"."""
    for entry in entries.split(";"):
        names, _, legacy = entry.partition(":")
        for name in names.split():
            name, _, ours = name.partition("=")
            register(name, getattr(home, ours or name), legacy.strip())
