"""A kernel with its attributes settled: the unit that is compiled, taped and put in graphs."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp
import numpy as np

from ..backends.forms import as_outputs, on_host
from ..backends.interpreter.elementwise import for_any_shape
from ..backends.launcher import Launcher
from ..backends.rewriting.permuted import unpermuted
from ..backends.tiers import COMPILE_SECONDS, estimated_loss
from ..base import nan_check
from ..base.errors import explained, spare_own_type_errors
from ..base.faults import Checked, collect_faults, forward_faults, outputs_of, raise_faults
from ..base.flags import FLAGS
from ..base.late_faults import postponed, raise_late_faults
from ..base.machine import machine
from ..base.precision import precision_for
from ..base.residence import Bundle, resident
from ..base.spec import Spec, spec_of
from .late import lates_in, settled
from .traits import Traits

if TYPE_CHECKING:
    from .kernel import Kernel

Mask = tuple[bool, ...]
Specs = Spec | tuple[Spec, ...]
InNumpy = Callable[[Sequence[Any]], Any]
"""From operands to outputs, or to None for operands that it leaves to the kernel."""
CACHE_SIZE = 1024


class Op:
    """A function from arrays to an array or a tuple of arrays. The keywords are its Traits."""

    kernel: Kernel | None = None
    may_fault = True
    """It checks its values, or has not been traced yet."""
    _has_faults = False

    def __init__(
        self, name: str, function: Callable[..., Any], attrs: Mapping[str, Any] = {}, **traits: Any
    ) -> None:
        self.name, self.function, self.attrs, self.traits = name, function, attrs, Traits(**traits)
        self.late = tuple(dict.fromkeys(each.variable for each in lates_in(tuple(attrs.values()))))
        """The graph variables that some attributes wait for; `settle` supplies their values."""
        self.weights_last_in_xla: set[int] = set()
        """The ids of NumPy weights whose last call went to XLA. They move there at the second in a
        row, so that a compiled prompt does not slow down the tokens that NumPy runs after it."""
        self._specs: dict[tuple[Spec | None, ...], Specs] = {}
        self._derived: dict[Any, Any] = {}

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{key}={value}' for key, value in self.attrs.items())})"

    def settle(self, value_of: Callable[[Any], Any]) -> Op:
        """The op, with `value_of(variable)` in its late attributes."""
        if not self.late:
            return self
        assert self.kernel is not None
        return self.kernel.bind({key: settled(each, value_of) for key, each in self.attrs.items()})

    def derived(self, make: Callable[..., Any], *key: Any) -> Any:
        """`make(self, *key)`, made once."""
        found = self._derived.get((make, key))
        if found is None:
            if len(self._derived) >= CACHE_SIZE:
                self._derived.clear()
            found = self._derived[make, key] = make(self, *key)
        return found

    def trace(self, *values: Any) -> Any:
        """The outputs, inside a Checked if the function may fault."""
        with collect_faults() as faults, spare_own_type_errors():
            result = self.function(*values) if self.traits.composite else self._kernel(values)
            several = isinstance(result, tuple | list)
            result = tuple(map(_strong, result)) if several else _strong(result)
            if (check := nan_check.being_traced.value) and not self.traits.composite:
                check.inspect(self.name, as_tuple(result))
        self.may_fault = self._has_faults = self._has_faults or bool(faults.reports)
        return faults.attach(result)

    def _kernel(self, values: Sequence[Any]) -> Any:
        with precision_for(self.name):
            if self.traits.autocast != "low" or not _lacks_float16_products(values):
                return self.function(*values)
            wide = [e.astype(np.float32) if _is_float16(e) else e for e in values]
            return jax.tree.map(lambda each: each.astype(np.float16), self.function(*wide))

    def checking(self) -> Op:
        """The op as it runs under `FLAGS_check_nan_inf`."""
        is_opaque = self.traits.host and not self.traits.differentiable
        return self if is_opaque else self.derived(_checking, nan_check.requested())

    def on_host(self, *values: Any) -> Any:
        if self.traits.differentiable:
            return self.trace(*values)
        if not self.traits.effect or values:  # Drawing a key reads nothing.
            raise_late_faults()
        result = self.function(*[np.asarray(v) if isinstance(v, jax.Array) else v for v in values])
        place: Any = (
            resident if machine.host is None else np.asarray
        )  # Else the launcher places it.
        return tuple(map(place, result)) if isinstance(result, tuple | list) else place(result)

    @functools.cached_property
    def launcher(self) -> Launcher:
        return Launcher(self)

    @property
    def compile_seconds(self) -> float:
        form = self.traits.in_numpy
        return COMPILE_SECONDS if form is None else form.compile_seconds

    @property
    def calls_in_numpy(self) -> float:
        return 1 if self.traits.in_numpy is None else self.traits.in_numpy.calls

    @property
    def in_parts(self) -> bool:
        return self.traits.in_numpy is not None and self.traits.in_numpy.in_parts

    @property
    def is_quicker_than_a_trace(self) -> bool:
        """Whether running it in NumPy is the quickest way to its `output_specs`."""
        traits = self.traits
        return traits.like is None and (traits.in_numpy is not None or traits.elementwise)

    def multiplications(self, specs: tuple[Any, ...], output: Spec) -> float:
        form = self.traits.in_numpy
        return form.multiplications(output, *specs) if form and form.multiplications else 0

    def in_numpy(self, specs: tuple[Any, ...]) -> InNumpy | None:
        """The op for operands with these Specs, if that takes no trace at their shapes."""
        form, function = self.traits.in_numpy, self.function
        if form is not None and form.takes(specs):
            if form.forward is not None:
                function = functools.partial(form.forward, **self.attrs)
            if form.in_parts:
                return lambda values: function(*values)
        elif self.traits.elementwise and (spread := self.at_any_shape(specs)):
            return lambda values: as_outputs(_unless_single(spread(*on_host(values))))
        elif not self.traits.shape_only:
            return None
        return lambda values: as_outputs(function(*on_host(values)))

    def at_any_shape(self, specs: tuple[Any, ...]) -> Any:
        if any(spec and 0 in spec.shape for spec in specs):
            return None
        kinds = tuple([spec and spec._replace(shape=()) for spec in specs])
        return self.derived(_at_any_shape, kinds)[0]

    def loss_in_numpy(self, specs: tuple[Any, ...], outputs: Specs) -> float:
        results = as_tuple(outputs)
        sizes = [spec.size for spec in (*specs, *results) if spec is not None]
        form, elements = self.traits.in_numpy, float(sum(sizes))
        if form is not None:
            elements *= form.passes
        elif self.traits.elementwise and (spread := self.at_any_shape(specs)):
            elements += spread.passes * max(sizes)
        multiplications = self.multiplications(specs, results[0]) if results else 0
        if 0 < multiplications <= sum(sizes):  # With a vector: both just read the matrix once.
            elements = results[0].size
        return estimated_loss(elements, multiplications, self.calls_in_numpy + len(specs) // 4)

    def inline(self, values: Sequence[Any]) -> Any:
        """Apply the op inside another trace, which takes over its faults."""
        return forward_faults(self.launcher.compiled(*values))

    def launch(self, values: Sequence[Any]) -> Any:
        """Start the op on arrays. The result may be a Checked, and hold Permuted ones."""
        try:
            return self.launcher.launch(values)
        except (TypeError, ValueError) as error:
            if self.traits.host:
                raise
            raise explained(error, self.name, values)  # noqa: B904

    def run(self, values: Sequence[Any]) -> Any:
        """The op's outputs for these arrays. A fault is raised, on an accelerator later."""
        result = self.run_for_tensors(values)
        return tuple(unpermuted(result)) if type(result) is tuple else unpermuted([result])[0]

    def run_for_tensors(self, values: Sequence[Any]) -> Any:
        """As `run`, but outputs may be Permuted."""
        result = (self.checking() if FLAGS["FLAGS_check_nan_inf"] else self).launch(values)
        if type(result) is not Checked:
            return result
        return result.outputs if postponed(result) else raise_faults(result)

    def known_specs(self, specs: tuple[Spec | None, ...]) -> Specs | None:
        """`output_specs`, if the op has met such operands before."""
        return self._specs.get(specs)

    def output_specs(self, specs: tuple[Spec | None, ...]) -> Specs:
        """The outputs' shapes and dtypes. Only a host op may leave a size at -1."""
        found = self._specs.get(specs)
        return self._remember(specs, self._find_specs(specs)) if found is None else found

    def learn(self, specs: tuple[Spec | None, ...], result: Any) -> Specs:
        """Take the `output_specs` for these operands from a result."""
        found = _specs_of(result)
        return found if self.traits.host else self._remember(specs, found)

    def _remember(self, specs: tuple[Spec | None, ...], found: Specs) -> Specs:
        if len(self._specs) >= CACHE_SIZE:
            self._specs.clear()
        self._specs[specs] = found
        return found

    def _find_specs(self, specs: tuple[Any, ...]) -> Specs:
        traits = self.traits
        if traits.like is not None:
            return tuple(specs[position] for position in traits.like)
        if traits.host and traits.infer:
            return traits.infer(*specs, **self.attrs)
        abstract = [spec and spec.abstract() for spec in specs]
        try:
            with jax.enable_x64(True), collect_faults():
                result = self.launcher.compiled.eval_shape(*abstract)
        except (TypeError, ValueError) as error:
            raise explained(error, self.name, abstract)  # noqa: B904
        return _specs_of(outputs_of(result))


def _unless_single(outputs: Sequence[Any]) -> Any:
    return outputs[0] if len(outputs) == 1 else outputs


def _is_float16(value: Any) -> bool:
    return getattr(value, "dtype", None) == np.float16


def _lacks_float16_products(values: Sequence[Any]) -> bool:
    return any(map(_is_float16, values)) and jax.default_backend() == "tpu"


def _specs_of(result: Any) -> Specs:
    return tuple(map(spec_of, result)) if type(result) is tuple else spec_of(result)


def _at_any_shape(op: Op, kinds: tuple[Any, ...]) -> tuple[Any]:
    """In a tuple, since `derived` would take None for nothing made yet."""

    def outputs(*values: Any) -> tuple[Any, ...]:
        return as_tuple(op.trace(*values))

    try:
        return (for_any_shape(outputs, kinds, [bool(each and not each.weak) for each in kinds]),)
    except (TypeError, ValueError):  # The trace at the real shapes reports it.
        return (None,)


def _checking(op: Op, check: nan_check.NanCheck) -> Op:
    def checked(*values: Any) -> Any:
        with nan_check.being_traced(check):
            return forward_faults(op.trace(*values))

    traits = op.traits
    return Op(
        op.name, checked, composite=True, host=traits.host, like=traits.like, across=traits.across
    )


def _strong(value: Any) -> Any:
    """A weakly typed output would promote unlike a tensor of its dtype."""
    if isinstance(value, Bundle):
        return value
    if isinstance(value, np.ndarray) and value.dtype == object:  # Symbolic sizes of `jax.export`.
        value = jnp.array([jnp.asarray(each, int) for each in value.flat]).reshape(value.shape)
    value = jnp.asarray(value)
    return jax.lax.convert_element_type(value, value.dtype) if value.weak_type else value


def as_tuple(result: Any) -> tuple[Any, ...]:
    return result if type(result) is tuple else (result,)
