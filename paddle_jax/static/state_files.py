"""Saving and loading the state of a Program."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from .. import _checkpoints as files
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.engine.state import running
from .._core.engine.tensor import Tensor
from .program import Program


@export
def save(program: Program, model_path: str, protocol: int = 4, **configs: Any) -> None:
    """Write the parameters to PATH.pdparams and the rest of the state to PATH.pdopt."""
    require(
        isinstance(program, Program), f"expected a Program, got {type(program).__name__}", TypeError
    )
    require(
        os.path.basename(model_path),
        f"model_path must end in a file prefix, got {model_path!r}",
        AssertionError,
    )
    for mode, suffix in (("param", "pdparams"), ("opt", "pdopt")):
        with running(None):
            files.save(
                {name: value.numpy() for name, value in program.state_dict(mode).items()},
                f"{model_path}.{suffix}",
                protocol,
                **configs,
            )


@export
def load_program_state(model_path: str, var_list: Sequence[Tensor] | None = None) -> dict[str, Any]:
    """The arrays that `save` wrote, by name."""
    prefix = re.sub(r"\.(pdparams|pdopt|pdmodel|json)$", "", os.fspath(model_path))
    found = files.load(f"{prefix}.pdparams", return_numpy=True)
    if os.path.exists(f"{prefix}.pdopt"):
        found |= files.load(f"{prefix}.pdopt", return_numpy=True)
    return found if var_list is None else {each.name: found[each.name] for each in var_list}


@export
def load(
    program: Program,
    model_path: str,
    executor: Hint[Any] = None,
    var_list: Sequence[Tensor] | None = None,
) -> None:
    """Restore what `save` wrote. A parameter that the files lack is an error."""
    found = load_program_state(model_path, var_list)
    lacking = [each.name for each in var_list or program.all_parameters() if each.name not in found]
    require(not lacking, f"Can not find {lacking} in model file {model_path}", AssertionError)
    program.set_state_dict(
        {each.name: found[each.name] for each in program.persistables() if each.name in found}
    )


@export
def set_program_state(program: Program, state_dict: Mapping[str, Any]) -> None:
    program.set_state_dict(state_dict)
