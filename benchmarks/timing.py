"""How every benchmark is timed."""

import json
import resource
import statistics
import time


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
    start = time.perf_counter()
    for _ in range(3):
        step()
    warm_up = time.perf_counter() - start
    while time.perf_counter() < start + warm_up + settle:
        step()
    print(json.dumps({"seconds": medians(step)[0], "warm_up": warm_up, "mib": peak_mib()}))
