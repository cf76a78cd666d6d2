"""Writing a file so that a failure leaves the old one whole."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary path, which becomes `path` if the block succeeds. Folders are created.

    A pipe or a device stays what it is, and is written to.
    """
    is_stream = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    target = Path(path) if is_stream else Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    beside = None if is_stream else target.parent
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=beside) as folder:
        draft = Path(folder, target.name)
        yield draft
        with draft.open("r+b") as written:  # Windows syncs only what is open for writing.
            if is_stream:
                with target.open("wb") as stream:
                    shutil.copyfileobj(written, stream)
                return
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
