"""JAX's persistent compile cache, in the user's cache folder."""

from __future__ import annotations

import contextlib
import os
import time
import warnings
from pathlib import Path

import jax
import platformdirs

MOST_BYTES = 1 << 30
SECONDS_BETWEEN_SWEEPS = 3600


def folder() -> Path:
    chosen = jax.config.values["jax_compilation_cache_dir"]
    return Path(chosen) if chosen else platformdirs.user_cache_path("paddle-jax") / "xla"


def entries(where: Path) -> list[tuple[os.stat_result, Path]]:
    found = []
    for path in where.glob("*-cache"):
        with contextlib.suppress(FileNotFoundError):  # Another process is sweeping.
            found.append((path.stat(), path))
    return found


def sweep(where: Path, most_bytes: int = MOST_BYTES) -> None:
    """Delete the least recently used entries beyond the limit."""
    total = 0
    for status, path in sorted(
        entries(where), key=lambda entry: -max(entry[0].st_atime, entry[0].st_mtime)
    ):
        total += status.st_size
        if total > most_bytes:
            path.unlink(missing_ok=True)


def enable() -> None:
    """Use the cache, unless JAX has been given one already."""
    if jax.config.values["jax_compilation_cache_dir"]:
        return
    where = folder()
    stamp = where / "swept"
    # JAX's own size limit lists the folder on every write, which eager code does hundreds of times.
    try:
        if not stamp.exists() or time.time() - stamp.stat().st_mtime > SECONDS_BETWEEN_SWEEPS:
            where.mkdir(parents=True, exist_ok=True, mode=0o700)
            stamp.touch()
            sweep(where)
    except OSError as error:
        warnings.warn(f"compiled code is not cached: {error}", stacklevel=1)
        return
    jax.config.update("jax_compilation_cache_dir", str(where))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
