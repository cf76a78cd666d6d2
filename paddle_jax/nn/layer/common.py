"""Linear maps, embeddings, dropout, padding and resizing as layers."""

from __future__ import annotations

import functools
import inspect
from typing import Any

from ... import tensor as ops
from ..._core.authoring.args import Name
from ..._core.base.dtype import DTypeLike, get_default_dtype
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.base.place import PlaceLike
from ..._core.engine.state import in_dynamic_mode, tracking
from ..._core.engine.tensor import Tensor
from ...framework.parameter import Parameter
from .. import functional as F
from ..functional.common import PATCH_ALIASES
from .distance import CosineSimilarity as CosineSimilarity
from .layers import Layer
from .wrapping import function_layer

_plain = functools.partial(function_layer, prefix="")

Dropout = _plain("Dropout", F.dropout, "p inplace axis mode name")
Dropout2D = _plain("Dropout2D", F.dropout2d)
Dropout3D = _plain("Dropout3D", F.dropout3d)
AlphaDropout = _plain("AlphaDropout", F.alpha_dropout)
FeatureAlphaDropout = _plain("FeatureAlphaDropout", F.feature_alpha_dropout)
Flatten = _plain(
    "Flatten",
    ops.flatten,
    "start_axis stop_axis",
    defaults={"start_axis": 1},
    alias={"start_dim": "start_axis", "end_dim": "stop_axis"},
)
Unflatten = _plain("Unflatten", ops.unflatten, alias={"unflattened_size": "shape"})
Unfold = _plain(
    "Unfold", F.unfold, "kernel_sizes dilations paddings strides name", alias=PATCH_ALIASES
)
Fold = _plain(
    "Fold", F.fold, "output_sizes kernel_sizes dilations paddings strides name", alias=PATCH_ALIASES
)
Upsample = _plain(
    "Upsample",
    F.interpolate,
    "size scale_factor mode align_corners align_mode data_format recompute_scale_factor name",
)
_upsampling = functools.partial(
    _plain,
    function=F.interpolate,
    settings="size scale_factor data_format name",
    defaults={"data_format": "NCHW"},
)
UpsamplingNearest2D = _upsampling("UpsamplingNearest2D", also="UpsamplingNearest2d")
UpsamplingBilinear2D = _upsampling(
    "UpsamplingBilinear2D",
    fixed={"mode": "bilinear", "align_corners": True},
    also="UpsamplingBilinear2d",
)


def _declare_paddings(rank: int, default_format: str) -> None:
    def pad(
        x: Tensor,
        padding: Any,
        mode: str = "constant",
        value: float = 0.0,
        data_format: str = default_format,
        name: Name = None,
    ) -> Tensor:
        """The padding is one size, or (before, after) pairs from the last spatial axis."""
        return F.pad(
            x,
            [padding] * (2 * rank) if isinstance(padding, int) else padding,
            mode,
            value,
            data_format,
            False,
        )

    declare = functools.partial(function_layer, function=pad, renamed={"padding": "pad"})
    declare(f"Pad{rank}D")
    declare(
        f"ConstantPad{rank}D",
        settings="padding value data_format name",
        defaults={"value": inspect.Parameter.empty},
        also=f"ConstantPad{rank}d",
    )
    for kind, mode in {
        "Zero": "constant",
        "Reflection": "reflect",
        "Replication": "replicate",
        "Circular": "circular",
    }.items():
        declare(
            f"{kind}Pad{rank}D",
            settings="padding data_format name",
            fixed={"mode": mode},
            also=f"{kind}Pad{rank}d",
        )


_declare_paddings(1, "NCL")
_declare_paddings(2, "NCHW")
_declare_paddings(3, "NCDHW")


@export
class Identity(Layer):
    """Returns its input. It takes any arguments, so that it can stand in for another layer."""

    def __init__(self, *args: Hint[Any], **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


@export
class Linear(Layer):
    """`x @ weight + bias`. The weight is [in_features, out_features]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: Any = None,
        bias_attr: Any = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._dtype, self.name = get_default_dtype(), name
        self._weight_attr, self._bias_attr = weight_attr, bias_attr
        self.weight = self.create_parameter([in_features, out_features], weight_attr, self._dtype)
        self.bias = self.create_parameter([out_features], bias_attr, self._dtype, is_bias=True)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return (
            f"in_features={self.weight.shape[0]}, out_features={self.weight.shape[1]}, "
            f"dtype={self._dtype}" + (f", name={self.name}" if self.name else "")
        )


@export
class Bilinear(Layer):
    """`x1 @ weight[k] @ x2 + bias[k]` for each output k."""

    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        weight_attr: Any = None,
        bias_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        self.weight = self.create_parameter([out_features, in1_features, in2_features], weight_attr)
        self.bias = self.create_parameter([1, out_features], bias_attr, is_bias=True)

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return F.bilinear(x1, x2, self.weight, self.bias)


@export
class Embedding(Layer):
    """A table of vectors, looked up by id."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        *,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: PlaceLike | None = None,
        dtype: DTypeLike | None = None,
        weight_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        require(
            num_embeddings > 0 and embedding_dim > 0,
            f"an embedding table needs positive sizes, got {num_embeddings} by {embedding_dim}",
        )
        require(
            padding_idx is None or -num_embeddings <= padding_idx < num_embeddings,
            f"padding_idx {padding_idx} is outside [{-num_embeddings}, {num_embeddings})",
        )
        self._num_embeddings, self._embedding_dim, self._padding_idx = (
            num_embeddings,
            embedding_dim,
            padding_idx,
        )
        self._max_norm, self._norm_type, self._sparse, self._scale_grad_by_freq = (
            max_norm,
            norm_type,
            sparse,
            scale_grad_by_freq,
        )
        self._dtype, self._size = dtype or get_default_dtype(), [num_embeddings, embedding_dim]
        if _weight is None:
            self.weight = self.create_parameter(self._size, weight_attr, self._dtype, device=device)
            if (
                padding_idx is not None
                and in_dynamic_mode()
                and self.weight._deferred_value is None
            ):
                with tracking(False):
                    self.weight[padding_idx] = 0.0
        else:
            require(
                _weight.shape == self._size,
                f"_weight has shape {_weight.shape}, not {self._size}",
                AssertionError,
            )
            self.weight = Parameter(_weight)
        if _freeze:
            self.weight.stop_gradient = True

    num_embeddings = property(
        lambda self: self._num_embeddings,
        lambda self, value: setattr(self, "_num_embeddings", value),
    )
    embedding_dim = property(
        lambda self: self._embedding_dim, lambda self, value: setattr(self, "_embedding_dim", value)
    )
    padding_idx = property(
        lambda self: self._padding_idx, lambda self, value: setattr(self, "_padding_idx", value)
    )

    def forward(self, x: Tensor) -> Tensor:
        return F.embedding(
            x,
            self.weight,
            self._padding_idx,
            self._max_norm,
            self._norm_type,
            self._sparse,
            self._scale_grad_by_freq,
        )

    def extra_repr(self) -> str:
        padding = "" if self._padding_idx is None else f", padding_idx={self._padding_idx}"
        return (
            f"{self._num_embeddings}, {self._embedding_dim}{padding}, sparse={self._sparse}, "
            f"scale_grad_by_freq={self._scale_grad_by_freq}"
        )
