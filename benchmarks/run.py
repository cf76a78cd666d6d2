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
from pathlib import Path

import cold
import numpy as np

HERE = Path(__file__).parent
NAMES = "mlp lenet resnet18 mobilenet transformer lstm pinn".split()
SERVED = ["resnet50", "mobilenet_v3_small", "generation"]
OURS = ("-m", "paddle_jax", "--no-compile-cache")
MISSING = dict.fromkeys(["seconds", "warm_up", "mib"], math.nan)
CORES = str(os.cpu_count())
PADDLE_SETTINGS = [
    ("eager", "1", "0"),
    ("eager", CORES, "0"),
    ("model", CORES, "0"),
    ("model", CORES, "1"),
]
TIMES = ["Paddle", "PyTorch", "plain JAX", "eager", "compiled"]
COSTS = ["first three steps, s", "peak memory over Paddle's"]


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


def row(name):
    script = HERE / "workloads.py"
    tried = [
        measure(script, name, mode, OMP_NUM_THREADS=threads, FLAGS_use_onednn=onednn)
        for mode, threads, onednn in PADDLE_SETTINGS
    ]
    theirs = tried[np.nanargmin([each["seconds"] for each in tried])]
    eager, compiled = (measure(*OURS, script, name, mode) for mode in ("eager", "step"))
    torch = measure(
        HERE / "pytorch.py", name, python=os.environ.get("TORCH_PYTHON", sys.executable)
    )
    runs = theirs, torch, measure(HERE / "plain_jax.py", name), eager, compiled
    costs = compiled["warm_up"], max(eager["mib"], compiled["mib"]) / theirs["mib"]
    return dict(
        zip(TIMES + COSTS, [*(each["seconds"] * 1e3 for each in runs), *costs], strict=True)
    )


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def serving():
    show("inference", "Paddle, ms", "paddle_jax, ms", "speed over Paddle's")
    show(*["---"] * 4)
    with tempfile.TemporaryDirectory() as folder:
        for name in SERVED:
            script = HERE / "serving.py", name, folder
            theirs, ours = (measure(*runner, *script)["seconds"] * 1e3 for runner in ((), OURS))
            show(name, f"{theirs:.1f}", f"{ours:.1f}", f"{theirs / ours:.2f}")


def draw(rows, jobs, path):
    import matplotlib.pyplot as plt

    figure, (steps, whole) = plt.subplots(
        1, 2, figsize=(11, 4.5), layout="constrained", width_ratios=(3, 2)
    )
    for at, column in enumerate(TIMES[1:]):
        ratios = [each["Paddle"] / each[column] for each in rows.values()]
        label = f"paddle_jax, {column}" if at > 1 else column
        steps.bar(np.arange(len(rows)) + (at - 1.5) / 5, ratios, 1 / 5, label=label)
    steps.axhline(1, color="black", linewidth=1)
    steps.set_xticks(range(len(rows)), list(rows), rotation=25, ha="right")
    steps.set(title="Steady training steps", ylabel="speed over Paddle's (below 1 is slower)")
    steps.legend()
    whole.barh(list(jobs), [theirs / ours for theirs, ours in jobs.values()], color="C2")
    whole.axvline(1, color="black", linewidth=1)
    whole.invert_yaxis()
    whole.set(title="From a cold start", xlabel="speed over Paddle's")
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*NAMES, "serving", "cold", "overheads"])
    names, rows = parser.parse_args().names, {}
    show("workload", *(f"{each}, ms" for each in TIMES), *COSTS)
    show(*["---"] * (1 + len(TIMES + COSTS)))
    for name in filter(NAMES.__contains__, names):
        rows[name] = row(name)
        show(name, *("" if math.isnan(each) else f"{each:.1f}" for each in rows[name].values()))
    if "serving" in names:
        serving()
    if "cold" in names:
        jobs = cold.table()
        if len(rows) == len(NAMES):
            draw(rows, jobs, HERE.parent / "docs" / "speed.png")
    if "overheads" in names:
        subprocess.run(
            [sys.executable, *OURS, "--compile", "always", HERE / "overheads.py"], check=True
        )
