"""Turning samples into a batch."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ... import tensor as ops
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.convert import from_host
from ..._core.engine.tensor import Tensor


@export
def default_collate_fn(batch: Sequence[Any]) -> Any:
    """Stack each field of the samples. Strings stay in a list."""
    first = batch[0]
    if isinstance(first, Tensor):
        # On the host, stacking needs no compilation for each batch size.
        return (
            from_host(np.stack([each._array() for each in batch]), first.dtype)
            if first.stop_gradient
            else ops.stack(list(batch))
        )
    if isinstance(first, np.ndarray):
        return np.stack(batch)
    if isinstance(first, numbers.Number | np.bool_):
        return np.array(batch)
    if isinstance(first, str | bytes):
        return batch
    if isinstance(first, Mapping):
        return {key: default_collate_fn([each[key] for each in batch]) for key in first}
    require(
        isinstance(first, Sequence),
        f"a sample holds tensors, arrays, numbers, strings, lists and dicts, not {type(first)}",
        TypeError,
    )
    require(
        len(set(map(len, batch))) == 1,
        "the samples of a batch differ in their number of fields",
        RuntimeError,
    )
    return [default_collate_fn(field) for field in zip(*batch, strict=True)]


@export
def default_convert_fn(batch: Any) -> Any:
    return map_fields(batch, lambda field: field)


def map_fields(batch: Any, convert: Callable[[Any], Any]) -> Any:
    """The batch in lists and dicts, with its arrays and tensors converted."""
    if isinstance(batch, np.ndarray | Tensor):
        return convert(batch)
    if isinstance(batch, Mapping):
        return {key: map_fields(value, convert) for key, value in batch.items()}
    return (
        [map_fields(each, convert) for each in batch] if isinstance(batch, list | tuple) else batch
    )
