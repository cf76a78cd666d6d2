"""Removing the statements of a translated function that nothing needs."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any

from .syntax import Scope, is_comment, names_in


def _targets(node: ast.AST) -> set[str] | None:
    """The variables that it assigns, or None if it stores into something."""
    if isinstance(node, ast.Name):
        return {node.id}
    if isinstance(node, ast.Starred):
        return _targets(node.value)
    if isinstance(node, ast.Tuple | ast.List):
        parts = list(map(_targets, node.elts))
        return None if None in parts else set().union(*parts)  # type: ignore[arg-type]
    return None


def _has_effects(tree: ast.AST) -> bool:
    return any("effect" in vars(each) for each in ast.walk(tree))


def _has_code(body: Sequence[ast.stmt]) -> bool:
    return any(not is_comment(each) and not isinstance(each, ast.Pass) for each in body)


def pruned(body: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The body without dead code, and with the comments of the statements that are left."""
    closures = [e for node in body for e in ast.walk(node) if isinstance(e, Scope)]
    return _block(body, set(), names_in(*closures))[0] or [ast.Pass()]


def _block(body: Sequence[Any], live: set[str], always: set[str]) -> tuple[list[Any], set[str]]:
    """The statements that are needed if `live` is read afterwards, and what is read before them."""
    kept: list[ast.stmt] = []
    for node in reversed(body):
        before = _statement(node, live, always)
        if before is not None:
            kept[:0], live = [*vars(node).get("comments", ()), node], before
    while kept and is_comment(kept[0]) and not kept[0].value.id:  # type: ignore[attr-defined]
        del kept[0]
    return kept, live


def _statement(node: Any, live: set[str], always: set[str]) -> set[str] | None:
    """What is read from it on, or None if it is dead."""
    if isinstance(node, ast.Assign) and (names := _targets(ast.Tuple(node.targets))) is not None:
        is_idle = ast.dump(node.targets[0]) == ast.dump(node.value) or not names & (live | always)
        return None if is_idle and not _has_effects(node) else live - names | names_in(node.value)
    if isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and not _has_effects(node)):
        return None
    if isinstance(node, ast.FunctionDef):
        node.body = pruned(node.body)
        return live | names_in(node) if node.name in live | always else None
    if isinstance(node, ast.If):
        (node.body, first), (node.orelse, second) = (
            _block(each, live, always) for each in (node.body, node.orelse)
        )
        if not _has_code(node.body):
            node.test, node.body, node.orelse = negated(node.test), node.orelse, []
        return first | second | names_in(node.test) if _has_code(node.body) else None
    if isinstance(node, ast.For | ast.While):
        head = node.iter if isinstance(node, ast.For) else node.test
        node.body, _ = _block(node.body, live | _read_first(node.body) | names_in(head), always)
        node.orelse, _ = _block(node.orelse, live, always)
        return live | _read_first(node.body) | names_in(head, *node.orelse) if node.body else None
    return (set() if isinstance(node, ast.Return | ast.Raise) else live) | names_in(node)


def _read_first(body: Sequence[ast.stmt]) -> set[str]:
    """The variables that a pass of a loop may take from the one before."""
    found: set[str] = set()
    assigned: set[str] = set()
    for node in body:
        names = _targets(ast.Tuple(node.targets)) if isinstance(node, ast.Assign) else None
        found |= names_in(node if names is None else node.value) - assigned  # type: ignore[attr-defined]
        assigned |= names or set()
    return found


def negated(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    return ast.UnaryOp(ast.Not(), test)
