"""What quanters and observers share."""

from __future__ import annotations

import abc
import sys
from collections.abc import Callable
from typing import Any

from .. import nn
from .._core.base.namespace import export


@export
class BaseQuanter(nn.Layer, metaclass=abc.ABCMeta):
    """A layer that quantizes its input and restores its scale."""

    def __init__(self) -> None:
        super().__init__()

    @abc.abstractmethod
    def scales(self) -> Any:
        """The largest magnitude that can be represented."""

    @abc.abstractmethod
    def zero_points(self) -> Any:
        """The integers that stand for zero."""

    @abc.abstractmethod
    def quant_axis(self) -> Any:
        """The axis along which scales differ; -1 or None if there is one scale."""

    @abc.abstractmethod
    def bit_length(self) -> Any:
        """The number of bits."""


@export
class BaseObserver(BaseQuanter):
    """A layer that passes its input on, and gathers what quantizing it needs."""

    @abc.abstractmethod
    def cal_thresholds(self) -> None:
        """Settle the scales."""


class QuanterFactory:
    """The arguments from which a quanter is made for each layer."""

    layer_class: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args, self.kwargs = args, kwargs

    def _get_class(self) -> Any:
        return self.layer_class

    def _instance(self, layer: nn.Layer) -> BaseQuanter:
        return self._get_class()(layer, *self.args, **self.kwargs)

    def __str__(self) -> str:
        named = [f"{key}={value}" for key, value in self.kwargs.items()]
        return f"{type(self).__name__}({','.join([*map(str, self.args), *named])})"


@export
def quanter(class_name: str) -> Callable[[type], type]:
    """A class decorator that adds a factory of that name to the class's module."""

    def declare(layer_class: type) -> type:
        module = sys.modules[layer_class.__module__]
        setattr(
            module,
            class_name,
            type(
                class_name,
                (QuanterFactory,),
                {"layer_class": layer_class, "__module__": module.__name__},
            ),
        )
        return layer_class

    return declare
