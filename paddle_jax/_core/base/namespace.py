"""Module attributes that load on first use, and the error for a name that we lack."""

from __future__ import annotations

import contextlib
import functools
import importlib
import importlib.machinery
import importlib.util
import sys
import types
from collections.abc import Callable, Mapping
from typing import Any, NoReturn, TypeVar

from .errors import unsupported
from .upward import supplied_to

T = TypeVar("T")


def missing(owner: str, name: str) -> AttributeError:
    spelled = owner.replace("paddle_jax", "paddle", 1)
    return AttributeError(
        f"{spelled} has no attribute '{name}' in paddle_jax. If Paddle has it, it is not "
        "implemented here: docs/coverage.md lists what is.",
        name=name,
    )


def lazy_attributes(
    package: str, homes: Mapping[str, str] | None = None, search: str | None = None
) -> Callable[[str], Any]:
    """A package's `__getattr__`: it imports submodules, and the names that `homes` lists.

    `homes` maps a relative module to the names that it supplies, separated by spaces. `search`
    is a module whose exports are found here too, where Paddle files them differently.
    Names from higher packages come from the table in `upward`.
    """
    home_of = {name: home for home, names in (homes or {}).items() for name in names.split()}
    home_of |= supplied_to(package)

    def getattr_(name: str) -> Any:
        module = sys.modules[package]
        if name in home_of:
            value = getattr(importlib.import_module(home_of[name], package), name)
            setattr(module, name, value)
            return value
        may_be_submodule = "__path__" in vars(module) and name.isidentifier() and name[:2] != "__"
        if may_be_submodule and importlib.util.find_spec(f"{package}.{name}") is not None:
            return importlib.import_module(f"{package}.{name}")
        if search is not None and name[:2] != "__":
            elsewhere = importlib.import_module(search, package)
            if name in vars(elsewhere).get("__all__", ()):
                return getattr(elsewhere, name)
        raise missing(package, name)

    vars(getattr_).update(homes=home_of, search=search)  # For the stubs and the import checks.
    return getattr_


def export(member: T) -> T:
    """Add a class or a plain function to its module's `__all__`, as `@api` does for ops."""
    named: Any = member
    vars(sys.modules[named.__module__]).setdefault("__all__", []).append(named.__name__)
    return member


def export_submodules(package: str) -> None:
    """Give a package the `__all__` of the submodules that it has star-imported.

    Each of them also answers for the others' names, which Paddle may file differently.
    """
    namespace = vars(sys.modules[package])
    prefix = f"{package}."
    children = [
        module
        for path, module in list(sys.modules.items())
        if path.startswith(prefix) and "." not in path[len(prefix) :]
    ]
    names = [
        name for module in children for name in vars(module).get("__all__", ()) if name in namespace
    ]
    for module in children:
        vars(module).setdefault("__getattr__", lazy_attributes(module.__name__, search=package))
    namespace["__all__"] = list(dict.fromkeys([*namespace.get("__all__", ()), *names]))


def make_callable(module: str, function: Callable[..., Any]) -> None:
    """Let a module stand for a function too, as `paddle.tensor` and `paddle.device` do."""
    sys.modules[module].__class__ = type(
        "CallableModule", (types.ModuleType,), {"__call__": staticmethod(function)}
    )


def inner_paths(package: str, paths: str, *homes: str) -> list[types.ModuleType]:
    """Make Paddle's inner module paths importable, where we file their contents differently.

    Each of `paths`, below `package`, gives the names of the first of `homes` that has them:
    relative modules, or by default the package itself.
    """
    vars(sys.modules[package]).setdefault("__path__", [])  # A plain module becomes a package.
    made = []
    for path in paths.split():
        name = f"{package}.{path}"
        parent, _, leaf = name.rpartition(".")
        module = importlib.util.module_from_spec(
            importlib.machinery.ModuleSpec(name, None, is_package=True)
        )
        vars(module)["__getattr__"] = functools.partial(_find, name, package, homes or (package,))
        sys.modules[name] = module
        vars(sys.modules[parent]).setdefault(leaf, module)
        made.append(module)
    return made


def _find(owner: str, package: str, homes: tuple[str, ...], name: str) -> Any:
    if name == "__all__" or not name.startswith("__"):
        for home in homes:
            with contextlib.suppress(AttributeError):
                return getattr(importlib.import_module(home, package), name)
    raise missing(owner, name)


def refused(name: str, reason: str = "it needs Paddle's C++ runtime") -> Any:
    """A stand-in that libraries can import and subclass. Calling it says why it cannot work."""

    def refuse(cls: type, *args: Any, **kwargs: Any) -> NoReturn:
        raise unsupported(name, reason)

    return type(name.rpartition(".")[2], (), {"__new__": refuse, "refusal": reason})


def refused_paths(package: str, names: str, reason: str) -> None:
    """Make `refused` stand-ins importable under these dotted names, below `package`."""
    for dotted in names.split():
        *parts, name = dotted.split(".")
        paths = [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
        for path in paths:
            if f"{package}.{path}" not in sys.modules:
                inner_paths(package, path)
        vars(sys.modules[".".join([package, *parts])])[name] = refused(name, reason)
