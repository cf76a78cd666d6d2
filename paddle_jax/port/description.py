"""The built model as terms, and the place that each of its layers and tensors has in the port."""

from __future__ import annotations

import ast
import contextlib
import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .. import nn
from .._core.base.dtype import as_dtype, float32
from .._core.engine.tensor import Tensor
from ..jit.recording import flatten
from .layers import (
    Recipe,
    has_base,
    has_recipe,
    held_name,
    is_own,
    port_name,
    recipe_for,
    wrapper_for,
)
from .origins import Origins
from .syntax import expression, is_plain
from .templates import NoTranslation
from .terms import NAMED, Call, Code, Items, Own, Term, Value
from .translation import Problem, Translation, as_function

Place = tuple[str | int, ...]
_STATISTICS = ("_mean", "_variance")


def _tensors_in(value: Any) -> list[Tensor]:
    found: list[Tensor] = []
    for leaf in flatten([value])[0]:
        if isinstance(leaf, nn.Layer):
            found += leaf.state_dict().values()
        elif isinstance(leaf, Tensor):
            found.append(leaf)
    return found


def _is_frozen(layer: nn.Layer) -> bool:
    flags = [
        each.stop_gradient
        for name, each in layer.named_parameters()
        if not name.endswith(_STATISTICS)
    ]
    return bool(flags) and all(flags)


def _filled(shape: Term, fill: float, dtype: Any) -> Call:
    arguments = {"shape": shape} | ({} if fill in (0, 1) else {"fill": Value(fill)})
    callee = {0: "jnp.zeros", 1: "jnp.ones"}.get(fill, "jnp.full")  # type: ignore[call-overload]
    default = None if callee == "jnp.full" else float32
    return Call(callee, arguments | {"dtype": Value(dtype)}, {"dtype": default})


class Description:
    def __init__(
        self,
        translation: Translation,
        origins: Origins,
        reads: Mapping[type, Iterable[tuple[str, ...]]],
    ) -> None:
        """`reads` has the attributes that the port's code uses, by class."""
        self.translation, self.origins, self.reads = translation, origins, reads
        self.places: dict[int, list[Place]] = {}
        """By the id of a layer or a tensor. One that has several is tied."""
        self.arrays: dict[int, np.ndarray] = {}
        """By the id of a tensor, in the port's layout."""
        self.own: dict[int, Own] = {}
        self.codes: list[ast.expr] = []
        self.problems: list[Problem] = []
        self._terms: dict[int, Term] = {}
        self._layouts: dict[int, bool] = {}
        self._within: list[nn.Layer] = []
        self._frozen_depth = 0
        self.root = self.term(translation.watch.model, ())

    def _refuse(self, made: Any, reason: str) -> str:
        file, line = self.origins.site(made) or self.origins.site(self._within[-1]) or ("", 0)
        self.problems.append(Problem(file, line, reason))
        return str(self.problems[-1])

    def term(self, value: Any, at: Place) -> Term:
        if is_plain(value):
            return Value(value)
        if isinstance(value, nn.Layer):
            return self._layer(value, at)
        if isinstance(value, Tensor | np.ndarray):
            return self._variable(value, at)
        if isinstance(value, list | tuple):
            return Call("nnx.List", {"items": self._items(value, at)})
        if isinstance(value, dict):
            return self._entries(value, at)
        try:
            return self._code(self.translation.function(value))
        except NoTranslation as error:
            reason = self._refuse(value, f"{error}, in the attribute {at[-1]}")
            return Call("ops.Unported", {"reason": Value(reason), "weights": Value([])})

    def _code(self, tree: ast.expr, made: Any = None) -> Term:
        self.codes.append(tree)
        if isinstance(tree, ast.Call):  # A partial, whose settings a constructor may take.
            with contextlib.suppress(ValueError):
                settings: dict[Any, Term] = {
                    each.arg: Value(
                        ast.literal_eval(each.value), self.origins.argument(made, each.arg or "")
                    )
                    for each in tree.keywords
                }
                arguments = {"function": Code(tree.args[0])} | settings
                return Call("partial", arguments, dict.fromkeys(settings, NAMED), made=made)
        return Code(tree, made=made)

    def _items(self, values: Iterable[Any], at: Place) -> Items:
        values = list(values)
        items = [self.term(each, (*at, index)) for index, each in enumerate(values)]
        return Items(items, self.origins.count(values[-1]) if values else None)

    def _entries(self, entries: Mapping[Any, Any], at: Place) -> Call:
        terms = self._items(entries.values(), (*at, "entries")).items
        return Call(
            "ops.OrderedDict", {"entries": Call("{}", dict(zip(entries, terms, strict=True)))}
        )

    def _place(self, tensor: Any, at: Place, is_kernel: bool = False) -> None:
        array = tensor.numpy() if isinstance(tensor, Tensor) else tensor
        if isinstance(tensor, Tensor) and tensor.dtype.label == "bfloat16":
            array = array.view(tensor.dtype.np)
        if self._layouts.setdefault(id(tensor), is_kernel) != is_kernel:
            self._refuse(tensor, "a convolution's weight that is shared with another kind of layer")
        self.places.setdefault(id(tensor), []).append(at)
        self.arrays[id(tensor)] = np.moveaxis(array, (0, 1), (-1, -2)) if is_kernel else array

    def _variable(self, tensor: Any, at: Place) -> Term:
        self._place(tensor, at)
        array, dtype = self.arrays[id(tensor)], as_dtype(tensor.dtype)
        shape = Value(array.shape, self.origins.argument(tensor, "shape"))
        is_parameter = isinstance(tensor, nn.Parameter)
        fill = self.origins.fill(tensor)
        if not is_parameter and array.size and (array == array.flat[0]).all():
            fill = array.flat[0].item()
        if fill is not None:
            first = _filled(shape, fill, dtype)
        elif is_parameter:
            parts = {
                "key": Code(expression("rngs.params()")),
                "shape": shape,
                "dtype": Value(dtype),
            }
            first = Call("nnx.initializers.normal(0.02)", parts, {"dtype": float32})
        else:
            return Call("ops.table", {"shape": shape, "dtype": Value(dtype)}, {"dtype": float32})
        is_frozen = is_parameter and tensor.stop_gradient and not self._frozen_depth
        kind = "ops.Frozen" if is_frozen else "nnx.Param" if is_parameter else "ops.Buffer"
        return Call(kind, {"value": first}, made=tensor)

    def _layer(self, layer: nn.Layer, at: Place) -> Term:
        if any(layer is each for each in self._within):
            return Value(self._refuse(layer, "a layer that holds the layer that it is part of"))
        if id(layer) in self._terms:
            if isinstance(self._terms[id(layer)], Own) or _is_module(self._terms[id(layer)]):
                self.places[id(layer)].append(at)
            return self._terms[id(layer)]
        freezes = not self._frozen_depth and _is_frozen(layer)
        self._within.append(layer)
        self._frozen_depth += freezes
        self.places[id(layer)] = [at]
        wrapper, has_hooks = (
            wrapper_for(layer),
            layer._forward_pre_hooks or layer._forward_post_hooks,
        )
        if has_hooks and not wrapper and id(layer) in self.translation.watch.results:
            self._refuse(layer, f"the hooks of a {type(layer).__name__}: remove them first")
        try:
            if wrapper:
                term: Term = self._wrapped(layer, wrapper, at)
            else:
                term = self._own(layer, at) if is_own(type(layer)) else self._built_in(layer, at)
        except NoTranslation as error:
            term = self._unported(layer, at, str(error))
        term.made = layer
        self._frozen_depth -= freezes
        self._within.pop()
        names = [] if self._frozen_depth or freezes else self._frozen_names(layer)
        if freezes or names:
            term = Call(
                "ops.frozen", {"module": term, "*": Items(list(map(Value, names)))}, made=layer
            )
        self._terms[id(layer)] = term
        return term

    def _frozen_names(self, layer: nn.Layer) -> list[str]:
        """Those of the parameters that a ready layer builds itself."""
        if (
            wrapper_for(layer)
            or not has_recipe(layer)
            or not has_base(layer, self.translation.inherits)
        ):
            return []
        with contextlib.suppress(NoTranslation):
            return [
                new
                for old, new in recipe_for(layer).variables.items()
                if old not in _STATISTICS and getattr(getattr(layer, old), "stop_gradient", False)
            ]
        return []

    def _unported(self, layer: nn.Layer, at: Place, reason: str) -> Term:
        if id(layer) in self.translation.watch.results:
            reason = self._refuse(layer, reason)
        weights = self._items(_tensors_in(layer), (*at, "weights"))
        return Call("ops.Unported", {"reason": Value(reason), "weights": weights})

    def _built_in(self, layer: Any, at: Place) -> Term:
        if has_recipe(layer):
            return self._by_recipe(layer, recipe_for(layer), at)
        if isinstance(layer, nn.Sequential):
            parts, results = list(layer._sub_layers.values()), self.translation.watch.results
            spreads = any(results.get(id(each)) for each in parts[:-1]) or is_own(type(layer))
            callee = "ops.Sequential" if spreads else "nnx.Sequential"
            return Call(callee, {"*layers": self._items(parts, (*at, "layers"))})
        if isinstance(layer, nn.LayerList | nn.ParameterList):
            return Call("nnx.List", {"items": self._items(layer, at)})
        if isinstance(layer, nn.LayerDict | nn.ParameterDict):
            return self._entries({key: layer[key] for key in layer}, at)
        if isinstance(layer, nn.Identity):
            return Code(expression("ops.identity"))
        if not hasattr(layer.forward, "as_call"):
            raise NoTranslation(f"the layer {type(layer).__name__}")
        return self._code(as_function(*layer.forward.as_call(layer)), layer)

    def _by_recipe(self, layer: nn.Layer, recipe: Recipe, at: Place) -> Call:
        arguments: dict[str, Term] = {
            name: Value(
                each.value, (each.source and self.origins.argument(layer, each.source)) or None
            )
            for name, each in recipe.settings.items()
        }
        defaults = {name: each.default for name, each in recipe.settings.items()}
        for name, child in recipe.children.items():
            is_many = isinstance(child, list)
            arguments[name] = (self._items if is_many else self.term)(child, (*at, name))
            defaults[name] = None
        self._place_parts(layer, recipe, at)
        return Call(recipe.callee, arguments, defaults, recipe.takes_rngs)

    def _wrapped(self, layer: nn.Layer, wrapper: Recipe, at: Place) -> Call:
        recipe = recipe_for(layer)
        del recipe.variables["weight"]
        term = self._by_recipe(layer, wrapper, at)
        term.arguments = {"layer": self._by_recipe(layer, recipe, (*at, "layer"))} | term.arguments
        return term

    def _place_parts(self, layer: nn.Layer, recipe: Recipe, at: Place) -> None:
        for old, new in recipe.variables.items():
            if (tensor := getattr(layer, old)) is not None:
                self._place(tensor, (*at, new), recipe.callee == "ops.Conv" and new == "kernel")
        for name, part in recipe.parts.items():
            self.places[id(part)] = [(*at, name)]
            self._place_parts(part, recipe_for(part), (*at, name))

    def _own(self, layer: nn.Layer, at: Place) -> Own:
        own, inherits = Own(made=layer), self.translation.inherits
        is_derived = has_base(layer, inherits)
        if is_derived:
            base = self._built_in(layer, at)
            own.base = base if _is_module(base) else Call("ops.Sequential", {"*": Items([base])})  # type: ignore[assignment]
        for path in self._read_paths(layer):
            steps = held_name(layer, path, inherits)
            if steps and len(steps) == 1 and steps[0] not in self._of_base(layer, own):
                own.attributes[str(steps[0])] = self._attribute(layer, path, (*at, steps[0]))
        for name, value in {**layer._parameters, **layer._buffers, **layer._sub_layers}.items():
            is_saved = name not in layer._non_persistable_buffer_names_set
            if is_saved and any(id(each) not in self.arrays for each in self._saved(value)):
                label = port_name(name, is_derived)
                own.attributes.setdefault(label, self.term(value, (*at, label)))
        self.own[id(layer)] = own
        return own

    def _saved(self, value: Any) -> list[Tensor]:
        """The tensors in it that have no place yet, nor will have through a tie of layers."""
        return [] if id(value) in self._terms else _tensors_in(value)

    def _of_base(self, layer: nn.Layer, own: Own) -> set[str]:
        if own.base is None or not has_recipe(layer):
            return set()
        recipe = recipe_for(layer)
        return {"weight", *recipe.variables.values(), *recipe.children, *recipe.parts}

    def _read_paths(self, layer: nn.Layer) -> Iterator[tuple[str, ...]]:
        return (each for each in self.reads.get(type(layer), ()) if each != ("training",))

    def _attribute(self, layer: nn.Layer, path: Sequence[str], at: Place) -> Term:
        value: Any = layer
        for name in path:
            value = getattr(value, name, None)
        if inspect.ismethod(value):
            return Value(self._refuse(layer, f"the stored method {path[-1]}"))
        term = self.term(value, at)
        if isinstance(term, Value) and (type(layer), *path) not in self.translation.pinned:
            term.hint = self.origins.setting(layer, path)
        return term

    def ties(self) -> Iterator[tuple[Place, Place]]:
        """Each place that takes the layer or the variable of another."""
        for first, *others in self.places.values():
            yield from ((each, first) for each in others)

    def state_path(self, key: int) -> Place:
        """Where `nnx.state` has a layer or a tensor: at the first of all the ways to it."""
        found = set(self.places[key])
        ties = list(self.ties())
        while (
            more := {
                (*new, *path[len(old) :])
                for path in found
                for new, old in ties
                if path[: len(old)] == old
            }
            - found
        ):
            found |= more
        return min(found)


def _is_module(term: Term) -> bool:
    return isinstance(term, Call) and term.callee != "partial"
