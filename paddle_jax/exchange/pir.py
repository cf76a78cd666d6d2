"""Paddle 3's program files: JSON with one entry for each operation."""

from __future__ import annotations

import itertools
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .._core.base.dtype import INEXACT, as_dtype
from .._core.base.errors import require
from .._core.base.spec import Spec

VERSION, WRITTEN_VERSION = 4, 1
"""Each Paddle 3 upgrades the versions before its own, so all of them read the first."""
_ELEMENTS = {
    "f8e4m3fn": "float8_e4m3fn",
    "f8e5m2": "float8_e5m2",
    "bool": "bool",
    "i8": "int8",
    "ui8": "uint8",
    "i16": "int16",
    "i32": "int32",
    "i64": "int64",
    "bf16": "bfloat16",
    "f16": "float16",
    "f32": "float32",
    "f64": "float64",
    "c64": "complex64",
    "c128": "complex128",
}
_SHORT = {name: short for short, name in _ELEMENTS.items()}
_STRUCTURAL = {"combine": 0, "split": 0, "yield": 2}
"""The dialects of operations that are not operators, whose dialect is 1."""


class Value(NamedTuple):
    id: int
    type: Any
    """A Spec, a list of Specs, or None for anything else."""


@dataclass
class Body:
    arguments: list[Value] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)

    def walk(self) -> Iterator[Operation]:
        for operation in self.operations:
            yield operation
            for body in operation.bodies:
                yield from body.walk()


@dataclass
class Operation:
    name: str
    """An operator, or "parameter", "builtin.combine", "builtin.split" or "builtin.yield"."""
    operands: list[int]
    """The ids of values; 0 is an absent one."""
    results: list[Value]
    attrs: dict[str, Any] = field(default_factory=dict)
    bodies: list[Body] = field(default_factory=list)


class IntArray(list[int]):
    """An attribute that Paddle types as one array rather than as a list of integers."""


def decode(data: bytes, label: str) -> Body:
    """The program in a file's bytes. `label` names the file in errors."""
    try:
        document = json.loads(data)
    except ValueError as error:
        raise ValueError(f"{label} is cut short or damaged ({error}). Export it again.") from None
    header = document.get("base_code", {})
    require(header.get("magic") == "pir", f"{label} is JSON, but not a Paddle program", ValueError)
    require(
        header.get("version") in range(VERSION + 1),
        f"{label} has version {header.get('version')} of the format; up to {VERSION} is read here",
        ValueError,
    )
    try:
        return _read_body(document["program"]["regions"][0])
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise ValueError(f"{label} is damaged ({error!r}). Export it again.") from None


def _read_body(region: Any) -> Body:
    block = region["blocks"][0]
    return Body(
        [Value(each["#"], _read_type(each["TT"])) for each in block["args"]],
        list(map(_read_operation, block["ops"])),
    )


def _read_operation(entry: Any) -> Operation:
    if entry["#"] == "p":
        persistable, _, trainable = (*entry.get("OA", ()), 1, 1, 1)[:3]
        attrs = {
            "name": entry["A"][3],
            "persistable": bool(persistable),
            "trainable": bool(trainable),
        }
        return Operation(
            "parameter", [], [Value(entry["O"]["%"], _read_type(entry["O"]["TT"]))], attrs
        )
    dialect, _, name = entry["#"].partition(".")
    return Operation(
        name if dialect == "1" else f"builtin.{name}",
        [each["%"] for each in entry["I"]],
        [Value(each["%"], _read_type(each["TT"])) for each in entry["O"]],
        {each["N"]: _read_attribute(each["AT"]) for each in entry["A"]},
        [_read_body(each) for each in entry.get("regions", ()) if each["blocks"]],
    )


def _read_type(entry: Any) -> Any:
    if entry["#"] == "0.t_vec":
        return list(map(_read_type, entry["D"]))
    if entry["#"] != "0.t_dtensor":
        return None
    element = _ELEMENTS.get(entry["D"][0]["#"].removeprefix("0.t_"))
    return element and Spec(tuple(entry["D"][1]), as_dtype(element).np)


def _read_attribute(entry: Any) -> Any:
    kind, value = entry["#"].partition(".a_")[2], entry.get("D")
    if "VD" in entry:
        return float(entry["VD"])
    if kind == "array":
        return list(map(_read_attribute, value))
    if kind == "scalar":
        return value[1]
    return None if kind == "place" or (kind == "dtype" and value.startswith("Undefined")) else value


def encode(body: Body) -> bytes:
    header = {"magic": "pir", "trainable": True, "version": WRITTEN_VERSION}
    program = {"regions": [_region(body, itertools.count())]}
    return json.dumps({"base_code": header, "program": program}, separators=(",", ":")).encode()


def _region(body: Body, numbers: Iterator[int]) -> Any:
    number = next(numbers)
    block = {
        "#": f"block_{number}",
        "args": [{"#": each.id, "TT": _type(each.type)} for each in body.arguments],
        "ops": [_operation(each, numbers) for each in body.operations],
    }
    return {"#": f"region_{number}", "blocks": [block]}


def _operation(operation: Operation, numbers: Iterator[int]) -> Any:
    results = [{"%": each.id, "TT": _type(each.type)} for each in operation.results]
    attrs = operation.attrs
    if operation.name == "parameter":
        trainable = int(attrs["trainable"])
        return {
            "#": "p",
            "A": [0, 1, 1, attrs["name"]],
            "DA": [],
            "O": results[0],
            "OA": [1, 1 - trainable, trainable],
            "QA": [],
        }
    name = operation.name.removeprefix("builtin.")
    stopped = [
        not isinstance(each.type, list) and each.type.dtype not in INEXACT
        for each in operation.results
    ]
    entry = {
        "#": f"{1 if name == operation.name else _STRUCTURAL[name]}.{name}",
        "A": [{"AT": _attribute(value, key), "N": key} for key, value in attrs.items()],
        "I": [{"%": each} for each in operation.operands],
        "O": results,
        "OA": [{"AT": _attribute(stopped), "N": "stop_gradient"}] if results else [],
    }
    if operation.bodies:
        entry["regions"] = [_region(each, numbers) for each in operation.bodies]
    return entry


def _type(spec: Any) -> Any:
    if isinstance(spec, list):
        return {"#": "0.t_vec", "D": list(map(_type, spec))}
    return {
        "#": "0.t_dtensor",
        "D": [{"#": f"0.t_{_SHORT[spec.dtype.name]}"}, list(spec.shape), "NCHW", [], 0],
    }


def _attribute(value: Any, key: str = "") -> Any:
    """Python's numbers are written in 32 bits, and NumPy's in 64."""
    if key == "place":
        return {"#": "1.a_place", "D": [0, 0, ""]}
    if key == "dtype":
        return {"#": "1.a_dtype", "D": "Undefined(ALL_DTYPE)" if value is None else value.name}
    if isinstance(value, IntArray):
        return {"#": "1.a_intarray", "D": value}
    if isinstance(value, list | tuple | np.ndarray):
        return {"#": "0.a_array", "D": list(map(_attribute, value))}
    kinds = {bool: "bool", int: "i32", float: "f32", str: "str", np.int64: "i64", np.float64: "f64"}
    kind = f"0.a_{kinds[type(value)]}"
    if isinstance(value, float) and not math.isfinite(value):
        return {"#": kind, "VD": "NaN" if math.isnan(value) else "INF" if value > 0 else "-INF"}
    return {"#": kind, "D": value.item() if isinstance(value, np.generic) else value}
