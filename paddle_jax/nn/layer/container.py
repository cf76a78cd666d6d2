"""Layers that only hold other layers or parameters."""

from __future__ import annotations

import functools
import itertools
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from typing import Any, Self

from ..._core.authoring.api import accepting
from ..._core.base.errors import require
from .layers import Layer

__all__ = [
    "LayerDict",
    "LayerList",
    "ModuleDict",
    "ModuleList",
    "ParameterDict",
    "ParameterList",
    "Sequential",
]


class _Indexed(Layer):
    """Sublayers in order, by position."""

    def _key(self, index: Any) -> str:
        if isinstance(index, str):
            return index
        keys = list(self._sub_layers)
        require(
            -len(keys) <= index < len(keys),
            f"index {index} is out of range for {len(keys)} layers",
            IndexError,
        )
        return keys[index]

    def _renumber(self, layers: list[Any]) -> None:
        self._sub_layers.clear()
        self.extend(layers)

    def __len__(self) -> int:
        return len(self._sub_layers)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._sub_layers.values())

    def __setitem__(self, index: Any, layer: Layer) -> None:
        self.add_sublayer(self._key(index), layer)

    def append(self, sublayer: Any) -> Self:
        self.add_sublayer(
            next(
                key for key in map(str, itertools.count(len(self))) if key not in self._sub_layers
            ),
            sublayer,
        )
        return self

    def extend(self, sublayers: Iterable[Any]) -> Self:
        for layer in list(sublayers):
            self.append(layer)
        return self

    __iadd__ = extend

    def insert(self, index: int, sublayer: Layer) -> Self:
        is_index = isinstance(index, int)
        require(
            is_index and -len(self) <= index <= len(self),
            f"cannot insert at {index} among {len(self)} layers",
            IndexError if is_index and isinstance(self, Sequential) else AssertionError,
        )
        layers = list(self)
        layers.insert(index, sublayer)
        self._renumber(layers)
        return self


class Sequential(_Indexed):
    """Calls its layers in turn. They come bare, as (name, layer) pairs, or as an OrderedDict."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        if len(layers) == 1 and isinstance(layers[0], OrderedDict):
            layers = tuple(layers[0].items())
        named: Any = layers if layers and isinstance(layers[0], list | tuple) else enumerate(layers)
        for name, layer in named:
            self.add_sublayer(str(name), layer)

    def __getitem__(self, name: Any) -> Any:
        return (
            type(self)(*list(self)[name])
            if isinstance(name, slice)
            else self._sub_layers[self._key(name)]
        )

    def __delitem__(self, name: Any) -> None:
        del self._sub_layers[self._key(name)]

    def forward(self, input: Any) -> Any:
        for layer in self._sub_layers.values():
            input = layer(input)
        return input


class LayerList(_Indexed):
    @functools.partial(accepting, alias={"modules": "sublayers"})
    def __init__(self, sublayers: Iterable[Any] | None = None) -> None:
        super().__init__()
        self.extend(() if sublayers is None else sublayers)

    def __getitem__(self, idx: Any) -> Any:
        return (
            type(self)(list(self)[idx])
            if isinstance(idx, slice)
            else self._sub_layers[self._key(idx)]
        )

    def __delitem__(self, idx: Any) -> None:
        layers = list(self)
        del layers[idx]
        self._renumber(layers)

    append = accepting(_Indexed.append, alias={"module": "sublayer"})
    extend = accepting(_Indexed.extend, alias={"modules": "sublayers"})
    insert = accepting(_Indexed.insert, alias={"module": "sublayer"})


class _Keyed(Layer):
    """One of the layer's registries, as a dict."""

    _registry: str

    def __getitem__(self, key: str) -> Any:
        return vars(self)[self._registry][key]

    def __setitem__(self, key: str, value: Any) -> None:
        (self.add_parameter if self._registry == "_parameters" else self.add_sublayer)(key, value)

    def __delitem__(self, key: str) -> None:
        del vars(self)[self._registry][key]

    def __len__(self) -> int:
        return len(self.keys())

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __contains__(self, key: str) -> bool:
        return key in vars(self)[self._registry]

    def keys(self) -> Any:
        return vars(self)[self._registry].keys()

    def values(self) -> Any:
        return vars(self)[self._registry].values()

    def items(self) -> Any:
        return vars(self)[self._registry].items()

    def clear(self) -> None:
        vars(self)[self._registry].clear()

    def pop(self, key: str) -> Any:
        return vars(self)[self._registry].pop(key)

    def update(self, sublayers: Any) -> None:
        require(
            isinstance(sublayers, Iterable),
            f"expected a dict or (key, value) pairs, got {type(sublayers).__name__}",
            AssertionError,
        )
        for key, value in dict(sublayers).items():
            self[key] = value


class LayerDict(_Keyed):
    _registry = "_sub_layers"

    @functools.partial(accepting, alias={"modules": "sublayers"})
    def __init__(self, sublayers: Any = None) -> None:
        super().__init__()
        self.update(sublayers or ())


class ParameterDict(_Keyed):
    _registry = "_parameters"

    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self.update(parameters or ())


class ParameterList(Layer):
    @functools.partial(accepting, alias={"values": "parameters"})
    def __init__(self, parameters: Iterable[Any] | None = None) -> None:
        super().__init__()
        self.extend(parameters or ())

    def __getitem__(self, idx: Any) -> Any:
        parameters = list(self)
        return parameters[idx]

    def __setitem__(self, idx: int, param: Any) -> None:
        names = list(self._parameters)
        self.add_parameter(names[idx], param)

    def __len__(self) -> int:
        return len(self._parameters)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._parameters.values())

    def append(self, parameter: Any) -> Self:
        self.add_parameter(str(len(self)), parameter)
        return self

    def extend(self, parameters: Iterable[Any]) -> Self:
        for parameter in list(parameters):
            self.append(parameter)
        return self


ModuleList, ModuleDict = LayerList, LayerDict
