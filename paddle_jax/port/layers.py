"""How each of Paddle's layers is built in a port."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection, Sequence
from typing import Any

from .. import nn
from ..nn.functional.layout import as_padding
from ..nn.layer.conv import _ConvNd
from ..nn.layer.norm import _BatchNormBase, _InstanceNormBase
from ..nn.layer.rnn import RNNBase
from ..nn.layer.rnn_cells import BuiltinCell
from ..nn.utils.reparametrization import WeightNorm, _SpectralNorm
from .templates import NoTranslation
from .terms import REQUIRED
from .watching import is_built_in

_FLAXS = frozenset(
    "apply deterministic eval iter_children iter_modules perturb set_attributes sow train".split()
) | {"rng"}
_OF_BASES = frozenset(
    "axis dtype epsilon kernel kernel_size layers mask momentum padding rate scale strides".split()
)
CONTAINERS = nn.Sequential | nn.LayerList | nn.LayerDict | nn.ParameterList | nn.ParameterDict


@dataclasses.dataclass
class Setting:
    value: Any
    source: str = ""
    """The parameter of Paddle's constructor that it comes from."""
    default: Any = REQUIRED
    """The port's default. Without one, the argument is given by position."""


@dataclasses.dataclass
class Recipe:
    callee: str
    settings: dict[str, Setting]
    variables: dict[str, str] = dataclasses.field(default_factory=dict)
    """The names of its tensors in Paddle, and in the port."""
    children: dict[str, Any] = dataclasses.field(default_factory=dict)
    """Layers and functions that the port's constructor takes, and holds under the same names."""
    parts: dict[str, nn.Layer] = dataclasses.field(default_factory=dict)
    """Layers that it builds itself."""
    takes_rngs: bool = True


def is_own(kind: type) -> bool:
    """Whether the port has a class for it."""
    return not kind.__module__.startswith("paddle_jax.nn.") or not is_built_in(kind.forward)  # type: ignore[attr-defined]


def has_base(layer: nn.Layer, inherits: Collection[type]) -> bool:
    """Whether its port is, or derives from, that of one of Paddle's layers."""
    is_plain = is_built_in(layer.forward) and type(layer).forward is not nn.Layer.forward
    return is_plain or isinstance(layer, CONTAINERS) or type(layer) in inherits


def port_name(name: str, is_derived: bool = False) -> str:
    return f"{name}_" if name in _FLAXS or (is_derived and name in _OF_BASES) else name


def held_name(
    layer: nn.Layer, path: Sequence[str], inherits: Collection[type]
) -> tuple[str | int, ...] | None:
    """The steps from a layer's port to what the layer has at `path`; None if it has not."""
    name, is_derived = path[0], has_base(layer, inherits)
    if isinstance(layer, nn.Sequential) and name in layer._sub_layers:
        return "layers", list(layer._sub_layers).index(name)
    if is_derived and has_recipe(layer):
        recipe = recipe_for(layer)
        if name in recipe.variables:
            return (
                "weight"
                if recipe.callee == "ops.Conv" and name == "weight"
                else recipe.variables[name],
            )
        if name in recipe.children.keys() | recipe.parts.keys():
            return (name,)
    if not is_own(type(layer)):
        return None
    is_taken = len(path) > 1 and hasattr(layer, path[-1])
    return (port_name("_".join(path) if is_taken else path[-1], is_derived),)


def _one(values: Sequence[Any]) -> Any:
    """One value for all the axes, if they agree."""
    return values[0] if len(set(values)) == 1 else tuple(values)


def _linear(layer: Any) -> Recipe:
    settings = {
        "in_features": Setting(layer.weight.shape[0], "in_features"),
        "out_features": Setting(layer.weight.shape[1], "out_features"),
        "use_bias": Setting(layer.bias is not None, "bias_attr", True),
    }
    return Recipe("nnx.Linear", settings, {"weight": "kernel", "bias": "bias"})


def _embedding(layer: Any) -> Recipe:
    if layer._max_norm is not None:
        raise NoTranslation("an Embedding with max_norm")
    settings = {
        "num_embeddings": Setting(layer.weight.shape[0], "num_embeddings"),
        "features": Setting(layer.weight.shape[1], "embedding_dim"),
    }
    if layer._padding_idx is None:
        return Recipe("nnx.Embed", settings, {"weight": "embedding"})
    settings["padding_idx"] = Setting(layer._padding_idx, "padding_idx", None)
    return Recipe("ops.PaddedEmbed", settings, {"weight": "embedding"})


def _convolution(layer: Any) -> Recipe:
    rank, is_last = layer.weight.ndim - 2, layer._channel_dim > 1
    padding = as_padding(layer._padding, rank, is_last)
    if not isinstance(padding, str):
        is_even = all(low == high for low, high in padding)
        padding = _one([low for low, _ in padding]) if is_even else padding
    settings = {
        "in_features": Setting(layer._in_channels, "in_channels"),
        "out_features": Setting(layer._out_channels, "out_channels"),
        "kernel_size": Setting(_one(layer.weight.shape[2:]), "kernel_size"),
        "stride": Setting(_one(layer._stride), "stride", 1),
        "padding": Setting(padding, "padding", 0),
        "dilation": Setting(_one(layer._dilation), "dilation", 1),
        "groups": Setting(layer._groups, "groups", 1),
        "use_bias": Setting(layer.bias is not None, "bias_attr", True),
        "rank": Setting(rank, default=2),
    }
    if isinstance(layer, nn.Conv1DTranspose | nn.Conv2DTranspose | nn.Conv3DTranspose):
        if is_last or isinstance(padding, str):
            raise NoTranslation("a transposed convolution with its channels last, or SAME padding")
        settings["output_padding"] = Setting(layer.output_padding, "output_padding", 0)
        return Recipe("ops.ConvTranspose", settings, {"weight": "weight", "bias": "bias"})
    settings["padding_mode"] = Setting(layer._padding_mode, "padding_mode", "zeros")
    settings["channels_last"] = Setting(is_last, default=False)
    return Recipe("ops.Conv", settings, {"weight": "kernel", "bias": "bias"})


def _affine(layer: Any, scale: Any) -> dict[str, Setting]:
    return {
        "epsilon": Setting(layer._epsilon, "epsilon", 1e-5 if hasattr(layer, "_mean") else 1e-6),
        "use_scale": Setting(scale is not None, default=True),
        "use_bias": Setting(layer.bias is not None, default=True),
        "use_fast_variance": Setting(False, default=True),
    }


def _batch_norm(layer: Any) -> Recipe:
    is_older = isinstance(layer, nn.BatchNorm)
    settings = {
        "num_features": Setting(
            layer._mean.shape[0], "num_channels" if is_older else "num_features"
        ),
        "axis": Setting(1 if layer._data_format[1] == "C" else -1, default=-1),
        "momentum": Setting(layer._momentum, "momentum", 0.99),
    } | _affine(layer, layer.weight)
    is_always_trained = (
        layer._trainable_statistics if is_older else layer._use_global_stats is False
    )
    statistics = "running" if layer._use_global_stats else "batch" if is_always_trained else None
    variables = {"weight": "scale", "bias": "bias", "_mean": "mean", "_variance": "var"}
    activation = getattr(nn.functional, layer._act) if is_older and layer._act else None
    if statistics is None and activation is None:
        return Recipe("nnx.BatchNorm", settings, variables)
    settings["statistics"] = Setting(statistics, default=None)
    return Recipe("ops.BatchNorm", settings, variables, {"activation": activation})


def _layer_norm(layer: Any) -> Recipe:
    if len(layer._normalized_shape) == 1:
        callee, name, size = "nnx.LayerNorm", "num_features", layer._normalized_shape[0]
    else:
        callee, name, size = "ops.LayerNorm", "shape", tuple(layer._normalized_shape)
    settings = {name: Setting(size, "normalized_shape")} | _affine(layer, layer.weight)
    return Recipe(callee, settings, {"weight": "scale", "bias": "bias"})


def _group_norm(layer: Any) -> Recipe:
    is_grouped = isinstance(layer, nn.GroupNorm)
    count, scale = (layer._num_channels, "weight") if is_grouped else (layer._num_features, "scale")
    settings = {
        "num_features": Setting(count, "num_channels" if is_grouped else "num_features"),
        "num_groups": Setting(layer._num_groups, "num_groups")
        if is_grouped
        else Setting(count, "num_features"),
    } | _affine(layer, getattr(layer, scale))
    callee = "ops.GroupNorm" if layer._data_format[1] == "C" else "nnx.GroupNorm"
    return Recipe(callee, settings, {scale: "scale", "bias": "bias"})


def _dropout(layer: Any) -> Recipe:
    settings = {"rate": Setting(layer.p, "p")}
    if isinstance(layer, nn.Dropout) and (
        layer.axis is not None or layer.mode != "upscale_in_train"
    ):
        settings["axis"] = Setting(layer.axis, "axis", None)
        settings["mode"] = Setting(layer.mode, "mode", "upscale_in_train")
        return Recipe("ops.Dropout", settings)
    if not isinstance(layer, nn.Dropout):
        start = 2 if layer.data_format[1] == "C" else 1
        axes = tuple(range(start, start + len(layer.data_format) - 2))
        settings["broadcast_dims"] = Setting(axes, default=())
    return Recipe("nnx.Dropout", settings)


def _prelu(layer: Any) -> Recipe:
    settings = {
        "num_features": Setting(layer._weight.shape[0], "num_parameters"),
        "axis": Setting(1 if layer._data_format[1] == "C" else -1, default=1),
    }
    return Recipe("ops.PReLU", settings, {"_weight": "slope"}, takes_rngs=False)


def _cell(layer: Any) -> Recipe:
    if layer.proj_size or layer.bias_ih is None or layer.bias_hh is None:
        raise NoTranslation("a recurrent cell with a projection or without biases")
    settings = {name: Setting(getattr(layer, name), name) for name in ("input_size", "hidden_size")}
    names = "weight_ih", "weight_hh", "bias_ih", "bias_hh"
    if layer._mode.startswith("RNN"):
        settings["activation"] = Setting(layer.activation, "activation", "tanh")
    kind = "Simple" if layer._mode.startswith("RNN") else layer._mode
    return Recipe(f"ops.{kind}Cell", settings, dict(zip(names, names, strict=True)))


def _recurrent(layer: Any) -> Recipe:
    cells = [each for each in layer.sublayers() if isinstance(each, BuiltinCell)]
    settings = {
        "bidirectional": Setting(layer.num_directions == 2, default=False),
        "time_major": Setting(layer.time_major, "time_major", False),
        "dropout": Setting(layer.dropout, "dropout", 0.0),
    }
    return Recipe("ops.Recurrent", settings, children={"cells": cells})


def _scan(layer: Any) -> Recipe:
    names = [each for each in ("is_reverse", "time_major") if hasattr(layer, each)]
    settings = {name: Setting(getattr(layer, name), name, False) for name in names}
    if not all(isinstance(each, BuiltinCell) for each in layer.children()):
        if isinstance(layer, nn.BiRNN):
            raise NoTranslation("a BiRNN with cells of your own: use two of nn.RNN")
        settings["state_shape"] = Setting(getattr(layer.cell, "state_shape", None), default=None)
    callee = "ops.BiRNN" if isinstance(layer, nn.BiRNN) else "ops.RNN"
    return Recipe(callee, settings, children=dict(layer._sub_layers), takes_rngs=False)


def _attention(layer: Any) -> Recipe:
    settings = {name: Setting(getattr(layer, name), name) for name in ("embed_dim", "num_heads")}
    for name in ("kdim", "vdim"):
        settings[name] = Setting(
            None if getattr(layer, name) == layer.embed_dim else getattr(layer, name), name, None
        )
    settings["dropout"] = Setting(layer.dropout, "dropout", 0.0)
    settings["use_bias"] = Setting(layer.q_proj.bias is not None, "bias_attr", True)
    settings["need_weights"] = Setting(layer.need_weights, "need_weights", False)
    return Recipe("ops.MultiHeadAttention", settings, parts=dict(layer._sub_layers))


def _block(layer: Any) -> Recipe:
    rate = layer.dropout1.p
    settings = {
        "d_model": Setting(layer.linear1.weight.shape[0], "d_model"),
        "nhead": Setting(layer.self_attn.num_heads, "nhead"),
        "dim_feedforward": Setting(layer.linear1.weight.shape[1], "dim_feedforward"),
        "dropout": Setting(rate, "dropout", 0.0),
        "attn_dropout": Setting(layer.self_attn.dropout, "attn_dropout", 0.0),
        "act_dropout": Setting(layer.dropout.p, "act_dropout", 0.0),
        "normalize_before": Setting(layer.normalize_before, "normalize_before", False),
        "epsilon": Setting(layer.norm1._epsilon, "layer_norm_eps", 1e-5),
        "use_bias": Setting(layer.linear1.bias is not None, "bias_attr", True),
    }
    kind = "Decoder" if isinstance(layer, nn.TransformerDecoderLayer) else "Encoder"
    children = {"activation": layer.activation}
    parts = {name: each for name, each in layer._sub_layers.items() if each.parameters()}
    return Recipe(f"ops.Transformer{kind}Layer", settings, {}, children, parts)


def _stack(layer: Any) -> Recipe:
    return Recipe(
        "ops.TransformerStack",
        {},
        children={"layers": list(layer.layers), "norm": layer.norm},
        takes_rngs=False,
    )


def _transformer(layer: Any) -> Recipe:
    return Recipe(
        "ops.Transformer",
        {},
        children={"encoder": layer.encoder, "decoder": layer.decoder},
        takes_rngs=False,
    )


_RECIPES: list[tuple[Any, Callable[[Any], Recipe]]] = [
    (nn.Linear, _linear),
    (nn.Embedding, _embedding),
    (_ConvNd, _convolution),
    (_BatchNormBase | nn.BatchNorm, _batch_norm),
    (nn.LayerNorm, _layer_norm),
    (nn.GroupNorm | _InstanceNormBase, _group_norm),
    (nn.Dropout | nn.Dropout2D | nn.Dropout3D, _dropout),
    (nn.PReLU, _prelu),
    (BuiltinCell, _cell),
    (RNNBase, _recurrent),
    (nn.RNN | nn.BiRNN, _scan),
    (nn.MultiHeadAttention, _attention),
    (nn.TransformerEncoderLayer | nn.TransformerDecoderLayer, _block),
    (nn.TransformerEncoder | nn.TransformerDecoder, _stack),
    (nn.Transformer, _transformer),
]


def wrapper_for(layer: nn.Layer) -> Recipe | None:
    """What stands for the hook of `weight_norm` or `spectral_norm`, if it has just that."""
    hooks: list[Any] = [*layer._forward_pre_hooks.values(), *layer._forward_post_hooks.values()]
    if len(hooks) != 1 or getattr(hooks[0], "name", "") != "weight" or is_own(type(layer)):
        return None
    [hook] = hooks
    settings = {"dim": Setting(getattr(hook, "dim", 0), default=0)}
    if isinstance(hook, WeightNorm):
        names = {each: each for each in ("weight_v", "weight_g")}
        return Recipe("ops.WeightNorm", settings, names, takes_rngs=False)
    if not isinstance(hook, _SpectralNorm):
        return None
    settings |= {
        "steps": Setting(hook.steps, default=1),
        "epsilon": Setting(hook.eps, default=1e-12),
    }
    return Recipe(
        "ops.SpectralNorm", settings, {e: e for e in ("weight_orig", "weight_u", "weight_v")}
    )


def has_recipe(layer: nn.Layer) -> bool:
    return any(isinstance(layer, kind) for kind, _ in _RECIPES)


def recipe_for(layer: nn.Layer) -> Recipe:
    for kind, make in _RECIPES:
        if isinstance(layer, kind):
            return make(layer)
    raise NoTranslation(f"the layer {type(layer).__name__}")
