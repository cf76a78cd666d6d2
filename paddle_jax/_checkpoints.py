"""Files of tensors and plain data, in the formats of `paddle.save`."""

from __future__ import annotations

import contextlib
import os
import pickle
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import safetensors.numpy

from . import nn
from ._core.base.dtype import bfloat16
from ._core.base.errors import require
from ._core.base.files import replacing
from ._core.base.residence import resident
from ._core.engine.tensor import Tensor, wrap
from .framework.safe_pickle import PlainUnpickler, RefusedError
from .framework.tensor_records import read_record, write_record

NAME_TABLE = "StructuredToParameterName@@"
SLICE_TABLE = "UnpackBigParamInfor@@"
SLICE_BYTES = 2**30 - 1
Location = str | os.PathLike[str] | IO[bytes]
ProgramReader = Callable[[bytes], Any]


def _check_options(configs: Mapping[str, Any], known: Sequence[str], function: str) -> None:
    unknown = sorted(configs.keys() - set(known))
    require(
        not unknown,
        f"paddle.{function} has no option {', '.join(unknown)}; it has {', '.join(known)}",
        ValueError,
    )


def _stored(tensor: Tensor) -> np.ndarray[Any, Any]:
    """The values, without a copy where they are on the host. bfloat16 is stored as its bits."""
    array = np.asarray(tensor._array())
    return array.view(np.uint16) if tensor.dtype is bfloat16 else array


class _Pickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Tensor):
            return tuple, ((obj.name, _stored(obj)),)
        require(
            not isinstance(obj, nn.Layer),
            "paddle.save cannot save a Layer: save its state_dict(), or use paddle.jit.save",
            ValueError,
        )
        return NotImplemented


def _holds_tensors(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_holds_tensors, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Tensor | nn.Layer)


def _is_state_dict(obj: Any) -> bool:
    return isinstance(obj, dict) and all(
        isinstance(value, Tensor) or (isinstance(value, dict) and not _holds_tensors(value))
        for value in obj.values()
    )


def _flat_state(state_dict: Mapping[Any, Any], protocol: int) -> dict[Any, Any]:
    flat = {
        key: _stored(value) if isinstance(value, Tensor) else value
        for key, value in state_dict.items()
    }
    flat[NAME_TABLE] = {
        key: value.name for key, value in state_dict.items() if isinstance(value, Tensor)
    }
    for key, array in list(flat.items()):  # The older protocols cannot hold 4 GB in one object.
        if protocol < 4 and isinstance(array, np.ndarray) and array.nbytes > SLICE_BYTES:
            count = SLICE_BYTES // array.itemsize
            parts = {
                f"{key}@@.{at}": array.reshape(-1)[start : start + count]
                for at, start in enumerate(range(0, array.size, count))
            }
            flat.setdefault(SLICE_TABLE, {})[key] = {
                "OriginShape": flat.pop(key).shape,
                "slices": list(parts),
            }
            flat |= parts
    return flat


def is_path(path: Location) -> bool:
    require(
        isinstance(path, str | os.PathLike) or hasattr(path, "seek"),
        f"path must be a file's path or a BytesIO, got {type(path).__name__}",
        ValueError,
    )
    return isinstance(path, str | os.PathLike)


@contextlib.contextmanager
def writing(path: Any) -> Iterator[IO[bytes]]:
    if not is_path(path):
        yield path
        return
    require(os.path.basename(path) != "", f"{os.fspath(path)!r} has no file name", ValueError)
    with replacing(path) as draft, draft.open("wb") as file:
        yield file


def checked_protocol(protocol: int, configs: Mapping[str, Any]) -> int:
    """The pickle protocol that the arguments of `save` ask for."""
    _check_options(configs, ("use_binary_format", "pickle_protocol", "safetensors"), "save")
    protocol = configs.get("pickle_protocol") or protocol
    require(
        isinstance(protocol, int) and 2 <= protocol <= 4,
        f"protocol must be 2, 3 or 4, got {protocol!r}",
        ValueError,
    )
    return protocol


def save(obj: Any, path: Location, protocol: int = 4, **configs: Any) -> None:
    """`paddle.save`, for anything but a Program."""
    protocol = checked_protocol(protocol, configs)
    if hasattr(obj, "recursive_sequence_lengths"):  # A variable of a Scope.
        obj = wrap(obj.array)
    with writing(path) as file:
        if configs.get("safetensors"):
            require(
                isinstance(obj, dict)
                and all(isinstance(each, Tensor | np.ndarray) for each in obj.values()),
                "safetensors holds a flat dict of tensors only",
                ValueError,
            )
            arrays = {
                key: np.asarray(each._array() if isinstance(each, Tensor) else each, order="C")
                for key, each in obj.items()
            }
            if is_path(path):
                safetensors.numpy.save_file(arrays, file.name)
            else:
                file.write(safetensors.numpy.save(arrays))
        elif configs.get("use_binary_format"):
            require(
                isinstance(obj, Tensor),
                f"use_binary_format saves one Tensor, got {type(obj).__name__}",
                NotImplementedError,
            )
            write_record(file, obj._array())
        else:
            _Pickler(file, protocol).dump(
                _flat_state(obj, protocol) if _is_state_dict(obj) else obj
            )


def _tensor(array: np.ndarray[Any, Any], name: str | None = None) -> Any:
    if array.dtype.kind not in "biufcV" or array.dtype.names:
        return array
    native = (
        array.astype(array.dtype.newbyteorder("="), copy=False)
        if not array.dtype.isnative
        else array
    )
    tensor = wrap(resident(native.view(bfloat16.np) if native.dtype == np.uint16 else native))
    if name:
        tensor.name = name
    return tensor


def _is_named(value: Any) -> bool:
    return (
        type(value) is tuple
        and len(value) == 2
        and isinstance(value[0], str)
        and isinstance(value[1], np.ndarray)
    )


def _any_named(value: Any) -> bool:
    inner = (
        value.values()
        if isinstance(value, dict)
        else value
        if isinstance(value, list | tuple)
        else ()
    )
    return _is_named(value) or any(map(_any_named, inner))


def _revived(value: Any, make: Callable[..., Any], bare_arrays: bool) -> Any:
    """Tensors in place of their stored form. Containers are reused, so arrays are freed in turn."""
    if _is_named(value):
        return make(value[1], value[0])
    if isinstance(value, np.ndarray):
        return make(value) if bare_arrays else value
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            value[key] = _revived(value[key], make, bare_arrays)
    elif type(value) is tuple:
        return tuple(_revived(each, make, bare_arrays) for each in value)
    return value


def _from_pickle(data: Any, make: Callable[..., Any], keep_name_table: bool) -> Any:
    if isinstance(data, dict):
        for key, info in data.pop(SLICE_TABLE, {}).items():
            data[key] = np.concatenate([data.pop(part) for part in info["slices"]]).reshape(
                info["OriginShape"]
            )
        if NAME_TABLE in data:
            for key, name in (
                data[NAME_TABLE] if keep_name_table else data.pop(NAME_TABLE)
            ).items():
                if isinstance(data.get(key), np.ndarray):
                    data[key] = make(data[key], name)
            return data
    return _revived(data, make, not _any_named(data))


def _safetensors_in(buffer: IO[bytes]) -> dict[str, Any]:
    """Through a file, since `safetensors.numpy.load` does not know bfloat16."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "buffer.safetensors")
        path.write_bytes(buffer.read())
        return safetensors.numpy.load_file(path)


def _read(
    file: IO[bytes], configs: Mapping[str, Any], on_disk: bool, read_program: ProgramReader | None
) -> Any:
    make: Callable[..., Any] = (
        (lambda array, _name=None: array) if configs.get("return_numpy") else _tensor
    )
    start, head = file.tell(), file.read(9)
    file.seek(start)
    if configs.get("safetensors") or (head[8:] == b"{" and head[5:8] == bytes(3)):
        arrays = safetensors.numpy.load_file(file.name) if on_disk else _safetensors_in(file)
        return _revived(arrays, make, True)
    if head[:4] == bytes(4):
        return make(read_record(file))
    if head.startswith((b'{"', b"\n")) and read_program is not None:  # No pickle starts so.
        return read_program(file.read())
    unpickler = pickle.Unpickler if configs.get("allow_pickle") else PlainUnpickler
    data = unpickler(file, encoding="latin1").load()  # No name holds the unpickler and its memo.
    return _from_pickle(data, make, bool(configs.get("keep_name_table")))


def tensors_for(arrays: dict[str, Any]) -> dict[str, Any]:
    return _revived(arrays, _tensor, True)


def check_load_options(configs: Mapping[str, Any]) -> None:
    _check_options(
        configs,
        (
            "return_numpy",
            "keep_name_table",
            "safetensors",
            "allow_pickle",
            "model_filename",
            "params_filename",
        ),
        "load",
    )


def load(path: Location, read_program: ProgramReader | None = None, /, **configs: Any) -> Any:
    """`paddle.load`, for one file. It may hold a Program only if `read_program` is given."""
    check_load_options(configs)
    source: Any = path
    on_disk = is_path(path)
    label = os.fspath(source) if on_disk else "the buffer"
    require(not on_disk or os.path.isfile(source), f"{label} is not a file", ValueError)
    with open(source, "rb") if on_disk else contextlib.nullcontext(source) as file:
        try:
            return _read(file, configs, on_disk, read_program)
        except RefusedError as error:
            raise ValueError(
                f"{label} holds {error}, which is not plain data, and building it could run code "
                "from the file. If you trust the file, pass allow_pickle=True to paddle.load."
            ) from None
        except (
            pickle.UnpicklingError,
            safetensors.SafetensorError,
            EOFError,
            ValueError,
            IndexError,
            KeyError,
            TypeError,
            OverflowError,
        ) as error:
            raise ValueError(
                f"{label} is cut short, or is not a file that paddle.save wrote: {error}"
            ) from error
