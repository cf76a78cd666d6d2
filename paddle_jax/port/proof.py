"""Running a port beside its original."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib.util
import math
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax.extend.core import get_opaque_trace_state

from .. import nn
from .._core.engine.tensor import Tensor
from ..framework.random import get_rng_state
from .description import Description, Place
from .values import is_record
from .watching import call, mapped, with_one_more_sample

_PACKAGE = "_port_on_trial"
_RATES = (
    (nn.Dropout | nn.Dropout2D | nn.Dropout3D, "p"),
    (nn.MultiHeadAttention | nn.SimpleRNN | nn.GRU | nn.LSTM, "dropout"),
)


def _is_ops_dropout(kind: type) -> bool:
    return (f"{_PACKAGE}.ops", "Dropout") in {(e.__module__, e.__name__) for e in kind.__mro__}


class Trial(NamedTuple):
    name: str
    difference: float
    """The largest, as a share of the output's largest value."""
    failure: str = ""


def _leaves(tree: Any, path: tuple[Any, ...] = ()) -> dict[tuple[Any, ...], Any]:
    tree = vars(tree) if is_record(type(tree)) and not isinstance(tree, Mapping) else tree
    if isinstance(tree, Mapping | list | tuple):
        items = tree.items() if isinstance(tree, Mapping) else enumerate(tree)
        return {at: x for key, each in items for at, x in _leaves(each, (*path, str(key))).items()}
    if isinstance(tree, Tensor):
        return {path: np.array(tree._array())}
    return {path: tree} if isinstance(tree, jax.Array | np.ndarray | int | float) else {}


def _difference(wanted: Mapping[Any, Any], got: Mapping[Any, Any], shapes_only: bool) -> float:
    shapes = [{at: np.shape(each) for at, each in side.items()} for side in (wanted, got)]
    if shapes[0] != shapes[1]:
        return math.inf
    largest = 0.0
    for at in () if shapes_only else wanted:
        ours, theirs = (np.asarray(side[at]).astype(np.complex128) for side in (got, wanted))
        finite = np.isfinite(theirs)
        if not np.array_equal(np.isfinite(ours), finite):
            return math.inf
        gap, size = (
            abs(each).max(initial=0) for each in (ours[finite] - theirs[finite], theirs[finite])
        )
        largest = max(largest, gap / max(size, 1e-6))
    return float(largest)


@contextlib.contextmanager
def _imported(folder: Path) -> Iterator[Any]:
    spec: Any = importlib.util.spec_from_file_location(_PACKAGE, folder / "__init__.py")
    package = importlib.util.module_from_spec(spec)
    sys.modules.update({_PACKAGE: package})
    try:
        with mock.patch.object(sys, "dont_write_bytecode", True):
            spec.loader.exec_module(package)
        yield package
    finally:
        for name in (_PACKAGE, f"{_PACKAGE}.model", f"{_PACKAGE}.ops"):
            sys.modules.pop(name, None)


def _jitted(function: Callable[..., Any], model: Any, inputs: Sequence[Any]) -> Any:
    arrays: list[Any] = []
    mapped(lambda each: arrays.append(jnp.asarray(np.asarray(each._array()))), inputs)

    @nnx.jit
    def run(model: Any, arrays: list[Any]) -> Any:
        given = iter(arrays)
        return function(model, *mapped(lambda _: next(given), inputs))

    with jax.default_matmul_precision("highest"):
        return run(nnx.clone(model), arrays)


def _by_layer(model: Any, *inputs: Any) -> dict[str, list[Any]]:
    """The outputs of each call of each module, by its path."""
    found: dict[str, list[Any]] = {}
    paths = {id(each): str(path) for path, each in nnx.iter_modules(model)}
    running: list[int] = []
    trace = get_opaque_trace_state()

    def recording(original: Any) -> Any:
        def recorded(module: Any, /, *args: Any, **kwargs: Any) -> Any:
            running.append(id(module))
            result = original(module, *args, **kwargs)
            # Neither a call of its base, nor one whose result is inside a `cond` or a `scan`.
            if running.pop() not in running and get_opaque_trace_state() == trace:
                found.setdefault(paths.get(id(module), ""), []).append(_leaves(result))
            return result

        return recorded

    with contextlib.ExitStack() as stack:
        for kind in {type(each) for _, each in nnx.iter_modules(model) if callable(each)}:
            stack.enter_context(mock.patch.object(kind, "__call__", recording(kind.__call__)))
        model(*inputs)
    return found


@dataclasses.dataclass
class Proof:
    description: Description
    tolerance: float

    def trials(self, folder: Path, inputs: Sequence[Any]) -> Iterator[Trial]:
        """Under `nnx.jit`, until one fails."""
        runs = [("evaluation", inputs, False), ("training", inputs, True)]
        if (larger := with_one_more_sample(inputs)) is not None:
            with contextlib.suppress(Exception):  # The original may take only one batch size.
                call(self.description.translation.watch.model, larger, False)
                runs.append(("another batch size", larger, False))
        name = "loading"
        try:
            with _imported(folder) as package:
                model = package.load()
                for name, given, training in runs:
                    with self._without_dropout(model) if training else contextlib.nullcontext():
                        trial = self._trial(name, model, given, training)
                    yield trial
                    if trial.failure:
                        return
        except Exception as error:
            yield Trial(name, math.inf, self._raised(error, folder))

    @contextlib.contextmanager
    def _without_dropout(self, model: Any) -> Iterator[None]:
        """The two sides draw different masks, so their dropout layers are off."""
        with contextlib.ExitStack() as stack:
            for layer in self.description.translation.watch.layers:
                own = self.description.own.get(id(layer))
                for kinds, name in _RATES:
                    if isinstance(layer, kinds) and (own is None or own.base is not None):
                        stack.enter_context(mock.patch.dict(vars(layer), {name: 0.0}))
            for _, module in nnx.iter_modules(model):
                if isinstance(module, nnx.Dropout) or _is_ops_dropout(type(module)):
                    stack.enter_context(mock.patch.dict(vars(module), rate=0.0))
            yield

    def _trial(self, name: str, model: Any, inputs: Sequence[Any], training: bool) -> Trial:
        original = self.description.translation.watch.model
        before = pickle.dumps(get_rng_state())
        wanted = _leaves(call(original, inputs, training))
        is_random = pickle.dumps(get_rng_state()) != before
        model.train() if training else model.eval()
        got = _jitted(lambda model, *given: _leaves(model(*given)), model, inputs)
        found = _difference(wanted, got, is_random)
        name += " (random, so only the shapes)" * is_random
        if found <= self.tolerance:
            return Trial(name, found)
        layer = self._first_to_diverge(model, inputs, training, is_random)
        return Trial(name, found, f"the first layer that diverges is {layer}")

    def _first_to_diverge(self, model: Any, inputs: Any, training: bool, is_random: bool) -> str:
        original = self.description.translation.watch.model
        calls: list[tuple[Any, ...]] = []
        with contextlib.ExitStack() as stack:
            for name, layer in original.named_sublayers():
                if id(layer) in self.description.places:
                    path: Place = self.description.state_path(id(layer))
                    label = f"{name} ({type(layer).__name__})"
                    hook = layer.register_forward_post_hook(
                        lambda *given, at=(label, str(path)): calls.append((*at, _leaves(given[2])))
                    )
                    stack.callback(hook.remove)
            call(original, inputs, training)
        got = _jitted(_by_layer, model, inputs)
        for label, place, wanted in calls:
            if (
                got.get(place)
                and _difference(wanted, got[place].pop(0), is_random) > self.tolerance
            ):
                return label
        return f"the model itself ({type(original).__name__})"

    def _raised(self, error: Exception, folder: Path) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [each.lineno for each in frames if each.filename == str(folder / "model.py")]
        where = f" at {folder / 'model.py'}:{lines[-1]}" if lines else ""
        return f"the port raises{where}: {type(error).__name__}: {str(error).partition(chr(10))[0]}"
