"""Writing an exported model in its two forms, and choosing the one to load."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import os
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from .. import tensor as ops
from .._core.base.errors import require, unsupported
from .._core.base.files import replacing
from .._core.base.spec import Spec
from .._core.engine.state import running
from .._core.engine.tensor import Tensor, wrap
from ..static.input import check_input
from . import pir, stablehlo
from .formats import (
    OLDER_PROGRAM,
    PARAMETERS,
    PROGRAM,
    STABLEHLO,
    interpreter_for,
    is_program,
    locate,
    programs_in,
    read_folder,
    read_parameters,
    write_arrays,
)
from .frozen import Frozen
from .rules import RULES
from .writer import Writer

Function = Callable[[Mapping[str, Tensor], Sequence[Tensor]], list[Tensor]]
"""From the state and the inputs to the outputs."""


@dataclass
class ExportedModel:
    function: Function
    inputs: dict[str, Spec]
    output_names: list[str]
    arrays: dict[str, Any]
    trainable: Collection[str]
    is_one_op: bool = False
    takes_any_size: bool = False
    """Paddle does not hold a model to the sizes that it declares, and published ones rely on it."""
    is_dynamic: bool = False
    """It has branches, loops or tensor arrays that may need real values to run."""
    output_specs: Sequence[Spec] = ()

    def checked(self, inputs: Sequence[Any]) -> list[Tensor]:
        require(
            len(inputs) == len(self.inputs),
            f"the model takes {len(self.inputs)} inputs ({', '.join(self.inputs)}), got "
            f"{len(inputs)}",
        )
        tensors = [each if isinstance(each, Tensor) else ops.to_tensor(each) for each in inputs]
        for (name, spec), tensor in zip(self.inputs.items(), tensors, strict=True):
            if -1 not in tensor.shape:
                wanted = spec._replace(shape=(-1,) * spec.ndim) if self.takes_any_size else spec
                check_input(name, wanted, tensor._value)
        return tensors


def translated(frozen: Frozen) -> tuple[bytes, dict[str, Any]]:
    """The graph as Paddle's program file, and the arrays for its parameter file."""
    writer = Writer(RULES)
    body = writer.program(frozen)
    if writer.missing:
        raise unsupported(
            "writing this model in Paddle's format",
            f"no operator is known for {', '.join(sorted(writer.missing))}",
        )
    return pir.encode(body), writer.arrays


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def save_model(frozen: Frozen, prefix: str) -> None:
    """Write both formats, or with a warning the one that can hold the model."""
    forms: dict[str, Any] = {}
    refusals = []
    for suffix, make in ((PROGRAM, translated), (STABLEHLO, stablehlo.archive)):
        try:
            with running(None):
                forms[suffix] = make(frozen)
        except NotImplementedError as error:
            refusals.append(str(error))
    if not forms:
        raise NotImplementedError("\n".join(refusals))
    drafts: dict[str, Path] = {}
    older, earlier = Path(prefix + OLDER_PROGRAM), is_program(Path(prefix + PROGRAM))
    with contextlib.ExitStack() as pending:

        def draft(suffix: str) -> Path:
            return drafts.setdefault(suffix, pending.enter_context(replacing(prefix + suffix)))

        if PROGRAM in forms:
            program, arrays = forms[PROGRAM]
            draft(PROGRAM).write_bytes(program)
            if arrays:
                with draft(PARAMETERS).open("wb") as file:
                    write_arrays(file, arrays)
        if STABLEHLO in forms:
            manifest, arrays = forms[STABLEHLO]
            manifest["twins"] = {suffix: _digest(path) for suffix, path in drafts.items()}
            manifest["supersedes"] = _digest(older) if older.is_file() else None
            stablehlo.write(draft(STABLEHLO), manifest, arrays)
    # What an earlier export left would pass for this model.
    for suffix in {STABLEHLO, *[PROGRAM, PARAMETERS] * earlier} - drafts.keys():
        if suffix != PARAMETERS or not older.is_file():
            Path(prefix + suffix).unlink(missing_ok=True)
    for refusal in refusals:
        warnings.warn(
            f"{refusal} Only {', '.join(prefix + each for each in drafts)} was written.",
            stacklevel=3,
        )


def paddles_model(program: Path | bytes, parameters: Path | bytes) -> ExportedModel:
    """The model in Paddle's own files, or in their contents."""
    if isinstance(program, bytes):
        found = interpreter_for(program, "the buffer")
    else:
        require(program.is_file(), f"there is no exported model at {program}", ValueError)
        found = interpreter_for(program.read_bytes(), str(program))
    return ExportedModel(
        found,
        found.inputs,
        found.output_names,
        read_parameters(parameters, found.stored),
        found.trainable,
        takes_any_size=True,
        is_dynamic=found.is_dynamic,
        output_specs=found.output_specs,
    )


def load_model(program: Path, parameters: Path) -> ExportedModel:
    """The model at `program`, or under its prefix in another format."""
    if program.suffix != PROGRAM and program.is_file():
        return paddles_model(program, parameters)
    newer, older, ours = map(program.with_suffix, (PROGRAM, OLDER_PROGRAM, STABLEHLO))
    if not ours.is_file():
        is_older = older.is_file() and not is_program(newer)
        return paddles_model(
            older if is_older else newer if newer.is_file() else program, parameters
        )
    archive = stablehlo.Archive(ours)
    manifest = archive.manifest
    if is_program(newer):
        files = {PROGRAM: newer, PARAMETERS: parameters}
        present = {suffix: _digest(path) for suffix, path in files.items() if path.is_file()}
        if not present.items() <= manifest["twins"].items():
            return paddles_model(newer, parameters)
        if present == manifest["twins"]:
            with contextlib.suppress(NotImplementedError):
                return _with_state_of(archive, paddles_model(newer, parameters))
    elif older.is_file() and manifest.get("supersedes", _digest(older)) != _digest(older):
        return paddles_model(older, parameters)
    if reason := archive.why_unreadable():
        raise ValueError(f"{reason} Run it with that JAX, or export the model again.")
    names = [f"fetch_name_{at}" for at in range(manifest["outputs"])]
    return ExportedModel(
        archive, archive.inputs, names, archive.arrays, manifest["trainable"], True
    )


def _with_state_of(archive: stablehlo.Archive, model: ExportedModel) -> ExportedModel:
    """Paddle's files also store large constants, which are no part of a layer's state."""
    arrays = dict(model.arrays)
    constants = {name: wrap(arrays.pop(name)) for name in arrays.keys() - archive.arrays.keys()}
    function = partial(_with_constants, model.function, constants)
    return dataclasses.replace(model, function=function, arrays=arrays, takes_any_size=False)


def _with_constants(
    function: Function,
    constants: Mapping[str, Tensor],
    state: Mapping[str, Tensor],
    inputs: Sequence[Tensor],
) -> list[Tensor]:
    return function({**constants, **state}, inputs)


def exported_state(
    prefix: str, model_filename: str | None, params_filename: str | None
) -> dict[str, Any]:
    """The arrays of a model, or of a folder that has no program and a file for each."""
    if os.path.isdir(prefix) and not model_filename and not programs_in(Path(prefix)):
        return read_folder(Path(prefix))
    return load_model(*locate(prefix, model_filename, params_filename)).arrays
