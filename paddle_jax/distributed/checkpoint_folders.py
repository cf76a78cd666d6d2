"""The numbered checkpoints in a folder, which may also hold anything of the user's."""

from __future__ import annotations

import contextlib
import itertools
import json
import shutil
from pathlib import Path
from typing import Any

from .._core.base.errors import require

_WRITTEN = ("plain", "arrays", "_CHECKPOINT_METADATA", "commit_success.txt")
"""What Orbax puts in a checkpoint's folder. Without the first, it no longer counts as one."""


def checkpoints_in(folder: Path) -> dict[int, dict[str, Any]]:
    """By number, the JSON part of each checkpoint that `save_state_dict` wrote."""
    found = {}
    for file in folder.glob("*/plain/metadata"):
        with contextlib.suppress(OSError, ValueError):
            number, plain = int(file.parent.parent.name), json.loads(file.read_bytes())
            if str(number) == file.parent.parent.name and {"names", "values"} <= set(plain):
                found[number] = plain
    return found


def number_for(folder: Path, unique_id: int | None) -> int:
    """The number of the next checkpoint. It never names something that is not a checkpoint."""
    ours = checkpoints_in(folder)
    if unique_id is None:
        later = itertools.count(max(ours, default=-1) + 1)
        return next(each for each in later if not (folder / str(each)).exists())
    require(unique_id >= 0, f"unique_id must not be negative, got {unique_id}", AssertionError)
    require(
        unique_id in ours or not (folder / str(unique_id)).exists(),
        f"{folder / str(unique_id)} exists and is not a checkpoint: choose another unique_id",
        FileExistsError,
    )
    return unique_id


def commit(draft: Path, number: int) -> None:
    """Give a whole checkpoint its number, and remove those that it supersedes."""
    folder = draft.parent
    target, before = folder / str(number), checkpoints_in(folder)
    if number in before:
        for entry in target.iterdir():
            if entry.name not in _WRITTEN:
                entry.rename(draft / entry.name)
        replaced = target.rename(draft.with_name(f"{draft.name}.replaced"))
        draft.rename(target)
        shutil.rmtree(replaced)
        return
    draft.rename(target)
    if checkpoints_in(folder)[number]["rolling"]:
        for other, plain in before.items():
            if plain.get("rolling"):
                _remove(folder / str(other))


def _remove(checkpoint: Path) -> None:
    for entry in map(checkpoint.joinpath, _WRITTEN):
        if entry.is_dir():
            shutil.rmtree(entry)
        entry.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # The user has put something there.
        checkpoint.rmdir()
