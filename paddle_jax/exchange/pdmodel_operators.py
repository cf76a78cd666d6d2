"""The ops of a .pdmodel as calls of the legacy operators, and what rules out such a call."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ..operators.table import HINTS, LEGACY
from .pdmodel import Step

_IGNORED = re.compile(
    rf"""{HINTS.pattern} | [Ss]cale_(in|in_eltwise|out|weights|x|y) | workspace_size_MB
    | exhaustive_search | in_dtype | ([xy]_)?data_format | \w*_threshold | quantization_type
    | (activation_|weight_|quantize_weight_)bits | bit_length | skip_quant | moving_rate
    | remote_prefetch | entry | table_class | use_seq | return_(index|inverse|counts)
    | unpooling_type | seed""",
    re.VERBOSE,
)
"""Attributes that an operator may lack: they tune kernels, or are notes for other tools."""
_BUILT_IN = {
    "hard_swish": {"threshold": 6, "scale": 6, "offset": 3},
    "relu6": {"threshold": 6},
    "swish": {"beta": 1},
    "matmul": {"head_number": 1},
    "one_hot_v2": {"dtype": 5},
}
"""Attributes that only have these values in Paddle 3."""
_LIST_SLOT = re.compile(r"\w*TensorList|SizeTensor|\w+s_tensor")


def obstacles(step: Step, read: Collection[str], sequences: Collection[str]) -> Iterator[str]:
    """Why the table cannot run it, given the names that are read and those that have a LoD."""
    legacy = LEGACY.get(step.type)
    if legacy is None or step.block is not None:
        yield step.type
        return
    known = legacy.inputs.keys() | legacy.operator.parameters.keys()
    for key in (step.inputs.keys() | step.computed.keys()) - known:
        yield f"{step.type} with the input {key}"
    for key, value in step.attrs.items():
        is_unset = not value or (key.endswith("dtype") and value == -1)
        if key not in known and not is_unset and not _IGNORED.fullmatch(key):
            usual = _BUILT_IN.get(step.type, {}).get(key)
            if (
                usual is None
                or not isinstance(value, int | float)
                or not math.isclose(value, usual)
            ):
                yield f"{step.type} with {key}={value}"
    for slot, names in step.outputs.items():
        if slot not in legacy.outputs and any(
            map(read.__contains__, set(names) - set(step.reads()))
        ):
            yield f"{step.type} with the output {slot}"
    is_counted = any(slot.lower().endswith("roisnum") for slot in step.inputs)
    needs_lengths = any(key.endswith("@LOD") for key in legacy.inputs) and not is_counted
    if needs_lengths and any(name in sequences for name in step.reads()):
        yield f"{step.type} on sequences with a LoD"


@functools.cache
def _takes_list(kind: str, slot: str) -> bool:
    """A file does not tell one tensor from a list of one."""
    legacy = LEGACY[kind]
    parameter = legacy.operator.parameters.get(legacy.inputs.get(slot, slot))
    return bool(
        _LIST_SLOT.fullmatch(slot)
        or (slot == "ShapeTensor" and kind.startswith(("reshape", "crop")))
        or (parameter is not None and "Sequence[Tensor]" in str(parameter.annotation))
    )


def call(step: Step, values: Mapping[str, Any]) -> dict[str, Any]:
    """What the op assigns, by the names of the variables."""
    inputs = {
        slot: [values[each] for each in names]
        if len(names) > 1 or _takes_list(step.type, slot)
        else values[names[0]]
        for slot, names in step.inputs.items()
    }
    for key, names in step.computed.items():
        inputs[key] = values[names] if isinstance(names, str) else [values[each] for each in names]
    assigned: dict[str, Any] = {}
    for slot, result in LEGACY[step.type](inputs, step.attrs).items():
        if result is not None:
            results = result if isinstance(result, list | tuple) else [result]
            assigned.update(zip(step.outputs.get(slot, ()), results, strict=False))
    return assigned
