"""Paddle's raw operators in a Program, which are the same functions here."""

from ._C_ops import __dir__, __getattr__

__all__ = ["__dir__", "__getattr__"]
