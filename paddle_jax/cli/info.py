"""`paddle-jax info`: versions, devices, when ops compile, and the compile cache."""

from __future__ import annotations

import argparse
import importlib.metadata
import json
import platform

import jax

from .._core.backends.tiers import setting
from ..version import full_version
from . import compile_cache


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Show versions, devices, when ops compile, and the compile cache."


def run(options: argparse.Namespace) -> int:
    cache = compile_cache.folder()
    found = compile_cache.entries(cache)
    report = {
        **{
            name: importlib.metadata.version(name)
            for name in ("paddle-jax", "jax", "jaxlib", "numpy")
        },
        "python": platform.python_version(),
        "paddle_api": full_version,
        "devices": [f"{each.platform}:{each.id} ({each.device_kind})" for each in jax.devices()],
        "compile": setting.compile,
        "cache_folder": str(cache),
        "cache_entries": len(found),
        "cache_bytes": sum(status.st_size for status, _ in found),
    }
    print(
        json.dumps(report, indent=2)
        if options.json
        else "\n".join(f"{key:14} {value}" for key, value in report.items())
    )
    return 0
