"""Time short jobs from a cold start, beside real Paddle. Both sides have their default settings."""

import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SCRIPT = Path(__file__).with_name("short_jobs.py")
OURS = ("-m", "paddle_jax", "--no-compile-cache")
RUNS = 3


def inside(name, *runner):
    """The seconds that the job measures itself."""
    done = subprocess.run([sys.executable, *runner, SCRIPT, name], capture_output=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def outside(copies, *runner):
    """The seconds from start to exit, for so many whole jobs at once."""
    start = time.perf_counter()
    with ThreadPoolExecutor(copies) as pool:
        list(pool.map(lambda _: inside("whole", *runner), range(copies)))
    return {"start to exit": time.perf_counter() - start}


def compare(label, measure, argument, *options):
    """The sides take turns, so that noise reaches both alike."""
    runs = [(measure(argument), measure(argument, *OURS, *options)) for _ in range(RUNS)]
    for part in runs[0][0]:
        theirs, ours = (statistics.median(each[side][part] for each in runs) for side in (0, 1))
        print(f"| {label}, {part} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.2f} |", flush=True)


def table():
    print("\n| work | Paddle, s | paddle_jax, s | ratio |\n| --- | --- | --- | --- |")
    compare("a whole job", outside, 1)
    compare("a whole job under --fuse", outside, 1, "--fuse")
    compare("two whole jobs at once", outside, 2)
    for name in ("mobilenet_v3_small", "resnet18", "generation"):
        compare(name, inside, name)
