"""The files of a port."""

from __future__ import annotations

import ast
import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import jax
import numpy as np
import safetensors.numpy

from .classes import Classes
from .description import Description
from .expressions import problems_in
from .ops_module import source_for
from .origins import Origins
from .polish import as_lambda, source_of, with_shared_settings
from .syntax import fresh_name, names_in, substituted
from .translation import Problem, Translation
from .watching import Unit, Watch

FILES = ("__init__.py", "model.py", "ops.py", "names.json", "weights.safetensors")
_HEAD = '''"""{name} in Flax NNX."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx

from . import ops
'''
_INIT = '''"""{name} in Flax NNX, with its weights."""

import json
from pathlib import Path

from flax import nnx

from .model import build
from .ops import load_weights

_HERE = Path(__file__).parent

# For each key of the original's state_dict, the variable's path in nnx.state(model).
NAMES = {{key: tuple(at) for key, at in json.loads((_HERE / "names.json").read_bytes()).items()}}


def load(seed: int = 0) -> nnx.Module:
    """The model with its weights, in training mode. `seed` starts its dropout."""
    return load_weights(build, _HERE / "weights.safetensors", nnx.Rngs(seed))
'''


def _notes(trees: Iterable[ast.AST], name: str) -> Iterator[Any]:
    return (vars(each)[name] for tree in trees for each in ast.walk(tree) if name in vars(each))


def _reads(trees: list[Any]) -> dict[type, dict[tuple[str, ...], None]]:
    """The attributes that the code uses, by class and in order."""
    found: dict[type, dict[tuple[str, ...], None]] = {}
    uses = [(layers, tuple(path)) for layers, *path in _notes(trees, "reads")]
    uses += [(layers, (name,)) for layers, names in _notes(trees, "reads_each") for name in names]
    for layers, path in uses:
        for layer in layers:
            found.setdefault(type(layer), {})[path] = None
    return found


def _formatted(source: str) -> str:
    """With sorted imports, and without those that it does not use."""
    for command in (["check", "--select=F401,I", "--fix-only"], ["format"]):
        options = ["--isolated", "--no-cache", "--quiet", "--line-length=100", "-"]
        source = subprocess.check_output(
            [sys.executable, "-m", "ruff", *command, *options], input=source, encoding="utf-8"
        )
    return source


class Package:
    """A model's translation, ready to be written."""

    def __init__(self, watch: Watch, origins: Origins) -> None:
        self.model, self.translation = watch.model, Translation(watch)
        held: list[ast.expr] = []
        while True:  # Describing the layers may find functions that they hold, and those more.
            self.translation.settle()
            self.functions = self._needed(held)
            trees = list(self.functions.values())
            self.description = Description(self.translation, origins, _reads(trees))
            held = self.description.codes
            if (
                not self.translation.has_changed
                and self._needed(held).keys() <= self.functions.keys()
            ):
                break
        self.classes = Classes(self.description, set(_notes(trees, "draws")))
        self.problems: list[Problem] = sorted({*problems_in(*trees), *self.description.problems})

    def _needed(self, held: list[ast.expr]) -> dict[Unit, ast.FunctionDef]:
        definitions = self.translation.definitions
        waiting = [unit for unit, each in definitions.items() if each.name == "__call__"]
        waiting += [unit for units in _notes(held, "units") for unit in units]
        needed = set()
        while waiting:
            if (unit := waiting.pop()) not in needed and unit in definitions:
                needed.add(unit)
                waiting += [e for units in _notes([definitions[unit]], "units") for e in units]
        return {unit: each for unit, each in definitions.items() if unit in needed}

    def _definitions(self) -> list[ast.stmt]:
        found: list[ast.stmt] = [each for unit, each in self.functions.items() if not unit.owner]
        lambdas = {
            each.name: as_lambda(each.args, each.body[0].value)
            for unit, each in self.functions.items()
            if unit.function.__name__ == "<lambda>"
            and isinstance(each.body[0], ast.Return)
            and not unit.owner
        }
        for kind, definition in self.classes.definitions.items():
            methods = [each for unit, each in self.functions.items() if unit.owner is kind]
            body = definition.body + sorted(methods, key=lambda each: each.name == "__call__")
            found.append(
                ast.ClassDef(definition.name, definition.bases, [], body or [ast.Pass()], [])
            )
        found.append(self.classes.build)
        found = [substituted(e, lambdas) for e in found if getattr(e, "name", "") not in lambdas]
        constants = [
            ast.Assign([ast.Name(name)], value)
            for name, value in self.translation.constants.items()
            if name in names_in(*found)
        ]
        return [*constants, *with_shared_settings(found, self.translation.names.values())]

    def _sources(self) -> dict[str, str]:
        definitions, name = self._definitions(), fresh_name(type(self.model).__name__)
        modules = {each.__name__ for each in _notes(definitions, "imports") if each is not np}
        imports = "".join(f"import {each}\n" for each in sorted(modules))
        used = [
            node.attr
            for tree in definitions
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "ops"
        ]
        return {
            "model.py": "\n\n".join(
                [_HEAD.format(name=name) + imports, *map(source_of, definitions)]
            ),
            "ops.py": source_for([*used, "load_weights"]),
            "__init__.py": _INIT.format(name=name),
        }

    def write(self, folder: Path) -> None:
        paths = {key: self.description.state_path(key) for key in self.description.arrays}
        arrays = {
            ".".join(map(str, paths[key])): np.array(
                array, jax.dtypes.canonicalize_dtype(array.dtype), order="C"
            )
            for key, array in self.description.arrays.items()
        }
        names = {key: paths[id(each)] for key, each in self.model.state_dict().items()}
        lines = ",\n".join(
            f"  {json.dumps(key)}: {json.dumps(each)}" for key, each in names.items()
        )
        texts = {name: _formatted(source) for name, source in self._sources().items()}
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in (texts | {"names.json": f"{{\n{lines}\n}}\n"}).items():
            (folder / name).write_text(text, "utf-8")
        safetensors.numpy.save_file(arrays, folder / "weights.safetensors")
