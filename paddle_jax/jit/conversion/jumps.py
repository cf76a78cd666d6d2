"""Rewrites `return`, `break` and `continue` as flags, so that every block runs to its end."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Sequence

from .analysis import SCOPES

RESULT, RETURNED = "_pj_result", "_pj_returned"
_JUMPS = (ast.Return, ast.Break, ast.Continue)


def parsed(source: str, at: ast.AST) -> list[ast.stmt]:
    """New statements that tracebacks attribute to the first line of `at`."""
    statements = ast.parse(source).body
    for node in (each for statement in statements for each in ast.walk(statement)):
        ast.copy_location(node, at)
    return statements


def _expression(source: str, at: ast.AST) -> ast.expr:
    return parsed(source, at)[0].value  # type: ignore[attr-defined]


def _always_jumps(statements: Sequence[ast.stmt]) -> bool:
    last = statements[-1] if statements else None
    return isinstance(last, _JUMPS) or (
        isinstance(last, ast.If) and _always_jumps(last.body) and _always_jumps(last.orelse)
    )


class _Lowering:
    def __init__(self) -> None:
        self._loops = itertools.count()

    def block(self, statements: Sequence[ast.stmt], loop: int) -> tuple[list[ast.stmt], set[str]]:
        """The statements without jumps, and the flags that they may set."""
        done: list[ast.stmt] = []
        for position, node in enumerate(statements):
            rest = list(statements[position + 1 :])
            if isinstance(node, _JUMPS):
                rest = []
            elif isinstance(node, ast.If) and _always_jumps(node.body) != _always_jumps(
                node.orelse
            ):
                (node.orelse if _always_jumps(node.body) else node.body).extend(rest)
                rest = []
            lowered, flags = self._statement(node, loop)
            done += lowered
            if flags or not rest:
                following, later = self.block(rest, loop)
                return done + self._unless(flags, following), flags | later
        return done, set()

    def _unless(self, flags: set[str], statements: list[ast.stmt]) -> list[ast.stmt]:
        if not (flags and statements):
            return statements
        test = _expression(f"not ({' or '.join(sorted(flags))})", statements[0])
        return [ast.copy_location(ast.If(test, statements, []), statements[0])]

    def _statement(self, node: ast.stmt, loop: int) -> tuple[list[ast.stmt], set[str]]:
        if isinstance(node, ast.Return):
            lowered = parsed(f"{RESULT} = None\n{RETURNED} = True", node)
            lowered[0].value = node.value or lowered[0].value  # type: ignore[attr-defined]
            return lowered, {RETURNED}
        if isinstance(node, ast.Break | ast.Continue):
            flag = f"_pj_{type(node).__name__.lower()}_{loop}"
            return parsed(f"{flag} = True", node), {flag}
        if isinstance(node, ast.For | ast.While):
            return self._loop(node, loop)
        flags: set[str] = set()
        if not isinstance(node, SCOPES):
            for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for field in ("body", "orelse", "finalbody"):
                    if statements := getattr(part, field, None):
                        statements, found = self.block(statements, loop)
                        setattr(
                            part,
                            field,
                            self._unless(flags, statements)
                            if isinstance(part, ast.Try) and field == "orelse"
                            else statements,
                        )
                        flags |= found
        return [node], flags

    def _loop(self, node: ast.For | ast.While, outer: int) -> tuple[list[ast.stmt], set[str]]:
        number = next(self._loops)
        broke, skipped = f"_pj_break_{number}", f"_pj_continue_{number}"
        node.body, flags = self.block(node.body, number)
        if skipped in flags:
            node.body = parsed(f"{skipped} = False", node) + node.body
        stops = flags - {skipped}
        vars(node)["stop"] = [_expression(" or ".join(sorted(stops)), node)] if stops else []
        otherwise, later = self.block(node.orelse, outer)
        node.orelse = []
        start = parsed(f"{broke} = False", node) if broke in flags else []
        return [*start, node, *self._unless(stops, otherwise)], (stops - {broke}) | later


def without_jumps(function: ast.FunctionDef) -> list[ast.stmt]:
    """The function's body with a single `return`. Each loop gets `stop`, the test of its flags."""
    body = (
        function.body
        if _always_jumps(function.body)
        else function.body + parsed("return", function.body[-1])
    )
    lowered, _ = _Lowering().block(body, -1)
    return (
        parsed(f"{RETURNED} = False", function)
        + lowered
        + parsed(f"return {RESULT}", function.body[-1])
    )
