"""Making `import torch` give this package, for code written against the shared API."""

from __future__ import annotations

import contextlib
import importlib
import importlib.abc
import importlib.util
import sys
import types
from collections.abc import Iterator
from typing import Any

from .._core.authoring.args import one_of
from .._core.base.errors import unsupported
from .._core.base.hints import Hint

_COMPATIBLE = {
    "torch": "compat",
    "torch.nn": "compat.nn",
    "torch.nn.functional": "compat.nn.functional",
}


class _Proxy(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self) -> None:
        self.hidden: dict[str, types.ModuleType] = {}

    def find_spec(self, name: str, path: Hint[Any] = None, target: Hint[Any] = None) -> Any:
        ours = "paddle_jax" + name.removeprefix("torch")
        if name.partition(".")[0] == "torch" and importlib.util.find_spec(ours) is not None:
            return importlib.util.spec_from_loader(name, self, is_package=True)
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        name = module.__name__
        real = importlib.import_module("paddle_jax" + name.removeprefix("torch"))
        vars(module)["__getattr__"] = lambda key: (
            importlib.import_module(f"{name}.{key}")
            if f"{name}.{key}" in _COMPATIBLE
            else getattr(real, key)
        )
        if name in _COMPATIBLE:
            compatible = importlib.import_module(f"paddle_jax.{_COMPATIBLE[name]}")
            vars(module).update({key: getattr(compatible, key) for key in compatible.__all__})


_proxy = _Proxy()


def _take_modules() -> dict[str, types.ModuleType]:
    return {
        name: sys.modules.pop(name)
        for name in list(sys.modules)
        if name.partition(".")[0] == "torch"
    }


def enable_compat(
    *,
    scope: Any = None,
    blocked_modules: Any = None,
    backend: str = "torch",
    silent: Hint[bool] = False,
) -> None:
    """From now on `import torch` gives paddle_jax, with the functions of `paddle.compat`."""
    one_of(backend, ("torch",), "backend")
    if scope is not None or blocked_modules is not None:
        raise unsupported(
            "enable_compat(scope=..., blocked_modules=...)",
            "put use_compat_guard() around those imports",
        )
    if _proxy not in sys.meta_path:
        _proxy.hidden = _take_modules()
        sys.meta_path.insert(0, _proxy)


def disable_compat() -> None:
    if _proxy in sys.meta_path:
        sys.meta_path.remove(_proxy)
        _take_modules()
        sys.modules.update(_proxy.hidden)


@contextlib.contextmanager
def use_compat_guard(
    *, enable: bool = True, scope: Any = None, silent: Hint[bool] = False
) -> Iterator[None]:
    before = _proxy in sys.meta_path
    enable_compat(scope=scope) if enable else disable_compat()
    try:
        yield
    finally:
        enable_compat() if before else disable_compat()
