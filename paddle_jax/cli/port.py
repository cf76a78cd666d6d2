"""`paddle-jax port`: write a model as Flax source, and run that beside the original."""

from __future__ import annotations

import argparse
import importlib.util
import json
from pathlib import Path

from ..port.package import FILES
from .factories import add_factory, built


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Write a model as a package of Flax NNX source with its weights, and run that beside the "
        "original. Exits with 1 if they differ, or if some code has no translation."
    )
    add_factory(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the package")
    parser.add_argument(
        "--force",
        action="store_true",
        help=f"replace {', '.join(FILES)} in a folder that has files",
    )
    parser.add_argument(
        "--tolerance",
        type=float,
        default=1e-3,
        help="the largest difference allowed, as a share of the largest value (default: 0.001)",
    )


def run(options: argparse.Namespace) -> int:
    folder = options.out.resolve()
    if folder.exists() and not folder.is_dir():
        options.parser.error(f"{options.out} is not a folder")
    if folder.exists() and any(folder.iterdir()) and not options.force:
        options.parser.error(f"{options.out} has files: choose another folder, or add --force")
    if importlib.util.find_spec("flax") is None:
        options.parser.error("it needs Flax: pip install 'paddle-jax[flax]'")
    from ..port.porting import port

    outcome = port(lambda: built(options), folder, options.tolerance)
    if options.json:
        found = {key: [e._asdict() for e in each] for key, each in outcome._asdict().items()}
        print(json.dumps(found | {"failures": outcome.failures}, indent=2))
    else:
        for each in outcome.problems:
            kind = "left out" if each.is_unreached else "cannot translate"
            print(f"{each.file}:{each.line}: {kind}: {each.reason}")
        for trial in outcome.trials:
            print(f"{trial.name}: the largest difference is {trial.difference:.2g}")
        print(f"wrote {options.out}", *outcome.failures, sep=", but ")
    return int(bool(outcome.failures))
