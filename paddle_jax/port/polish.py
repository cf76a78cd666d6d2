"""Last touches that make a port read as if it were written by hand."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Sequence
from typing import Any

from .syntax import fresh_name, names_in, printed

_LAYER = re.compile(r"(nnx|ops)\.([A-Z]\w*)")
_OFTEN = 3


def with_shared_settings(definitions: Sequence[ast.stmt], taken: Collection[str]) -> list[ast.stmt]:
    """A layer that is always built with the same few keywords gets a `partial` that has them."""
    calls: dict[str, list[ast.Call]] = {}
    for node in (each for tree in definitions for each in ast.walk(tree)):
        if isinstance(node, ast.Call) and _LAYER.fullmatch(callee := printed(node.func)):
            calls.setdefault(callee, []).append(node)
    found: list[ast.stmt] = []
    for callee, uses in calls.items():
        shared = set.intersection(
            *(
                {printed(e) for e in use.keywords if isinstance(e.value, ast.Constant)}
                for use in uses
            )
        )
        if len(uses) >= _OFTEN and len(shared) > 1:
            used = {*taken, *names_in(*definitions), *(getattr(e, "name", "") for e in definitions)}
            name = ast.Name(fresh_name(callee.partition(".")[2], used))
            settings = [each for each in uses[0].keywords if printed(each) in shared]
            found.append(
                ast.Assign([name], ast.Call(ast.Name("partial"), [uses[0].func], settings))
            )
            for use in uses:
                use.func, use.keywords = name, [e for e in use.keywords if printed(e) not in shared]
    return [*found, *definitions]


def as_lambda(parameters: ast.arguments, body: Any) -> ast.expr:
    """`lambda x: f(x)` is just `f`."""
    for each in ast.walk(parameters):
        if isinstance(each, ast.arg):
            each.annotation = None
    if (
        isinstance(body, ast.Call)
        and printed(body) == f"{printed(body.func)}({printed(parameters)})"
    ):
        return (
            body.func
            if not names_in(body.func) & names_in(*body.args)
            else ast.Lambda(parameters, body)
        )
    return ast.Lambda(parameters, body)


def _returning_at_once(body: list[Any]) -> list[Any]:
    """Without the `else` after a `raise`, and the variable that is only returned."""
    match body[-1:]:
        case [ast.If(_, [*_, ast.Raise()], [_, *_] as rest) as last]:
            last.orelse = []
            return _returning_at_once(body + rest)
    match body[-2:]:
        case [ast.Assign([ast.Name(name)], value), ast.Return(ast.Name(returned))] if (
            name == returned
        ):
            return [*body[:-2], ast.Return(value)]
    return body


def source_of(definition: ast.stmt) -> str:
    for node in ast.walk(definition):
        if isinstance(node, ast.FunctionDef):
            node.body = _returning_at_once(node.body)
    for node in ast.walk(definition):
        value = getattr(node, "value", None)
        if isinstance(node, ast.Return | ast.Assign) and isinstance(value, ast.Tuple):
            node.value = ast.Name(printed(value)[1:-1]) if len(value.elts) > 1 else value
    return re.sub(r"(?m)^( *(?:def|class) .*:\n)\n+", r"\1", printed(definition))
