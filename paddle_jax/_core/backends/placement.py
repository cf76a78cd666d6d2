"""Where an op runs on a machine with an accelerator. As in Paddle, there if any operand is."""

from __future__ import annotations

import functools
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from ..base.errors import is_own, unsupported
from ..base.machine import machine
from ..base.place import current_place
from ..base.residence import Bundle, on_device, resident
from ..base.spec import NUMBER_SPECS

_SPREAD: Any = object()
"""For an array on several devices, or a tracer: JAX places the op."""


@functools.lru_cache(256)
def _only_device(sharding: Any) -> Any:
    return next(iter(sharding.device_set)) if len(sharding.device_set) == 1 else _SPREAD


def _device_of(value: Any) -> Any:
    """None for a number."""
    if isinstance(value, Bundle):
        return next(
            (e for e in map(_device_of, value.arrays) if e not in (None, machine.host)), None
        )
    if isinstance(value, jax.Array):
        return _SPREAD if isinstance(value, jax.core.Tracer) else _only_device(value.sharding)
    return machine.host if isinstance(value, np.ndarray) else None


@functools.lru_cache(4096, typed=True)
def _number_on(number: Any, _sign: float, device: Any) -> Any:
    """Kept, since the same numbers come in every step, and each would be a transfer."""
    return on_device(number, device)


def _moved(value: Any, source: Any, target: Any) -> Any:
    if type(value) in NUMBER_SPECS:
        return _number_on(value, math.copysign(1, value.real), target)
    return (
        value if source in (None, target) or isinstance(value, Bundle) else on_device(value, target)
    )


def placed(function: Callable[..., Any], values: Sequence[Any], op: Any) -> Any:
    """The result of the function, run where the operands say."""
    devices, host = list(map(_device_of, values)), machine.host
    if _SPREAD in devices and op.traits.host and not op.traits.differentiable:
        devices = []
    elif _SPREAD in devices:
        on_host = [
            isinstance(v, jax.Array) and d == host for v, d in zip(values, devices, strict=True)
        ]
        return function(
            *(np.asarray(v) if on else v for v, on in zip(values, on_host, strict=True))
        )
    target = next((each for each in devices if each not in (None, host)), None)
    target = target or (host if host in devices else current_place().device)
    if op.traits.host and not op.traits.differentiable:
        return jax.tree.map(lambda each: resident(each, target), function(*values))
    if target != host and not op.traits.host:
        values = [_moved(*pair, target) for pair in zip(values, devices, strict=True)]
    try:
        with jax.default_device(target):
            return function(*values)
    except (NotImplementedError, jax.errors.JaxRuntimeError) as error:
        if target == host or not _is_lacking(error):
            raise
        if op.traits.composite:
            raise unsupported(
                f"this graph on a {target.device_kind} ({str(error).splitlines()[0]})",
                "run that op outside it",
            ) from error
    warnings.warn(f"a {target.device_kind} cannot run this {op.name}; the host does", stacklevel=2)
    with jax.default_device(host):
        results = function(*jax.device_get(values))
    return jax.tree.map(lambda each: on_device(each, target), results)


def _is_lacking(error: Exception) -> bool:
    """Whether JAX has no rule for the platform, or its compiler none for the dtype."""
    is_compilers = isinstance(error, jax.errors.JaxRuntimeError)
    return str(error).startswith("UNIMPLEMENTED") if is_compilers else not is_own(error)
