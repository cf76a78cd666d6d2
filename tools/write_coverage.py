"""Write docs/coverage.md from the code. It needs the `oracle` extra, for Paddle's own names."""

import importlib
from pathlib import Path

import paddle

import paddle_jax
from paddle_jax.cli.scan import verdict
from paddle_jax.operators.table import LEGACY, OPERATORS

NAMESPACES = """. Tensor amp audio audio.features audio.functional autograd callbacks
    compat device distributed
    distributed.fleet distribution fft geometric incubate incubate.autograd incubate.nn
    incubate.nn.functional inference io jit linalg metric nn nn.functional nn.initializer nn.utils
    optimizer optimizer.lr profiler quantization regularizer signal sparse sparse.nn
    sparse.nn.functional static static.nn text utils vision.datasets vision.models vision.ops
    vision.transforms""".split()
PAGE = Path(__file__).parent.parent / "docs" / "coverage.md"
HEAD = f"""# Coverage

The public names of Paddle {paddle_jax.__version__}, and those that paddle_jax lacks or refuses.
`python tools/write_coverage.py` writes this table. `paddle-jax scan PATH` checks your own code.

The operator table behind `_C_ops`, `OpTest` and exported models has {len(OPERATORS)} operators and
{len(LEGACY)} legacy op types.

| Namespace | Implemented | Lacking |
|---|---|---|
"""


def row(namespace):
    path = f"paddle.{namespace}".rstrip(".")
    names = sorted(
        {
            name
            for name in (
                dir(paddle.Tensor)
                if namespace == "Tensor"
                else importlib.import_module(path).__all__
            )
            if name[0] != "_"
        }
    )
    lacking = [name for name in names if (verdict(f"{path}.{name}") or ["differs"])[0] != "differs"]
    return (
        f"| `{path}` | {len(names) - len(lacking)} of {len(names)} | "
        f"{', '.join(f'`{name}`' for name in lacking)} |\n"
    )


def page():
    """The names, and then the measured part as it stands."""
    _, heading, measured = PAGE.read_text().partition("\n## ")
    return HEAD + "".join(map(row, NAMESPACES)) + heading + measured


if __name__ == "__main__":
    PAGE.write_text(page())
