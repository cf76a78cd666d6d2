"""Where the array behind a tensor is kept."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

import jax
import numpy as np

from .hints import Hint
from .machine import machine
from .place import CPUPlace, current, current_place

HOST_BYTES = 1 << 20


class _Xla:
    is_lost = False
    """This process was forked from one in which XLA had started."""
    is_busy = False
    """It has been given more than tiny ops since NumPy last read one of its results."""

    def refuse(self, what: str, /) -> NoReturn:
        raise RuntimeError(
            f"{what} needs XLA, which cannot run in a forked process. Start the process with "
            'multiprocessing.get_context("spawn"), or fork before the first tensor is made.'
        )


xla = _Xla()


def resident(array: Any, device: Any = None) -> Any:
    """A NumPy array that nothing else will write to, as the value of a tensor.

    On a CPU a small one stays as it is: `jax.jit` takes it faster than `device_put` does.
    """
    array = np.asarray(array)
    if device is None:
        place = current_place()
        device = current.device
        if device is None and place.kind == "cpu" and array.nbytes <= HOST_BYTES:
            return array
    if device is not None and device == machine.host and array.nbytes <= HOST_BYTES:
        return array
    return on_device(array, device)


def as_jax_array(array: Any) -> Any:
    """A tensor's NumPy array, which is on the host and stays there."""
    return on_device(array, machine.host)


def on_device(array: Any, device: Any = None) -> Any:
    """As a JAX array on a device; by default, on the current one."""
    if xla.is_lost:
        if device is not None and device != CPUPlace().device:
            xla.refuse(f"a tensor on {device}")
        return array if isinstance(array, jax.Array) else np.asarray(array)
    with jax.enable_x64(True), jax.ensure_compile_time_eval():
        if machine.host is None:
            return jax.device_put(array, device)
        device = device or current_place().device
        leaves_or_joins_host = is_on_host(array) or device == machine.host
        is_plain = leaves_or_joins_host and not isinstance(array, jax.core.Tracer)
        if not is_plain or device not in (machine.host, jax.local_devices()[0]):
            return jax.device_put(array, device)
        # An array that is committed to its device would compile again, and could join no mesh.
        with jax.default_device(device):
            return jax.device_put(np.array(array) if isinstance(array, jax.Array) else array)


@jax.tree_util.register_pytree_node_class
class Bundle:
    """Arrays that travel between ops as one value, whose Spec says nothing about them."""

    shape, dtype = (), np.dtype(object)

    def __init__(self, arrays: Sequence[Any]) -> None:
        self.arrays = arrays

    def tree_flatten(self) -> tuple[Sequence[Any], None]:
        return self.arrays, None

    @classmethod
    def tree_unflatten(cls, _: Hint[None], arrays: Sequence[Any]) -> Bundle:
        return cls(arrays)


def is_on_host(value: Any) -> bool:
    """Whether NumPy can read this operand where it is."""
    if isinstance(value, jax.core.Tracer):
        return False
    if not isinstance(value, jax.Array):
        return all(map(is_on_host, value.arrays)) if isinstance(value, Bundle) else True
    if current.device is None and machine.host is None and not value.committed:
        return True
    return value.sharding == jax.sharding.SingleDeviceSharding(CPUPlace().device)
