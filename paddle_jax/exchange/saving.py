"""`jit.save`."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Sequence
from typing import Any

from .. import nn
from .._core.base.errors import require, unsupported
from .._core.engine.state import running, tracking
from .._core.engine.tensor import Tensor
from ..jit.api import StaticFunction
from ..jit.recording import Recording, flatten, unflatten
from ..static.input import InputSpec
from .files import save_model
from .frozen import Frozen, freeze
from .translated_layer import TranslatedLayer

_NO_EFFECT = {"clip_extra", "combine_params", "input_names_after_prune", "skip_prune_program"}
"""Options about what Paddle's own files carry besides the model."""


class _Export(Recording):
    def __init__(self) -> None:
        super().__init__()
        self.hostless = True


def _frozen(
    function: Callable[..., Any], input_spec: Sequence[Any] | None, call: Callable[..., Any] | None
) -> Frozen:
    if isinstance(function, StaticFunction):
        input_spec = function.signature() if input_spec is None else input_spec
        function = function.dygraph_function
    parameters = inspect.signature(function).parameters
    needs_none = all(each.default is not each.empty for each in parameters.values())
    require(
        input_spec is not None or needs_none,
        "jit.save needs input_spec, or a function that has been called under to_static",
        ValueError,
    )
    specs: dict[str, Any] = {}
    leaves = []
    labels = [name for name, each in parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
    for position, argument in enumerate(input_spec or ()):
        for leaf in flatten(argument)[0]:
            if isinstance(leaf, InputSpec | Tensor):
                name = (leaf.name if isinstance(leaf, InputSpec) else None) or (
                    labels[position] if position < len(labels) else "x"
                )
                leaf = specs[name if name not in specs else f"{name}_{len(specs)}"] = InputSpec(
                    leaf.shape, leaf.dtype
                )
            leaves.append(leaf)
    arguments = unflatten(flatten(tuple(input_spec or ()))[1], iter(leaves))
    with running(None), tracking(True):
        recording = _Export().record(call or function, arguments, {})
        return freeze(
            recording,
            dict(zip(specs, recording.parameters, strict=True)),
            recording.outputs,
            Tensor._array,
        )


def save(layer: Any, path: str, input_spec: Sequence[Any] | None = None, **configs: Any) -> None:
    """Export a Layer, in evaluation mode, or a function. docs/formats.md describes the files.

    A Layer's other methods under `to_static` go to PATH.METHOD.
    """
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
    for option in configs.keys() - _NO_EFFECT - {"with_hook", "skip_forward"}:
        if configs[option]:
            raise unsupported(f"jit.save({option}=...)", "the function is exported whole")
    if not isinstance(layer, nn.Layer):
        save_model(_frozen(layer, input_spec, None), path)
        return
    if input_spec is None and isinstance(layer, TranslatedLayer):
        input_spec = layer._input_spec()
    modes = {each: each.training for each in layer.sublayers(include_self=True)}
    layer.eval()
    try:
        models = {
            f"{path}.{name}": _frozen(getattr(layer, name), None, None)
            for name, member in inspect.getmembers_static(layer)
            if isinstance(member, StaticFunction) and name != "forward"
        }
        if not configs.get("skip_forward"):
            models[path] = _frozen(
                layer.forward, input_spec, layer if configs.get("with_hook") else None
            )
    finally:
        for each, training in modes.items():
            each.training = training
    for prefix, frozen in models.items():
        save_model(frozen, prefix)
