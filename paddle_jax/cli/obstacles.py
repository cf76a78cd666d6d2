"""`paddle-jax obstacles`: what keeps a model from running under `jax.jit`."""

from __future__ import annotations

import argparse
import json

from ..port.obstacles import obstacles
from .factories import add_factory, built


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Run a model, and list each branch on a value, shape that depends on the data and stray "
        "write, with its repair. Exits with 1 if there is one."
    )
    add_factory(parser)


def run(options: argparse.Namespace) -> int:
    found = obstacles(*built(options))
    if options.json:
        print(json.dumps({"obstacles": [each._asdict() for each in found]}, indent=2))
    else:
        for each in found:
            print(f"{each.file}:{each.line}: {each.kind}: {each.code}\n    {each.repair}")
        print(f"obstacles to jit: {len(found) or 'none'}")
    return int(bool(found))
