"""The classes of a port, with constructors that are written from the built layers."""

from __future__ import annotations

import ast
import collections
import inspect
from collections.abc import Collection, Sequence
from typing import Any

from .description import Description
from .statements import summary
from .syntax import (
    assignment,
    attribute,
    comments_at,
    expression,
    is_plain,
    literal,
    names_in,
    statement,
)
from .terms import NAMED, REQUIRED, Call, Own, Term, Value
from .unifying import Parameter, Row, Unifier

_ANNOTATED = (bool, int, float, str)


def _annotation(terms: Collection[Term], default: Any) -> ast.expr | None:
    values = [each.value if isinstance(each, Value) else each for each in terms]
    kinds = {type(each) for each in [*values, default] if each is not REQUIRED}
    kinds -= {int} if float in kinds else set()
    names = [each.__name__ for each in _ANNOTATED if each in kinds] + ["None"] * (
        type(None) in kinds
    )
    return expression(" | ".join(names)) if len(names) == len(kinds) and names != ["None"] else None


class Classes:
    def __init__(self, description: Description, drawing: Collection[type]) -> None:
        """The classes in `drawing` need a stream of random keys."""
        self.description, self.origins, self.drawing = description, description.origins, drawing
        self.definitions: dict[type, ast.ClassDef] = {}
        """Each comes after those that it uses."""
        self._started: set[type] = set()
        self._calls: dict[int, Call] = {}
        self.build = self._build()

    def _call_of(self, own: Own) -> Call | None:
        if (kind := type(own.made)) not in self._started:
            self._started.add(kind)
            self._define(kind, [e for e in self.description.own.values() if type(e.made) is kind])
        return self._calls.get(id(own.made))

    def _define(self, kind: type, instances: Sequence[Own]) -> None:
        unifier, base = Unifier(self.origins, self._call_of), "nnx.Module"
        body: list[ast.stmt] = []
        if instances[0].base is not None:
            start: Any = unifier.call([Row(each.made, each.base) for each in instances], "layers")
            base, start.func = instances[0].base.callee, expression("super().__init__")
            body.append(ast.Expr(start))
        lines = self.origins.assignments(instances[0].made)
        names = dict.fromkeys(name for each in instances for name in each.attributes)
        for name in sorted(
            names, key=lambda name: list(lines).index(name) if name in lines else len(lines)
        ):
            rows = [Row(each.made, each.attributes.get(name, Value(None))) for each in instances]
            body += comments_at(*lines[name]) if name in lines and body else []
            body.append(assignment(ast.Name("self"), name, unifier.unified(rows, name)))
        if ("training",) in self.description.reads.get(kind, ()):
            body.append(statement("self.deterministic = False"))
        if kind in self.drawing:
            body.append(statement("self.rng = rngs.dropout.fork()"))
        label, takes_rngs = self.description.translation.names[kind], "rngs" in names_in(*body)
        defaults = self._defaults(kind, unifier.parameters, len(instances))
        for each in instances:
            arguments = {
                name: unifier.parameters[name].terms.get(id(each.made), Value(default))
                for name, default in defaults.items()
            }
            self._calls[id(each.made)] = Call(
                label, arguments, defaults, takes_rngs, made=each.made
            )
        definition = self.definitions[kind] = statement(f"class {label}({base}): pass")
        definition.body = summary(vars(kind).get("__doc__"))
        if body:
            definition.body.append(_constructor(unifier.parameters, defaults, takes_rngs, body))

    def _defaults(self, kind: type, parameters: dict[str, Parameter], count: int) -> dict[str, Any]:
        """For each parameter, in the order of the original's, with the required ones first."""
        own, found = inspect.signature(kind.__init__).parameters, {}  # type: ignore[misc]
        order = {name: at for at, name in enumerate(own)}
        for name in sorted(parameters, key=lambda name: order.get(name, len(order))):
            terms, symbol = parameters[name].terms.values(), parameters[name].symbol
            switches = collections.Counter(
                each.value
                for each in terms
                if isinstance(each, Value) and (each.value is None or isinstance(each.value, bool))
            )
            default = own[symbol].default if symbol in own else inspect.Parameter.empty
            if is_plain(default) and not isinstance(default, list | dict):
                found[name] = default
            elif switches or len(terms) < count:
                found[name] = switches.most_common(1)[0][0] if switches else None
            else:
                found[name] = REQUIRED
        return dict(sorted(found.items(), key=lambda each: each[1] is not REQUIRED))

    def _build(self) -> ast.FunctionDef:
        """The function that makes the whole model, and ties what the original shares."""
        root, unifier = self.description.root, Unifier(self.origins, self._call_of)
        if isinstance(root, Own):
            root = self._call_of(root) or root
            assert isinstance(root, Call)
            root = Call(
                root.callee, root.arguments, dict.fromkeys(root.defaults, NAMED), root.takes_rngs
            )
        unifier.is_closed = True
        model = unifier.unified([Row(None, root)], "model")
        ties = [
            assignment(_reached(new[:-1]), new[-1], _reached(old))
            for new, old in self.description.ties()
        ]
        result = statement("def build(rngs: nnx.Rngs): 'The model, with untrained parameters.'")
        result.returns = (
            model.func
            if isinstance(model, ast.Call) and "frozen" not in ast.unparse(model.func)
            else None
        )
        if ties:
            result.body += [
                ast.Assign([ast.Name("model")], model),
                *ties,
                statement("return model"),
            ]
        else:
            result.body.append(ast.Return(model))
        return result


def _reached(place: Sequence[str | int]) -> ast.expr:
    code: ast.expr = ast.Name("model")
    for step in place:
        code = attribute(code, step)
    return code


def _constructor(
    parameters: dict[str, Parameter], defaults: dict[str, Any], takes_rngs: bool, body: list[Any]
) -> ast.FunctionDef:
    result = statement(f"def __init__(self{', *, rngs: nnx.Rngs' * takes_rngs}): pass")
    for name, default in defaults.items():
        result.args.args.append(
            ast.arg(name, _annotation(parameters[name].terms.values(), default))
        )
        result.args.defaults += [] if default is REQUIRED else [literal(default)]
    result.body = body
    return result
