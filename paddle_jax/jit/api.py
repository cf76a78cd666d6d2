"""`to_static` and its switches."""

from __future__ import annotations

import ast
import contextlib
import copy
import functools
import inspect
import types
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from .. import nn
from .._core.base.compilations import WARN_AFTER, running_line, tallies, warn_once
from .._core.base.errors import require, unsupported
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.spec import Spec, spec_of
from .._core.deferred.recorder import deferring
from .._core.engine.convert import from_host
from .._core.engine.state import in_dynamic_mode, running, state
from .._core.engine.tensor import Tensor
from .._core.engine.writes import overwrite
from .._core.graph.control import shaped_like
from .._core.graph.variable import Variable
from ..static.input import InputSpec
from ..utils.environments import EnvironmentVariableGuard
from .concrete import ConcreteProgram
from .conversion.functions import converted, converted_syntax, ignored_packages
from .function_spec import FunctionSpec
from .recording import Recording, WholeGraph, flatten, leaf_key, unflatten
from .sot import ENV_ENABLE_SOT

RECORDINGS_PER_FUNCTION = 64
_settings = types.SimpleNamespace(enabled=True)


class StaticFunction:
    """A function or a method that runs compiled."""

    _training = True

    def __init__(
        self, function: Callable[..., Any], input_spec: Sequence[Any] | None, full_graph: bool
    ) -> None:
        functools.update_wrapper(self, function)
        self.dygraph_function, self._input_spec, self._full_graph = function, input_spec, full_graph
        self._graphs: dict[Hashable, list[WholeGraph]] = {}
        self._last_call: Any = None
        self._programs: list[ConcreteProgram] = []
        self._program_key: Any = None

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        if isinstance(instance, type):
            raise unsupported("to_static on a classmethod", "use a plain or a static method")
        bound = vars(instance).setdefault("_static_functions", {})
        if id(self) not in bound or bound[id(self)].dygraph_function.__self__ is not instance:
            bound[id(self)] = StaticFunction(
                types.MethodType(self.dygraph_function, instance),
                self._input_spec,
                self._full_graph,
            )
        return bound[id(self)]

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        if not isinstance(self.dygraph_function, types.MethodType):
            return self.dygraph_function  # As in Paddle.
        return StaticFunction(
            copy.deepcopy(self.dygraph_function, memo), self._input_spec, self._full_graph
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        function = self.dygraph_function
        if not _settings.enabled:
            return function(*args, **kwargs)
        if not in_dynamic_mode():
            return converted(function)(*args, **kwargs)
        if np.ndarray in map(type, args):
            args = tuple(from_host(each) if type(each) is np.ndarray else each for each in args)
        given = args
        if kwargs:
            with contextlib.suppress(ValueError):  # The call itself says what is wrong.
                given = FunctionSpec(function).unified_args_and_kwargs(args, kwargs)[0]
        leaves, structure = flatten(given)
        self._last_call = (
            structure,
            [spec_of(each._value) if isinstance(each, Tensor) else each for each in leaves],
        )
        if self._full_graph:
            result = self._run_whole(args, kwargs)
            return result if self._training else _detached(result)
        with deferring():
            return function(*args, **kwargs)

    def train(self) -> None:
        self._set_mode(True)

    def eval(self) -> None:
        """From now on, a whole graph of a plain function gives no gradients."""
        self._set_mode(False)

    def _set_mode(self, training: bool) -> None:
        owner = getattr(self.dygraph_function, "__self__", None)
        if not isinstance(owner, nn.Layer):
            self._training = training
        elif owner.training != training:
            name = "train" if training else "eval"
            raise RuntimeError(
                f"Failed to switch {name} mode of a method: call its Layer's {name}()"
            )

    def _run_whole(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        leaves, structure = flatten((args, kwargs))
        owner = getattr(self.dygraph_function, "__self__", None)
        key = (
            structure,
            tuple(map(leaf_key, leaves)),
            state.grad_enabled,
            state.autocast,
            getattr(owner, "training", None),
        )
        graphs = self._graphs.setdefault(key, [])
        graph = next((each for each in graphs if each.is_current()), None)
        if graph is None:
            self._check(args)
            tallies[running_line()].graphs += 1
            if len(self._graphs) > 2 * WARN_AFTER:
                warn_once(
                    running_line(),
                    f"its arguments keep changing, now to {key[1]!r:.200}",
                    "Pad inputs to a few shapes, and pass changing numbers as tensors.",
                )
            if len(self._graphs) > RECORDINGS_PER_FUNCTION:
                self._graphs.pop(next(iter(self._graphs)))
            with running(None):
                graph = WholeGraph(Recording().record(self.dygraph_function, args, kwargs))
            graphs[:] = [graph, *graphs[:3]]
        return graph([each for each in leaves if isinstance(each, Tensor)])

    def _check(self, args: Sequence[Any]) -> None:
        for at, (spec, value) in enumerate(zip(self._input_spec or (), args, strict=False)):
            if (
                isinstance(spec, InputSpec)
                and isinstance(value, Tensor)
                and len(spec.shape) != value.ndim
            ):
                warnings.warn(
                    f"input {spec.name or at} has shape {value.shape}, but its input_spec says "
                    f"{list(spec.shape)}",
                    stacklevel=4,
                )

    def signature(self) -> Sequence[Any] | None:
        """The `input_spec`, or else one that describes the latest call."""
        if self._input_spec is not None or self._last_call is None:
            return self._input_spec
        structure, leaves = self._last_call
        return unflatten(
            structure,
            (
                InputSpec(each.shape, each.dtype) if isinstance(each, Spec) else each
                for each in leaves
            ),
        )

    def get_traced_count(self) -> int:
        return sum(map(len, self._graphs.values()))

    @property
    def program_cache(self) -> list[Any]:
        """The whole graphs that have been recorded."""
        return [each for graphs in self._graphs.values() for each in graphs] or self._programs

    @property
    def code(self) -> str:
        """The source that a whole graph is recorded from."""
        syntax = converted_syntax(self.dygraph_function.__code__)
        return inspect.getsource(self.dygraph_function) if syntax is None else ast.unparse(syntax)

    @property
    def concrete_program(self) -> ConcreteProgram:
        """The function's graph for its `signature`."""
        require(in_dynamic_mode(), "to_static is only available in dynamic mode", RuntimeError)
        specs = self.signature()
        require(specs is not None, "call the function once, or give to_static an input_spec")
        return self.get_concrete_program(*specs or ())[0]

    def get_concrete_program(self, *args: Any, **kwargs: Any) -> tuple[ConcreteProgram, Any]:
        """The graph for these Tensors or InputSpecs, and what runs it."""
        leaves, structure = flatten((args, kwargs))
        owner = getattr(self.dygraph_function, "__self__", None)
        key = structure, list(map(leaf_key, leaves)), getattr(owner, "training", None)
        if key != self._program_key:  # Its `outputs` must be those of its `main_program`.
            self._programs[:] = [ConcreteProgram(self.dygraph_function, args, kwargs)]
            self._program_key = key
        return self._programs[0], self

    main_program = property(lambda self: self.concrete_program.main_program)
    inputs = property(lambda self: self.concrete_program.inputs)
    outputs = property(lambda self: self.concrete_program.outputs)

    def rollback(self) -> Callable[..., Any]:
        """Undo `to_static` on the layer that owns this method, and return the plain function."""
        function = self.dygraph_function
        if isinstance(function, types.MethodType):
            setattr(function.__self__, function.__name__, function)
        return function


def _detached(result: Any) -> Any:
    leaves, structure = flatten(result)
    return unflatten(structure, (e.detach() if isinstance(e, Tensor) else e for e in leaves))


@export
def to_static(
    function: Any = None,
    input_spec: Sequence[Any] | None = None,
    build_strategy: Hint[Any] = None,
    backend: Hint[str | None] = "CINN",
    **kwargs: Any,
) -> Any:
    """Compile a function, a Layer's `forward`, or a whole training step.

    By default the Python runs on every call and its ops are fused. With `full_graph=True` it is
    recorded once per signature. XLA is the backend, whatever `backend` and `build_strategy` say.
    """
    if unknown := kwargs.keys() - {"full_graph"}:
        raise unsupported(f"to_static({min(unknown)}=...)", "it takes input_spec and full_graph")
    FunctionSpec(function, input_spec)
    if function is None:
        return functools.partial(to_static, input_spec=input_spec, **kwargs)
    target = function.forward if isinstance(function, nn.Layer) else function
    require(
        callable(target),
        f"to_static takes a function or a Layer, got {type(function).__name__}",
        TypeError,
    )
    full_graph = kwargs.get("full_graph")
    compiled = StaticFunction(
        target.dygraph_function if isinstance(target, StaticFunction) else target,
        input_spec,
        not ENV_ENABLE_SOT.get() if full_graph is None else bool(full_graph),
    )
    if isinstance(function, nn.Layer):
        vars(function)["forward"] = compiled
        return function
    return compiled


@export
def not_to_static(func: Any = None) -> Any:
    """Keep a function's control flow as Python when a whole graph is recorded."""
    if func is None:
        return not_to_static
    func._not_to_static = True
    return func


@export
def enable_to_static(enable_to_static_bool: bool) -> None:
    """With False, functions under `to_static` run as plain Python."""
    require(isinstance(enable_to_static_bool, bool), "enable_to_static takes a bool", TypeError)
    _settings.enabled = enable_to_static_bool


def set_dynamic_shape(variable: Tensor, shape_list: Sequence[int]) -> None:
    """In a whole graph, treat the sizes that are -1 here as unknown."""
    if not in_dynamic_mode():
        like = Variable(Spec(tuple(shape_list), variable.dtype.np))
        overwrite(variable, shaped_like(variable, like))


class ProgramTranslator:
    """The older way to read and to call `enable_to_static`."""

    enable = staticmethod(enable_to_static)
    enable_to_static = property(lambda _: _settings.enabled)

    @classmethod
    def get_instance(cls) -> ProgramTranslator:
        return cls()


@contextlib.contextmanager
def sot_mode_guard(value: bool) -> Iterator[None]:
    """With False, what the block gives to `to_static` becomes a whole graph by default."""
    with EnvironmentVariableGuard(ENV_ENABLE_SOT, value):
        yield


@export
def ignore_module(modules: Iterable[types.ModuleType]) -> None:
    """Like `not_to_static`, for every function of these modules."""
    ignored_packages.update(each.__name__ for each in modules)
