"""Layers that only remember the settings of a function, declared from its signature."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Any

from ..._core.authoring.api import COMMON_ALIASES, Spellings, rename_keywords
from ..._core.authoring.args import one_of
from ..functional.loss.reduction import legacy_reduction
from .layers import Layer


def function_layer(
    name: str,
    function: Callable[..., Any],
    settings: str | None = None,
    *,
    inputs: int = 1,
    optional: str | None = None,
    prefix: str = "_",
    renamed: Mapping[str, str] = {},
    fixed: Mapping[str, Any] = {},
    defaults: Mapping[str, Any] = {},
    alias: Mapping[str, str] | None = None,
    also: str = "",
) -> Any:
    """A Layer class that calls `function(*inputs, **settings)`, exported by the caller's module.

    Args:
        settings: the constructor's parameters in order; by default the function's own.
        inputs: how many of the function's parameters `forward` takes.
        optional: one more that it may be given after those. None leaves it to the layer.
        prefix: what the attribute of a setting starts with.
        renamed: attribute names that differ from the setting's.
        fixed: arguments that the layer does not expose.
        defaults: defaults that differ from the function's.
    """
    module = sys._getframe(1).f_globals
    own = inspect.signature(function).parameters
    keys = (
        [
            key
            for key, each in list(own.items())[inputs:]
            if key not in ("training", *fixed) and each.kind != each.KEYWORD_ONLY
        ]
        if settings is None
        else settings.split()
    )
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    first = inspect.Parameter("self", kind)
    signature = inspect.Signature(
        [
            first,
            *(
                inspect.Parameter(
                    key, kind, default=defaults.get(key, own[key].default if key in own else None)
                )
                for key in keys
            ),
        ]
    )
    attributes = {key: prefix + renamed.get(key, key) for key in keys}
    passed = [(key, attribute) for key, attribute in attributes.items() if key != "name"]
    spellings = {
        spelling: meant
        for spelling, meants in COMMON_ALIASES.items()
        for meant in meants
        if meant in keys and spelling not in keys
    } | dict(alias or {})
    takes_inplace = (
        inspect.unwrap(function).__code__.co_varnames.count("inplace") and "inplace" not in keys
    )
    training = "training" in own

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        Layer.__init__(self)
        if takes_inplace:
            self._inplace = kwargs.pop("inplace", False)
        rename_keywords(name, kwargs, spellings, ())
        bound = signature.bind(self, *args, **kwargs)
        bound.apply_defaults()
        if "reduction" in keys:
            one_of(
                bound.arguments["reduction"],
                ("mean", "sum", "none", *(["batchmean"] if name == "KLDivLoss" else [])),
                "reduction",
            )
        for key, attribute in attributes.items():
            setattr(self, attribute, bound.arguments[key])

    def forward(self: Any, *args: Any, **kwargs: Any) -> Any:
        if optional:
            if len(args) == inputs + 1 and optional not in kwargs:
                args, kwargs[optional] = args[:-1], args[-1]
            if kwargs.get(optional) is None:
                kwargs.pop(optional, None)
        for key, attribute in passed:
            kwargs.setdefault(key, getattr(self, attribute))
        if training:
            kwargs["training"] = self.training
        if takes_inplace and getattr(self, "_inplace", False):
            kwargs["inplace"] = True
        return function(*args, **fixed, **kwargs)

    def as_call(self: Any) -> tuple[Callable[..., Any], dict[str, Any], int]:
        """The function, its settings and the number of its inputs."""
        return function, {**fixed, **{key: getattr(self, at) for key, at in passed}}, inputs

    def extra_repr(self: Any) -> str:
        shown = passed[:3] if "Pool" in name else passed
        label = getattr(self, attributes.get("name", ""), None)
        settings = [f"{key}={getattr(self, attribute)}" for key, attribute in shown]
        return ", ".join(settings + [f"name={label}"] * bool(label))

    vars(__init__)["__signature__"] = signature
    vars(__init__).update(settings_of=function, spellings=Spellings(spellings, None, False))
    # Keywords override the layer's settings for one call.
    overrides = inspect.Parameter("overrides", inspect.Parameter.VAR_KEYWORD)
    taken = list(own.values())[:inputs] + ([own[optional], overrides] if optional else [])
    vars(forward)["as_call"] = as_call
    vars(forward)["__signature__"] = inspect.Signature([first, *taken])
    members = {
        "__init__": legacy_reduction(__init__) if "reduction" in keys else __init__,
        "forward": forward,
        "extra_repr": extra_repr,
    }
    layer = type(
        name,
        (Layer,),
        members
        | {
            "__module__": module["__name__"],
            "__doc__": f"`{function.__name__}` as a layer. {function.__doc__}",
        },
    )
    for spelling in (name, *also.split()):
        module[spelling] = layer
        module.setdefault("__all__", []).append(spelling)
    return layer


def also_named(layer: type, *spellings: str) -> None:
    """Export a class from its module under more names."""
    module = vars(sys.modules[layer.__module__])
    module.update(dict.fromkeys(spellings, layer))
    module["__all__"] += spellings
