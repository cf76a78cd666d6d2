"""`paddle.save` and `paddle.load`, which also take Programs and exported models.

Those need the whole table of operators, so their modules load only when one turns up.
"""

from __future__ import annotations

import atexit
import copy
import os
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from .. import _checkpoints as checkpoints
from .._checkpoints import Location
from .._core.base.errors import require
from .._core.engine.tensor import Tensor, wrap
from .._core.graph.graph import Graph


def save(obj: Any, path: Location, protocol: int = 4, **configs: Any) -> None:
    """Save a state dict, a Tensor, or plain data that holds some. The old file survives a failure.

    Options: `safetensors=True` for a flat state dict; `use_binary_format=True` for one Tensor.
    """
    if not isinstance(obj, Graph) or configs.get("safetensors") or configs.get("use_binary_format"):
        checkpoints.save(obj, path, protocol, **configs)
        return
    from .programs import program_bytes

    checkpoints.checked_protocol(protocol, configs)
    with checkpoints.writing(path) as file:
        file.write(program_bytes(obj))


def _program(data: bytes) -> Any:
    from .programs import deserialize_program

    return deserialize_program(data)


def load(path: Location, **configs: Any) -> Any:
    """Load what `paddle.save` wrote, here or in Paddle. Only arrays and plain data are built.

    Options: `return_numpy=True`, and `allow_pickle=True` to build any object from a trusted file.
    """
    if not isinstance(path, str | os.PathLike) or os.path.isfile(path):
        return checkpoints.load(path, _program, **configs)
    from .files import exported_state

    checkpoints.check_load_options(configs)
    arrays = exported_state(
        os.fspath(path), configs.get("model_filename"), configs.get("params_filename")
    )
    return arrays if configs.get("return_numpy") else checkpoints.tensors_for(arrays)


_saver = ThreadPoolExecutor(1)
_saves: list[Future[None]] = []


def _frozen(value: Any) -> Any:
    if isinstance(value, Tensor):
        held = wrap(value._array())
        held.name = value.name
        return held
    if isinstance(value, dict):
        return (OrderedDict if isinstance(value, OrderedDict) else dict)(
            (key, _frozen(each)) for key, each in value.items()
        )
    return (
        type(value)(map(_frozen, value)) if type(value) in (list, tuple) else copy.deepcopy(value)
    )


def async_save(
    obj: Any, path: Location, protocol: int = 4, sync_other_task: bool = False, **configs: Any
) -> None:
    """Save the present values in the background. `clear_async_save_task_queue` waits for it."""
    require(
        isinstance(obj, dict | Tensor),
        f"async_save takes a dict or a Tensor, got {type(obj).__name__}",
        TypeError,
    )
    if sync_other_task:
        clear_async_save_task_queue()
    _saves.append(_saver.submit(save, _frozen(obj), path, protocol, **configs))


@atexit.register
def clear_async_save_task_queue() -> None:
    """Wait for the saves in the background, and raise the error of one that failed."""
    while _saves:
        _saves.pop(0).result()
