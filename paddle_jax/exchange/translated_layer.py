"""`jit.load`: an exported model as a Layer."""

from __future__ import annotations

import dataclasses
import glob
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from .. import nn
from .._core.backends.tiers import Heat, is_tiered
from .._core.base import names
from .._core.base.errors import require
from .._core.base.residence import on_device
from .._core.engine.state import in_dynamic_mode, running
from .._core.engine.tensor import Tensor, wrap
from ..framework.parameter import Parameter
from ..jit.api import StaticFunction, not_to_static
from ..static.input import InputSpec
from .files import ExportedModel, load_model
from .formats import OLDER_PROGRAM, PARAMETERS, PROGRAM, STABLEHLO, is_program, locate

SIZES_PER_MODEL, RECORDING_SECONDS_PER_TENSOR = 1024, 0.002
_SUFFIXES = PROGRAM, OLDER_PROGRAM, STABLEHLO


class TranslatedLayer(nn.Layer):
    """It computes what was exported, whether or not it is training, and can be fine-tuned."""

    def __init__(self, models: Mapping[str, ExportedModel]) -> None:
        super().__init__()
        self._models = dict(models)
        self._held: dict[str, Tensor] = {}
        self._compiled: dict[str, Any] = {}
        self._heats: dict[Any, Heat] = {}
        for method, model in models.items():
            for name in model.arrays:
                if name not in self._held:
                    self._hold(name, model.arrays[name], name in model.trainable)
            self._models[method] = dataclasses.replace(model, arrays={})
            if method != "forward":
                vars(self)[method] = partial(self._run, method)
        self.eval()

    def _hold(self, name: str, array: Any, trainable: bool) -> None:
        tensor = self._held[name] = wrap(on_device(array), cls=Parameter)
        tensor.persistable, tensor.stop_gradient = True, not trainable
        # Layers of this process have such names too, and optimizers keep their moments by name.
        vars(tensor).update(stored_name=name)
        tensor.name = names.generate(name)
        self._parameters[name] = tensor

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_compiled": {}}

    def _interpret(self, method: str, *inputs: Tensor) -> list[Tensor]:
        return self._models[method].function(self._held, inputs)

    def _heat(self, method: str, inputs: Sequence[Tensor]) -> Heat:
        """Recording a graph costs more than a run, so sizes that seldom come are run op by op."""
        key = (method, *(each._value.shape for each in inputs))
        if key not in self._heats:
            if len(self._heats) >= SIZES_PER_MODEL:
                self._heats = {key: each for key, each in self._heats.items() if each.is_hot()}
            self._heats[key] = Heat(RECORDING_SECONDS_PER_TENSOR * (len(self._held) + 1))
        return self._heats[key]

    @not_to_static
    def _run(self, method: str, *inputs: Any) -> Any:
        model = self._models[method]
        tensors = model.checked(inputs)
        if model.is_one_op or model.is_dynamic or not in_dynamic_mode():
            outputs = self._interpret(method, *tensors)
        elif is_tiered() and not (heat := self._heat(method, tensors)).is_hot():
            with heat.in_parts():
                outputs = self._interpret(method, *tensors)
        else:
            if method not in self._compiled:
                self._compiled[method] = StaticFunction(
                    partial(self._interpret, method), None, True
                )
            outputs = self._compiled[method](*tensors)
        return outputs[0] if len(outputs) == 1 else outputs

    def forward(self, *inputs: Any) -> Any:
        return self._run("forward", *inputs)

    def _input_spec(self, method_name: str = "forward") -> list[InputSpec]:
        return [
            InputSpec(spec.shape, spec.dtype, name)
            for name, spec in self._models[method_name].inputs.items()
        ]

    def _as_static(self, method: str) -> StaticFunction:
        require(
            method in self._models,
            f"the model has the methods {list(self._models)}, not {method!r}",
        )
        return StaticFunction(partial(self._interpret, method), self._input_spec(method), True)

    def _output_spec(self, method_name: str = "forward") -> list[InputSpec]:
        found = enumerate(self._as_static(method_name).outputs)
        return [InputSpec(each.shape, each.dtype, f"output_{at}") for at, each in found]

    def program(self, method_name: str = "forward") -> Any:
        """The method's graph, as a Program."""
        return self._as_static(method_name).main_program


def load(path: str, **configs: Any) -> TranslatedLayer:
    """Load what `jit.save` or `static.save_inference_model` wrote, here or in Paddle."""
    unknown = configs.keys() - {"model_filename", "params_filename"}
    require(
        not unknown,
        f"jit.load takes model_filename and params_filename, not {sorted(unknown)}",
        ValueError,
    )
    program, parameters = locate(path, **configs)
    models = {}
    with running(None):
        for file in sorted(program.parent.glob(f"{glob.escape(program.stem)}.*.*")):
            found = re.fullmatch(
                rf"\.([A-Za-z_]\w*)({'|'.join(map(re.escape, _SUFFIXES))})",
                file.name.removeprefix(program.stem),
            )
            if found and found[1] not in models and (found[2] != PROGRAM or is_program(file)):
                prefix = f"{program.with_suffix('')}.{found[1]}"
                models[found[1]] = load_model(Path(prefix + PROGRAM), Path(prefix + PARAMETERS))
        if (
            not models
            or program.exists()
            or any(program.with_suffix(each).exists() for each in _SUFFIXES)
        ):
            models["forward"] = load_model(program, parameters)
        return TranslatedLayer(models)
