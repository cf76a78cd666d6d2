"""Which names a piece of syntax reads, binds and needs."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def in_scope(nodes: Iterable[ast.AST], stop: tuple[type, ...] = SCOPES) -> Iterator[ast.AST]:
    """The nodes and their descendants, without the insides of nested functions."""
    for node in nodes:
        yield node
        if not isinstance(node, stop):
            yield from in_scope(ast.iter_child_nodes(node), stop)


def reads(*nodes: ast.AST) -> set[str]:
    everything = [each for node in nodes for each in ast.walk(node)]
    updated = [each.target for each in everything if isinstance(each, ast.AugAssign)]
    return {
        each.id
        for each in everything
        if isinstance(each, ast.Name) and (not isinstance(each.ctx, ast.Store) or each in updated)
    }


def resizes(nodes: Sequence[ast.AST]) -> set[str]:
    """The names that are resized, if they are lists: by `+=`, or by a call marked `resizes`."""
    found = set()
    for node in (each for root in nodes for each in ast.walk(root)):
        match node:
            case ast.AugAssign(ast.Name(name), ast.Add()) | ast.Call(resizes=name):  # type: ignore[misc]
                found.add(name)
    return found


def binds(nodes: Sequence[ast.AST]) -> set[str]:
    found = {each.target.id for each in in_scope(nodes) if isinstance(each, ast.NamedExpr)}
    for node in in_scope(nodes, SCOPES + _COMPREHENSIONS):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store() | ast.Del())
                | ast.FunctionDef(name=name)
                | ast.AsyncFunctionDef(name=name)
                | ast.ClassDef(name=name)
            ):
                found.add(name)
            case (
                ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                found.add(name)
            case ast.alias():
                found.add(node.asname or node.name.partition(".")[0])
    return found


def live_before(statements: Sequence[ast.stmt], live: set[str]) -> set[str]:
    """The names whose values may be read later, if those in `live` may be after the statements."""
    for node in reversed(statements):
        match node:
            case ast.Assign():
                live = live - binds(node.targets) | reads(node)
            case ast.If():
                live = (
                    live_before(node.body, live) | live_before(node.orelse, live) | reads(node.test)
                )
            case ast.For() | ast.While():
                live = live_in_loop(node, live) | (
                    reads(node.iter) if isinstance(node, ast.For) else set()
                )
            case ast.With():
                live = live_before(node.body, live) | reads(*node.items)
            case _:
                live = live | reads(node)
    return live


def live_in_loop(loop: ast.For | ast.While, live: set[str]) -> set[str]:
    """The names that are live between two passes of the loop."""
    needed = live_before(loop.body, set())
    needed = (
        needed - binds([loop.target]) if isinstance(loop, ast.For) else needed | reads(loop.test)
    )
    return live | needed | reads(*getattr(loop, "stop", ()))
