"""Writing and reading the files of an exported model."""

from __future__ import annotations

import contextlib
import hashlib
import io
import os
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from .. import tensor as ops
from .._core.backends.tiers import is_tiered
from .._core.base.errors import require, unsupported
from .._core.base.files import replacing
from .._core.base.spec import Spec, spec_of
from .._core.engine.state import running
from .._core.engine.tensor import Tensor, wrap
from ..framework.tensor_records import read_record, write_record
from ..static.input import check_input
from . import pir, stablehlo
from .frozen import Frozen
from .interpreter import Interpreter
from .rules import RULES
from .writer import Writer

PROGRAM, PARAMETERS, STABLEHLO = ".json", ".pdiparams", ".stablehlo.npz"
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

    def checked(self, inputs: Sequence[Any]) -> list[Tensor]:
        require(
            len(inputs) == len(self.inputs),
            f"the model takes {len(self.inputs)} inputs ({', '.join(self.inputs)}), got "
            f"{len(inputs)}",
        )
        tensors = [each if isinstance(each, Tensor) else ops.to_tensor(each) for each in inputs]
        for (name, spec), tensor in zip(self.inputs.items(), tensors, strict=True):
            if -1 not in tensor.shape:
                check_input(name, spec, tensor._value)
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


def write_arrays(file: IO[bytes], arrays: Mapping[str, Any]) -> None:
    for name in sorted(arrays):
        write_record(file, arrays[name])


def read_arrays(file: IO[bytes], specs: Mapping[str, Spec], label: str) -> dict[str, Any]:
    try:
        arrays = {name: read_record(file) for name in sorted(specs)}
    except (EOFError, ValueError) as error:
        raise ValueError(f"{label} is cut short or damaged: {error}. Export it again.") from None
    wrong = [
        name
        for name, spec in specs.items()
        if spec_of(arrays[name]) != spec and -1 not in spec.shape
    ]
    require(
        not wrong and not file.read(1),
        f"{label} holds the parameters of another program",
        ValueError,
    )
    return arrays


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
            stablehlo.write(draft(STABLEHLO), manifest, arrays)
    # What an earlier save left would pass for this model.
    for suffix in {PROGRAM, PARAMETERS, STABLEHLO} - drafts.keys():
        if suffix != PROGRAM or is_program(Path(prefix + suffix)):
            Path(prefix + suffix).unlink(missing_ok=True)
    for refusal in refusals:
        warnings.warn(
            f"{refusal} Only {', '.join(prefix + each for each in drafts)} was written.",
            stacklevel=3,
        )


def is_program(path: Path) -> bool:
    return path.is_file() and b'"magic":"pir"' in path.read_bytes()[:200].replace(b" ", b"")


def locate(
    prefix: Any, model_filename: str | None = None, params_filename: str | None = None
) -> tuple[Path, Path]:
    """The program file and the parameter file that Paddle's arguments mean."""
    prefix = os.fspath(prefix)
    folder = prefix if os.path.isdir(prefix) else os.path.dirname(prefix)
    return Path(folder, model_filename) if model_filename else Path(prefix + PROGRAM), Path(
        folder, params_filename
    ) if params_filename else Path(prefix + PARAMETERS)


def load_model(program: Path, parameters: Path) -> ExportedModel:
    """The StableHLO beside `program`, unless Paddle's files are newer or can do more."""
    ours = program.with_suffix(STABLEHLO)
    if ours.is_file():
        archive = stablehlo.Archive(ours)
        manifest = archive.manifest
        present = {
            suffix: _digest(path)
            for suffix, path in ((PROGRAM, program), (PARAMETERS, parameters))
            if path.is_file()
        }
        if not is_program(program) or (
            manifest["differentiable"] and present.items() <= manifest["twins"].items()
        ):
            in_ops = _in_ops(archive, program, parameters) if present == manifest["twins"] else None
            return ExportedModel(
                in_ops or archive,
                archive.inputs,
                [f"fetch_name_{at}" for at in range(manifest["outputs"])],
                archive.arrays,
                manifest["trainable"],
                in_ops is None,
            )
    older = program.with_suffix(".pdmodel")
    program = next(
        (each for each in (program, program.with_suffix(PROGRAM), older) if each.is_file()), program
    )
    require(program.is_file(), f"there is no exported model at {program}", ValueError)
    interpreter = Interpreter(pir.decode(program.read_bytes(), str(program)), str(program))
    require(
        not interpreter.parameters or parameters.is_file(),
        f"the parameter file {parameters} is missing",
        ValueError,
    )
    with parameters.open("rb") if interpreter.parameters else io.BytesIO() as file:
        return from_interpreter(interpreter, file, str(parameters))


def _in_ops(archive: stablehlo.Archive, program: Path, parameters: Path) -> Function | None:
    """The archive's function, run from the program that was saved with it. Single ops can start
    below XLA, which StableHLO cannot. None where that is no gain, or would draw other numbers."""
    if not is_tiered() or not is_program(program) or stablehlo.KEY in archive.manifest["state"]:
        return None
    try:
        interpreter = Interpreter(pir.decode(program.read_bytes(), str(program)), str(program))
    except NotImplementedError:
        return None
    if not archive.arrays.keys() <= interpreter.parameters.keys():
        return None  # The program has some folded into constants, which training would not reach.
    constants = {}
    if names := interpreter.parameters.keys() - archive.arrays.keys():
        with parameters.open("rb") as file:
            arrays = from_interpreter(interpreter, file, str(parameters)).arrays
        constants = {name: wrap(arrays[name]) for name in names}
    return partial(_with_constants, interpreter, constants)


def _with_constants(
    function: Function,
    constants: Mapping[str, Tensor],
    state: Mapping[str, Tensor],
    inputs: Sequence[Tensor],
) -> list[Tensor]:
    return function({**constants, **state}, inputs)


def from_interpreter(interpreter: Interpreter, file: IO[bytes], label: str) -> ExportedModel:
    stored = interpreter.parameters
    arrays = read_arrays(file, {name: each.results[0].type for name, each in stored.items()}, label)
    trainable = [name for name, each in stored.items() if each.attrs["trainable"]]
    return ExportedModel(
        interpreter, interpreter.inputs, interpreter.output_names, arrays, trainable
    )


def exported_state(
    prefix: str, model_filename: str | None, params_filename: str | None
) -> dict[str, Any]:
    return load_model(*locate(prefix, model_filename, params_filename)).arrays
