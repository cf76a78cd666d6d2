"""Rewrites a function's syntax so that its branches, loops and calls go through `runtime`.

A block becomes a nested function whose `nonlocal` names the runtime can read and set.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any

from .analysis import SCOPES, binds, in_scope, live_before, live_in_loop, reads, resizes
from .jumps import parsed, without_jumps

RUNTIME = "_pj_runtime"
_MUTATORS = {
    "add",
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "setdefault",
    "update",
}


def _helper(name: str, at: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(RUNTIME, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


def _thunk(value: ast.expr) -> ast.expr:
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), value)


def _can_defer(*nodes: ast.AST) -> bool:
    return not any(isinstance(each, ast.NamedExpr) for each in in_scope(nodes))


def is_convertible(function: ast.FunctionDef) -> bool:
    return not any(
        isinstance(each, ast.Yield | ast.YieldFrom | ast.Await) for each in in_scope(function.body)
    )


class _Expressions(ast.NodeTransformer):
    def __init__(self, owner: str | None) -> None:
        self._owner = owner

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return rewritten(node) if is_convertible(node) else node

    def visit_ClassDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_AsyncFunctionDef = visit_ClassDef

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = [self.visit(each) for each in node.body]
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        return (
            _helper(
                "both" if isinstance(node.op, ast.And) else "either",
                node,
                *map(_thunk, node.values),
            )
            if _can_defer(node)
            else node
        )

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        return _helper("negated", node, node.operand) if isinstance(node.op, ast.Not) else node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        return (
            _helper("choose", node, node.test, _thunk(node.body), _thunk(node.orelse))
            if _can_defer(node)
            else node
        )

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) > 1 and all(
            isinstance(each, ast.Name | ast.Constant) for each in node.comparators[:-1]
        ):
            links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
            return self.visit_BoolOp(
                ast.copy_location(
                    ast.BoolOp(
                        ast.And(), [ast.Compare(left, [op], [right]) for left, op, right in links]
                    ),
                    node,
                )
            )
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = _helper("mutated", node, node.value)
        if node.attr in ("shape", "size") and isinstance(node.ctx, ast.Load):
            return _helper(f"{node.attr}_of", node, node.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = _helper("mutated", node, node.value)
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self.generic_visit(node)
        node.test = _helper("asserted", node, node.test)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node.func:
            case ast.Attribute(ast.Name(name), "append" | "extend" | "pop"):
                vars(node)["resizes"] = name
        self.generic_visit(node)
        if (
            isinstance(node.func, ast.Name)
            and node.func.id == "super"
            and not node.args
            and self._owner
        ):
            node.args = [ast.Name("__class__", ast.Load()), ast.Name(self._owner, ast.Load())]
        elif isinstance(node.func, ast.Attribute) and node.func.attr in _MUTATORS:
            node.func.value = _helper("mutated_container", node, node.func.value)
        node.func = _helper("callee", node, node.func)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self.generic_visit(node)
        node.value = _helper("assigned", node, ast.List([node.value], ast.Load()))
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Pass() if node.value is None else ast.Assign([node.target], node.value)
        return self.visit(ast.copy_location(plain, node))

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if hasattr(node, "stop"):
            node.stop = [self.visit(each) for each in node.stop]
        return super().generic_visit(node)


class _Blocks:
    def __init__(self, outer: dict[str, str], always_live: set[str]) -> None:
        self._outer, self._always_live = outer, always_live

    def rewrite(self, statements: Sequence[ast.stmt], live: set[str]) -> list[ast.stmt]:
        done: list[list[ast.stmt]] = []
        for node in reversed(statements):
            before = live_before([node], live)
            done.append(self._statement(node, live))
            live = before
        return [each for group in reversed(done) for each in group]

    def _function(self, name: str, body: list[ast.stmt], bound: set[str], at: ast.AST) -> Any:
        declarations = "".join(
            f"\n {self._outer.get(each, 'nonlocal')} {each}" for each in sorted(bound)
        )
        definition: Any = parsed(f"def {name}:{declarations}\n pass", at)[0]
        definition.body += body
        if grown := resizes(body):
            names = map(ast.Constant, sorted(grown))
            definition.decorator_list = [_helper("growing", at, *names)]
        return definition

    def _call(
        self, name: str, at: ast.AST, carried: set[str], *arguments: ast.expr | str
    ) -> ast.stmt:
        given = [
            ast.Name(each, ast.Load()) if isinstance(each, str) else each for each in arguments
        ]
        return ast.copy_location(
            ast.Expr(_helper(name, at, *given, ast.Constant(tuple(sorted(carried))))),  # type: ignore[arg-type]
            at,
        )

    def _statement(self, node: ast.stmt, live: set[str]) -> list[ast.stmt]:
        if isinstance(node, ast.If):
            bound = binds(node.body + node.orelse)
            sides = [
                self._function(f"{name}()", self.rewrite(body, live), bound, node)
                for name, body in (("_pj_if", node.body), ("_pj_else", node.orelse))
            ]
            return [
                *sides,
                self._call(
                    "branch",
                    node,
                    bound & (live | self._always_live),
                    node.test,
                    "_pj_if",
                    "_pj_else",
                ),
            ]
        if isinstance(node, ast.For | ast.While):
            return self._loop(node, live)
        if isinstance(node, ast.Global | ast.Nonlocal):
            return parsed("pass", node)
        if not isinstance(node, SCOPES):
            live = live if isinstance(node, ast.With) else live | reads(node)
            for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for field in ("body", "orelse", "finalbody"):
                    if statements := getattr(part, field, None):
                        setattr(part, field, self.rewrite(statements, live))
        return [node]

    def _loop(self, node: ast.For | ast.While, live: set[str]) -> list[ast.stmt]:
        live = live_in_loop(node, live)
        stop = _thunk(*vars(node)["stop"] or [ast.Constant(False)])
        if isinstance(node, ast.For):
            body = [
                ast.copy_location(
                    ast.Assign([node.target], ast.Name("_pj_item", ast.Load())), node
                ),
                *node.body,
            ]
            bound = binds(body)
            step = self._function("_pj_loop(_pj_item)", self.rewrite(body, live), bound, node)
            return [
                step,
                self._call(
                    "loop_over",
                    node,
                    bound & (live | self._always_live),
                    node.iter,
                    stop,
                    "_pj_loop",
                ),
            ]
        bound = binds([node.test, *node.body])
        test = self._function(
            "_pj_test()", [ast.copy_location(ast.Return(node.test), node)], bound, node
        )
        step = self._function("_pj_loop()", self.rewrite(node.body, live), bound, node)
        return [
            test,
            step,
            self._call(
                "loop_while", node, bound & (live | self._always_live), "_pj_test", stop, "_pj_loop"
            ),
        ]


def rewritten(function: ast.FunctionDef) -> ast.FunctionDef:
    outer = {
        name: type(node).__name__.lower()
        for node in in_scope(function.body)
        if isinstance(node, ast.Global | ast.Nonlocal)
        for name in node.names
    }
    in_closures = reads(*(each for each in in_scope(function.body) if isinstance(each, SCOPES)))
    positional = function.args.posonlyargs + function.args.args
    expressions = _Expressions(positional[0].arg if positional else None)
    body = [expressions.visit(each) for each in without_jumps(function)]
    # A bare annotation makes a name local, as `nonlocal` in the blocks requires.
    declarations = [f"{kind} {name}" for name, kind in outer.items()] + [
        f"{name}: object" for name in sorted(binds(body) - outer.keys())
    ]
    function.body = parsed("\n".join(declarations), function) + _Blocks(
        outer, in_closures | outer.keys()
    ).rewrite(body, set())
    return function
