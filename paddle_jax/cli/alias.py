"""Makes `import paddle.x.y` give the very module objects of `paddle_jax.x.y`."""

from __future__ import annotations

import importlib
import importlib.abc
import importlib.util
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .._core.base.hints import Hint
from . import compile_cache

ROOT = "paddle_jax"
CHILD_PATH = str(Path(__file__).parent.parent / "_child")
_HELPERS = f"{ROOT}.testing.helpers"


class _Alias(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, target_of: Callable[[str], str | None]) -> None:
        self.target_of = target_of

    def find_spec(
        self, name: str, path: Hint[Any] = None, target: Hint[Any] = None
    ) -> ModuleSpec | None:
        ours = self.target_of(name)
        if ours is None:
            return None
        real = sys.modules[ours].__spec__ if ours in sys.modules else importlib.util.find_spec(ours)
        if real is None:
            return None
        is_package = real.submodule_search_locations is not None
        return ModuleSpec(name, self, origin=real.origin, loader_state=ours, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        ours = module.__spec__.loader_state
        real = sys.modules[module.__name__] = importlib.import_module(ours)
        _alias_loaded_submodules(module.__name__, real)

    def get_code(self, name: str) -> CodeType:
        """For `python -m`: a program that runs our module as the main one."""
        source = f"import runpy; runpy.run_module({self.target_of(name)!r}, run_name='__main__')"
        return compile(source, f"<{name}>", "exec")


def _alias_loaded_submodules(name: str, real: ModuleType) -> None:
    """Importing an alias would rebind its name in the package, where a function may shadow it."""
    for path, module in list(sys.modules.items()):
        if path.startswith(f"{real.__name__}."):
            sys.modules.setdefault(name + path.removeprefix(real.__name__), module)


def _paddle_module(name: str) -> str | None:
    if name in ("op_test", "gradient_checker"):  # Paddle's own need its C++ runtime.
        return f"{_HELPERS}.{name}"
    return ROOT + name.removeprefix("paddle") if name.partition(".")[0] == "paddle" else None


def _fallback_helper(name: str) -> str | None:
    return f"{_HELPERS}.{name}" if name in ("utils", "decorator_helper") else None


_FIRST, _LAST = _Alias(_paddle_module), _Alias(_fallback_helper)


def install() -> None:
    """Make `import paddle` give paddle_jax, in this process and in those that it starts.

    Compiled code is kept on disk from then on. An installation of real Paddle is left as it is.
    """
    loaded = sys.modules.get("paddle")
    if loaded is not None and loaded is not sys.modules[ROOT]:
        raise RuntimeError(
            "real Paddle is already imported: call paddle_jax.install() before `import paddle` "
            "(in a notebook, restart the kernel first)"
        )
    if _FIRST not in sys.meta_path:
        compile_cache.enable()
        sys.meta_path.insert(0, _FIRST)
        sys.meta_path.append(_LAST)
    if not inherited():
        os.environ["PYTHONPATH"] = os.pathsep.join([CHILD_PATH, *_python_path()])
    if CHILD_PATH not in sys.path:  # multiprocessing gives its children this list.
        sys.path.insert(1, CHILD_PATH)
    importlib.import_module("paddle")


def inherited() -> bool:
    """Whether this process, or one that started it, has installed the alias."""
    return CHILD_PATH in _python_path()


def environment_without_alias() -> dict[str, str]:
    """The environment for a child process that should import real Paddle."""
    others = [entry for entry in _python_path() if entry != CHILD_PATH]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(others)}


def _python_path() -> list[str]:
    return [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
