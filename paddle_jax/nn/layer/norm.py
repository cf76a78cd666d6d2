"""Normalisations as layers."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import jax

from ..._core.authoring.api import accepting
from ..._core.authoring.args import Name, as_ints
from ..._core.base.dtype import DTypeLike, as_dtype, get_default_dtype
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.base.place import PlaceLike
from ..._core.base.upward import from_above
from ..._core.engine.state import tracking
from ..._core.engine.tensor import Tensor
from ...framework.param_attr import ParamAttr
from ...tensor.math.rescaling import activated
from .. import functional as F
from .. import initializer as init
from ..functional.layout import is_channels_last
from .layers import Layer
from .wrapping import function_layer

LocalResponseNorm = function_layer("LocalResponseNorm", F.local_response_norm, prefix="")


def _scale_and_shift(
    layer: Layer,
    size: int,
    weight_attr: Any,
    bias_attr: Any,
    dtype: DTypeLike | None = None,
    device: PlaceLike | None = None,
) -> tuple[Any, Any]:
    return layer.create_parameter(
        [size], weight_attr, dtype, False, init.Constant(1.0), device
    ), layer.create_parameter([size], bias_attr, dtype, True, None, device)


def _check_input(layer: Any, x: Tensor) -> None:
    require(
        x.ndim in layer._ranks,
        f"{type(layer).__name__} takes a tensor with {' or '.join(map(str, layer._ranks))} axes, "
        f"got shape {x.shape}",
    )


def _batch_normalized(layer: Any, x: Tensor, use_global_stats: bool | None) -> Tensor:
    return F.batch_norm(
        x,
        layer._mean,
        layer._variance,
        layer.weight,
        layer.bias,
        layer.training,
        layer._momentum,
        layer._epsilon,
        layer._data_format,
        use_global_stats,
    )


class _BatchNormBase(Layer):
    """Batch normalisation. The running statistics are the frozen `_mean` and `_variance`."""

    _ranks: tuple[int, ...] = (2, 3, 4, 5)

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._build(
            num_features,
            momentum,
            epsilon,
            weight_attr,
            bias_attr,
            data_format,
            get_default_dtype(),
            name and f"{name}_mean",
            name and f"{name}_variance",
        )
        self._use_global_stats, self._name = use_global_stats, name

    def _build(
        self,
        size: int,
        momentum: float,
        epsilon: float,
        weight_attr: Any,
        bias_attr: Any,
        data_format: str,
        dtype: DTypeLike,
        mean_name: str | None,
        variance_name: str | None,
    ) -> None:
        self._num_features, self._momentum, self._epsilon = size, momentum, epsilon
        self._weight_attr, self._bias_attr, self._data_format = weight_attr, bias_attr, data_format
        self._dtype = "float32" if as_dtype(dtype).np.itemsize < 4 else dtype
        self.weight, self.bias = _scale_and_shift(self, size, weight_attr, bias_attr, self._dtype)
        self._mean = self.create_parameter(
            [size], ParamAttr(mean_name, init.Constant(0.0), trainable=False), self._dtype
        )
        self._variance = self.create_parameter(
            [size], ParamAttr(variance_name, init.Constant(1.0), trainable=False), self._dtype
        )

    def forward(self, input: Tensor) -> Tensor:
        _check_input(self, input)
        return _batch_normalized(self, input, self._use_global_stats)

    def extra_repr(self) -> str:
        layout = "" if self._data_format == "NCHW" else f", data_format={self._data_format}"
        name = "" if self._name is None else f", name={self._name}"
        return (
            f"num_features={self._num_features}, momentum={self._momentum}, "
            f"epsilon={self._epsilon}{layout}{name}"
        )


@export
class BatchNorm1D(_BatchNormBase):
    _ranks = (2, 3)

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCL",
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features,
            momentum,
            epsilon,
            weight_attr,
            bias_attr,
            data_format,
            use_global_stats,
            name,
        )


@export
class BatchNorm2D(_BatchNormBase):
    _ranks = (4,)


@export
class BatchNorm3D(_BatchNormBase):
    _ranks = (5,)

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCDHW",
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features,
            momentum,
            epsilon,
            weight_attr,
            bias_attr,
            data_format,
            use_global_stats,
            name,
        )


@export
class BatchNorm(Layer):
    """The older batch normalisation, for any rank and with an optional activation."""

    def __init__(
        self,
        num_channels: int,
        act: str | None = None,
        is_test: bool = False,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        param_attr: Any = None,
        bias_attr: Any = None,
        dtype: DTypeLike = "float32",
        data_layout: str = "NCHW",
        in_place: Hint[bool] = False,
        moving_mean_name: str | None = None,
        moving_variance_name: str | None = None,
        do_model_average_for_mean_and_var: Hint[bool] = True,
        use_global_stats: bool = False,
        trainable_statistics: bool = False,
    ) -> None:
        super().__init__()
        _BatchNormBase._build(
            self,  # type: ignore[arg-type]
            num_channels,
            momentum,
            epsilon,
            param_attr,
            bias_attr,
            data_layout,
            dtype,
            moving_mean_name,
            moving_variance_name,
        )
        self._act, self._is_test, self._data_layout, self._param_attr = (
            act,
            is_test,
            data_layout,
            param_attr,
        )
        self._use_global_stats, self._trainable_statistics = use_global_stats, trainable_statistics
        self.training = not is_test

    def forward(self, input: Tensor) -> Tensor:
        by_batch = (self.training or self._trainable_statistics) and not self._use_global_stats
        return activated(_batch_normalized(self, input, not by_batch), self._act)


@export
class SyncBatchNorm(_BatchNormBase):
    """Batch normalisation over the samples of all processes."""

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features, momentum, epsilon, weight_attr, bias_attr, data_format, None, name
        )
        # Unlike the others, it has both parameters in any case. One that is not wanted is frozen.
        frozen = _scale_and_shift(
            self,
            num_features,
            weight_attr is False and ParamAttr(trainable=False),
            bias_attr is False and ParamAttr(trainable=False),
            self._dtype,
        )
        for key, parameter in zip(("weight", "bias"), frozen, strict=True):
            if parameter is not None:
                setattr(self, key, parameter)

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and jax.distributed.is_initialized()):
            _check_input(self, x)
            return _batch_normalized(self, x, None)
        return from_above(__name__, "normalize")(self, x)

    @classmethod
    def convert_sync_batchnorm(cls, layer: Layer) -> Layer:
        """The layer, with each batch normalisation replaced. They keep their parameters."""
        if isinstance(layer, _BatchNormBase):
            replacement = cls(
                layer._num_features,
                layer._momentum,
                layer._epsilon,
                False if layer.weight is None else None,
                False if layer.bias is None else None,
                layer._data_format,
            )
            for name in ("weight", "bias", "_mean", "_variance"):
                if (parameter := getattr(layer, name)) is not None:
                    setattr(replacement, name, parameter)
            return replacement.train(layer.training)
        for name, child in list(layer.named_children()):
            layer.add_sublayer(name, cls.convert_sync_batchnorm(child))
        return layer


class _InstanceNormBase(Layer):
    """Normalises each channel of each sample."""

    _ranks: tuple[int, ...] = (4,)

    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-5,
        momentum: float = 0.9,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__()
        require(
            (weight_attr is False) == (bias_attr is False),
            "weight_attr and bias_attr can only be False together",
            AssertionError,
        )
        self._num_features, self._epsilon, self._momentum, self._data_format = (
            num_features,
            epsilon,
            momentum,
            data_format,
        )
        self.scale, self.bias = _scale_and_shift(self, num_features, weight_attr, bias_attr)

    def forward(self, input: Tensor) -> Tensor:
        _check_input(self, input)
        return F.instance_norm(input, weight=self.scale, bias=self.bias, eps=self._epsilon)

    def extra_repr(self) -> str:
        return f"num_features={self._num_features}, epsilon={self._epsilon}"


@export
class InstanceNorm1D(_InstanceNormBase):
    _ranks = (2, 3)

    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-5,
        momentum: float = 0.9,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCL",
        name: Name = None,
    ) -> None:
        super().__init__(num_features, epsilon, momentum, weight_attr, bias_attr, data_format)


@export
class InstanceNorm2D(_InstanceNormBase):
    pass


@export
class InstanceNorm3D(_InstanceNormBase):
    _ranks = (5,)

    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-5,
        momentum: float = 0.9,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCDHW",
        name: Name = None,
    ) -> None:
        super().__init__(num_features, epsilon, momentum, weight_attr, bias_attr, data_format)


@export
class GroupNorm(Layer):
    """Normalises each sample over groups of channels."""

    @accepting
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        epsilon: float = 1e-5,
        *,
        affine: bool = True,
        device: PlaceLike | None = None,
        dtype: DTypeLike | None = None,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__()
        is_channels_last(data_format)
        self._num_groups, self._num_channels, self._epsilon, self._data_format = (
            num_groups,
            num_channels,
            epsilon,
            data_format,
        )
        self.weight, self.bias = _scale_and_shift(
            self, num_channels, affine and weight_attr, affine and bias_attr, dtype, device
        )

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(
            input, self._num_groups, self._epsilon, self.weight, self.bias, self._data_format
        )

    def extra_repr(self) -> str:
        return (
            f"num_groups={self._num_groups}, num_channels={self._num_channels}, "
            f"epsilon={self._epsilon}"
        )


@export
class LayerNorm(Layer):
    """Normalises over the last axes. The weight and the bias are flat."""

    @accepting
    def __init__(
        self,
        normalized_shape: Any,
        epsilon: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: PlaceLike | None = None,
        dtype: DTypeLike | None = None,
        *,
        weight_attr: Any = None,
        bias_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        if not (isinstance(elementwise_affine, bool) and isinstance(bias, bool)):
            # Up to Paddle 3.2 the third and fourth parameters were weight_attr and bias_attr.
            weight_attr, bias_attr, elementwise_affine, bias = (
                None if elementwise_affine is True else elementwise_affine,
                bias_attr if bias is True else bias,
                True,
                True,
            )
        self._normalized_shape, self._epsilon = list(as_ints(normalized_shape)), epsilon
        self._weight_attr, self._bias_attr = (
            elementwise_affine and weight_attr,
            elementwise_affine and bias and bias_attr,
        )
        self.weight, self.bias = _scale_and_shift(
            self,
            math.prod(self._normalized_shape),
            self._weight_attr,
            self._bias_attr,
            dtype,
            device,
        )

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self._normalized_shape, self.weight, self.bias, self._epsilon)

    def extra_repr(self) -> str:
        return f"normalized_shape={self._normalized_shape}, epsilon={self._epsilon}"


def power_iteration(
    weight: Tensor, u: Tensor, v: Tensor, dim: int, steps: int, unit: Callable[[Tensor], Tensor]
) -> tuple[Tensor, Tensor, Tensor]:
    """The weight over its largest singular value, and the vectors that `unit` normalised."""
    matrix = weight.moveaxis(dim, 0).flatten(1)
    with tracking(False):
        u, v = u.clone(), v.clone()
        for _ in range(steps):
            v = unit(u @ matrix)
            u = unit(matrix @ v)
    return weight / (u @ matrix @ v), u, v


@export
class SpectralNorm(Layer):
    """Divides a weight by its largest singular value, estimated by power iteration."""

    @functools.partial(accepting, alias={"epsilon": "eps"})
    def __init__(
        self,
        weight_shape: Sequence[int],
        dim: int = 0,
        power_iters: int = 1,
        eps: float = 1e-12,
        dtype: DTypeLike = "float32",
    ) -> None:
        super().__init__()
        require(
            math.prod(weight_shape) > 0 and dim < len(weight_shape),
            f"cannot normalise axis {dim} of shape {weight_shape}",
            AssertionError,
        )
        self._dim, self._power_iters, self._epsilon = dim, power_iters, eps
        self.weight_u, self.weight_v = (
            self.create_parameter([size], ParamAttr(trainable=False), dtype, False, init.Normal())
            for size in (weight_shape[dim], math.prod(weight_shape) // weight_shape[dim])
        )

    def forward(self, x: Tensor) -> Tensor:
        def unit(vector: Tensor) -> Tensor:
            return vector / (vector.norm() + self._epsilon)

        return power_iteration(x, self.weight_u, self.weight_v, self._dim, self._power_iters, unit)[
            0
        ]
