"""Plant one fault at a time in a copy of the source, and see that the tests catch it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent


class Fault(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str
    tests: str
    """Arguments for pytest. They only save time: any test may catch the fault."""


FAULTS = [
    Fault(
        "a kernel loses its whole gradient",
        "tensor/math/elementwise.py",
        'unary("sin", jnp.sin,',
        'unary("sin", lambda x: jnp.sin(lax.stop_gradient(x)),',
        "tensor/test_math.py -k sin",
    ),
    Fault(
        "an op is left off the tape",
        "tensor/math/elementwise.py",
        'unary("cos", jnp.cos, "The cosine.",',
        'unary("cos", jnp.cos, "The cosine.", differentiable=False,',
        "tensor/test_math.py -k cos",
    ),
    Fault(
        "a kernel ignores an attribute",
        "tensor/linalg/products.py",
        "y.mT if transpose_y and y.ndim > 1 else y",
        "y",
        "tensor/test_linalg.py -k matmul",
    ),
    Fault(
        "a norm's bias gets no gradient",
        "nn/functional/formulas.py",
        "y + bias.reshape(shape)",
        '__import__("jax").lax.stop_gradient(bias.reshape(shape)) + y',
        "nn/test_layers.py -k LayerNorm",
    ),
    Fault(
        "complex gradients are not conjugated",
        "_core/engine/pullback.py",
        "jnp.conj(value) if jnp.iscomplexobj(value) else value",
        "value",
        "tensor/test_math.py",
    ),
    Fault(
        "gradients that meet are not added",
        "_core/engine/tape.py",
        "add_gradients(arrived[edge], grad) if edge in arrived else grad",
        "grad",
        "core/test_random_programs.py",
    ),
    Fault(
        "a second backward pass replaces .grad",
        "_core/engine/gradients.py",
        "grad = add_gradients(held, grad)",
        "pass",
        "core/test_random_programs.py",
    ),
    Fault(
        "overwriting a saved tensor goes unnoticed",
        "_core/engine/writes.py",
        "target._version_cell()[0] += 1",
        "pass",
        "core/test_sharing.py",
    ),
    Fault(
        "a write does not reach the other views",
        "_core/engine/views.py",
        "        self.stamp += 1\n        if follows:",
        "        if follows:",
        "core/test_random_programs.py",
    ),
    Fault(
        "views keep their gradients from before a write",
        "_core/engine/views.py",
        "tensor._set_edge(fresh._live)",
        "pass",
        "core/test_random_programs.py",
    ),
    Fault(
        "a write through a transpose is not transposed back",
        "tensor/manipulation/shape.py",
        "_untransposed(new, perm)",
        "new.reshape(parent.shape)",
        "core/test_random_programs.py",
    ),
    Fault(
        "a recorded backward pass drops a gradient",
        "_core/deferred/recorded_backward.py",
        "if edge in slots:",
        "if False:",
        "nn/test_layers.py -k Loss",
    ),
    Fault(
        "a failed step keeps its later writes",
        "_core/deferred/recording.py",
        "holder._restore(arrays[old] if type(old) is int else old)",
        "pass",
        "core/test_interruptions.py",
    ),
    Fault(
        "signals do not wait",
        "_core/base/signals.py",
        "self._holding = True",
        "pass",
        "core/test_interruptions.py -k signal",
    ),
    Fault(
        "a graph drops its writes",
        "_core/graph/graph.py",
        "self.written[holder] = self._operand(value)",
        "self.written[holder] = self.captured.get(holder) or self._operand(value)",
        "nn/test_layers.py -k BatchNorm",
    ),
]


def is_caught(fault: Fault) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        for part in ("paddle_jax", "tests"):
            shutil.copytree(ROOT / part, Path(folder, part))
        shutil.copy(ROOT / "pyproject.toml", folder)
        file = Path(folder, "paddle_jax", fault.file)
        source = file.read_text(encoding="utf-8")
        if source.count(fault.right) != 1:
            sys.exit(f"{fault.file} should have {fault.right!r} once")
        file.write_text(source.replace(fault.right, fault.wrong), encoding="utf-8")
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-xq", "--tb=no", *f"tests/{fault.tests}".split()],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": folder},
            capture_output=True,
            text=True,
        )
    failed = [line for line in done.stdout.splitlines() if line.startswith("FAILED")]
    print(f"{fault.name}: {failed[0] if failed else 'NOT CAUGHT'}", flush=True)
    return bool(failed)


if __name__ == "__main__":
    caught = sum(map(is_caught, FAULTS))
    print(f"{caught} of {len(FAULTS)} faults were caught")
    sys.exit(caught < len(FAULTS))
