"""Starting an op on arrays: as its NumPy form, in the jaxpr interpreter, or in XLA."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

import jax
import numpy as np
from jax.extend.core import find_top_trace

from ..base.faults import Checked
from ..base.machine import machine
from ..base.place import current, current_place, has_one_cpu
from ..base.residence import HOST_BYTES, is_on_host, xla
from ..base.spec import NUMBER_SPECS, Spec
from . import forks  # noqa: F401  It prepares forked children.
from .forms import are_numpys
from .interpreter.evaluation import evaluator, jaxpr_of
from .placement import placed
from .prechecks import Precheck
from .rewriting.compiler import is_mostly_compiler, rewritten
from .rewriting.fixed_weights import current_weights
from .rewriting.permuted import Permuted, unpermuted
from .tiers import (
    COMPILE_SECONDS_PER_OPERAND,
    SECONDS_PER_LAUNCH,
    Heat,
    charge_for_dispatch,
    estimated_loss,
    is_tiered,
    setting,
)

SHAPES_PER_OP = 1024
MOST_STEADY_SHAPES = 32
Key = tuple[Any, ...]
"""The operands' Specs, as plain tuples, which are quicker to make and equal to them."""
with jax.ensure_compile_time_eval():
    _EVALUATION = find_top_trace(())
_DECLINING = (ValueError, TypeError, IndexError, ArithmeticError)


class Launchable(Protocol):
    """What a backend needs to know of an op."""

    name: str
    traits: Any

    @property
    def compile_seconds(self) -> float: ...

    @property
    def in_parts(self) -> bool: ...

    def trace(self, *values: Any) -> Any: ...

    def on_host(self, *values: Any) -> Any: ...

    def in_numpy(self, specs: tuple[Any, ...]) -> Callable[[Sequence[Any]], Any] | None: ...

    def learn(self, specs: tuple[Any, ...], result: Any) -> Any: ...

    def loss_in_numpy(self, specs: tuple[Any, ...], outputs: Any) -> float: ...


class _Case(Heat):
    """One op at one set of shapes and dtypes."""

    __slots__ = ("first_call", "form", "interpreted", "loss", "precheck", "specs")

    def __init__(self, op: Launchable, key: Key, first_call: int) -> None:
        super().__init__(op.compile_seconds + COMPILE_SECONDS_PER_OPERAND * len(key))
        self.first_call = first_call
        """How often the op had been called by then, at any shapes."""
        self.specs = tuple([each and Spec(*each) for each in key])
        self.form: Any = op.in_numpy(self.specs)
        self.loss: float | None = None
        """What a call of the form, or else of the interpreter, loses; known after the first."""
        self.interpreted: Any = None
        """The evaluator, its outputs' structure and its loss; False if only XLA can run it."""
        self.precheck: Precheck | None = None


class Launcher:
    """The compiled code of one op, and the counts that choose its tier."""

    _is_rewritable = True
    rewritten: Any = None
    """The jitted function for one CPU, once the op has run there."""

    def __init__(self, op: Launchable) -> None:
        self.op = op
        self._cases: dict[Key, _Case] = {}
        self._calls = 0
        traits = op.traits
        self._in_parts = op.in_parts
        self._is_tiered = traits.across is None and not traits.xla_only
        self._is_tiered &= not traits.host or traits.differentiable

    @functools.cached_property
    def compiled(self) -> Any:
        op = self.op

        def named(*values: Any) -> Any:
            return op.trace(*values)

        named.__name__ = named.__qualname__ = op.name
        return jax.jit(named, donate_argnums=op.traits.donated)

    def launch(self, values: Sequence[Any]) -> Any:
        if self._is_tiered and (key := key_below_xla(values)) is not None:
            case = self._cases.get(key) or self._new_case(key)
            self._calls += 1
            if self.op.traits.host or not case.is_hot():
                result = self._below_xla(case, values)
                if result is not None:
                    if xla.is_busy and not are_numpys(values) and _waits_for_xla(values):
                        xla.is_busy = False
                        if self._is_steady(case):
                            case.charge_for_waiting()
                    return result
            charge_for_dispatch()
            if case.loss is None or case.loss > SECONDS_PER_LAUNCH:
                xla.is_busy = True
            result = self._in_xla(values)
            return self._prechecked(case, result, values) if type(result) is Checked else result
        xla.is_busy = True
        return self._in_xla(values)

    def _prechecked(self, case: _Case, result: Checked, values: Sequence[Any]) -> Checked:
        if case.precheck is None:
            if self.op.traits.host or current_weights.fixed or not _is_outside_traces():
                return result
            case.precheck = Precheck(self.compiled, values)
        return case.precheck.applied(result, values)

    def heat_at(self, key: Key) -> Heat | None:
        return self._cases.get(key)

    def _in_xla(self, values: Sequence[Any]) -> Any:
        traits = self.op.traits
        if xla.is_lost and (traits.differentiable or not traits.host):
            xla.refuse(f"the op {self.op.name}")
        with jax.enable_x64(True):
            is_plain = not traits.host and traits.across is None
            if is_plain and self._is_rewritable and has_one_cpu() and _is_outside_traces():
                return self._on_one_cpu(values)
            values = unpermuted(values)
            if traits.across is not None:
                return traits.across(self.op, values)
            function = self.op.on_host if traits.host else self.compiled
            if machine.host is not None:
                return placed(function, values, self.op)
            if current.place is None:
                current_place()
            if current.device is None:
                return function(*values)
            with jax.default_device(current.device):
                return function(*values)

    def _on_one_cpu(self, values: Sequence[Any]) -> Any:
        traits = self.op.traits
        fixed = current_weights.fixed if traits.composite else None
        if (function := self.rewritten) is None:
            lean = traits.composite and not fixed and is_mostly_compiler(self.compiled, values)
            function = self.rewritten = rewritten(self.compiled, traits.donated, lean)
        try:
            return function(*values) if fixed is None else fixed.run(function, values)
        except jax.errors.JaxRuntimeError as error:
            # XLA compiles a tiny loop as one kernel, which cannot hold a barrier.
            if "opt-barrier" not in str(error):
                raise
        self._is_rewritable, self.rewritten = False, None
        return self._in_xla(values)

    def _new_case(self, key: Key) -> _Case:
        if len(self._cases) >= SHAPES_PER_OP:
            self._cases = {key: case for key, case in list(self._cases.items()) if case.is_hot()}
        case = self._cases[key] = _Case(self.op, key, self._calls)
        return case

    def _is_steady(self, case: _Case) -> bool:
        """False for one shape of many, as over a growing KV cache. Its neighbours stay in NumPy."""
        return (
            len(self._cases) <= MOST_STEADY_SHAPES
            or self._calls - case.first_call <= MOST_STEADY_SHAPES * case.calls
        )

    @np.errstate(all="ignore")
    def _below_xla(self, case: _Case, values: Sequence[Any]) -> Any:
        """The op's result; None if it needs XLA."""
        result = None if case.form is None else self._in_numpy(case, values)
        return self._interpreted(case, values) if result is None else result

    def _in_numpy(self, case: _Case, values: Sequence[Any]) -> Any:
        if self._in_parts:
            with case.in_parts():
                result = case.form(unpermuted(values))
            self.op.learn(case.specs, result)
            return result
        try:
            result = case.form(values)
        except _DECLINING:  # The kernel words the error.
            return None
        if result is not None:
            if case.loss is None:
                case.loss = self.op.loss_in_numpy(case.specs, self.op.learn(case.specs, result))
            case.charge_one_op(case.loss, self._is_steady(case))
        return result

    def _interpreted(self, case: _Case, values: Sequence[Any]) -> Any:
        values = [np.asarray(each) if type(each) is Permuted else each for each in values]
        if case.interpreted is None:
            case.interpreted = not self.op.traits.host and self._interpreter_for(values)
        if not case.interpreted:
            return None
        evaluate, structure, loss = case.interpreted
        if case.form is None:
            case.loss = loss
        case.charge_one_op(loss, self._is_steady(case))
        found = evaluate(*jax.tree.leaves(values))
        return structure.unflatten([np.asarray(each, order="C") for each in found])

    def _interpreter_for(self, values: Sequence[Any]) -> Any:
        with jax.enable_x64(True):
            traced = self.compiled.trace(*values)
        evaluate = evaluator(jaxpr_of(traced))
        return evaluate is not None and (evaluate, traced.out_tree, estimated_loss(*evaluate.work))


def may_start_xla() -> bool:
    """Whether a function that has been compiled for one CPU may be called as it is."""
    return setting.compile != "never" and not xla.is_lost and _is_outside_traces()


def _is_outside_traces() -> bool:
    return find_top_trace(()) is _EVALUATION


def _waits_for_xla(values: Sequence[Any]) -> bool:
    """Whether an operand came from XLA. A large one may be there just for its size."""
    return any(
        type(each) is Permuted or (isinstance(each, jax.Array) and each.nbytes <= HOST_BYTES)
        for each in values
    )


def key_below_xla(values: Iterable[Any]) -> Key | None:
    """None if these operands must go to XLA: by the setting, their device, or a trace."""
    if not is_tiered():
        return None
    key: list[Any] = []
    for each in values:
        if type(each) is np.ndarray:
            key.append((each.shape, each.dtype, False))
        elif each is None or type(each) in NUMBER_SPECS:
            key.append(NUMBER_SPECS.get(type(each)))
        elif is_on_host(each):
            key.append((each.shape, each.dtype, False))
        else:
            return None
    return tuple(key)
