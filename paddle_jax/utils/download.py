"""Downloading files into Paddle's cache folders, and unpacking archives."""

from __future__ import annotations

import hashlib
import http.client
import os
import shutil
import sys
import tempfile
import time
import urllib.parse
import urllib.request
import zipfile
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from .._core.base.errors import require
from .._core.base.files import replacing
from .._core.base.hints import Hint
from .._core.base.namespace import export

if sys.version_info >= (3, 12):
    import tarfile
else:  # The filter that keeps an archive inside its folder is missing before 3.11.4.
    from backports import tarfile

DOWNLOAD_RETRY_LIMIT, SECONDS_BEFORE_RETRY = 3, 0.5
WEIGHTS_HOME = os.path.expanduser("~/.cache/paddle/hapi/weights")
DATA_HOME = os.path.expanduser("~/.cache/paddle/dataset")


def is_url(path: str) -> bool:
    return path.startswith(("http://", "https://"))


def digest(path: str | Path, algorithm: str = "md5") -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def download(
    url: str,
    folder: str | Path,
    md5sum: str | None = None,
    name: str | None = None,
    again: bool = False,
) -> str:
    """The path of the file in `folder`. It appears there only whole, and with that checksum.

    A file that is there already serves, unless `again` is set.
    """
    require(is_url(url), f"{url} is not an http or https URL", AssertionError)
    target = Path(folder, name or os.path.basename(urllib.parse.urlsplit(url).path))
    if not again and target.is_file() and md5sum in (None, md5sum and digest(target)):
        return str(target)
    for attempt in range(DOWNLOAD_RETRY_LIMIT):
        time.sleep(attempt * SECONDS_BEFORE_RETRY)
        try:
            with replacing(target) as partial:
                _fetch(url, partial, md5sum)
            return str(target)
        except (OSError, http.client.HTTPException) as error:
            failure = error
    raise RuntimeError(f"cannot download {url}: {failure}") from failure


def _fetch(url: str, path: Path, md5sum: str | None) -> None:
    with urllib.request.urlopen(url, timeout=60) as response, path.open("wb") as file:
        size = response.length
        with tqdm.wrapattr(response, "read", size, desc=path.name, disable=None) as source:
            shutil.copyfileobj(source, file)
    require(size in (None, path.stat().st_size), "it was cut short", OSError)
    require(
        md5sum is None or digest(path) == md5sum,
        f"it does not have the MD5 checksum {md5sum}",
        OSError,
    )


def _decompress(fname: str) -> str:
    """Unpack an archive beside itself, and return its one top entry, or a folder with them all."""
    archive = Path(fname)
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        root = Path(scratch, "unpacked")
        if tarfile.is_tarfile(archive):
            try:
                with tarfile.open(archive) as packed:
                    packed.extractall(root, filter="data")
            except tarfile.TarError as error:
                raise ValueError(f"cannot unpack {fname}: {error}") from error
        else:
            require(
                zipfile.is_zipfile(archive),
                f"{fname} is neither a tar nor a zip archive",
                TypeError,
            )
            with zipfile.ZipFile(archive) as zipped:
                zipped.extractall(root)  # It drops ".." and leading slashes from names.
        entries = list(root.iterdir())
        source, name = (entries[0], entries[0].name) if len(entries) == 1 else (root, archive.stem)
        target = archive.with_name(name)
        if source.is_dir() and target.is_dir():
            shutil.copytree(source, target, dirs_exist_ok=True)
        else:
            os.replace(source, target)
    return str(target)


def _get_unique_endpoints(trainer_endpoints: Sequence[str]) -> set[str]:
    """One endpoint for each host."""
    return set(
        {each.partition(":")[0]: each for each in sorted(trainer_endpoints, reverse=True)}.values()
    )


def get_path_from_url(
    url: str,
    root_dir: str,
    md5sum: str | None = None,
    check_exist: bool = True,
    decompress: bool = True,
    method: Hint[str] = "get",
) -> str:
    """Download a file unless it is there already, and unpack it if it is an archive."""
    path = download(url, root_dir, md5sum, again=not check_exist)
    return (
        _decompress(path)
        if decompress and (tarfile.is_tarfile(path) or zipfile.is_zipfile(path))
        else path
    )


@export
def get_weights_path_from_url(url: str, md5sum: str | None = None) -> str:
    return get_path_from_url(url, WEIGHTS_HOME, md5sum)


def dataset_file(
    path: str | None, url: str, md5sum: str, name: str, may_download: bool = True
) -> str:
    """The user's file, or else the download in the dataset cache."""
    if path is not None:
        require(os.path.exists(path), f"{path} does not exist", FileNotFoundError)
        return path
    require(
        may_download,
        f"give the path of {os.path.basename(url)}, or pass download=True",
        AssertionError,
    )
    return download(url, os.path.join(DATA_HOME, name), md5sum)
