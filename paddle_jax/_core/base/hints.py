"""The mark of a parameter that is accepted and never read."""

from typing import Annotated, TypeVar

T = TypeVar("T")

Hint = Annotated[T, "unread"]
"""`sync_op: Hint[bool] = True` says that no result depends on the argument, in Paddle either: it
tunes speed, placement or logging, repeats what other arguments say, or is passed to every function
of its kind. Any other parameter is implemented or refused by name, which
tests/test_unread_parameters.py checks."""
