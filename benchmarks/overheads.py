"""What paddle_jax costs beyond JAX, each figure beside its target.

Run it with `paddle-jax --compile always`, so that both sides are in XLA.
"""

import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import paddle
import plain_jax
import workloads
from paddle import static
from timing import medians, peak_mib

from paddle_jax.interop import functionalize


def show(what, figure, target):
    print(f"| {what} | {figure} | {target} |", flush=True)


def repeated(function):
    return lambda: [function() for _ in range(200)]


def steady_memory():
    step = workloads.training("mlp", "step")
    peaks = [(all(step() for _ in range(count)), peak_mib())[1] for count in (500, 10_000)]
    show("Growth of peak memory over 10,000 steps", f"{peaks[1] - peaks[0]:.0f} MiB", "flat")


def dispatch():
    x, array, bare = paddle.ones([32, 32]), jnp.ones((32, 32)), jax.jit(jnp.multiply)
    ours, theirs = medians(repeated(lambda: x * x), repeated(lambda: bare(array, array)))
    show("A 32 x 32 multiply, over a cached `jax.jit` call", f"{ours / theirs:.2f}x", "2.5x")
    ours, theirs = medians(
        *(
            partial(subprocess.run, [sys.executable, "-c", f"import {name}"], check=True)
            for name in ("paddle_jax", "jax")
        )
    )
    show("`import paddle_jax`, beyond `import jax`", f"{ours - theirs:.2f} s", "0.5 s")


def chain(length):
    start, program = time.perf_counter(), static.Program()
    paddle.enable_static()
    with static.program_guard(program):
        y = static.data("x", [None, 4])
        for _ in range(length // 2):
            y = y.tanh() + 1.0
    paddle.disable_static()
    run = partial(static.Executor().run, program, {"x": np.ones((2, 4), "float32")}, [y])
    built = time.perf_counter()
    run()
    return run, f"{built - start:.2f} s and {time.perf_counter() - built:.1f} s"


def programs():
    run, bare, x = chain(2)[0], jax.jit(lambda x: jnp.tanh(x) + 1), np.ones((2, 4), "float32")
    ours, theirs = medians(repeated(run), repeated(lambda: np.array(bare(x))))
    show(
        "A warm `Executor.run`, beyond the jitted function",
        f"{(ours - theirs) / 200 * 1e6:.0f} µs",
        "100 µs",
    )
    for length in (1000, 10_000):
        show(f"Building and first running a Program of {length:,} ops", chain(length)[1], "linear")


def ported():
    for name in ("mlp", "transformer"):
        apply, params, state = functionalize(workloads.TRAINING[name]()[0])
        loss_of, batch = plain_jax.WORKLOADS[name]
        ours = plain_jax.classifying(
            lambda params, x, apply=apply, state=state: apply(params, state, x)[0]
        )
        steps = plain_jax.training(ours, batch, params), plain_jax.training(loss_of, batch)
        ours, theirs = medians(*steps, seconds=4)
        show(f"A functionalized {name} step, over plain JAX", f"{ours / theirs:.2f}x", "1.05x")


def large_tensors():
    for size in (10**6, 10**7):
        x, index = paddle.rand([size]), paddle.randint(0, size, [size])
        calls = {
            "sort": x.sort,
            "searchsorted": partial(paddle.searchsorted, x.sort(), x),
            "scatter": partial(paddle.scatter, x, index, x),
            "cumsum": x.cumsum,
            "unique": index.unique,
        }
        times = [
            min(timeit.repeat(lambda call=call: call().numpy(), number=1, repeat=2))
            for call in calls.values()
        ]
        show(
            f"{', '.join(calls)} of {size:,} elements",
            ", ".join(f"{each:.2f}" for each in times) + " s",
            "n log n",
        )


def checkpoints():
    measure = (
        "import paddle, resource as r, sys; paddle.ones([1]); before = "
        "r.getrusage(0).ru_maxrss; {}; "
        "print((r.getrusage(0).ru_maxrss - before) / 1024)"
    )
    for mib in (100, 1000):
        save = f"paddle.save({{str(i): paddle.ones([2**18]) for i in range({mib})}}, sys.argv[1])"
        with tempfile.TemporaryDirectory() as folder:
            peaks = [
                float(
                    subprocess.check_output(
                        [sys.executable, "-c", measure.format(code), f"{folder}/state"]
                    )
                )
                for code in (save, "paddle.load(sys.argv[1])")
            ]
        show(
            f"Peak memory to save and to load {mib} MiB, over the file",
            f"{peaks[0] / mib:.1f}x and {peaks[1] / mib:.1f}x",
            "2.5x",
        )


if __name__ == "__main__":
    print("| Measure | Figure | Target |\n|---|---|---|")
    for benchmark in (checkpoints, steady_memory, dispatch, programs, ported, large_tensors):
        benchmark()
