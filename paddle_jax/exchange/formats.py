"""Finding and reading Paddle's own files: a program in either format, and its parameters."""

from __future__ import annotations

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from .._core.base.errors import require
from .._core.base.spec import Spec, spec_of
from ..framework.tensor_records import read_record, write_record
from . import pdmodel, pir
from .interpreter import Interpreter
from .pdmodel_interpreter import PdmodelInterpreter

PROGRAM, OLDER_PROGRAM, PARAMETERS, STABLEHLO = ".json", ".pdmodel", ".pdiparams", ".stablehlo.npz"
_IN_FOLDERS = {
    "__model__": ("__params__", "__variables__", "params"),
    "model": ("params",),
}
"""The names that Paddle 1 gave to a folder's program, and to its parameters."""
AnyInterpreter = Interpreter | PdmodelInterpreter


def is_program(path: Path) -> bool:
    """Whether it is a .json of Paddle's, rather than a user's own."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'"magic":"pir"' in b"".join(file.read(200).split())


def interpreter_for(program: bytes, label: str) -> AnyInterpreter:
    if program.lstrip()[:1] == b"{" and program[:2] != b"\n{":  # The latter may be protobuf.
        return Interpreter(pir.decode(program, label), label)
    return PdmodelInterpreter(pdmodel.decode(program, label), label)


def locate(
    prefix: Any, model_filename: str | None = None, params_filename: str | None = None
) -> tuple[Path, Path]:
    """The program and the parameters that Paddle's arguments mean. The latter may be a folder."""
    prefix = os.fspath(prefix)
    is_prefix = any(os.path.isfile(prefix + each) for each in (PROGRAM, OLDER_PROGRAM, STABLEHLO))
    is_folder = os.path.isdir(prefix) and (bool(model_filename) or not is_prefix)
    folder = Path(prefix if is_folder else os.path.dirname(prefix))
    if model_filename:
        program = folder / model_filename
    else:
        program = _only_program(folder) if is_folder else Path(prefix + PROGRAM)
    if params_filename:
        return program, folder / params_filename
    names = (program.stem + PARAMETERS, *_IN_FOLDERS.get(program.name, ()))
    candidates = [Path(prefix + PARAMETERS)] * (not is_folder) + [folder / each for each in names]
    absent = folder if is_folder and program.name in _IN_FOLDERS else candidates[0]
    return program, next(filter(Path.is_file, candidates), absent)


def programs_in(folder: Path) -> list[str]:
    """Their file names. Those with a suffix are given as .json, whatever their format."""
    prefixes = {
        each.name.removesuffix(suffix)
        for suffix in (PROGRAM, OLDER_PROGRAM, STABLEHLO)
        for each in folder.glob(f"*{suffix}")
        if suffix != PROGRAM or is_program(each)
    }
    older = [name for name in _IN_FOLDERS if (folder / name).is_file()]
    return older[:1] or [each + PROGRAM for each in sorted(prefixes & {"inference"} or prefixes)]


def _only_program(folder: Path) -> Path:
    found = programs_in(folder)
    require(found, f"there is no exported model in {folder}", ValueError)
    names = ", ".join(each.removesuffix(PROGRAM) for each in found)
    require(len(found) == 1, f"{folder} holds the models {names}: add one to the path", ValueError)
    return folder / found[0]


def write_arrays(file: IO[bytes], arrays: Mapping[str, Any]) -> None:
    for name in sorted(arrays):
        write_record(file, arrays[name])


def read_arrays(file: IO[bytes], specs: Mapping[str, Spec | None], label: str) -> dict[str, Any]:
    try:
        arrays = {name: read_record(file) for name in sorted(specs)}
    except (EOFError, ValueError) as error:
        raise ValueError(f"{label} is cut short or damaged: {error}. Export it again.") from None
    wrong = [
        name
        for name, spec in specs.items()
        if spec and spec_of(arrays[name]) != spec and -1 not in spec.shape and arrays[name].size
    ]
    require(
        not wrong and not file.read(1),
        f"{label} holds the parameters of another program",
        ValueError,
    )
    return arrays


def read_parameters(source: Path | bytes, specs: Mapping[str, Spec | None]) -> dict[str, Any]:
    """From one file, from its content, or from a folder with a file for each."""
    if isinstance(source, bytes):
        return read_arrays(io.BytesIO(source), specs, "the buffer of parameters")
    if not specs:
        return {}
    if source.is_dir():
        arrays: dict[str, Any] = {}
        for name, spec in specs.items():
            file = source / name
            require(
                not os.path.isabs(name) and ".." not in file.parts[len(source.parts) :],
                f"the program names a parameter outside its folder: {name}",
                ValueError,
            )
            require(not file.is_dir(), f"the parameter file {file} is missing", ValueError)
            arrays |= read_parameters(file, {name: spec})
        return arrays
    require(source.is_file(), f"the parameter file {source} is missing", ValueError)
    with source.open("rb") as stream:
        return read_arrays(stream, specs, str(source))


def read_folder(folder: Path) -> dict[str, Any]:
    """Every file as a tensor, by its path from the folder. Hidden files are passed over."""
    names = [each.relative_to(folder) for each in sorted(folder.rglob("*")) if each.is_file()]
    shown = [each for each in names if not any(part.startswith(".") for part in each.parts)]
    require(shown, f"{folder} holds no exported model and no tensors", ValueError)
    return read_parameters(folder, dict.fromkeys(map(Path.as_posix, shown)))
