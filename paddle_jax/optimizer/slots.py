"""An optimizer's per-parameter state, under Paddle's names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import jax
import numpy as np

from .. import tensor as ops
from .._core.authoring.persistent import new_state
from .._core.base import names
from .._core.base.dtype import DType, DTypeLike, as_dtype, bfloat16, float16, float32
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.engine.convert import as_tensor
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.writes import set_state


class Slot(NamedTuple):
    name: str
    fill: float = 0.0
    shape: Sequence[int] | None = None
    """None is the parameter's shape."""
    dtype: DTypeLike | None = None


COUNTERS = ("beta1_pow_acc", "beta2_pow_acc")
"""Slots whose updates do not depend on the parameter. Equal ones share an array and its update."""


class SlotStore:
    """Slots are made at a parameter's first update, from a loaded checkpoint if there is one."""

    _name: str | None = None
    _multi_precision = False

    def __init__(self) -> None:
        self._accumulators: dict[str, dict[str, Tensor]] = defaultdict(dict)
        self._accumulators_holder: dict[str, Any] = {}
        self._master_weights: dict[str, Tensor] = {}
        self._loaded_masters: dict[str, Any] = {}
        self._counters: set[Tensor] = set()

    def _is_dtype_fp16_or_bf16(self, dtype: DType) -> bool:
        return dtype is float16 or dtype is bfloat16

    def _has_master(self, param: Tensor) -> bool:
        return self._multi_precision and self._is_dtype_fp16_or_bf16(param.dtype)

    def _create_master_weight(self, param: Tensor) -> Tensor:
        if param.name not in self._master_weights:
            source = as_tensor(self._loaded_masters.pop(param.name, param))
            name = names.generate(f"{param.name}_fp32_master")
            self._master_weights[param.name] = new_state(
                Tensor, param.shape, float32, name, lambda: source.astype(float32)
            )
        return self._master_weights[param.name]

    def _add_accumulator(
        self,
        name: str,
        param: Tensor,
        dtype: DTypeLike | None = None,
        fill_value: float = 0.0,
        shape: Sequence[int] | None = None,
        type: Hint[Any] = None,
        device: Hint[Any] = None,
    ) -> Tensor:
        held = self._accumulators[self._slot_name(name)]
        if param.name not in held:
            prefix = f"{param.name}_{self._slot_name(name)}"
            sizes, kind = param.shape if shape is None else shape, as_dtype(dtype or param.dtype)
            saved = (
                self._saved(self._accumulators_holder, prefix, sizes)
                if self._accumulators_holder
                else None
            )

            def initial() -> Tensor:
                if saved is not None:
                    return saved.astype(kind)
                like_param = shape is None and in_dynamic_mode()  # It then has the same sharding.
                return (
                    ops.full_like(param, fill_value, kind)
                    if like_param
                    else ops.full(sizes, fill_value, kind)
                )

            held[param.name] = new_state(Tensor, sizes, kind, names.generate(prefix), initial)
            if name in COUNTERS and in_dynamic_mode():
                self._share(held[param.name], held.values())
        return held[param.name]

    def _share(self, counter: Tensor, others: Iterable[Tensor]) -> None:
        self._counters.add(counter)
        first, own = next(iter(others))._value, counter._value
        is_known = isinstance(first, jax.Array | np.ndarray)
        if is_known and first.dtype == own.dtype and np.array_equal(first, own):
            counter._value = first

    def _slot_name(self, name: str) -> str:
        return name if self._name is None else f"{self._name}_{name}"

    def _get_accumulator(self, name: str, param: Tensor) -> Tensor:
        return self._accumulators[self._slot_name(name)][param.name]

    def _get_accumulator_master(self, name: str, param: Tensor) -> Tensor:
        return self._get_accumulator(name, self._master_weights.get(param.name, param))

    @staticmethod
    def _saved(state: Mapping[str, Any], prefix: str, shape: Sequence[int]) -> Tensor:
        """A slot's saved value. The number that ends its key depends on the process that saved."""
        key = f"{prefix}_0"
        if key not in state:
            key = next((each for each in state if each.rpartition("_")[0] == prefix), key)
        require(
            key in state,
            f"the optimizer's loaded state has no {key}. Its keys hold parameters' generated "
            "names: build the model as the saving program did, or under "
            "paddle.utils.unique_name.guard()",
            AssertionError,
        )
        value = as_tensor(state[key])
        require(
            value.shape == list(shape),
            f"{key} has shape {value.shape} in the loaded state, but {list(shape)} is needed",
            AssertionError,
        )
        return value

    def state_dict(self) -> dict[str, Any]:
        """Slots by name, with any that were loaded and are not in use yet."""
        made = {slot.name: slot for held in self._accumulators.values() for slot in held.values()}
        in_use = {name.rpartition("_")[0] for name in made}
        result = {
            key: value
            for key, value in self._accumulators_holder.items()
            if key.rpartition("_")[0] not in in_use
        } | made
        if self._master_weights or self._loaded_masters:
            result["master_weights"] = self._loaded_masters | self._master_weights
        return result

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Take the values of a `state_dict`."""
        values = {
            key: _copy(value)
            for key, value in state_dict.items()
            if key not in ("master_weights", "LR_Scheduler", "StructuredToParameterName@@")
        }
        masters = {key: _copy(value) for key, value in state_dict.get("master_weights", {}).items()}
        writes = [
            (slot, self._saved(values, slot.name.rpartition("_")[0], slot.shape))
            for held in self._accumulators.values()
            for slot in held.values()
        ]
        writes += [
            (master, masters.pop(name))
            for name, master in self._master_weights.items()
            if name in masters
        ]
        for slot, value in writes:
            set_state(slot, value.astype(slot.dtype))
        self._accumulators_holder, self._loaded_masters = values, masters


def _copy(value: Any) -> Tensor:
    return wrap(as_tensor(value)._current())


def with_present_names(state: Mapping[str, Any], parameters: Sequence[Tensor]) -> dict[str, Any]:
    """Earlier releases gave the parameters of `jit.load` the very names in the model's file."""
    result = dict(state)
    for each in parameters:
        old = getattr(each, "stored_name", None)
        if old and not any(key.startswith(f"{each.name}_") for key in state):
            keys = [key for key in state if key.startswith(f"{old}_")]
            result |= {each.name + key.removeprefix(old): state[key] for key in keys}
            if old in (masters := result.get("master_weights", {})):
                result["master_weights"] = {**masters, each.name: masters[old]}
    return result
