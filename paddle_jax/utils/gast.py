"""Paddle's syntax trees for every Python version. Those of Python 3.11 and later agree already."""

from ast import *  # noqa: F403
from ast import AST


def gast_to_ast(node: AST) -> AST:
    return node


ast_to_gast = gast_to_ast
