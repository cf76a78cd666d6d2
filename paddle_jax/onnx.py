"""`paddle.onnx`: exporting a model through jax2onnx, which the `onnx` extra installs."""

from __future__ import annotations

import functools
import importlib.util
import logging
import os
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from ._core.base.errors import require, unsupported
from ._core.base.files import replacing
from ._core.base.place import for_any_platform
from ._core.base.spec import Spec
from ._core.engine.state import running
from .exchange import stablehlo
from .exchange.frozen import Frozen
from .exchange.plain_jaxpr import replay
from .exchange.saving import frozen_models

__all__ = ["export"]

OLDEST_OPSET = 21
"""The oldest that jax2onnx writes."""
_TRIAL_SIZES = (2, 32, 96)
_WHAT = "an ONNX export of this model"


def export(
    layer: Any,
    path: str,
    input_spec: Sequence[Any] | None = None,
    opset_version: int = 9,
    **configs: Any,
) -> None:
    """Write PATH.onnx, once ONNX Runtime has given the model's results on trial inputs.

    As in Paddle, `opset_version` rises to the oldest that the converter can write.
    """
    require(
        importlib.util.find_spec("jax2onnx"),
        "paddle.onnx.export needs a converter: pip install 'paddle-jax[onnx]'",
        ImportError,
    )
    frozen = frozen_models(layer, path, input_spec, configs)[os.fspath(path)]
    if any(node.op.name == "random_key" for node in frozen.nodes):
        raise unsupported(_WHAT, "it draws random numbers")
    state = {name: np.asarray(each.array) for name, each in frozen.state.items()}
    with running(None), jax.enable_x64(True), for_any_platform(True):
        function = functools.partial(stablehlo.as_function(frozen, [], _WHAT), state)
        traced = stablehlo.first_that_works(
            lambda inputs: jax.make_jaxpr(lambda *given: function(*given)[0])(*inputs),
            stablehlo.signatures(list(frozen.inputs.values())),
            _WHAT,
        )
        model = _converted(traced, frozen, max(opset_version, OLDEST_OPSET))
        _check(model, function, frozen)
    with replacing(f"{os.fspath(path)}.onnx") as draft:
        draft.write_bytes(model)


def _converted(traced: Any, frozen: Frozen, opset: int) -> bytes:
    """The converter replaces `jax.numpy` while it traces, so it only gets to replay primitives."""
    import jax2onnx

    logging.getLogger("onnx_ir.serde").setLevel(logging.ERROR)
    inputs = [jax.ShapeDtypeStruct(each.shape, each.dtype) for each in traced.in_avals]
    plain = jax.make_jaxpr(functools.partial(replay, traced))(*inputs)
    try:
        return jax2onnx.to_onnx(
            functools.partial(replay, plain),
            inputs,
            opset=opset,
            input_names=list(frozen.inputs),
            output_names=[f"fetch_name_{at}" for at in range(len(frozen.outputs))],
        ).SerializeToString()
    except Exception as error:  # Each of the converter's plugins fails in its own way.
        raise unsupported(_WHAT, f"jax2onnx failed with {error!r:.300}") from error


def _trial(spec: Spec, size: int, generator: np.random.Generator) -> np.ndarray[Any, Any]:
    shape = [each if each >= 0 else size if axis else 3 for axis, each in enumerate(spec.shape)]
    is_whole = spec.dtype.kind in "biu"
    drawn = generator.integers(0, 2, shape) if is_whole else generator.normal(size=shape)
    return drawn.astype(spec.dtype)


def _check(model: bytes, function: Callable[..., Any], frozen: Frozen) -> None:
    import onnxruntime

    generator = np.random.default_rng(0)

    def evaluated(size: int) -> Any:
        feed = {name: _trial(each.spec, size, generator) for name, each in frozen.inputs.items()}
        return feed, jax.jit(function)(*feed.values())[0]

    feed, wanted = stablehlo.first_that_works(evaluated, _TRIAL_SIZES, _WHAT)
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        found = session.run(None, {each.name: feed[each.name] for each in session.get_inputs()})
        for value, expected in zip(found, map(np.asarray, wanted), strict=True):
            scale = np.abs(expected[np.isfinite(expected)].astype(float)).max(initial=0)
            np.testing.assert_allclose(value, expected, 1e-3, 1e-3 * scale, strict=True)
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise unsupported(_WHAT, f"it failed in ONNX Runtime: {str(error).strip():.300}") from error
