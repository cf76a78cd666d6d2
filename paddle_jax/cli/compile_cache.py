"""JAX's persistent compile cache, in the user's cache folder."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import time
import warnings
import zlib
from pathlib import Path

import jax
import platformdirs

MOST_BYTES = 1 << 30
SECONDS_BETWEEN_SWEEPS = 3600
_FOLDER, _THRESHOLD = "jax_compilation_cache_dir", "jax_persistent_cache_min_compile_time_secs"
_JAX_DEFAULT_THRESHOLD = 1.0
_MISS = "/jax/compilation_cache/cache_misses"
"""JAX sends it just before it writes an entry."""


def folder() -> Path:
    chosen = jax.config.values[_FOLDER]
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


def _decompressed(entry: bytes) -> bytes:
    """JAX compresses with Zstandard where that is installed, and else with zlib."""
    if not entry.startswith(b"\x28\xb5\x2f\xfd"):
        return zlib.decompress(entry)
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        import zstandard as zstd
    return zstd.decompress(entry)


def _is_whole(entry: bytes) -> bool:
    try:
        return bool(_decompressed(entry))
    except Exception:  # JAX cannot read it either, whatever the reason.
        return False


@functools.cache
def heal(where: Path) -> None:
    """Delete the entries that a kill has cut short since the last look: JAX never replaces one."""
    stamp = where / "checked"
    with contextlib.suppress(OSError):
        since = stamp.stat().st_mtime if stamp.exists() else 0
        stamp.touch()
        for status, path in entries(where):
            if status.st_mtime >= since and not _is_whole(path.read_bytes()):
                path.unlink(missing_ok=True)


def _heal_on_a_miss(event: str, **_: object) -> None:
    if event == _MISS:
        heal(folder())


def disable() -> None:
    """Keep no compiled code on disk, here or in child processes."""
    jax.config.update("jax_enable_compilation_cache", False)
    os.environ["JAX_ENABLE_COMPILATION_CACHE"] = "false"


def enable() -> None:
    """Use the cache, for quick compilations too, as far as JAX has not been told otherwise."""
    config = jax.config.values
    if not config["jax_enable_compilation_cache"]:
        return
    if not config[_FOLDER]:
        try:
            jax.config.update(_FOLDER, str(_swept(folder())))
        except OSError as error:
            warnings.warn(f"compiled code is not cached: {error}", stacklevel=1)
            return
    elif config[_FOLDER] != os.environ.get(_FOLDER.upper()):
        return  # The program has set up a cache of its own.
    jax.monitoring.register_event_listener(_heal_on_a_miss)
    if _THRESHOLD.upper() not in os.environ and config[_THRESHOLD] == _JAX_DEFAULT_THRESHOLD:
        jax.config.update(_THRESHOLD, 0)


def _swept(where: Path) -> Path:
    # JAX's own size limit lists the folder on every write, which eager code does hundreds of times.
    stamp = where / "swept"
    if not stamp.exists() or time.time() - stamp.stat().st_mtime > SECONDS_BETWEEN_SWEEPS:
        where.mkdir(parents=True, exist_ok=True, mode=0o700)
        stamp.touch()
        sweep(where)
    return where
