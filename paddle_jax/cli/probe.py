"""Runs a model under whichever `paddle` is importable, and saves what each layer gives.

`compare` runs this file in real Paddle's interpreter too, so it imports nothing of ours.
"""

from __future__ import annotations

import collections
import importlib
import json
import os
import sys
from functools import partial
from typing import Any

import numpy as np


def _tensors(paddle: Any, value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [each for item in value for each in _tensors(paddle, item)]
    return [value] if isinstance(value, paddle.Tensor) else []


def _numbers(tensor: Any) -> Any:
    return (tensor.astype("float32") if "float16" in str(tensor.dtype) else tensor).numpy()


def main(factory: str, shapes: str, shared: str, output: str) -> None:
    """The first run writes its weights and inputs to `shared`, and the second reads them."""
    paddle = importlib.import_module("paddle")
    sys.path.insert(0, os.getcwd())
    module, _, name = factory.partition(":")
    paddle.seed(0)
    made = getattr(importlib.import_module(module), name)()
    layer, inputs = made if isinstance(made, tuple) else (made, [])
    random = np.random.default_rng(0)
    inputs = [*(inputs if isinstance(inputs, list | tuple) else [inputs])]
    inputs = [random.standard_normal(each, np.float32) for each in json.loads(shapes)] or inputs
    if not inputs:
        sys.exit(f"{factory} returned no inputs: return (layer, inputs), or give --input")
    inputs = [paddle.to_tensor(each) for each in inputs]
    if not os.path.exists(shared):
        paddle.save({"state": layer.state_dict(), "inputs": inputs}, shared)
    given = paddle.load(shared)
    layer.set_state_dict(given["state"])
    layer.eval()
    found: dict[str, Any] = {}
    calls: collections.Counter[str] = collections.Counter()

    def note(name: str, _: Any, __: Any, result: Any) -> None:
        calls[name] += 1
        label = name if calls[name] == 1 else f"{name} (call {calls[name]})"
        for at, each in enumerate(_tensors(paddle, result)):
            found[f"output|{label}|{at}"] = _numbers(each)

    named = [(name or "(model)", each) for name, each in layer.named_sublayers(include_self=True)]
    for name, each in named:
        each.register_forward_post_hook(partial(note, name))
        if "RNN" in "".join(kind.__name__ for kind in type(each).__mro__):
            each.training, each.dropout = True, 0.0  # Paddle's RNNs have no gradient in eval mode.
    outputs = [each for each in _tensors(paddle, layer(*given["inputs"])) if not each.stop_gradient]
    if outputs:
        weights = np.random.default_rng(1)
        sum(
            (each * paddle.to_tensor(weights.standard_normal(each.shape)).astype(each.dtype))
            .sum()
            .astype("float64")
            for each in outputs
        ).backward()  # type: ignore[union-attr]
    for name, each in named:
        for key, parameter in each.named_parameters(include_sublayers=False):
            if parameter.grad is not None:
                found[f"gradient|{name}|{key}"] = _numbers(parameter.grad)
    np.savez(output, **found)


if __name__ == "__main__":
    main(*sys.argv[1:])
