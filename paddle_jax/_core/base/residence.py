"""Where the array behind a tensor is kept."""

from __future__ import annotations

from typing import Any

import jax
import numpy as np

from .place import current, current_place

HOST_BYTES = 1 << 20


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
    return on_device(array, device)


def on_device(array: Any, device: Any = None) -> Any:
    with jax.enable_x64(True), jax.ensure_compile_time_eval():
        return jax.device_put(array, device)
