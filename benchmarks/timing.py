"""How every benchmark is timed."""

import json
import math
import os
import resource
import statistics
import time

JOB_STEPS = 100
STARTED = "BENCHMARK_STARTED"
"""The variable with the time at which the process was started, if a whole job is wanted."""


def medians(*functions, seconds=2.0):
    """The median seconds of each function. They take turns, so that noise reaches all alike."""
    times = [[] for _ in functions]
    while len(times[0]) < 5 or sum(times[0]) < seconds:
        for function, taken in zip(functions, times, strict=True):
            start = time.perf_counter()
            function()
            taken.append(time.perf_counter() - start)
    return [statistics.median(each) for each in times]


def peak_mib():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def report(step, settle=0):
    """Print the seconds of a job and of a steady step, and the peak memory."""
    settled = time.time() + settle
    for _ in range(JOB_STEPS if STARTED in os.environ else 3):
        step()
    job = time.time() - float(os.environ.get(STARTED, math.nan))
    while time.time() < settled:
        step()
    print(json.dumps({"seconds": medians(step)[0], "job": job, "mib": peak_mib()}))
