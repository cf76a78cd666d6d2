"""A Layer as a pure function of its parameters and its state."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .. import nn
from .._core.base.errors import require, users_line
from .._core.base.residence import on_device
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_state
from ..jit.recording import Recording
from .arrays import from_jax, to_jax
from .pure import refuse_writes, run_pure

Arrays = dict[str, jax.Array]


def _tensors(layer: nn.Layer) -> dict[str, Tensor]:
    """The state_dict, with a tied tensor under its first key only."""
    first: dict[Tensor, str] = {}
    for key, tensor in layer.state_dict().items():
        first.setdefault(tensor, key)
    return {key: tensor for tensor, key in first.items()}


def _check(tensors: Mapping[str, Tensor], arrays: Mapping[str, Any]) -> None:
    lacking, unknown = tensors.keys() - arrays.keys(), arrays.keys() - tensors.keys()
    require(
        not lacking and not unknown,
        f"params and state lack {sorted(lacking)} and have the unknown keys {sorted(unknown)}",
    )
    for key, tensor in tensors.items():
        require(
            list(arrays[key].shape) == tensor.shape,
            f"{key} has shape {tensor.shape} in the layer, but {list(arrays[key].shape)} was given",
        )


@contextlib.contextmanager
def _untouched(layer: nn.Layer) -> Iterator[list[tuple[dict[str, Any], dict[str, Any]]]]:
    """Put back every attribute that the block assigns. It gets each dict with a copy of it."""
    saved = [
        (each, dict(each))
        for member in layer.sublayers(include_self=True)
        for each in (vars(member), member._buffers)
    ]
    try:
        yield saved
    finally:
        for current, before in saved:
            current.clear()
            current.update(before)


@contextlib.contextmanager
def _in_the_dtypes_of(arrays: Arrays, tensors: Mapping[str, Tensor]) -> Iterator[None]:
    """While the layer is recorded, its float tensors have the dtypes that were given for them."""
    before = {
        key: each._value
        for key, each in tensors.items()
        if each.dtype.kind == "f"
        and arrays[key].dtype not in (each.dtype.np, jax.dtypes.canonicalize_dtype(each.dtype.np))
        and jnp.issubdtype(arrays[key].dtype, jnp.floating)
    }
    try:
        for key in before:
            tensors[key]._value = np.broadcast_to(
                np.zeros((), arrays[key].dtype), arrays[key].shape
            )
        yield
    finally:
        for key, value in before.items():
            tensors[key]._value = value


def functionalize(layer: nn.Layer) -> tuple[Callable[..., tuple[Any, Arrays]], Arrays, Arrays]:
    """`apply`, the trainable `params`, and the rest of the `state`, under their state_dict keys.

    `apply(params, state, *args, key=None, training=False, **kwargs)` returns the output and the new
    state. A sublayer that is in evaluation mode while the layer is not stays so.
    """
    require(isinstance(layer, nn.Layer), f"expected a Layer, got {type(layer).__name__}", TypeError)
    tensors = _tensors(layer)
    trainable = {
        key: each
        for key, each in tensors.items()
        if isinstance(each, nn.Parameter) and not each.stop_gradient
    }
    rest = {key: each for key, each in tensors.items() if key not in trainable}
    for key, parameter in trainable.items():
        vars(parameter)["_functional_key"] = key  # `to_optax` finds its settings by this.

    frozen = [each for each in layer.sublayers() if layer.training and not each.training]

    def forward(*args: Any, **kwargs: Any) -> Any:
        output = layer(*args, **kwargs)
        now = layer.state_dict()
        return output, {key: now[key].detach() for key in rest}

    def apply(
        params: Arrays,
        state: Arrays,
        *args: Any,
        key: Any = None,
        training: bool = False,
        **kwargs: Any,
    ) -> tuple[Any, Arrays]:
        arrays = {**state, **params}
        _check(tensors, arrays)
        with _untouched(layer) as saved, _in_the_dtypes_of(arrays, tensors):

            def check(recording: Recording) -> None:
                refuse_writes(recording, set(rest.values()))
                held = set(rest.values())
                for current, before in saved:
                    for name, old in before.items():
                        if (
                            isinstance(old, Tensor)
                            and old in recording.captured
                            and old not in held
                            and current.get(name) is not old
                        ):
                            raise ValueError(
                                f"{users_line()}\nforward reads and replaces the attribute "
                                f"{name!r}. "
                                "Register it as a buffer, so that it travels in `state`."
                            )

            layer.train() if training else layer.eval()
            for each in frozen:
                each.training = False
            return run_pure(
                forward,
                args,
                kwargs,
                key,
                {tensor: arrays[name] for name, tensor in tensors.items()},
                check,
            )

    return apply, to_jax(trainable), to_jax(rest)


def load_state(layer: nn.Layer, params: Arrays, state: Arrays) -> None:
    """Give the layer these values. If one does not fit, nothing changes."""
    tensors, arrays = _tensors(layer), {**state, **params}
    _check(tensors, arrays)
    values = from_jax({key: on_device(array) for key, array in arrays.items()})
    for key, tensor in tensors.items():
        set_state(tensor, values[key].astype(tensor.dtype))
