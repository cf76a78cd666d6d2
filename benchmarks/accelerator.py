"""The op tables, the scripts for GPUs and the workloads on the default device, as one report."""

import os
import subprocess
import sys

from run import HERE, NAMES, OURS, head, measure, show

os.environ["PADDLE_JAX_AS_GPU"] = "1"
subprocess.run([sys.executable, "-m", "paddle_jax", "info"], check=True)
status = 0
for title, selection in {
    "The op tables, against the host": ["-m", "op_table", "tests"],
    "Scripts for GPUs": ["tests/accelerators/scripts_for_gpus.py"],
}.items():
    print(f"\n## {title}\n", flush=True)
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", *selection]
    status |= subprocess.run(command, cwd=HERE.parent).returncode

print("\n## Training steps")
head("workload", "plain JAX, ms", "eager, ms", "compiled, ms", "compiled, of plain JAX's speed")
for name in sys.argv[1:] or NAMES:
    runs = [measure(HERE / "plain_jax.py", name)]
    runs += [measure(*OURS, HERE / "workloads.py", name, mode) for mode in ("eager", "step")]
    times = [each["seconds"] * 1e3 for each in runs]
    show(name, *(f"{each:.2f}" for each in times), f"{times[0] / times[2]:.0%}")
sys.exit(status)
