"""`paddle-jax compare`: one model under real Paddle and here, layer by layer."""

from __future__ import annotations

import argparse
import collections
import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .alias import ROOT, environment_without_alias

_PROBE = str(Path(__file__).with_name("probe.py"))


def _shape(text: str) -> list[int]:
    return [int(size) for size in text.split(",")]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Run a model in evaluation mode under real Paddle and here, on the same weights and "
        "inputs. Exits with 1 if a layer diverges, and with 2 if either run fails."
    )
    parser.add_argument(
        "factory", metavar="MODULE:FACTORY", help="returns a Layer, or (layer, inputs)"
    )
    parser.add_argument(
        "--paddle-python", required=True, metavar="PYTHON", help="a Python with real Paddle"
    )
    parser.add_argument(
        "--input",
        action="append",
        default=[],
        type=_shape,
        metavar="2,3,32,32",
        help="the shape of a random float32 input; repeat it for more",
    )
    parser.add_argument(
        "--tolerance",
        type=float,
        default=1e-3,
        help="the largest difference allowed, as a share of the largest value (default: 0.001)",
    )


def difference(theirs: Any, ours: Any) -> float:
    """The largest difference as a share of the largest value; infinite if they are unlike."""
    if theirs is None or ours is None or theirs.shape != ours.shape or theirs.dtype != ours.dtype:
        return math.inf
    theirs, ours = (each.astype(np.result_type(each, np.float64)) for each in (theirs, ours))
    finite = np.isfinite(theirs)
    if (
        not np.array_equal(theirs[~finite], ours[~finite], equal_nan=True)
        or not np.isfinite(ours[finite]).all()
    ):
        return math.inf
    return float(
        np.abs(theirs[finite] - ours[finite]).max(initial=0)
        / max(np.abs(theirs[finite]).max(initial=0), 1e-30)
    )


def differences(theirs: Mapping[str, Any], ours: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    """For each layer, in order of finishing, its "output" and "gradient" differences."""
    groups = collections.defaultdict(list)
    for key in theirs:
        groups[tuple(key.split("|")[:2])].append(key)
    layers: dict[str, dict[str, float]] = {}
    for (kind, layer), keys in groups.items():
        # A fused layer need not call the sublayers that Paddle's calls.
        if kind == "output" and not any(key in ours for key in keys):
            continue
        if all(key in ours and ours[key].shape == theirs[key].shape for key in keys):
            # Together, because a gradient that is zero in theory has no scale of its own.
            found = difference(
                *(np.concatenate([side[key].ravel() for key in keys]) for side in (theirs, ours))
            )
        else:
            found = math.inf
        layers.setdefault(layer, {})[kind] = found
    return layers


def first_divergence(
    layers: Mapping[str, Mapping[str, float]], tolerance: float
) -> tuple[str, str] | None:
    """Outputs are searched forwards, and then gradients backwards, as they are computed."""
    order = [(name, "output") for name in layers] + [
        (name, "gradient") for name in reversed(list(layers))
    ]
    return next(
        ((name, kind) for name, kind in order if layers[name].get(kind, 0) > tolerance), None
    )


def run(options: argparse.Namespace) -> int:
    if ":" not in options.factory:
        options.parser.error(f"expected MODULE:FACTORY, got {options.factory}")
    if not shutil.which(options.paddle_python):
        options.parser.error(f"cannot run {options.paddle_python}")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for name, python in (
            ("Paddle", [options.paddle_python]),
            (ROOT, [sys.executable, "-m", ROOT]),
        ):
            output = f"{folder}/{name}.npz"
            done = subprocess.run(
                [
                    *python,
                    _PROBE,
                    options.factory,
                    json.dumps(options.input),
                    f"{folder}/shared",
                    output,
                ],
                env=environment_without_alias(),
                capture_output=True,
                text=True,
                errors="replace",
            )
            if done.returncode:
                print(f"{done.stderr}\nThe model failed under {name}.", file=sys.stderr)
                return 2
            with np.load(output) as arrays:
                results.append(dict(arrays))
    layers = differences(*results)
    first = first_divergence(layers, options.tolerance)
    if options.json:
        rows = [
            {"layer": name}
            | {kind: value if math.isfinite(value) else None for kind, value in found.items()}
            for name, found in layers.items()
        ]
        print(
            json.dumps(
                {"layers": rows, "first_divergence": first and {"layer": first[0], "in": first[1]}},
                indent=2,
            )
        )
    else:
        width = max(map(len, layers), default=5)
        print(f"{'layer':{width}} {'output':>9} {'gradient':>9}")
        for name, found in layers.items():
            print(
                f"{name:{width}}",
                *(
                    f"{found[kind]:9.1e}" if kind in found else " " * 9
                    for kind in ("output", "gradient")
                ),
            )
        print(
            f"First divergence: the {first[1]} of {first[0]}."
            if first
            else f"All layers agree within {options.tolerance}."
        )
    return int(first is not None)
