"""Unpickling that builds arrays, tensors, random states and plain data, and runs no code
that the file names."""

from __future__ import annotations

import pickle
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping
from typing import Any

import ml_dtypes
import numpy as np

from .._core.base.dtype import as_dtype
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from .._core.random.generator import GeneratorState
from .._core.random.stream import Stream
from ..tensor.members import _restored
from .parameter import Parameter


class RefusedError(pickle.UnpicklingError):
    """The file names a class or a function that is not plain data."""


def _bytes_of(text: str, encoding: str) -> bytes:
    """How protocol 2 spells bytes."""
    if encoding != "latin1":
        raise RefusedError(f"_codecs.encode to {encoding}")
    return text.encode("latin1")


def _dense_tensor(expression: str, names: Mapping[str, Any]) -> Any:
    """Paddle pickles a DenseTensor as `eval("data", {"data": array})`."""
    if expression != "data":
        raise RefusedError("builtins.eval")
    return names["data"]


def _empty_array(kind: Hint[Any], shape: Hint[Any], code: Hint[Any]) -> Any:
    return np.empty(0, np.int8)


def _paddles_tensor(array: Any, dtype: str, place: Hint[str], requires_grad: bool) -> Tensor:
    """How real Paddle pickles a Tensor. The array of a bfloat16 one holds its bits."""
    return _restored(Tensor, array.view(as_dtype(dtype).np), not requires_grad)


_OURS = {each.__name__: each for each in (Tensor, Parameter, _restored, GeneratorState, Stream)}
"""By name alone, because earlier releases kept them in other modules."""
_NARROW_FLOATS = "bfloat16", "float8_e4m3fn", "float8_e5m2"
_PLAIN = (
    bool,
    bytearray,
    bytes,
    complex,
    dict,
    float,
    frozenset,
    int,
    list,
    range,
    set,
    slice,
    str,
    tuple,
)
_ALLOWED: dict[tuple[str, str], Any] = {
    **{("builtins", kind.__name__): kind for kind in _PLAIN},
    ("builtins", "eval"): _dense_tensor,
    ("builtins", "xrange"): range,
    ("builtins", "long"): int,
    ("builtins", "unicode"): str,
    ("_codecs", "encode"): _bytes_of,
    ("collections", "OrderedDict"): OrderedDict,
    ("collections", "defaultdict"): defaultdict,
    ("collections", "deque"): deque,
    ("collections", "Counter"): Counter,
    ("paddle.base.dygraph.math_op_patch", "_rebuild_tensor"): _paddles_tensor,
    ("paddle.base.libpaddle", "GeneratorState"): GeneratorState,
    ("paddle.fluid.libpaddle", "GeneratorState"): GeneratorState,
    **{("ml_dtypes", name): getattr(ml_dtypes, name) for name in _NARROW_FLOATS},
    ("numpy", "dtype"): np.dtype,
    # Called with a buffer, the real class could make objects out of raw bytes.
    ("numpy", "ndarray"): "numpy.ndarray",
    ("numpy._core.multiarray", "_reconstruct"): _empty_array,
    ("numpy._core.multiarray", "scalar"): np.float64(0).__reduce__()[0],
    ("numpy._core.numeric", "_frombuffer"): np.empty(1).__reduce_ex__(5)[0],
}


class PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        module = (
            "builtins" if module == "__builtin__" else module.replace("numpy.core", "numpy._core")
        )
        if module.startswith("paddle_jax.") and name in _OURS:
            return _OURS[name]
        if (module, name) not in _ALLOWED:
            raise RefusedError(f"{module}.{name}")
        return _ALLOWED[module, name]
