"""Reading a function's source with its comments, and small helpers for writing source."""

from __future__ import annotations

import ast
import copy
import functools
import io
import keyword
import linecache
import math
import re
import tokenize
import types
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from .._core.base.dtype import DType

RESERVED = frozenset("jax jnp math nnx np ops partial rng rngs".split())
"""What a port's own code calls so, and a model's therefore cannot."""
_NARROWED = {"int64": "int32", "float64": "float32", "complex128": "complex64", "bool": "bool_"}
_DIRECTIVE = re.compile(r"#\s*(type|noqa|fmt|yapf|pylint|ruff|isort)\b")
Scope = ast.FunctionDef | ast.Lambda


class SourceFile(NamedTuple):
    tree: ast.Module
    lines: list[str]
    comments: dict[int, str]


@functools.cache
def source_file(path: str) -> SourceFile | None:
    lines = linecache.getlines(path)
    text = "".join(lines)
    if not text:
        return None
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    comments = {each.start[0]: each.string for each in tokens if each.type == tokenize.COMMENT}
    return SourceFile(ast.parse(text), lines, comments)


@functools.cache
def definition_of(code: types.CodeType) -> ast.FunctionDef | None:
    """Its `def`, or one made from its lambda. Callers share it, and must not change it."""
    file, found = source_file(code.co_filename), []
    for node in ast.walk(file.tree) if file else ():
        if isinstance(node, Scope) and getattr(node, "name", "<lambda>") == code.co_name:
            first = (getattr(node, "decorator_list", None) or [node])[0]
            found += [node] if first.lineno == code.co_firstlineno else []
    if len(found) != 1:
        return None
    if isinstance(found[0], ast.FunctionDef):
        return found[0]
    definition: Any = ast.copy_location(statement("def _lambda(): return"), found[0])
    definition.args, definition.body[0].value = found[0].args, found[0].body
    ast.copy_location(definition.body[0], found[0])
    return definition


def statement(text: str, **parts: Any) -> Any:
    """The statement, with nodes in the place of the names that `parts` has."""
    return substituted(ast.parse(text).body[0], parts)


def expression(text: str, **parts: Any) -> Any:
    return substituted(ast.parse(text, mode="eval").body, parts)


def substituted(tree: ast.AST, parts: Mapping[str, ast.AST]) -> Any:
    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return parts.get(node.id, node)

        def visit_Call(self, node: ast.Call) -> ast.AST:
            self.generic_visit(node)
            node.args = spread(node.args)
            return node

    return Substitution().visit(tree) if parts else tree


def spread(items: list[ast.expr]) -> list[ast.expr]:
    """`*[a, b]` as `a, b`."""
    return [
        each
        for item in items
        for each in (
            item.value.elts
            if isinstance(item, ast.Starred) and isinstance(item.value, ast.List | ast.Tuple)
            else [item]
        )
    ]


def shallow(node: Any, **fields: Any) -> Any:
    """A node like this one, with nothing that was noted on it."""
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def comment(text: str) -> ast.stmt:
    """A statement that prints as this comment, or as a blank line if it is empty."""
    return ast.Expr(ast.Name("".join(each if each.isprintable() else " " for each in text)))


def comments_at(path: str, line: int) -> list[ast.stmt]:
    """The comments and the blank line above a line, and the comment beside it."""
    file = source_file(path)
    assert file is not None
    found = [file.comments[line]] if line in file.comments else []
    while (text := file.lines[(line := line - 1) - 1].strip())[:1] in ("", "#") and line > 1:
        found[:0] = [text] if text or found[:1] != [""] else []
    return [comment(each) for each in found if not _DIRECTIVE.match(each)]


def is_comment(node: ast.AST) -> bool:
    value = getattr(node, "value", None)
    return isinstance(node, ast.Expr) and isinstance(value, ast.Name) and value.id[:1] in ("", "#")


def printed(node: ast.AST) -> str:
    return ast.unparse(ast.fix_missing_locations(copy.copy(node)))


def is_named_tuple(value: Any) -> bool:
    """Also for the class of one."""
    kind = value if isinstance(value, type) else type(value)
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def is_plain(value: Any) -> bool:
    """Whether `literal` can write it."""
    if isinstance(value, list | tuple):
        return not is_named_tuple(value) and all(map(is_plain, value))
    if type(value) is dict:
        return all(map(is_plain, value.items()))
    return value is None or isinstance(value, int | float | str | DType | np.generic)


def literal(value: Any) -> ast.expr:
    if isinstance(value, DType):
        return expression(f"jnp.{_NARROWED.get(value.label, value.label)}")
    if isinstance(value, list | tuple):
        return (ast.List if isinstance(value, list) else ast.Tuple)(list(map(literal, value)))
    if isinstance(value, dict):
        return ast.Dict(list(map(literal, value)), list(map(literal, value.values())))
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return expression(str(value).replace("inf", "jnp.inf").replace("nan", "jnp.nan"))
    if isinstance(value, int | float) and value < 0:
        return ast.UnaryOp(ast.USub(), literal(-value))
    kind = next((each for each in (bool, int, float, str) if isinstance(value, each)), None)
    return ast.Constant(str.__str__(value) if kind is str else kind and kind(value))


def is_name(text: Any) -> bool:
    return isinstance(text, str) and text.isidentifier() and not keyword.iskeyword(text)


def fresh_name(wanted: str, taken: Collection[str] = ()) -> str:
    """An identifier like `wanted` that is neither taken nor reserved."""
    base = re.sub(r"\W|^(?=\d)", "_", wanted, flags=re.ASCII) or "value"
    name, number = base if is_name(base) and base not in RESERVED else f"{base}_", 1
    while name in taken:
        name = f"{base}_{(number := number + 1)}"
    return name


def attribute(base: ast.expr, name: str | int) -> ast.expr:
    if isinstance(name, int):
        return ast.Subscript(base, ast.Constant(name))
    if is_name(name):
        return ast.Attribute(base, name)
    return expression("getattr(a, b)", a=base, b=ast.Constant(name))


def assignment(base: ast.expr, name: str | int, value: ast.expr) -> ast.stmt:
    if isinstance(name, int) or is_name(name):
        return ast.Assign([attribute(base, name)], value)
    return statement("setattr(a, b, c)", a=base, b=ast.Constant(name), c=value)


def names_in(*trees: ast.AST) -> set[str]:
    return {each.id for tree in trees for each in ast.walk(tree) if isinstance(each, ast.Name)}


def parameters_of(scope: Scope) -> list[ast.arg]:
    own = scope.args
    found = [*own.posonlyargs, *own.args, own.vararg, *own.kwonlyargs, own.kwarg]
    return [each for each in found if each is not None]


def bound_in(tree: ast.AST) -> Iterator[str]:
    """The names that the model's own source assigns anywhere in the tree."""
    for each in ast.walk(tree):
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
            yield each.id
        elif isinstance(each, ast.arg):
            yield each.arg
        elif isinstance(each, ast.FunctionDef):
            yield each.name
