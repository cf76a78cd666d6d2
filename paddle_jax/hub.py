"""Models from a repository's hubconf.py. Loading one runs that file."""

from __future__ import annotations

import importlib
import os
import re
import runpy
import shutil
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax

from . import _checkpoints as files
from ._core.authoring.args import one_of
from ._core.base.errors import require
from ._core.base.namespace import export
from ._core.engine.basics import moved
from ._core.engine.tensor import Tensor
from .utils.download import _decompress, digest, download

HUB_DIR = os.path.expanduser("~/.cache/paddle/hub")
_ARCHIVES = {
    "github": ("https://github.com/{}/archive/{}.zip", "main"),
    "gitee": ("https://gitee.com/{}/repository/archive/{}.zip", "master"),
}


def _entries(repo_dir: str, source: str, force_reload: bool) -> dict[str, Any]:
    if one_of(source, ("github", "gitee", "local"), "source") != "local":
        (url, default), (repository, _, branch) = _ARCHIVES[source], repo_dir.partition(":")
        archive = Path(HUB_DIR, re.sub(r"\W", "_", f"{source}_{repo_dir}"), "source.zip")
        address = url.format(repository, branch or default)
        download(address, archive.parent, name=archive.name, again=force_reload)
        for unpacked in archive.parent.glob("*/") if force_reload else ():
            shutil.rmtree(unpacked, ignore_errors=True)
        repo_dir = _decompress(str(archive))
    require(Path(repo_dir, "hubconf.py").is_file(), f"{repo_dir} has no hubconf.py", RuntimeError)
    sys.path.insert(0, repo_dir)
    try:
        found = runpy.run_path(os.path.join(repo_dir, "hubconf.py"), run_name="hubconf")
    finally:
        sys.path.remove(repo_dir)
    lacking = [
        each for each in found.get("dependencies") or () if importlib.util.find_spec(each) is None
    ]
    require(not lacking, f"Missing dependencies: {', '.join(lacking)}", RuntimeError)
    return {
        name: value for name, value in sorted(found.items()) if callable(value) and name[0] != "_"
    }


def _entry(repo_dir: str, model: str, source: str, force_reload: bool) -> Any:
    entries = _entries(repo_dir, source, force_reload)
    require(
        model in entries,
        f"hubconf.py has no callable {model}; it has {', '.join(entries)}",
        RuntimeError,
    )
    return entries[model]


@export
def list(repo_dir: str, source: str = "github", force_reload: bool = False) -> Sequence[str]:
    return [*_entries(repo_dir, source, force_reload)]


@export
def help(
    repo_dir: str, model: str, source: str = "github", force_reload: bool = False
) -> str | None:
    return _entry(repo_dir, model, source, force_reload).__doc__


@export
def load(
    repo_dir: str, model: str, source: str = "github", force_reload: bool = False, **kwargs: Any
) -> Any:
    return _entry(repo_dir, model, source, force_reload)(**kwargs)


@export
def load_state_dict_from_url(
    url: str,
    model_dir: str | None = None,
    check_hash: bool = False,
    file_name: str | None = None,
    map_location: str | None = None,
) -> Any:
    """With `check_hash`, the file's name must end in `-` and the start of its SHA-256."""
    path = download(url, model_dir or os.path.join(HUB_DIR, "checkpoints"), name=file_name)
    if check_hash:
        named = re.search(r"-([a-f0-9]+)\.", os.path.basename(path))
        require(
            named and digest(path, "sha256").startswith(named[1]),
            f"{path} does not have the SHA-256 in its name",
            RuntimeError,
        )
    state = files.load(
        _decompress(path) if zipfile.is_zipfile(path) else path,
        return_numpy=map_location in ("numpy", "np"),
    )
    return jax.tree.map(
        lambda each: moved(each, map_location) if isinstance(each, Tensor) else each, state
    )
