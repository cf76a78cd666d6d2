"""Time the workloads beside Paddle, PyTorch and plain JAX, and draw the chart.

nox -s benchmarks. TORCH_PYTHON names the interpreter with PyTorch, if that is another one.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cold
import numpy as np
from timing import JOB_STEPS, STARTED

HERE = Path(__file__).parent
NAMES = "mlp lenet resnet18 mobilenet transformer lstm pinn".split()
SERVED = ["resnet50", "mobilenet_v3_small", "generation"]
OURS = ("-m", "paddle_jax", "--no-compile-cache")
MISSING = dict.fromkeys(["seconds", "job", "mib"], math.nan)
CORES = str(os.cpu_count())
PADDLE_SETTINGS = [
    ("eager", "1", "0"),
    ("eager", CORES, "0"),
    ("model", CORES, "0"),
    ("model", CORES, "1"),
]
MODES = {"eager": "eager", "`to_static(model)`": "model", "`to_static(step)`": "step"}
RUNNERS = ["Paddle", "PyTorch", "plain JAX", *MODES]
TABLES = [
    ("a step, ms", "seconds", 1e3, 1),
    (f"{JOB_STEPS} steps, s", "job", 1, 1),
    ("peak memory, MiB", "mib", 1, 0),
]


def measure(*arguments, python=sys.executable, **variables):
    done = subprocess.run(
        [python, *map(str, arguments)],
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        print(done.stderr[-300:], file=sys.stderr)
        return MISSING
    return MISSING | json.loads(done.stdout.splitlines()[-1])


def job(*arguments, **options):
    return measure(*arguments, **options, **{STARTED: str(time.time())})


def runs_of(name):
    """One run for each of RUNNERS. Paddle's has the settings that give its fastest step."""
    script = HERE / "workloads.py"

    def in_paddle(how, mode, threads, onednn):
        return how(script, name, mode, OMP_NUM_THREADS=threads, FLAGS_use_onednn=onednn)

    tried = [in_paddle(measure, *each)["seconds"] for each in PADDLE_SETTINGS]
    runs = [
        in_paddle(job, *PADDLE_SETTINGS[np.nanargmin(tried)]),
        job(HERE / "pytorch.py", name, python=os.environ.get("TORCH_PYTHON", sys.executable)),
        job(HERE / "plain_jax.py", name),
        *(job(*OURS, script, name, mode) for mode in MODES.values()),
    ]
    return dict(zip(RUNNERS, runs, strict=True))


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def head(*cells):
    print()
    show(*cells)
    show(*["---"] * len(cells))


def training(rows):
    for title, figure, scale, digits in TABLES:
        head(title, *RUNNERS)
        for name, runs in rows.items():
            show(name, *(f"{each[figure] * scale:.{digits}f}" for each in runs.values()))


def serving():
    head("inference", "Paddle, ms", "paddle_jax, ms", "speed over Paddle's")
    with tempfile.TemporaryDirectory() as folder:
        for name in SERVED:
            script = HERE / "serving.py", name, folder
            turns = [
                [measure(*runner, *script)["seconds"] * 1e3 for runner in ((), OURS)]
                for _ in range(cold.RUNS)
            ]
            theirs, ours = np.median(turns, 0)
            show(name, f"{theirs:.1f}", f"{ours:.1f}", f"{theirs / ours:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*NAMES, "serving", "cold", "overheads"])
    names = parser.parse_args().names
    if rows := {name: runs_of(name) for name in NAMES if name in names}:
        training(rows)
    if len(rows) == len(NAMES):
        import chart  # Only this needs matplotlib.

        chart.draw(rows, HERE.parent / "docs" / "speed.png")
    if "serving" in names:
        serving()
    if "cold" in names:
        cold.table()
    if "overheads" in names:
        subprocess.run(
            [sys.executable, *OURS, "--compile", "always", HERE / "overheads.py"], check=True
        )
