"""`paddle.base.backward`: gradients in a Program, and their names."""

from __future__ import annotations

import re

from .._core.authoring.args import as_list as _as_list
from ..autograd.ir_backward import calc_gradient
from ..static.backward import append_backward, gradients
from .framework import grad_var_name as _append_grad_suffix_

__all__ = ["_append_grad_suffix_", "_as_list", "append_backward", "calc_gradient", "gradients"]


def _strip_grad_suffix_(name: str) -> str:
    """The name of the variable that a gradient of any order belongs to."""
    return re.sub(r"@GRAD(@.*)?$", "", name, count=1).rpartition("grad/")[2]
