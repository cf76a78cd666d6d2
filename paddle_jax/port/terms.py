"""What a constructor has to build, as trees that can be compared between layers."""

from __future__ import annotations

import ast
import dataclasses
from typing import Any

from .origins import Formula
from .syntax import printed

REQUIRED: Any = ...
"""The default of an argument that has none, and is given by position."""
NAMED: Any = object()
"""The default of an argument that has none, and is given by name."""


@dataclasses.dataclass(eq=False)
class Term:
    made: Any = dataclasses.field(default=None, kw_only=True)
    """The original's layer or tensor, if it stands for one."""

    @property
    def head(self) -> object:
        """Equal for terms that one expression can build."""
        return type(self)

    @property
    def key(self) -> object:
        """Equal for terms that build the same."""
        raise NotImplementedError


@dataclasses.dataclass(eq=False)
class Value(Term):
    value: Any
    hint: Formula | None = None
    """How the original's constructor may have computed it."""

    @property
    def key(self) -> object:
        return repr(self.value)


@dataclasses.dataclass(eq=False)
class Code(Term):
    """A function, or another expression that needs no settings."""

    tree: ast.expr

    @property
    def key(self) -> object:
        return printed(self.tree)


@dataclasses.dataclass(eq=False)
class Items(Term):
    items: list[Term]
    count: Formula | None = None

    @property
    def key(self) -> object:
        return tuple(each.key for each in self.items)


@dataclasses.dataclass(eq=False)
class Call(Term):
    callee: str
    """`{}` builds a dict of the arguments. One whose name starts with `*` is spread."""
    arguments: dict[str, Term]
    defaults: dict[str, Any] = dataclasses.field(default_factory=dict)
    takes_rngs: bool = False

    @property
    def head(self) -> object:
        return self.callee, *self.arguments

    @property
    def key(self) -> object:
        return self.head, *(each.key for each in self.arguments.values())


@dataclasses.dataclass(eq=False)
class Own(Term):
    """A layer whose class the port has."""

    attributes: dict[str, Term] = dataclasses.field(default_factory=dict)
    base: Call | None = None

    @property
    def head(self) -> object:
        return type(self.made)

    @property
    def key(self) -> object:
        return id(self)
