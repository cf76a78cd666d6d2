"""The registries of a layer (parameters, buffers, sublayers) and the walks over them."""

from __future__ import annotations

import functools
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

from ..._core.authoring.api import accepting
from ..._core.base.errors import require
from ..._core.engine.state import state
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state
from ...framework.parameter import Parameter

_REGISTRIES = ("_parameters", "_sub_layers", "_buffers")


def _dotted(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


class LayerTree:
    _parameters: OrderedDict[str, Any]
    _sub_layers: OrderedDict[str, Any]
    _buffers: OrderedDict[str, Any]
    _non_persistable_buffer_names_set: set[str]

    def __init__(self) -> None:
        vars(self).update(
            {name: OrderedDict() for name in _REGISTRIES}, _non_persistable_buffer_names_set=set()
        )

    def __getattr__(self, name: str) -> Any:
        own = self.__dict__
        for registry in _REGISTRIES:
            if name in own.get(registry, ()):
                return own[registry][name]
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        own = self.__dict__
        if isinstance(getattr(type(self), name, None), property):
            object.__setattr__(self, name, value)
        elif isinstance(value, Parameter):
            self._register("_parameters", name, value)
        elif name in own.get("_parameters", ()):
            require(
                value is None,
                f"the parameter '{name}' takes a Parameter or None, got {type(value).__name__}; "
                "use set_value() to change its values",
                TypeError,
            )
            self._parameters[name] = None
        elif isinstance(value, LayerTree):
            self._register("_sub_layers", name, value)
        elif name in own.get("_sub_layers", ()):
            require(
                value is None,
                f"the sublayer '{name}' takes a Layer or None, got {type(value).__name__}",
                TypeError,
            )
            self._sub_layers[name] = None
        elif name in own.get("_buffers", ()):
            require(
                value is None or isinstance(value, Tensor),
                f"the buffer '{name}' takes a Tensor or None, got {type(value).__name__}",
                TypeError,
            )
            old, mode = self._buffers[name], state.mode
            if (
                value is not None
                and old is not None
                and mode is not None
                and mode.captures
                and mode.read(old) is not old._value
            ):
                set_state(old, value)  # A graph's placeholder must not outlive the recording.
            else:
                self._buffers[name] = value
        elif isinstance(value, Tensor):
            self._register("_buffers", name, value)
            self._non_persistable_buffer_names_set.add(name)
        else:
            object.__setattr__(self, name, value)

    def _register(self, registry: str, name: str, value: Any) -> None:
        own = self.__dict__
        require(registry in own, f"call super().__init__() before assigning '{name}'", ValueError)
        own.pop(name, None)
        for other in _REGISTRIES:
            if other != registry:
                own[other].pop(name, None)
        own[registry][name] = value

    def __delattr__(self, name: str) -> None:
        for registry in _REGISTRIES:
            if name in self.__dict__[registry]:
                del self.__dict__[registry][name]
                self._non_persistable_buffer_names_set.discard(name)
                return
        object.__delattr__(self, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._parameters, *self._sub_layers, *self._buffers]

    def _check_name(self, name: str, registry: str) -> None:
        require(registry in self.__dict__, "call super().__init__() first", RuntimeError)
        require(
            isinstance(name, str), f"a name must be a str, got {type(name).__name__}", TypeError
        )
        require(
            name and "." not in name,
            f"a name cannot be empty or hold a dot, got {name!r}",
            KeyError,
        )
        require(
            name in self.__dict__[registry] or not hasattr(self, name),
            f"the attribute '{name}' exists already",
            KeyError,
        )

    def add_parameter(self, name: str, parameter: Any) -> Any:
        self._check_name(name, "_parameters")
        require(
            parameter is None or isinstance(parameter, Parameter),
            f"'{name}' must be a Parameter, got {type(parameter).__name__}",
            TypeError,
        )
        self._parameters[name] = parameter
        return parameter

    def register_parameter(self, name: str, param: Any) -> None:
        self.add_parameter(name, param)

    def register_buffer(
        self,
        name: str,
        tensor: Tensor | None,
        persistable: bool = True,
        *,
        persistent: bool | None = None,
    ) -> None:
        """Hold a tensor that is not trained. A persistable one is part of `state_dict()`."""
        self._check_name(name, "_buffers")
        require(
            tensor is None or isinstance(tensor, Tensor),
            f"'{name}' must be a Tensor, got {type(tensor).__name__}",
            TypeError,
        )
        self._buffers[name] = tensor
        transient = self._non_persistable_buffer_names_set
        (
            transient.discard
            if (persistable if persistent is None else persistent)
            else transient.add
        )(name)

    def add_sublayer(self, name: str, sublayer: Any) -> Any:
        require(
            sublayer is None or isinstance(sublayer, LayerTree),
            f"'{name}' must be a Layer, got {type(sublayer).__name__}",
            AssertionError,
        )
        self._sub_layers[name] = sublayer
        return sublayer

    def add_module(self, name: str, module: Any) -> None:
        self.add_sublayer(name, module)

    register_module = add_module

    @property
    def _modules(self) -> OrderedDict[str, Any]:
        return self._sub_layers

    @_modules.setter
    def _modules(self, layers: Mapping[str, Any]) -> None:
        self._sub_layers = OrderedDict(layers)

    def _member(self, target: str, kind: type) -> Any:
        found = functools.reduce(getattr, filter(None, target.split(".")), self)
        require(isinstance(found, kind), f"'{target}' is not a {kind.__name__}", AttributeError)
        return found

    def get_sublayer(self, target: str) -> Any:
        """The layer at a dotted path."""
        return self._member(target, LayerTree)

    def get_parameter(self, target: str) -> Any:
        return self._member(target, Parameter)

    def get_buffer(self, target: str) -> Any:
        path, _, name = target.rpartition(".")
        require(
            name in self.get_sublayer(path)._buffers, f"'{target}' is not a buffer", AttributeError
        )
        return self.get_sublayer(path)._buffers[name]

    def set_sublayer(self, target: str, layer: Any, strict: bool = False) -> None:
        """Put a layer at a dotted path. With `strict`, one must be there already."""
        require(
            target and isinstance(layer, LayerTree),
            f"cannot put {type(layer).__name__} at {target!r}",
        )
        path, _, name = target.rpartition(".")
        parent = self.get_sublayer(path)
        if strict or hasattr(parent, name):
            parent.get_sublayer(name)
        setattr(parent, name, layer)

    get_submodule, set_submodule = get_sublayer, set_sublayer

    def named_children(self) -> Iterator[tuple[str, Any]]:
        seen = set()
        for name, layer in self._sub_layers.items():
            if layer is not None and id(layer) not in seen:
                seen.add(id(layer))
                yield name, layer

    def children(self) -> Iterator[Any]:
        return (layer for _, layer in self.named_children())

    def named_sublayers(
        self,
        prefix: str = "",
        include_self: bool = False,
        layers_set: set[Any] | None = None,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Any]]:
        seen = set() if layers_set is None else layers_set
        if include_self and self not in seen:
            if remove_duplicate:
                seen.add(self)
            yield prefix, self
        for name, layer in self._sub_layers.items():
            if layer is not None:
                yield from layer.named_sublayers(
                    _dotted(prefix, str(name)), True, seen, remove_duplicate
                )

    def sublayers(self, include_self: bool = False) -> list[Any]:
        return [layer for _, layer in self.named_sublayers(include_self=include_self)]

    def named_modules(
        self, memo: set[Any] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        return self.named_sublayers(prefix, True, memo, remove_duplicate)

    def modules(self) -> Iterator[Any]:
        return iter(self.sublayers(include_self=True))

    def _named(
        self, registry: str, prefix: str, recurse: bool, remove_duplicate: bool
    ) -> Iterator[tuple[str, Any]]:
        seen = set()
        for path, layer in (
            self.named_sublayers(prefix, True, None, remove_duplicate)
            if recurse
            else [(prefix, self)]
        ):
            for name, tensor in list(vars(layer)[registry].items()):
                if tensor is not None and not (remove_duplicate and id(tensor) in seen):
                    seen.add(id(tensor))
                    yield _dotted(path, name), tensor

    _recursing = functools.partial(accepting, alias={"recurse": "include_sublayers"})

    @_recursing
    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        return self._named("_parameters", prefix, include_sublayers, remove_duplicate)

    @_recursing
    def named_buffers(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        return self._named("_buffers", prefix, include_sublayers, remove_duplicate)

    @_recursing
    def parameters(self, include_sublayers: bool = True) -> list[Any]:
        return [each for _, each in self.named_parameters(include_sublayers=include_sublayers)]

    @_recursing
    def buffers(self, include_sublayers: bool = True) -> list[Any]:
        return [each for _, each in self.named_buffers(include_sublayers=include_sublayers)]

    del _recursing

    def apply(self, fn: Callable[[Any], Any]) -> Self:
        """Call `fn` on every sublayer, children first, and then on this one."""
        for layer in self.children():
            layer.apply(fn)
        fn(self)
        return self
