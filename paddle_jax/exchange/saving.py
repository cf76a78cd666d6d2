"""`jit.save`."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .. import nn
from .._core.base.errors import require, unsupported
from .._core.engine.state import running, tracking
from .._core.engine.tensor import Tensor
from .._core.graph.variable import Variable
from ..jit.api import StaticFunction
from ..jit.concrete import with_named_specs
from ..jit.recording import Recording, flatten, in_export_order, unflatten
from ..static.input import InputSpec
from .files import save_model
from .frozen import Frozen, freeze
from .translated_layer import TranslatedLayer

_OPTIONS = """clip_extra combine_params input_names_after_prune output_spec skip_forward
    skip_prune_program with_hook""".split()
"""Those that are not read are about what Paddle's own files carry besides the model."""


class _Export(Recording):
    def __init__(self) -> None:
        super().__init__()
        self.hostless = True


def _tensor_specs(input_spec: Any) -> list[Any]:
    return [each for each in flatten(input_spec)[0] if isinstance(each, InputSpec | Tensor)]


def _frozen(
    function: Callable[..., Any],
    input_spec: Sequence[Any] | None,
    call: Callable[..., Any] | None = None,
    configs: Mapping[str, Any] = {},
) -> Frozen:
    """A spec with fewer tensors than that of `to_static` names the inputs to keep, if any."""
    kept, outputs = configs.get("input_names_after_prune"), configs.get("output_spec")
    if isinstance(function, StaticFunction):
        own, function = function.signature(), function.dygraph_function
        if input_spec is None:
            input_spec = own
        elif own is not None and _is_part_of(input_spec, own):
            kept, input_spec = [each.name for each in _tensor_specs(input_spec)], own
    parameters = inspect.signature(function).parameters
    needs_none = all(each.default is not each.empty for each in parameters.values())
    require(
        input_spec is not None or needs_none,
        "jit.save needs input_spec, or a function that has been called under to_static",
        ValueError,
    )
    leaves, structure = with_named_specs(function, input_spec or (), {})
    with running(None), tracking(True):
        recording = _Export().record(call or function, *unflatten(structure, iter(leaves)))
        names = [each.name for each in _tensor_specs(leaves)]
        variables = dict(zip(names, recording.parameters, strict=True))
        ordered = [each.name for each in _tensor_specs(in_export_order(structure, leaves))]
        results = _results(recording)
        require(
            all(0 <= at < len(results) for at in outputs or ()),
            f"output_spec has the positions {outputs}, but there are {len(results)} outputs",
            ValueError,
        )
        frozen = freeze(
            recording,
            {name: variables[name] for name in ordered if not kept or name in kept},
            results if outputs is None else [results[at] for at in outputs],
            Tensor._array,
        )
    if kept is not None and not kept:
        read = {*frozen.outputs, *(each for node in frozen.nodes for each in node.reads())}
        frozen.inputs = {name: each for name, each in frozen.inputs.items() if each in read}
    return frozen


def _is_part_of(part: Sequence[Any], whole: Sequence[Any]) -> bool:
    names, all_names = ({each.name for each in _tensor_specs(spec)} for spec in (part, whole))
    return None not in names and names < all_names


def _results(recording: Recording) -> list[Variable]:
    found = iter(recording.outputs)
    leaves = [next(found) if isinstance(each, Tensor) else None for each in recording.returned]
    return [each for each in in_export_order(recording.structure, leaves) if each is not None]


def _positions(function: Any, output_spec: Sequence[Any]) -> list[int]:
    """Of the chosen outputs, which are given by position or from the function's `outputs`."""
    require(isinstance(output_spec, list), "output_spec must be a list", TypeError)
    if all(isinstance(each, int) for each in output_spec):
        return list(output_spec)
    own = [id(each) for each in _tensor_specs(getattr(function, "outputs", []))]
    require(
        all(isinstance(each, int) or id(each) in own for each in output_spec),
        "output_spec takes positions, or tensors from the converted function's `outputs`",
        ValueError,
    )
    return [each if isinstance(each, int) else own.index(id(each)) for each in output_spec]


def save(layer: Any, path: str, input_spec: Sequence[Any] | None = None, **configs: Any) -> None:
    """Export a function, or a Layer with its hooks, in evaluation mode. See docs/formats.md.

    A Layer's other methods under `to_static` go to PATH.METHOD.
    """
    for prefix, frozen in frozen_models(layer, path, input_spec, configs).items():
        save_model(frozen, prefix)


def frozen_models(
    layer: Any, path: str, input_spec: Sequence[Any] | None, configs: Mapping[str, Any]
) -> dict[str, Frozen]:
    """The graphs that the arguments of `save` ask for, by the prefix of their files."""
    path = os.fspath(path)
    require(os.path.basename(path), f"path must end in a file prefix, got {path!r}", ValueError)
    require(
        callable(layer),
        f"jit.save takes a Layer or a function, got {type(layer).__name__}",
        TypeError,
    )
    require(
        input_spec is None or isinstance(input_spec, list | tuple),
        "input_spec must be a list or a tuple",
        TypeError,
    )
    for option in configs.keys() - set(_OPTIONS):
        if configs[option]:
            raise unsupported(f"jit.save({option}=...)", f"it takes {', '.join(_OPTIONS)}")
    if configs.get("output_spec") is not None:
        positions = _positions(getattr(layer, "forward", layer), configs["output_spec"])
        configs = {**configs, "output_spec": positions}
    if not isinstance(layer, nn.Layer):
        return {path: _frozen(layer, input_spec, None, configs)}
    if input_spec is None and isinstance(layer, TranslatedLayer):
        input_spec = layer._input_spec()
    modes = {each: each.training for each in layer.sublayers(include_self=True)}
    layer.eval()
    try:
        models = {
            f"{path}.{name}": _frozen(getattr(layer, name), None)
            for name, member in inspect.getmembers_static(layer)
            if isinstance(member, StaticFunction) and name != "forward"
        }
        if not configs.get("skip_forward"):
            models[path] = _frozen(layer.forward, input_spec, layer, configs)
    finally:
        for each, training in modes.items():
            each.training = training
    return models
