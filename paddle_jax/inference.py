"""`paddle.inference`: serving an exported model through named handles."""

from __future__ import annotations

import contextlib
import copy
import enum
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import tensor as ops
from ._core.backends.rewriting.fixed_weights import FixedWeights
from ._core.base.dtype import as_dtype
from ._core.base.errors import not_found, precondition_not_met, require, unsupported
from ._core.base.hints import Hint
from ._core.base.namespace import missing
from ._core.base.place import as_place, current_place
from ._core.engine.state import running, tracking
from ._core.engine.tensor import Tensor as _Tensor
from .exchange.files import ExportedModel, load_model, paddles_model
from .exchange.formats import locate
from .exchange.translated_layer import TranslatedLayer
from .version import full_version

__all__ = [
    "Config",
    "DataType",
    "PlaceType",
    "PrecisionType",
    "Predictor",
    "PredictorPool",
    "Tensor",
    "create_predictor",
    "get_num_bytes_of_data_type",
    "get_version",
]

DataType = enum.Enum("DataType", "FLOAT64 FLOAT32 FLOAT16 BFLOAT16 INT64 INT32 UINT8 INT8 BOOL")
PlaceType = enum.Enum("PlaceType", "UNK CPU GPU XPU CUSTOM")
PrecisionType = enum.Enum("PrecisionType", "Float32 Int8 Half Bfloat16")

_TUNING = """delete_pass disable_glog_info disable_mkldnn disable_onednn enable_memory_optim
    enable_mkldnn enable_new_executor enable_new_ir enable_onednn set_cpu_math_library_num_threads
    set_mkldnn_cache_capacity set_onednn_cache_capacity set_optimization_level switch_ir_debug
    exp_disable_mixed_precision_ops exp_enable_use_cutlass
    switch_ir_optim switch_specify_input_names switch_use_feed_fetch_ops""".split()
"""Settings of Paddle's engine that change no result. XLA makes these choices itself."""


class Config:
    """Where a model is, as two files, a folder, or a folder and a prefix, and where to run it."""

    Precision = PrecisionType

    def __init__(self, *paths: Any) -> None:
        self._files = ("", "")
        self._buffers: tuple[bytes, bytes] | None = None
        self._place: Any = None
        if paths and isinstance(paths[0], Config):
            vars(self).update(vars(paths[0]))
        elif paths:
            self.set_model(*paths)

    def set_model(self, first: Any, second: Any = None) -> None:
        self._files, self._buffers = (os.fspath(first), os.fspath(second or "")), None
        if second is None or os.path.isdir(first):
            with contextlib.suppress(ValueError):  # As in Paddle, the predictor reports it.
                program, parameters = locate(os.path.join(first, second) if second else first)
                self._files = str(program), str(parameters)

    def set_model_buffer(
        self, prog_buffer: Any, prog_buffer_size: int, params_buffer: Any, params_buffer_size: int
    ) -> None:
        """Take the contents of the two files."""
        program = prog_buffer.encode() if isinstance(prog_buffer, str) else prog_buffer
        self._buffers = bytes(program[:prog_buffer_size]), bytes(params_buffer[:params_buffer_size])

    def model_from_memory(self) -> bool:
        return self._buffers is not None

    def _model(self) -> ExportedModel:
        if self._buffers is not None:
            return paddles_model(*self._buffers)
        program, parameters = self._files
        require(program, "the Config names no model: call set_model", ValueError)
        if os.path.isdir(program):
            return load_model(*locate(program))
        return load_model(Path(program), Path(parameters or os.path.dirname(program)))

    def set_prog_file(self, path: str) -> None:
        self._files = path, self._files[1]

    def set_params_file(self, path: str) -> None:
        self._files = self._files[0], path

    def prog_file(self) -> str:
        return self._files[0]

    def params_file(self) -> str:
        return self._files[1]

    def model_dir(self) -> str:
        return os.path.dirname(self._files[0])

    def enable_use_gpu(
        self,
        memory_pool_init_size_mb: Hint[int],
        device_id: int = 0,
        precision_mode: Any = PrecisionType.Float32,
    ) -> None:
        if precision_mode is not PrecisionType.Float32:
            raise unsupported(
                f"enable_use_gpu(precision_mode={precision_mode.name})",
                "export the model in that dtype",
            )
        self._place = as_place(f"gpu:{device_id}")

    def disable_gpu(self) -> None:
        self._place = as_place("cpu")

    def use_gpu(self) -> bool:
        return (self._place or current_place()).kind == "gpu"

    def gpu_device_id(self) -> int:
        return (self._place or current_place()).index

    def summary(self) -> str:
        return (
            f"model_file: {self._files[0]}\nparams_file: {self._files[1]}\nplace: "
            f"{self._place or current_place()}"
        )

    def __getattr__(self, name: str) -> Any:
        if name not in _TUNING:
            raise missing("paddle.inference.Config", name)
        return lambda *_, **__: None


class Tensor:
    """The handle of an input or an output."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._held: _Tensor | None = None
        self._shape: list[int] = []

    def _value(self) -> _Tensor:
        if self._held is None:
            raise precondition_not_met(
                f"{self._name} has no value: call copy_from_cpu for an input, or run for an output"
            )
        return self._held

    def reshape(self, shape: Sequence[int]) -> None:
        self._shape = list(shape)

    def copy_from_cpu(self, data: np.ndarray[Any, Any]) -> None:
        require(
            isinstance(data, np.ndarray),
            f"copy_from_cpu takes a NumPy array, got {type(data).__name__}",
            TypeError,
        )
        with running(None):
            self._held = ops.to_tensor(data)

    def share_external_data(self, data: _Tensor) -> None:
        self._held = data

    def copy_to_cpu(self) -> np.ndarray[Any, Any]:
        with running(None):
            return self._value().numpy()

    def shape(self) -> list[int]:
        return self._shape if self._held is None else list(self._held.shape)

    def type(self) -> Any:
        return DataType[self._value().dtype.np.name.upper()]


class Predictor:
    def __init__(self, config: Config) -> None:
        with running(None):
            model = config._model()
            self._layer, self._place = TranslatedLayer({"forward": model}), config._place
            if self._place is not None:
                self._layer.to(self._place)
        self._weights = FixedWeights(each._value for each in self._layer.parameters())
        self._inputs = {name: Tensor(name) for name in model.inputs}
        self._outputs = {name: Tensor(name) for name in model.output_names}

    def get_input_names(self) -> list[str]:
        return list(self._inputs)

    def get_output_names(self) -> list[str]:
        return list(self._outputs)

    def get_input_handle(self, name: str) -> Tensor:
        require(
            name in self._inputs, f"the inputs are {list(self._inputs)}, not {name!r}", not_found
        )
        return self._inputs[name]

    def get_output_handle(self, name: str) -> Tensor:
        require(
            name in self._outputs, f"the outputs are {list(self._outputs)}, not {name!r}", not_found
        )
        return self._outputs[name]

    def run(self, inputs: Sequence[_Tensor] | None = None) -> Any:
        """Run on the handles, or on a list of Tensors, in which case the outputs are returned."""
        given = [each._value() for each in self._inputs.values()] if inputs is None else inputs
        with running(None), tracking(False), self._weights.in_use():
            result = self._layer(
                *(each if self._place is None else each.to(self._place) for each in given)
            )
        outputs = result if isinstance(result, list) else [result]
        for handle, output in zip(self._outputs.values(), outputs, strict=True):
            handle._held = output
        return True if inputs is None else outputs

    def clone(self) -> Predictor:
        """A predictor with handles of its own, for another thread. The model is shared."""
        twin = copy.copy(self)
        twin._inputs = {name: Tensor(name) for name in self._inputs}
        twin._outputs = {name: Tensor(name) for name in self._outputs}
        return twin

    def clear_intermediate_tensor(self) -> None:
        """Nothing is kept between runs, so this always holds."""

    try_shrink_memory = clear_intermediate_tensor


class PredictorPool:
    def __init__(self, config: Config, size: int) -> None:
        first = Predictor(config)
        self._predictors = [first.clone() for _ in range(size)]

    def retrieve(self, index: int) -> Predictor:
        return self._predictors[index]


def create_predictor(config: Config) -> Predictor:
    return Predictor(config)


def get_num_bytes_of_data_type(dtype: Any) -> int:
    return as_dtype(dtype.name.lower()).np.itemsize


def get_version() -> str:
    return f"version: {full_version}\n"
