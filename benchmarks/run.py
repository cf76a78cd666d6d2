"""Time the workloads beside real Paddle and plain JAX, and draw the chart: nox -s benchmarks"""

import argparse
import json
import math
import os
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

HERE = Path(__file__).parent
NAMES = "mlp lenet resnet18 mobilenet transformer lstm pinn resnet50_inference generation".split()
OURS = ("-m", "paddle_jax")


def measure(*arguments, **variables):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        print(done.stderr[-300:], file=sys.stderr)
        return math.nan
    return json.loads(done.stdout.splitlines()[-1])["seconds"] * 1e3


def row(name):
    script, threads = HERE / "workloads.py", {"OMP_NUM_THREADS": str(os.cpu_count())}
    compiled = name != "generation"
    settings = [("eager", "0"), *([("model", "1")] if compiled else [])]
    return {
        "Paddle": np.nanmin(
            [
                measure(script, name, mode, FLAGS_use_onednn=onednn, **threads)
                for mode, onednn in settings
            ]
        ),
        "plain JAX": measure(HERE / "plain_jax.py", name) if compiled else math.nan,
        "eager": measure(*OURS, script, name, "eager"),
        "compiled": measure(*OURS, script, name, "step") if compiled else math.nan,
    }


def draw(rows, path):
    figure, axes = plt.subplots(figsize=(8, 4), layout="constrained")
    columns = ["plain JAX", "eager", "compiled"]
    for at, column in enumerate(columns):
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
    parser.add_argument("names", nargs="*", default=[*NAMES, "overheads"])
    names, rows = parser.parse_args().names, {}
    print("| ms | Paddle | plain JAX | eager | compiled |\n|---|---|---|---|---|")
    for name in filter(NAMES.__contains__, names):
        rows[name] = row(name)
        print(
            "|",
            " | ".join(
                [name, *("" if math.isnan(each) else f"{each:.1f}" for each in rows[name].values())]
            ),
            "|",
            flush=True,
        )
    if len(rows) == len(NAMES):
        draw(rows, HERE.parent / "docs" / "speed.png")
    if "overheads" in names:
        subprocess.run(
            [sys.executable, *OURS, "--no-compile-cache", HERE / "overheads.py"], check=True
        )
