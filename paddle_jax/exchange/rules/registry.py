"""The table of rules. A rule takes the Writer, then the kernel's operands and attributes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

RULES: dict[str, Callable[..., Any]] = {}
Rule = TypeVar("Rule", bound=Callable[..., Any])


def rule(function: Rule) -> Rule:
    """Register a function under its name, without leading underscores."""
    RULES[function.__name__.lstrip("_")] = function
    return function


def expansion(function: Rule) -> Rule:
    """Register a rule that is written with the public ops, and takes no Writer."""
    RULES[function.__name__.lstrip("_")] = lambda w, *operands, **attrs: w.expand(
        function, operands, attrs
    )
    return function


def each_of(names: str, function: Callable[..., Any]) -> None:
    """Register one function for several kernels. It takes the operator's name first."""
    for name in names.split():
        ours, _, theirs = name.partition("=")
        RULES[ours] = partial(function, theirs or ours)
