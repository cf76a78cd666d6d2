"""Translating the statements of a function."""

from __future__ import annotations

import ast
import builtins
import contextlib
import inspect
import textwrap
import types
from collections.abc import Sequence
from typing import Any

from .. import nn
from .._core.base.size import Size
from .calls import Calls
from .cleanup import pruned
from .expressions import UNREACHED, is_sequence_sum, noted, problems_in
from .knowledge import PRESENT, Constant
from .layers import is_own
from .syntax import (
    bound_in,
    comment,
    comments_at,
    expression,
    is_plain,
    literal,
    names_in,
    parameters_of,
    shallow,
    statement,
)
from .templates import NoTranslation
from .values import VARIES, Array, Method, always, ever, is_mask, only_value, seen, was_reached

_UPDATES = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide"}
_CONTEXTS = ("no_grad", "auto_cast", "autocast", "name_scope", "fp16_guard", "rng_state")
_JUMPS = ast.Return | ast.Raise | ast.Break | ast.Continue


def _ends(body: Sequence[ast.stmt]) -> bool:
    """Whether control never goes past it."""
    last = body[-1] if body else None
    return isinstance(last, _JUMPS) or (
        isinstance(last, ast.If) and _ends(last.body) and _ends(last.orelse)
    )


def _assigned(*nodes: ast.AST) -> list[str]:
    """The variables that the statements that ran assign, also by writing into a tensor."""
    found: list[str] = []
    for node in (each for tree in nodes for each in ast.walk(tree) if was_reached(each)):
        targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
        for target in filter(None, targets):
            found += bound_in(target)
            base = getattr(target, "value", None)
            found += [base.id] if isinstance(base, ast.Name) and ever(base, Array) else []
    return list(dict.fromkeys(found))


def _stop_gradients_of_results(body: Sequence[ast.stmt]) -> None:
    for each in (e for node in body for e in ast.walk(node) if isinstance(e, ast.Return)):
        each.value = each.value and expression("jax.lax.stop_gradient(a)", a=each.value)


def summary(text: str | None) -> list[ast.stmt]:
    """A docstring of the first paragraph."""
    first = inspect.cleandoc(text or "").strip().split("\n\n")[0].partition("Args:")[0]
    lines = textwrap.wrap(" ".join(first.split()), 86, break_long_words=False)
    return [ast.Expr(ast.Constant("\n".join(lines + [""] * (len(lines) > 1))))] if lines else []


class Statements(Calls):
    def definition(self, name: str) -> ast.FunctionDef:
        """The function in the port, with the parameters that never change built in."""
        tree, built_in = self.unit.tree, self.translation.built_in(self.unit)
        start = []
        for each in parameters_of(tree):
            if each.arg in built_in:
                value = only_value(each)
                self.known.variables[each.arg] = Constant(value)
                code = (
                    literal(value)
                    if is_plain(value)
                    else self.unported(each, f"the object {each.arg}")
                )
                start.append(ast.Assign([ast.Name(self.local(each.arg))], code))
            elif seen(each) and not ever(each, types.NoneType):
                self.known.variables[each.arg] = PRESENT
        has_text = ast.get_docstring(tree) is not None
        body = pruned(start + self.block(tree.body[has_text:]))
        if any("no_grad" in ast.unparse(each) for each in tree.decorator_list):
            _stop_gradients_of_results(body)
        result = statement(f"def {name}(): pass")
        if self.unit.owner and "property" in map(ast.unparse, tree.decorator_list):
            result.decorator_list = [ast.Name("property")]
        result.args, result.body = (
            self._signature(built_in),
            summary(ast.get_docstring(tree)) + body,
        )
        return result

    def _signature(self, built_in: set[str]) -> ast.arguments:
        own, function = self.unit.tree.args, self.unit.function
        defaults = {
            name: literal(each.default if is_plain(each.default) else None)
            for name, each in inspect.signature(function).parameters.items()
            if each.default is not each.empty
        }

        for each in [*own.posonlyargs, *own.args][self.own_name is not None :]:
            if each.arg not in built_in and not always(each, Array) and each.arg in defaults:
                break
            if each.arg not in built_in and each.arg in defaults:
                del defaults[each.arg]  # The code for None is not in the port.

        def left(parameters: Sequence[ast.arg | None]) -> list[ast.arg]:
            return [each for each in parameters if each and each.arg not in built_in]

        def typed(parameters: Sequence[ast.arg | None]) -> list[Any]:
            return [
                ast.arg(
                    self.local(each.arg),
                    expression("jax.Array")
                    if always(each, Array) and each.arg not in defaults
                    else None,
                )
                for each in left(parameters)
            ]

        positional = left([*own.posonlyargs, *own.args])
        draws = [ast.arg("rng")] * (self.unit.draws and self.own_name is None)
        return ast.arguments(
            [],
            typed(positional),
            next(iter(typed([own.vararg])), None),
            typed(own.kwonlyargs) + draws,
            [defaults.get(each.arg) for each in left(own.kwonlyargs)] + [None] * len(draws),
            next(iter(typed([own.kwarg])), None),
            [defaults[each.arg] for each in positional if each.arg in defaults],
        )

    def block(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        done: list[ast.stmt] = []
        for at, node in enumerate(body):
            if not was_reached(node):
                return done + self._unreached(body[at:])
            if isinstance(node, ast.If) and ever(node.test, Array) and _has_return(node):
                return done + self._commented(node, self._cond(node, body[at + 1 :]))
            done += self._commented(node, self._translated(node))
            if _ends(done):
                break
        return done

    def _translated(self, node: ast.stmt) -> list[ast.stmt]:
        try:
            translate = getattr(self, f"_{type(node).__name__}_statement", None)
            if translate is None:
                raise NoTranslation(f"a {type(node).__name__.lower()} statement")
            return translate(node)
        except NoTranslation as error:
            for name in bound_in(node):
                self.known.variables.pop(name, None)
            return [noted(ast.Expr(self.unported(node, str(error))), effect=True)]

    def _unreached(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        """Code that no run reached is kept only if it needs nothing that a run would tell."""
        before = dict(self.known.variables)
        found = [each for node in body for each in self._commented(node, self._translated(node))]
        if not problems_in(*found):
            return found
        self.known.variables = before
        problem = self.translation.problem(self.unit, body[0], UNREACHED)
        refusal = statement("raise NotImplementedError(a)", a=literal(f"not ported: {problem}"))
        return [noted(refusal, comments=[comment(f"# {problem.text}")], problem=problem)]

    def _commented(self, node: ast.stmt, found: list[ast.stmt]) -> list[ast.stmt]:
        above = comments_at(self.unit.file, node.lineno)
        is_spliced = isinstance(node, ast.If) and found and vars(found[0]).get("source") is not node
        if found and not is_spliced:
            noted(found[0], comments=[*above, *vars(found[0]).get("comments", ())])
        return found

    def _Return_statement(self, node: ast.Return) -> list[ast.stmt]:
        return [self._parts(node)]

    _Pass_statement = _Break_statement = _Continue_statement = _Return_statement

    def _Import_statement(self, _: ast.stmt) -> list[ast.stmt]:
        return []

    _ImportFrom_statement = _Delete_statement = _Import_statement

    def _Raise_statement(self, node: ast.Raise) -> list[ast.stmt]:
        result = self._parts(shallow(node, cause=None))
        if problems_in(result) or node.exc is None:
            kind = getattr(getattr(node.exc, "func", node.exc), "id", "")
            texts = [getattr(each, "value", None) for each in ast.walk(node)]
            text = " ... ".join(each.strip() for each in texts if isinstance(each, str))
            result = statement(
                f"raise {kind if hasattr(builtins, kind) else 'ValueError'}(a)", a=literal(text)
            )
        return [result]

    def _Assert_statement(self, node: ast.Assert) -> list[ast.stmt]:
        if self.known.is_fixed(node.test) or ever(node.test, Array):
            return []
        test, message = self.expression(node.test), node.msg and self.expression(node.msg)
        message = None if message is None or problems_in(message) else message
        return [] if problems_in(test) else [ast.Assert(test, message)]

    def _Expr_statement(self, node: ast.Expr) -> list[ast.stmt]:
        call = node.value
        if self.known.is_fixed(call):  # Such as logging.
            return []
        if isinstance(call, ast.Call) and always(call.func, Method):
            func: Any = call.func
            if func.attr.endswith("_"):
                return self._store(func.value, self.expression(call))
        result = self.expression(call)
        return [noted(ast.Expr(result), **{"effect": True} if problems_in(result) else {})]

    def _Assign_statement(self, node: ast.Assign) -> list[ast.stmt]:
        [target, *others] = node.targets
        if isinstance(target, ast.Attribute) and not others:
            return self._to_attribute(target, node.value)
        if isinstance(target, ast.Subscript) and ever(target.value, Array) and not others:
            return self._to_part(target, "set", node.value)
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            pairs = list(zip(target.elts, node.value.elts, strict=False))
            stored = {getattr(each, "attr", None) for each in target.elts}
            if None not in stored and not stored & {
                getattr(e, "attr", "") for e in ast.walk(node.value)
            }:
                return [each for pair in pairs for each in self._to_attribute(*pair)]  # type: ignore[arg-type]
        value = self.expression(node.value)
        if always(node.value, Size) and self._is_changed(target):
            value = expression("list(a)", a=value)
        result = ast.Assign(list(map(self.target, node.targets)), value)
        for each in node.targets:
            self.known.assign(each, node.value)
        return [result]

    def _is_changed(self, target: ast.expr) -> bool:
        """Whether the function treats this variable as a list."""
        return isinstance(target, ast.Name) and any(
            getattr(getattr(each, "value", None), "id", "") == target.id
            and (isinstance(each, ast.Attribute) or isinstance(getattr(each, "ctx", 0), ast.Store))
            for each in ast.walk(self.unit.tree)
        )

    def _AnnAssign_statement(self, node: ast.AnnAssign) -> list[ast.stmt]:
        return (
            []
            if node.value is None
            else self._Assign_statement(ast.Assign([node.target], node.value))
        )

    def _AugAssign_statement(self, node: ast.AugAssign) -> list[ast.stmt]:
        target = node.target
        if (
            isinstance(target, ast.Subscript)
            and ever(target.value, Array)
            and type(node.op) in _UPDATES
        ):
            return self._to_part(target, _UPDATES[type(node.op)], node.value)
        if isinstance(target, ast.Attribute):
            if not always(target.value, lambda each: target.attr in getattr(each, "_buffers", ())):
                raise NoTranslation(f"a count in the attribute {target.attr}: make it a buffer")
            held = ast.Subscript(self.held(target.value, [target.attr]), ast.Constant(...))
            return [ast.AugAssign(held, node.op, self.expression(node.value))]
        value = self.expression(node.value)
        if is_sequence_sum(ast.BinOp(target, node.op, node.value)):
            value = expression("list(a)", a=value)
        was_present = (name := getattr(target, "id", "")) in self.known.variables
        self.known.assign(target, None)
        if was_present:
            self.known.variables[name] = PRESENT
        return [ast.AugAssign(self.target(target), node.op, value)]

    def _store(self, place: ast.expr, value: ast.expr) -> list[ast.stmt]:
        """Give a new array to the variable, the buffer or the entry that held a tensor."""
        code = self.expression(place)
        is_entry = isinstance(place, ast.Subscript) and always(place.value, list | dict)
        if not (isinstance(place, ast.Name) or is_entry or "variable" in vars(code)):
            raise NoTranslation("a write through a view of a tensor")
        return [ast.Assign([code], value)]

    def _to_part(self, target: ast.Subscript, how: str, source: ast.expr) -> list[ast.stmt]:
        parts = {"x": self.expression(target.value), "value": self.expression(source)}
        if (
            always(target.slice, is_mask)
            and how == "set"
            and not any(getattr(e, "ndim", 0) for e in seen(source))
        ):
            mask = self.expression(target.slice)
            for _ in range(seen(target.value)[0].ndim - seen(target.slice)[0].ndim):
                mask = expression("a[..., None]", a=mask)
            return self._store(
                target.value, expression("jnp.where(mask, value, x)", mask=mask, **parts)
            )
        index = self.index(target.slice)
        return self._store(
            target.value, expression(f"x.at[index].{how}(value)", index=index, **parts)
        )

    def _to_attribute(self, target: ast.Attribute, source: ast.expr) -> list[ast.stmt]:
        if always(target.value, Array) and target.attr == "stop_gradient":
            if self.known.constant(source) is False:
                return []
            if self.known.constant(source) is True:
                stopped = expression("jax.lax.stop_gradient(a)", a=self.expression(target.value))
                return self._store(target.value, stopped)
        if not always(target.value, nn.Layer):
            raise NoTranslation(
                f"a write to the attribute {target.attr}" if seen(target.value) else UNREACHED
            )
        layers = seen(target.value)
        if all(target.attr in each._buffers for each in layers):
            held = ast.Subscript(self.held(target.value, [target.attr]), ast.Constant(...))
            return [ast.Assign([held], self.expression(source))]
        if not all(is_own(type(each)) for each in layers):
            values = [
                self.known.constant(source),
                *(getattr(e, target.attr, VARIES) for e in layers),
            ]
            if all(map(is_plain, values)) and len({repr(each or None) for each in values}) == 1:
                return []
            raise NoTranslation(f"a write to the attribute {target.attr} of one of Paddle's layers")
        code = self.expression(source)
        if not any((type(each), target.attr) in self.translation.read for each in layers):
            return [ast.Expr(code)]
        if always(source, Array):
            code = expression("nnx.data(ops.Buffer(a))", a=code)
        elif not always(source, is_plain) and not isinstance(source, ast.Constant):
            raise NoTranslation(f"this value in the attribute {target.attr}: return it instead")
        return [ast.Assign([self.held(target.value, [target.attr])], code)]

    def _If_statement(self, node: ast.If) -> list[ast.stmt]:
        if (value := self.known.constant(node.test)) is not VARIES:
            self.pin(node.test)
            return self.block(node.body if value else node.orelse)
        if ever(node.test, Array) and ever(node.test, types.NoneType):
            absent = ast.Compare(self.expression(node.test), [ast.Is()], [ast.Constant(None)])
            [first, _] = self._sides(node.orelse, [])
            return [noted(ast.If(absent, first, self._cond(node, None)), source=node)]
        if ever(node.test, Array):
            return self._cond(node, None)
        test, (first, second) = self.expression(node.test), self._sides(node.body, node.orelse)
        return [noted(ast.If(test, first, second), source=node)]

    def _sides(self, *bodies: Sequence[ast.stmt]) -> list[list[ast.stmt]]:
        before, sides, afters = self.known.variables, [], []
        for body in bodies:
            self.known.variables = dict(before)
            sides.append(self.block(body))
            afters += [] if _ends(sides[-1]) else [self.known.variables]
        self.known.merge(*(afters * 2 or [before] * 2)[:2])
        return sides

    def _cond(self, node: ast.If, rest: Sequence[ast.stmt] | None) -> list[ast.stmt]:
        """A branch on a tensor. If a side returns, `rest` is what follows the branch."""
        bodies = [
            each if _ends(each) else [*each, *(rest or ())] for each in (node.body, node.orelse)
        ]
        if rest is not None and not all(map(_ends, bodies)):
            raise NoTranslation("a return inside a loop or a branch, on a tensor")
        test, changed = self.truth(node.test), _assigned(*bodies[0], *bodies[1])
        everywhere = [
            each for each in ast.walk(self.unit.tree) if isinstance(each, ast.Name | ast.arg)
        ]
        earlier = vars(node)["bound"]
        later = {getattr(e, "id", "") for e in everywhere if e.lineno > (node.end_lineno or 0)}
        passed = [self.local(each) for each in changed if each in earlier]
        given = ", ".join(filter(None, [self.own_name, *passed]))
        results = ", ".join(self.local(each) for each in changed if each in later | earlier)
        found = []
        for name, side in zip(("if_true", "if_false"), self._sides(*bodies), strict=True):
            found.append(statement(f"def {name}({given}): return {results}"))
            found[-1].body[: rest is not None] = side
        head = "return" if rest is not None else f"{results} =" if results else ""
        call = statement(f"{head} nnx.cond(test, if_true, if_false, {given})".strip())
        call.value.args[0] = test
        return [noted(found[0], source=node), found[1], noted(call, effect=True)]

    def _loop(self, node: ast.For | ast.While) -> list[ast.stmt]:
        known = self.known.variables
        for name in _assigned(node):
            known.pop(name, None) if known.get(name) is not PRESENT or self._may_vanish(
                name
            ) else None
        head: dict[str, Any]
        if isinstance(node, ast.For):
            head = {"iter": self.container(node.iter), "target": self.target(node.target)}
        elif ever(node.test, Array):
            raise NoTranslation("a loop on the value of a tensor: use jax.lax.while_loop")
        else:
            head = {"test": self.expression(node.test)}
        body, _ = self._sides(node.body, [])
        return [shallow(node, **head, body=body, orelse=self.block(node.orelse))]

    _For_statement = _While_statement = _loop

    def _may_vanish(self, name: str) -> bool:
        uses = [each for each in ast.walk(self.unit.tree) if getattr(each, "id", "") == name]
        return any(
            ever(each, types.NoneType)
            for each in uses
            if not ever(each, Array) or len(seen(each)) > 1
        )

    def _With_statement(self, node: ast.With) -> list[ast.stmt]:
        text = " ".join(ast.unparse(each.context_expr) for each in node.items)
        is_idle = all(always(each.context_expr, contextlib.nullcontext) for each in node.items)
        if not is_idle and not any(each in text for each in _CONTEXTS):
            raise NoTranslation(f"the context {text}")
        body = self.block(node.body)
        if "no_grad" not in text:
            return body
        _stop_gradients_of_results(body)
        tensors = {
            e.id for e in ast.walk(self.unit.tree) if isinstance(e, ast.Name) and always(e, Array)
        }
        stopped = [self.local(each) for each in _assigned(node) if each in tensors]
        return body + [
            statement(f"{each} = jax.lax.stop_gradient({each})")
            for each in stopped
            if not _ends(body)
        ]

    def _Try_statement(self, node: ast.Try) -> list[ast.stmt]:
        handlers = [each.body for each in node.handlers if was_reached(each.body[0])]
        if not handlers:
            return self.block([*node.body, *node.orelse, *node.finalbody])
        *done, failing = filter(was_reached, node.body)
        is_constant = (
            vars(handlers[0][0])["reached"] == vars(node)["reached"] == vars(failing)["reached"]
        )
        if not is_constant or any(ever(each, Array) for each in ast.walk(failing)):
            raise NoTranslation("a try statement that fails for some inputs")
        return self.block([*done, *handlers[0], *node.finalbody])

    def _FunctionDef_statement(self, node: ast.FunctionDef) -> list[ast.stmt]:
        if node.decorator_list:
            raise NoTranslation("a decorated inner function")
        with self.inner_scope(self.unit.tree) if self._reads_late(node) else self.inner_scope(node):
            result = statement(f"def {self.local(node.name)}(): pass")
            has_text = ast.get_docstring(node) is not None
            result.args, result.body = (
                self.plain_parameters(node.args),
                self.block(node.body[has_text:]),
            )
        self.known.variables[node.name] = PRESENT
        return [result]

    def _reads_late(self, node: ast.FunctionDef) -> bool:
        """Whether the inner function reads a variable that is assigned after it."""
        return any(
            isinstance(each, ast.Name)
            and isinstance(each.ctx, ast.Store)
            and each.lineno > (node.end_lineno or 0)
            and each.id in names_in(node) - set(bound_in(node))
            for each in ast.walk(self.unit.tree)
        )


def _has_return(node: ast.stmt) -> bool:
    return any(isinstance(each, ast.Return) for each in ast.walk(node))
