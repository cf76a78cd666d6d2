"""The StableHLO export: one .npz with a manifest, a serialized `jax.export`, and the state."""

from __future__ import annotations

import functools
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .._core.base.dtype import as_dtype
from .._core.base.errors import unsupported
from .._core.base.faults import Checked, Report, collect_faults, forward_faults
from .._core.base.place import for_any_platform
from .._core.base.spec import Spec, spec_of
from .._core.engine.dispatch import apply
from .._core.engine.op import Op
from .._core.engine.tensor import Tensor
from .._core.graph.block import fold_key
from .._core.graph.plan import Plan
from .._core.graph.variable import Variable
from .._core.random.generator import key_data, next_key
from .frozen import Frozen

FORMAT_VERSION = 1
KEY = "random_key"
"""The entry of the state that random ops draw from, if there are any."""
_WHAT = "a StableHLO export of this model"
_PLATFORMS = ("cpu", "cuda", "rocm", "tpu")


def as_function(frozen: Frozen, reports: list[Any], what: str = _WHAT) -> Callable[..., Any]:
    """(state, *inputs) to (outputs, the status of the faults that it puts in `reports`)."""
    keys = [node.outputs[0] for node in frozen.nodes if node.op.name == "random_key"]
    plan = Plan(
        [node for node in frozen.nodes if node.op.name != "random_key"],
        frozen.outputs,
        differentiable=True,
    )
    if not plan.traceable:
        culprits = sorted(
            {
                node.op.name
                for node in plan.nodes
                if node.op.traits.host or not all(each.needs_no_data for each in node.op.late)
            }
        )
        raise unsupported(what, f"{', '.join(culprits)} needs values on the host")

    def model(state: dict[str, Any], *inputs: Any) -> Any:
        values = dict(zip(frozen.inputs.values(), inputs, strict=True))
        values |= {stored.variable: state[name] for name, stored in frozen.state.items()}
        values |= {key: fold_key.function(state[KEY], count) for count, key in enumerate(keys)}
        with collect_faults() as faults:
            outputs = plan.run([values[each] for each in plan.inputs], Op.inline)
        reports[:] = faults.reports
        return [jnp.asarray(each) for each in outputs], jnp.concatenate(
            [jnp.zeros((0, 2), int), *faults.rows]
        ).astype(np.int32)

    return model


def signatures(inputs: Sequence[Variable]) -> Iterator[list[jax.ShapeDtypeStruct]]:
    """The inputs with symbolic sizes: all independent, then with more and more of them equal."""
    tried = []
    for pattern in ("size_{0}_{1}", "batch", "size_{1}"):
        texts = [
            ",".join(
                str(size)
                if size >= 0
                else (pattern if axis == 0 or pattern != "batch" else "size_{0}_{1}").format(
                    at, axis
                )
                for axis, size in enumerate(each.shape)
            )
            for at, each in enumerate(inputs)
        ]
        scope = jax.export.SymbolicScope()
        if texts not in tried:
            tried.append(texts)
            yield [
                jax.ShapeDtypeStruct(jax.export.symbolic_shape(text, scope=scope), each.dtype)
                for text, each in zip(texts, inputs, strict=True)
            ]


def first_that_works(
    attempt: Callable[[Any], Any], choices: Iterable[Any], what: str = _WHAT
) -> Any:
    for choice in choices:
        try:
            return attempt(choice)
        except (
            TypeError,
            ValueError,
            NotImplementedError,
            jax.errors.InconclusiveDimensionOperation,
        ) as error:
            failure = error
    raise unsupported(
        what,
        f"{str(failure).splitlines()[0]} (fixed sizes in input_spec may help)",
    ) from failure


def archive(frozen: Frozen) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest, and the arrays of the file."""
    reports: list[Any] = []
    function = jax.jit(as_function(frozen, reports))
    state = {name: stored.array for name, stored in frozen.state.items()}
    if any(node.op.name == "random_key" for node in frozen.nodes):
        state[KEY] = key_data(0)
    abstract = {name: spec_of(array).abstract() for name, array in state.items()}

    def export_for(inputs: Any) -> Any:
        function.eval_shape(abstract, *inputs)
        # A few ops lower to library calls that only the installed backend knows.
        return first_that_works(
            lambda platforms: jax.export.export(function, platforms=platforms)(abstract, *inputs),
            (_PLATFORMS, None),
        )

    with jax.enable_x64(True), for_any_platform(True):
        exported = first_that_works(export_for, signatures(list(frozen.inputs.values())))
        order, program = first_that_works(
            lambda order: (order, exported.serialize(vjp_order=order)), (1, 0)
        )
    errors = [each.error(each.message) for each in reports]
    manifest = {
        "version": FORMAT_VERSION,
        "jax": jax.__version__,
        "inputs": {name: [each.shape, each.dtype.name] for name, each in frozen.inputs.items()},
        "outputs": len(frozen.outputs),
        "state": {name: array.dtype.name for name, array in state.items()},
        "trainable": [name for name, stored in frozen.state.items() if stored.trainable],
        "differentiable": bool(order),
        "faults": [[type(each).__name__, str(each)] for each in errors],
    }
    return manifest, {"program": np.frombuffer(program, np.uint8)} | {
        f"state/{name}": array for name, array in state.items()
    }


def write(path: Path, manifest: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    with path.open("wb") as file:
        np.savez(file, manifest=np.array(json.dumps(manifest)), **arrays)


class Archive:
    """An export that has been read, as a function of its state and inputs."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with np.load(path) as entries:
                self.manifest = manifest = json.loads(entries["manifest"].item())
                if manifest["version"] > FORMAT_VERSION:
                    raise unsupported(
                        f"version {manifest['version']} of the format, which {path} has",
                        "upgrade paddle-jax",
                    )
                self._program = bytearray(entries["program"])
                self.arrays = {
                    name: entries[f"state/{name}"].view(as_dtype(dtype).np)
                    for name, dtype in manifest["state"].items()
                    if name != KEY
                }
        except (zipfile.BadZipFile, EOFError, KeyError, ValueError) as error:
            raise ValueError(
                f"{path} is cut short or damaged ({error}). Export it again."
            ) from None
        self.inputs = {
            name: Spec(tuple(shape), as_dtype(dtype).np)
            for name, (shape, dtype) in manifest["inputs"].items()
        }

    @functools.cached_property
    def _exported(self) -> Any:
        return jax.export.deserialize(self._program)

    def why_unreadable(self) -> str:
        """Empty if this JAX reads the program. JAX promises that for six months."""
        try:
            self._exported.mlir_module()
        except Exception as error:  # MLIR, flatbuffers and JAX each have errors of their own.
            writer = self.manifest.get("jax", "(its version is not recorded)")
            return (
                f"JAX {jax.__version__} cannot read the program in {self._path}, which JAX "
                f"{writer} wrote: {str(error).strip():.200}."
            )
        return ""

    @functools.cached_property
    def _op(self) -> Op:
        exported = self._exported
        names = list(self.manifest["state"])
        reports = tuple(
            Report(_EXCEPTIONS.get(kind, RuntimeError), message)
            for kind, message in self.manifest["faults"]
        )

        def call(*values: Any) -> Any:
            outputs, status = exported.call(
                dict(zip(names, values, strict=False)), *values[len(names) :]
            )
            return (
                forward_faults(Checked(outputs, status.astype(int), reports))
                if reports
                else outputs
            )

        return Op("stablehlo", call, composite=True, differentiable=self.manifest["differentiable"])

    def __call__(self, state: Mapping[str, Tensor], inputs: Sequence[Tensor]) -> list[Tensor]:
        operands = [next_key() if name == KEY else state[name] for name in self.manifest["state"]]
        return list(apply(self._op, [*operands, *inputs]))


_EXCEPTIONS = {each.__name__: each for each in (ValueError, IndexError, TypeError, AssertionError)}
