"""Time the workloads beside real Paddle and plain JAX, and draw the chart: nox -s benchmarks"""

import argparse
import json
import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
NAMES = "mlp lenet resnet18 mobilenet transformer lstm pinn resnet50_inference".split()
OURS = ("-m", "paddle_jax", "--no-compile-cache")
MISSING = dict.fromkeys(["seconds", "warm_up", "mib"], math.nan)
CORES = str(os.cpu_count())
PADDLE_SETTINGS = [
    ("eager", "1", "0"),
    ("eager", CORES, "0"),
    ("model", CORES, "0"),
    ("model", CORES, "1"),
]
TIMES = ["Paddle", "plain JAX", "eager", "compiled"]
COSTS = ["first three steps, s", "peak memory over Paddle's"]


def measure(*arguments, **variables):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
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
    runs = theirs, measure(HERE / "plain_jax.py", name), eager, compiled
    costs = compiled["warm_up"], max(eager["mib"], compiled["mib"]) / theirs["mib"]
    return dict(
        zip(TIMES + COSTS, [*(each["seconds"] * 1e3 for each in runs), *costs], strict=True)
    )


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def draw(rows, path):
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(8, 4), layout="constrained")
    for at, column in enumerate(TIMES[1:]):
        ratios = [each["Paddle"] / each[column] for each in rows.values()]
        axes.bar(
            np.arange(len(rows)) + (at - 1) / 4,
            ratios,
            1 / 4,
            label=f"paddle_jax, {column}" if at else column,
        )
    axes.axhline(1, color="black", linewidth=1)
    axes.set_xticks(range(len(rows)), list(rows), rotation=25, ha="right")
    axes.set_ylabel("speed over Paddle's (below 1 is slower)")
    axes.legend()
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*NAMES, "cold", "overheads"])
    names, rows = parser.parse_args().names, {}
    show("workload", *(f"{each}, ms" for each in TIMES), *COSTS)
    show(*["---"] * (1 + len(TIMES + COSTS)))
    for name in filter(NAMES.__contains__, names):
        rows[name] = row(name)
        show(name, *("" if math.isnan(each) else f"{each:.1f}" for each in rows[name].values()))
    if len(rows) == len(NAMES):
        draw(rows, HERE.parent / "docs" / "speed.png")
    if "cold" in names:
        subprocess.run([sys.executable, HERE / "cold.py"], check=True)
    if "overheads" in names:
        subprocess.run(
            [sys.executable, *OURS, "--compile", "always", HERE / "overheads.py"], check=True
        )
