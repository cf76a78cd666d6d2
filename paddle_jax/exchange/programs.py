"""Exporting and loading static Programs."""

from __future__ import annotations

import io
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._core.base.errors import require, unsupported
from .._core.base.files import replacing
from .._core.base.hints import Hint
from .._core.base.residence import on_device
from .._core.base.spec import Spec, spec_of
from .._core.engine.dispatch import apply
from .._core.engine.op import Op
from .._core.engine.state import running, tracking
from .._core.engine.tensor import Tensor, wrap
from .._core.graph.variable import Variable
from ..framework.parameter import Parameter
from ..static.input import data
from ..static.program import Program, default_main_program, program_guard
from ..static.scope import global_scope
from .files import Function, load_model, paddles_model, save_model, translated
from .formats import interpreter_for, locate, read_arrays, write_arrays
from .frozen import Frozen, freeze


def _listed(values: Any, argument: str) -> list[Tensor]:
    found = list(values) if isinstance(values, list | tuple) else [values]
    require(
        all(isinstance(each, Tensor) for each in found),
        f"{argument} must hold Tensors of a Program",
        TypeError,
    )
    return found


def _frozen(
    feed_vars: Any, fetch_vars: Any, program: Program | None, with_values: bool = True
) -> Frozen:
    feeds, fetches = _listed(feed_vars, "feed_vars"), _listed(fetch_vars, "fetch_vars")
    tested = (program or default_main_program()).clone(for_test=True)
    value_of = global_scope().value_of if with_values else lambda tensor: tensor._value
    return freeze(
        tested,
        {each.name: tested.read(each) for each in feeds},
        [tested.read(each) for each in fetches],
        value_of,
    )


def normalize_program(program: Program, feed_vars: Any, fetch_vars: Any, **kwargs: Any) -> Program:
    """A copy for testing, with only the ops that lead from the feeds to the fetches."""
    require(
        isinstance(program, Program), f"expected a Program, got {type(program).__name__}", TypeError
    )
    pruned = program.clone(for_test=True)
    if not kwargs.get("skip_prune_program"):
        pruned.nodes, pruned.written = _frozen(feed_vars, fetch_vars, program, False).nodes, {}
    return pruned


def save_inference_model(
    path_prefix: str, feed_vars: Any, fetch_vars: Any, executor: Hint[Any] = None, **kwargs: Any
) -> None:
    """Export the part of `program=` (or the default one) that computes `fetch_vars`."""
    prefix = os.fspath(path_prefix)
    require(
        os.path.basename(prefix),
        f"path_prefix must end in a file prefix, got {prefix!r}",
        ValueError,
    )
    if kwargs.get("separate_parameters"):
        raise unsupported(
            "save_inference_model(separate_parameters=True)", "the parameters go in one file"
        )
    save_model(_frozen(feed_vars, fetch_vars, kwargs.get("program")), prefix)


def serialize_program(feed_vars: Any, fetch_vars: Any, **kwargs: Any) -> bytes:
    """The content of the .json file."""
    return translated(_frozen(feed_vars, fetch_vars, kwargs.get("program"), False))[0]


def serialize_persistables(
    feed_vars: Any, fetch_vars: Any, executor: Hint[Any], **kwargs: Any
) -> bytes:
    """The content of the .pdiparams file."""
    buffer = io.BytesIO()
    write_arrays(buffer, translated(_frozen(feed_vars, fetch_vars, kwargs.get("program")))[1])
    return buffer.getvalue()


def program_bytes(program: Any) -> bytes:
    """A whole Program for `paddle.save`. Its results are the values that no op reads."""
    read = {each for node in program.nodes for each in node.reads()}
    results = [each for node in program.nodes for each in node.outputs if each not in read]
    return translated(freeze(program, dict(program.feeds), results, lambda tensor: tensor._value))[
        0
    ]


def _on_host(function: Function, results: Sequence[Spec]) -> Function:
    """The function as one op, which calls it eagerly when the Program runs."""

    def call(state: Mapping[str, Tensor], inputs: Sequence[Tensor]) -> list[Tensor]:
        def run(*arrays: Any) -> list[Any]:
            with running(None), tracking(False):
                tensors = list(map(wrap, arrays))
                outputs = function(dict(zip(state, tensors, strict=False)), tensors[len(state) :])
                return [each._array() for each in outputs]

        like = list(map(Variable, results))
        op = Op("loaded_model", run, host=True, differentiable=False, results=like)
        return list(apply(op, [*state.values(), *inputs]))

    return call


def _built(
    model: Any, function: Function, state: Mapping[str, Spec]
) -> tuple[Program, list[Tensor]]:
    """A Program around a model, whose state is looked up by name in the Scope."""
    program, tensors = Program(), {}
    inputs, trainable, output_names = model.inputs, model.trainable, model.output_names
    if model.is_dynamic:
        function = _on_host(function, model.output_specs)
    for name, spec in state.items():
        tensor = tensors[name] = wrap(Variable(spec), cls=Parameter)
        tensor.name, tensor.persistable, tensor.stop_gradient = name, True, name not in trainable
        program.declared[tensor] = None
    with program_guard(program), running(program):
        outputs = [
            each.clone()
            for each in function(
                tensors, [data(name, spec.shape, spec.dtype) for name, spec in inputs.items()]
            )
        ]
    for name, output in zip(output_names, outputs, strict=True):
        output.name = name
    return program, outputs


def deserialize_program(data: bytes) -> Program:
    interpreter = interpreter_for(data, "the data")
    return _built(interpreter, interpreter, interpreter.stored)[0]


def deserialize_persistables(program: Program, data: bytes, executor: Hint[Any]) -> Program:
    """Put the values from `serialize_persistables` in the Scope."""
    specs = {each.name: spec_of(each._value) for each in program.persistables()}
    program.set_state_dict(read_arrays(io.BytesIO(data), specs, "the data"))
    return program


def load_inference_model(path_prefix: str | None, executor: Hint[Any], **kwargs: Any) -> list[Any]:
    """The Program, the names of its feeds, and its results. The state goes to the Scope.

    Without a prefix, `model_filename` and `params_filename` are the files' contents.
    """
    unknown = sorted(kwargs.keys() - {"model_filename", "params_filename"})
    require(not unknown, f"load_inference_model does not take {unknown}", ValueError)
    program_file, parameter_file = kwargs.get("model_filename"), kwargs.get("params_filename")
    if path_prefix is None:
        require(
            isinstance(program_file, bytes),
            "without path_prefix, model_filename must be bytes",
            ValueError,
        )
        model = paddles_model(program_file or b"", parameter_file or b"")
    else:
        model = load_model(*locate(path_prefix, program_file, parameter_file))
    specs = {name: spec_of(array) for name, array in model.arrays.items()}
    program, outputs = _built(model, model.function, specs)
    for name, array in model.arrays.items():
        global_scope().var(name).array = on_device(array)
    return [program, list(model.inputs), outputs]


def save_to_file(path: str, content: bytes) -> None:
    require(
        isinstance(content, bytes),
        f"content must be bytes, got {type(content).__name__}",
        ValueError,
    )
    with replacing(path) as draft:
        draft.write_bytes(content)


def load_from_file(path: str) -> bytes:
    return Path(path).read_bytes()
