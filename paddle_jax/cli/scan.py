"""`paddle-jax scan`: the Paddle APIs in some code that we lack or that differ."""

from __future__ import annotations

import argparse
import ast
import collections
import functools
import importlib
import io
import json
import os
import re
import tokenize
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from .._core.engine.tensor import Tensor
from .alias import ROOT
from .differences import DIFFERENCES

_MAGIC = re.compile(r"\s*(([\w.]+(\s*,\s*[\w.]+)*\s*=\s*)?[%!?]|[\w.*]+\?\??\s*$)")
_TIMED = re.compile(r"\s*(?:\w+\s*=\s*)?%(?:time|timeit|prun)\s+(?:-[nr] ?\d+\s+|-\w+\s+)*(\S.*)")


class Finding(NamedTuple):
    file: str
    cell: int | None
    line: int
    kind: str
    """"missing", "unsupported", "differs" or "unreadable"."""
    name: str
    detail: str

    def __str__(self) -> str:
        where = self.file if self.cell is None else f"{self.file}:cell {self.cell}"
        return (
            f"{where}:{self.line}: {self.kind}: {': '.join(filter(None, (self.name, self.detail)))}"
        )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "List the Paddle APIs in use that paddle_jax lacks or that differ, without running the "
        "code. Exits with 1 if one is lacking or a file cannot be read."
    )
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", type=Path, help="a .py file, a notebook or a folder"
    )


@functools.cache
def verdict(name: str) -> tuple[str, str, str] | None:
    """The kind of finding for a dotted name, the part of it that matters, and why."""
    found: Any = importlib.import_module(ROOT)
    parts = name.split(".")
    for count, part in enumerate(parts[1:], 2):
        prefix = ".".join(parts[:count])
        if not isinstance(found, ModuleType | type) or (
            isinstance(found, type) and found is not Tensor
        ):
            break
        try:
            found = getattr(found, part)
        except (AttributeError, ImportError):
            return "missing", prefix, ""
        if isinstance(found, type) and "refusal" in vars(found):
            return "unsupported", prefix, vars(found)["refusal"]
        if prefix in DIFFERENCES:
            return "differs", prefix, DIFFERENCES[prefix]
    return None


def _uses(tree: ast.AST, aliases: dict[str, str]) -> Iterator[tuple[int, str]]:
    """Each dotted Paddle name, with its line. `aliases` gains the imports."""
    attributes = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute | ast.Name):
            attributes.append(node)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            prefix = "" if isinstance(node, ast.Import) else f"{'.' * node.level}{node.module}."
            for each in node.names:
                name = re.sub(rf"^{ROOT}\b", "paddle", prefix + each.name).removesuffix(".*")
                if name.partition(".")[0] == "paddle":
                    bound = each.asname or each.name.partition(".")[0]
                    aliases[bound] = name if prefix or each.asname else "paddle"
                    yield node.lineno, name
    inner = {node.value for node in attributes if isinstance(node, ast.Attribute)}
    for outermost in attributes:
        if outermost not in inner and isinstance(outermost.ctx, ast.Load):
            parts: list[str] = []
            base: ast.expr = outermost
            while isinstance(base, ast.Attribute):
                parts, base = [base.attr, *parts], base.value
            if isinstance(base, ast.Name) and base.id in aliases:
                yield outermost.lineno, ".".join([aliases[base.id], *parts])


def _sources(path: Path) -> list[tuple[int | None, str | bytes]]:
    if path.suffix != ".ipynb":
        return [(None, path.read_bytes())]
    cells = [
        (number, "".join(cell["source"]))
        for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1)
        if cell["cell_type"] == "code"
    ]
    return [
        (number, _as_python(text))
        for number, text in cells
        if not re.match(r"%%(?!time|capture)", text)
    ]


def _as_python(cell: str) -> str:
    """Without IPython's magics, shell lines and help requests. A timed statement stays."""
    lines = cell.split("\n")
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(text := "\n".join(lines))
            return text
        except SyntaxError:
            # Only a line that starts a statement can be one: what precedes it has no open bracket.
            at = next(
                (at for at, e in enumerate(lines) if _MAGIC.match(e) and _is_closed(lines[:at])),
                None,
            )
            if at is None:
                return text
        except (ValueError, RecursionError):
            return text
        indent = lines[at][: -len(lines[at].lstrip())]
        while lines[at].endswith("\\") and any(lines[at + 1 :]):
            following = next(n for n in range(at + 1, len(lines)) if lines[n])
            lines[at], lines[following] = lines[at][:-1] + lines[following], ""
        timed = _TIMED.match(lines[at])
        lines[at] = indent + (timed[1] if timed else "pass")


def _is_closed(lines: list[str]) -> bool:
    try:
        collections.deque(
            tokenize.generate_tokens(io.StringIO("\n".join([*lines, ""])).readline), 0
        )
    except (tokenize.TokenError, SyntaxError):
        return False
    return True


def scan_file(path: Path) -> list[Finding]:
    try:
        sources = _sources(path)
    except (OSError, ValueError, KeyError, TypeError) as error:
        return [Finding(str(path), None, 1, "unreadable", "", repr(error))]
    findings, aliases = set(), {}  # type: ignore[var-annotated]
    for cell, source in sources:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source)
        except (SyntaxError, ValueError, RecursionError) as error:
            findings.add(
                Finding(
                    str(path),
                    cell,
                    getattr(error, "lineno", None) or 1,
                    "unreadable",
                    "",
                    getattr(error, "msg", str(error)),
                )
            )
            continue
        findings |= {
            Finding(str(path), cell, line, *found)
            for line, name in _uses(tree, aliases)
            if (found := verdict(name))
        }
    return sorted(findings)


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for root, folders, files in os.walk(path):
        folders[:] = sorted(
            each
            for each in folders
            if each[0] != "." and not Path(root, each, "pyvenv.cfg").exists()
        )
        yield from (Path(root, each) for each in sorted(files) if each.endswith((".py", ".ipynb")))


def run(options: argparse.Namespace) -> int:
    for path in options.paths:
        if not path.exists():
            options.parser.error(f"cannot open {path}: no such file or folder")
    files = [file for path in options.paths for file in _files(path)]
    findings = [finding for file in files for finding in scan_file(file)]
    counts = collections.Counter(each.kind for each in findings)
    if options.json:
        print(
            json.dumps(
                {"files": len(files), "findings": [each._asdict() for each in findings]}, indent=2
            )
        )
    else:
        summary = ", ".join(f"{count} {kind}" for kind, count in sorted(counts.items()))
        print(*findings, f"{len(files)} files: {summary or 'nothing is lacking'}", sep="\n")
    return int(bool(counts.keys() - {"differs"}))
