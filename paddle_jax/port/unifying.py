"""One expression that builds the terms of several layers, with parameters where they differ."""

from __future__ import annotations

import ast
import contextlib
import copy
import dataclasses
import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import nn
from .origins import INDEX, Formula, Origins
from .syntax import expression, fresh_name, is_plain, literal, names_in, printed, spread
from .terms import NAMED, REQUIRED, Call, Code, Items, Own, Term, Value

_BY_POSITION = 3
"""Later arguments are named, unless they are variables that say what they are."""


class Row(NamedTuple):
    """One evaluation of the expression: by this layer's constructor, at this pass of a loop."""

    layer: Any
    term: Any
    turn: int | None = None


@dataclasses.dataclass
class Parameter:
    terms: dict[int, Term]
    """By the id of each layer that needs it."""
    symbol: str = ""
    """What the original's constructor calls it."""
    is_list: bool = False
    """It has a value for each pass of a loop."""


class _DoesNotFit(Exception):
    pass


def _is_same(found: Any, wanted: Any) -> bool:
    if isinstance(found, list | tuple) and isinstance(wanted, list | tuple):
        return len(found) == len(wanted) and all(map(_is_same, found, wanted))
    kinds = {type(e.item() if isinstance(e, np.generic) else e) for e in (found, wanted)}
    return len(kinds) == 1 and bool(found == wanted)


def _is_uniform(rows: Sequence[Row]) -> bool:
    return len({row.term.key for row in rows}) == 1


def _with(rows: Sequence[Row], part: Callable[[Any], Term]) -> list[Row]:
    return [row._replace(term=part(row.term)) for row in rows]


class Unifier:
    """For the constructor of one class."""

    def __init__(self, origins: Origins, call_of: Callable[[Own], Call | None]) -> None:
        """`call_of` gives None for a layer whose own constructor is not yet known."""
        self.origins, self.call_of = origins, call_of
        self.parameters: dict[str, Parameter] = {}
        self._passes: dict[int, range] = {}
        self.is_closed = False
        """The function takes no parameters."""

    def unified(self, rows: Sequence[Row], name: str) -> ast.expr:
        """`name` is for a parameter, if one is needed."""
        if all(isinstance(row.term, Value) for row in rows):
            return self._setting(rows, name)
        if all(isinstance(row.term, Value | Code) for row in rows):
            is_fixed = _is_uniform(rows)
            return _source(rows[0].term) if is_fixed else self._parameter(rows, name)
        if given := self._given_as(rows):
            return self._parameter(rows, given)
        rows = _with(rows, lambda term: (self.call_of(term) or term) if type(term) is Own else term)
        if len({row.term.head for row in rows}) > 1:
            return self._shortest(rows, name, self._either)
        if isinstance(rows[0].term, Own):
            return self._parameter(rows, name)
        if isinstance(rows[0].term, Call):
            return self.call(rows, name)
        return self._shortest(rows, name, self._loop, self._one_by_one, self._first_and_loop)

    def _shortest(self, rows: Sequence[Row], name: str, *ways: Callable[..., ast.expr]) -> ast.expr:
        """The best of these ways, or a parameter that is given the whole."""
        before = self.parameters
        found: list[tuple[float, ast.expr, dict[str, Parameter]]] = []
        is_shared = len({id(row.layer) for row in rows}) > 1
        for way in (*ways, self._parameter):
            if way == self._parameter and found and not is_shared:
                break
            self.parameters = dict(before)
            with contextlib.suppress(_DoesNotFit):
                code = way(rows, name)
                has_count = isinstance(code, ast.ListComp) and rows[0].term.count is not None
                passed = [
                    len(name) + self._size(term)
                    for name in self.parameters.keys() - before.keys()
                    for term in self.parameters[name].terms.values()
                    if not self.parameters[name].symbol
                ]
                found.append(
                    (len(printed(code)) / (1 + has_count) + sum(passed), code, self.parameters)
                )
        if not found:
            self.parameters = before
            raise _DoesNotFit
        _, code, self.parameters = min(found, key=lambda each: each[0])
        return code

    def _size(self, term: Term) -> int:
        """About how long its source is. A layer that is passed in is harder to read."""
        if isinstance(term, Call):
            left = [e for key, e in term.arguments.items() if not _is_default(term, key)]
            return 60 + sum(map(self._size, left))
        if isinstance(term, Items):
            return sum(map(self._size, term.items))
        return 80 if isinstance(term, Own) else len(str(term.key)) + 2

    def _given_as(self, rows: Sequence[Row]) -> str | None:
        """The argument of the original's constructor that these layers came in by."""
        for name in self.origins.arguments(rows[0].layer):
            given = [self.origins.arguments(row.layer).get(name) for row in rows]
            if any(isinstance(each, nn.Layer) for each in given) and all(
                each is row.term.made and row.turn is None
                for each, row in zip(given, rows, strict=True)
            ):
                return name
        return None

    def call(self, rows: Sequence[Row], name: str) -> ast.expr:
        first: Call = rows[0].term
        parts = {
            key: self.unified(
                _with(rows, lambda term, key=key: term.arguments[key]),  # type: ignore[misc]
                self._name_for(key, name, first),
            )
            for key in first.arguments
            if not all(_is_default(row.term, key) for row in rows)
        }
        if first.callee == "{}":
            return ast.Dict(list(map(literal, parts)), list(parts.values()))
        result = ast.Call(expression(first.callee), [], [])
        for key, code in parts.items():
            is_clear = len(result.args) < _BY_POSITION or getattr(code, "id", "") == key
            is_required = first.defaults.get(key, REQUIRED) is REQUIRED
            if key.startswith("*"):
                result.args += spread([ast.Starred(code)])
            elif is_required and is_clear and not result.keywords:
                result.args.append(code)
            else:
                result.keywords.append(ast.keyword(key, code))
        result.keywords += [ast.keyword("rngs", ast.Name("rngs"))] * first.takes_rngs
        return result

    def _name_for(self, key: Any, owner: str, call: Call) -> str:
        is_wrapper = len(call.arguments) == 1 or call.callee in ("ops.frozen", "{}")
        if is_wrapper or key in ("function", "*", "*layers"):
            return owner
        return f"{owner}_{key}" if key in self.parameters or key in ("shape", "fill") else key

    def _either(self, rows: Sequence[Row], name: str) -> ast.expr:
        heads = dict.fromkeys(row.term.head for row in rows)
        if len(heads) > 2:
            raise _DoesNotFit
        sides = [[row for row in rows if row.term.head == head] for head in heads]
        sides.sort(key=lambda side: isinstance(side[0].term, Value | Code))
        flags = _with(rows, lambda term: Value(term.head == sides[0][0].term.head))
        label = name if isinstance(sides[1][0].term, Value | Code) else f"first_{name}"
        test = self._setting(flags, f"use_{label.lstrip('_')}")
        return ast.IfExp(test, *(self.unified(side, name) for side in sides))

    def _loop(self, rows: Sequence[Row], name: str, start: int = 0) -> ast.expr:
        passes = [
            Row(row.layer, term, index)
            for row in rows
            for index, term in enumerate(row.term.items)
            if index >= start
        ]
        is_short = all(len(row.term.items) < start + 2 for row in rows)
        if rows[0].turn is not None or len({each.term.head for each in passes}) != 1:
            raise _DoesNotFit
        if is_short and rows[0].term.count is None and len({len(e.term.items) for e in rows}) == 1:
            raise _DoesNotFit
        known = set(self.parameters)
        self._passes = {id(row.layer): range(start, len(row.term.items)) for row in rows}
        item = self.unified(passes, name)
        columns = [
            key for key, each in self.parameters.items() if each.is_list and key not in known
        ]
        if columns and len(rows) == 1:
            return self._table(item, columns, start)
        count = self._setting(_with(rows, lambda e: Value(len(e.items), e.count)), f"num_{name}")
        counter = "i" if "i" in names_in(item) else "_"
        return expression(
            f"[a for {counter} in range({f'{start}, ' * bool(start)}b)]", a=item, b=count
        )

    def _table(self, item: ast.expr, columns: list[str], start: int) -> ast.expr:
        """A loop over rows of settings, in place of a list for each."""
        lists: list[Any] = [
            next(iter(self.parameters.pop(each).terms.values())) for each in columns
        ]
        cells = [
            map(literal, e.value) if isinstance(e, Value) else map(_source, e.items) for e in lists
        ]
        rows = [
            ast.Tuple(list(each)) if len(each) > 1 else each[0] for each in zip(*cells, strict=True)
        ]
        text = re.sub(rf"\b({'|'.join(columns)})\[i( - 1)?\]", r"\1", printed(item))
        if "i" in names_in(expression(text)):
            head = f"i, ({', '.join(columns)}) in enumerate(_rows{', 1' * start})"
        else:
            head = f"{', '.join(columns)} in _rows"
        return expression(f"[{text} for {head}]", _rows=ast.List(rows))

    def _first_and_loop(self, rows: Sequence[Row], name: str) -> ast.expr:
        if not all(row.term.items for row in rows):
            raise _DoesNotFit
        first = self.unified(_with(rows, lambda term: term.items[0]), name)
        return ast.List([first, ast.Starred(self._loop(rows, name, 1))])

    def _one_by_one(self, rows: Sequence[Row], name: str) -> ast.expr:
        common, *longer = sorted({len(row.term.items) for row in rows})
        columns = [
            _with(rows, lambda term, at=at: term.items[at])  # type: ignore[misc]
            for at in range(common)
        ]
        parts: list[ast.expr] = []
        for _, group in itertools.groupby((self.unified(each, name) for each in columns), printed):
            run = list(group)
            repeated = expression(f"[a for _ in range({len(run)})]", a=run[0])
            parts += [ast.Starred(repeated)] if len(run) > 2 else run
        if longer:
            flags = _with(rows, lambda term: Value(len(term.items) > common))
            rest = _with(
                [e for e in rows if len(e.term.items) > common], lambda e: Items(e.items[common:])
            )
            test = self._setting(
                flags, f"use_{_role(_with(rest, lambda e: e.items[0]), f'more_{name}')}"
            )
            parts.append(ast.Starred(ast.IfExp(test, self._one_by_one(rest, name), ast.List([]))))
        is_loop = len(parts) == 1 and isinstance(parts[0], ast.Starred)
        return parts[0].value if is_loop else ast.List(parts)  # type: ignore[attr-defined]

    def _setting(self, rows: Sequence[Row], name: str) -> ast.expr:
        first = rows[0].term.value
        if _is_uniform(rows) and (first is None or isinstance(first, bool | str)):
            return literal(first)
        hint = next((row.term.hint for row in rows if row.term.hint is not None), None)
        guesses = [] if hint is None else [hint, *filter(None, [hint.otherwise])]
        if not _is_uniform(rows):
            guesses += self._guesses(rows)
        for formula in guesses:
            if not formula.is_tidy or (
                formula.counters and (rows[0].turn is None or _is_uniform(rows))
            ):
                continue
            if all(self._gives(formula, row) for row in rows):
                parts = {each: self._symbol(each, rows) for each in formula.symbols}
                return formula.spelled(parts)
        if _is_uniform(rows):
            return literal(first)
        if (multiple := self._multiple(rows)) is not None:
            return multiple
        if all(type(row.term.value) is tuple and len(row.term.value) == len(first) for row in rows):
            columns = zip(*(row.term.value for row in rows), strict=True)
            if len(first) > 2 or name.endswith("shape"):
                parts_rows = (
                    [row._replace(term=Value(e)) for row, e in zip(rows, each, strict=True)]
                    for each in columns
                )
                return ast.Tuple(
                    [self._setting(each, name.replace("shape", "size")) for each in parts_rows]
                )
        return self._parameter(rows, name)

    def _guesses(self, rows: Sequence[Row]) -> list[Formula]:
        """Each argument of the original's constructor."""
        texts = [each for each in self.origins.arguments(rows[0].layer) if each.isidentifier()]
        trees = [ast.Name(each, ast.Load()) for each in texts]
        return [Formula(rows[0].layer, each) for each in trees]

    def _gives(self, formula: Formula, row: Row) -> bool:
        try:
            values = {
                each: row.turn if each.startswith(INDEX) else self.origins.symbol(row.layer, each)
                for each in formula.symbols
            }
            return is_plain(values) and _is_same(formula.value(values), row.term.value)
        except Exception:  # The formula is a guess, made from a user's code.
            return False

    def _symbol(self, symbol: str, rows: Sequence[Row]) -> ast.expr:
        if symbol.startswith(INDEX):
            return ast.Name("i")
        terms: dict[int, Term] = {
            id(row.layer): Value(
                self.origins.symbol(row.layer, symbol), self.origins.argument(row.layer, symbol)
            )
            for row in rows
        }
        name = next((key for key, each in self.parameters.items() if each.symbol == symbol), None)
        name = name or self._fresh(symbol.rpartition(".")[2])
        known = self.parameters[name].terms if name in self.parameters else {}
        self.parameters[name] = Parameter(known | terms, symbol)
        return ast.Name(name)

    def _fresh(self, wanted: str) -> str:
        return fresh_name(wanted.lstrip("_"), {*self.parameters, "i", "self", "range", "super"})

    def _multiple(self, rows: Sequence[Row]) -> ast.expr | None:
        """A whole multiple of a parameter that there is already."""
        for name, parameter in self.parameters.items():
            pairs = [
                (getattr(parameter.terms.get(id(row.layer)), "value", None), row.term.value)
                for row in rows
            ]
            if all(type(old) is type(new) is int and old > 0 for old, new in pairs):
                factor = pairs[0][1] // pairs[0][0]
                if factor > 1 and all(old * factor == new for old, new in pairs):
                    return expression(f"{factor} * {name}")
        return None

    def _parameter(self, rows: Sequence[Row], name: str) -> ast.expr:
        """In a loop it is a list, if the passes differ."""
        if self.is_closed and rows[0].turn is None:
            raise _DoesNotFit
        by_layer: dict[int, list[Row]] = {}
        for row in rows:
            by_layer.setdefault(id(row.layer), []).append(row)
        is_setting = all(isinstance(row.term, Value | Code) for row in rows)
        if rows[0].turn is not None and not is_setting:
            raise _DoesNotFit
        is_list = not all(map(_is_uniform, by_layer.values()))
        terms = {
            key: _listed(each, self._passes[key]) if is_list else each[0].term
            for key, each in by_layer.items()
        }
        for known, parameter in self.parameters.items() if is_setting else ():
            if all(
                key in parameter.terms and parameter.terms[key].key == e.key
                for key, e in terms.items()
            ):
                name = known
                break
        else:
            name = self._fresh(_role(rows, name))
            self.parameters[name] = Parameter(terms, is_list=is_list)
        start = self._passes[id(rows[0].layer)].start if is_list else 0
        offset = f" - {start}" * bool(start)
        return expression(f"{name}[i{offset}]" if is_list else name)


def _source(term: Any) -> ast.expr:
    return copy.deepcopy(term.tree) if isinstance(term, Code) else literal(term.value)


def _role(rows: Sequence[Row], name: str) -> str:
    """A better name than that of the list which holds them, if they are activations."""
    is_vague = name.endswith("layers")
    return (
        "activation" if is_vague and any(str(e.term.key).startswith("nnx.") for e in rows) else name
    )


def _listed(rows: Sequence[Row], passes: range) -> Term:
    if [row.turn for row in rows] != list(passes):
        raise _DoesNotFit
    if all(isinstance(row.term, Value) for row in rows):
        return Value([row.term.value for row in rows])
    return Items([row.term for row in rows])


def _is_default(call: Call, key: str) -> bool:
    term, default = call.arguments[key], call.defaults.get(key, REQUIRED)
    has_default = default is not REQUIRED and default is not NAMED
    return has_default and isinstance(term, Value) and bool(term.value == default)
