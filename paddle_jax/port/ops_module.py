"""A port's ops.py: the definitions in `library` that it needs, as source."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable
from pathlib import Path

from ..interop import padded_arrays
from .syntax import names_in, parameters_of

_PARTS = (
    "functions",
    "images",
    "layers",
    "recurrence",
    "transformers",
    "weights",
    "reparametrized",
)
_FILES = [
    *(Path(__file__).with_name("library") / f"{each}.py" for each in _PARTS),
    Path(padded_arrays.__file__),
]
_HEAD = '''"""The general functions and layers that the model needs beyond Flax's."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import jax
import jax.numpy as jnp
import numpy as np
import safetensors.flax
from flax import nnx
from jax import Array
'''


@functools.cache
def _definitions() -> dict[str, tuple[ast.stmt, str]]:
    """By name, each with its text. The library is only read, so Flax need not be imported."""
    found = {}
    for file in _FILES:
        text = file.read_text("utf-8")
        for node in ast.parse(text).body:
            name = getattr(node, "name", None) or getattr(
                getattr(node, "targets", [0])[0], "id", ""
            )
            first = (getattr(node, "decorator_list", None) or [node])[0].lineno
            if name:
                found[name] = node, "\n".join(text.splitlines()[first - 1 : node.end_lineno])
    return found


def parameter_names(dotted: str) -> list[str]:
    """Those of `ops.NAME`; none for any other function."""
    node, _ = _definitions().get(dotted.removeprefix("ops."), (None, ""))
    return [each.arg for each in parameters_of(node)] if isinstance(node, ast.FunctionDef) else []


def source_for(names: Iterable[str]) -> str:
    needed, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) in _definitions() and name not in needed:
            needed.add(name)
            waiting += names_in(_definitions()[name][0])
    texts = [text for name, (_, text) in _definitions().items() if name in needed]
    return "\n\n\n".join([_HEAD, *texts]) + "\n"
