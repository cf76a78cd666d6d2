"""A kernel with its attributes settled: the unit that is compiled, taped and put in graphs."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp
import numpy as np

from . import tiering
from .compilations import running_line, tallies
from .errors import invalid_argument, is_own
from .faults import Checked, collect_faults, forward_faults, is_collecting
from .place import current, current_place
from .spec import Spec, spec_of
from .state import state
from .tiering import CALM_LAUNCHES, SHAPES_BEFORE_CHURN, watch

if TYPE_CHECKING:
    from .dispatch import Kernel

Mask = tuple[bool, ...]
Specs = Spec | tuple[Spec, ...]
SPEC_CACHE_SIZE = 1024


class Op:
    """A function from arrays to an array or a tuple of arrays."""

    kernel: Kernel | None = None
    attrs: Mapping[str, Any] = {}
    host = False
    """It runs outside `jax.jit`, on values, so its shapes may depend on them."""
    effect = False
    """It runs every time and in order, even if nothing uses its result."""
    differentiable = True
    saves: str | None = None
    """What Paddle's backward pass reads, "inputs" or "output": overwriting that is an error."""
    residuals = False
    """The forward pass is too costly for the pullback to repeat."""
    shape_only = False
    """The result depends on the shape of its operand alone; the function returns NumPy data."""
    composite = False
    """It only calls other ops."""
    infer: Callable[..., Specs] | None = None
    like: tuple[int, ...] | None = None
    """The operands whose Specs the outputs have, where that is known without tracing."""
    results: Sequence[Any] | None = None
    """Graph variables whose shapes and dtypes the outputs have."""
    late: tuple[Any, ...] = ()
    """The graph variables that some attributes wait for; `settle` supplies their values."""
    settle: Callable[[Callable[[Any], Any]], Op]
    for_test: Callable[..., Op] | None = None
    """From the attributes, the op that takes its place in a Program cloned for testing."""
    in_numpy: Callable[..., Any] | bool = False
    """The function for NumPy arrays, or True if it takes them itself. While shapes keep
    changing, it spares the op a trace for each. It may decline by returning None."""
    numpy_dtypes = tiering.FLOATS
    """The character codes of the dtypes that `in_numpy` takes."""
    skippable: Callable[..., Op] | None = None
    """For an op whose outputs replace its last operands. From the attributes, the same op with a
    flag as its first operand, on which it returns those operands as they are."""
    donated: tuple[int, ...] = ()
    options: dict[str, Any] | None = None
    """For XLA's compiler."""
    across: Callable[[Op, Sequence[Any]], Any] | None = None
    """For an op that communicates: how to launch it, or a graph with it, on a group of ranks."""
    shapes = 0
    """How often it has been traced on its own. A Kernel counts for all of its ops."""
    origin: tuple[Op, Mask, Mask] | None = None
    """For a pullback: the op, and the masks that it was made for."""

    def __init__(self, name: str, function: Callable[..., Any], **traits: Any) -> None:
        self.name, self.function = name, function
        vars(self).update(traits)
        self._specs: dict[tuple[Spec | None, ...], Specs] = {}
        self._derived: dict[Any, Any] = {}
        self.interpreted: dict[Any, Any] = {}

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{key}={value}' for key, value in self.attrs.items())})"

    def trace(self, *values: Any) -> Any:
        """The outputs, inside a Checked if the function may fault."""
        # Accelerators would otherwise multiply float32 matrices at a lower precision.
        precision = jax.default_matmul_precision("highest")
        with collect_faults() as faults:
            result = (self.function if self.composite else precision(self.function))(*values)
        several = isinstance(result, tuple | list)
        return faults.attach(tuple(map(_strong, result)) if several else _strong(result))

    @functools.cached_property
    def compiled(self) -> Any:
        def named(*values: Any) -> Any:
            if not is_collecting():  # Else this is part of a larger trace.
                self._note_new_shape()
            return self.trace(*values)

        named.__name__ = named.__qualname__ = self.name
        return jax.jit(named, donate_argnums=self.donated, compiler_options=self.options)

    def _note_new_shape(self) -> None:
        if self.composite or state.mode is not None:  # A mode only asks for the output's shape.
            return
        tallies[running_line()].ops += not watch.launches > 0
        family = self.kernel or self
        family.shapes += 1
        if (
            family.shapes > SHAPES_BEFORE_CHURN
            and current.device is None
            and current_place().kind == "cpu"
        ):
            watch.launches = CALM_LAUNCHES

    def inline(self, values: Sequence[Any]) -> Any:
        """Apply the op inside another trace, which takes over its faults."""
        return forward_faults(self.compiled(*values))

    def launch(self, values: Sequence[Any]) -> Any:
        """Start the op on arrays. The result may be a Checked."""
        try:
            if self.in_numpy and watch.launches > 0 and current.device is None:
                result = tiering.directly(self, values)
                if result is not None:
                    return result
            with jax.enable_x64(True):
                function = self._on_host if self.host else self.compiled
                if self.across is not None:
                    return self.across(self, values)
                if current.place is None:
                    current_place()
                if current.device is None:
                    if watch.launches > 0 and not self.host:
                        return tiering.launch(self, values)
                    return function(*values)
                with jax.default_device(current.device):
                    return function(*values)
        except (TypeError, ValueError) as error:
            if self.host:
                raise
            raise self._explain(error, values) from None

    def run(self, values: Sequence[Any]) -> Any:
        """The op's outputs for these arrays; a fault is raised."""
        result = self.launch(values)
        if type(result) is Checked:
            if error := result.error():
                raise error
            return result.outputs
        return result

    def _on_host(self, *values: Any) -> Any:
        if self.differentiable:
            return self.trace(*values)
        result = self.function(*[np.asarray(v) if isinstance(v, jax.Array) else v for v in values])
        several = isinstance(result, tuple | list)
        return tuple(map(resident, result)) if several else resident(result)

    def output_specs(self, specs: tuple[Spec | None, ...]) -> Specs:
        """The outputs' shapes and dtypes. Only a host op may leave a size at -1."""
        found = self._specs.get(specs)
        if found is None:
            if len(self._specs) >= SPEC_CACHE_SIZE:
                self._specs.clear()
            found = self._specs[specs] = self._find_specs(specs)
        return found

    def _find_specs(self, specs: tuple[Any, ...]) -> Specs:
        if self.like is not None:
            return tuple(specs[position] for position in self.like)
        if self.host and self.infer:
            return self.infer(*specs)
        abstract = [spec and spec.abstract() for spec in specs]
        try:
            with jax.enable_x64(True):
                result = self.compiled.eval_shape(*abstract)
        except (TypeError, ValueError) as error:
            raise self._explain(error, abstract) from None
        result = result.outputs if type(result) is Checked else result
        return tuple(map(spec_of, result)) if type(result) is tuple else spec_of(result)

    def _explain(self, error: Exception, values: Sequence[Any]) -> Exception:
        """JAX's complaint about shapes or dtypes, as Paddle's error and without JAX's frames."""
        if is_own(error):
            vars(error).pop("__notes__", None)
            return error.with_traceback(None)
        operands = ", ".join(
            str(spec_of(value)) if hasattr(value, "dtype") else repr(value) for value in values
        )
        reason = str(error).partition("\n")[0]
        return invalid_argument(f"{self.name} cannot take ({operands}): {reason}")

    def pullback(self, wanted: Mask, seeded: Mask) -> Op:
        """The op from (operands, gradients of the `seeded` outputs) to the `wanted` gradients."""
        found = self._derived.get((wanted, seeded))
        if found is None:
            found = self._derived[wanted, seeded] = self._pullback(wanted, seeded)
        return found

    def _pullback(self, wanted: Mask, seeded: Mask) -> Op:
        def pull(*values: Any) -> tuple[Any, ...]:
            outputs, vjp, _ = self._vjp(values[: len(wanted)], wanted)
            return _pull(vjp, [spec_of(each) for each in outputs], seeded, values[len(wanted) :])

        like = tuple(position for position, want in enumerate(wanted) if want)
        op = Op(f"{self.name}_grad", pull, like=like, host=self.host, late=self.late)
        op.origin = self, wanted, seeded
        op.settle = lambda value_of: self.settle(value_of).pullback(wanted, seeded)
        return op

    def _vjp(self, values: Sequence[Any], wanted: Mask) -> tuple[tuple[Any, ...], Any, Any]:
        """The outputs as a tuple, their vjp, and the result as `trace` gives it."""

        def forward(*chosen: Any) -> tuple[Any, Any]:
            fresh = iter(chosen)
            result = self.trace(*[next(fresh) if w else v for v, w in zip(values, wanted)])  # noqa: B905
            return as_tuple(result.outputs if type(result) is Checked else result), result

        chosen = [value for value, want in zip(values, wanted, strict=True) if want]
        return jax.vjp(forward, *chosen, has_aux=True)

    def split(self, wanted: Mask, specs: tuple[Spec | None, ...]) -> SplitOp:
        found = self._derived.get((wanted, specs))
        if found is None:
            if len(self._derived) >= SPEC_CACHE_SIZE:
                self._derived.clear()
            found = self._derived[wanted, specs] = SplitOp(self, wanted, specs)
        return found


class SplitOp:
    """An op as a forward half that also returns residuals, and a backward half that reads them."""

    def __init__(self, op: Op, wanted: Mask, specs: tuple[Spec | None, ...]) -> None:
        self.wanted = wanted
        result = op.output_specs(specs)
        self.single = isinstance(result, Spec)
        self.outputs = (result,) if isinstance(result, Spec) else result
        self._op = op
        self._backward: dict[Mask, Op] = {}
        self._structure: Any = None
        self._sources: list[int] = []
        self.forward = Op(op.name, self._forward, composite=True)

    def _forward(self, *values: Any) -> tuple[Any, ...]:
        outputs, vjp, result = self._op._vjp(values, self.wanted)
        forward_faults(result)
        leaves, self._structure = jax.tree.flatten(vjp)
        # An operand is not returned as a residual: that would copy it, and weights are large.
        positions = {id(value): position for position, value in enumerate(values)}
        kept = list({id(leaf): leaf for leaf in leaves if id(leaf) not in positions}.values())
        positions |= {id(leaf): position for position, leaf in enumerate(kept, len(values))}
        self._sources = [positions[id(leaf)] for leaf in leaves]
        return (*outputs, *kept)

    def backward(self, seeded: Mask) -> Op:
        """The op from (operands, residuals, gradients of `seeded` outputs) to gradients."""

        def pull(*values: Any) -> tuple[Any, ...]:
            vjp = jax.tree.unflatten(self._structure, [values[at] for at in self._sources])
            return _pull(vjp, self.outputs, seeded, values[len(values) - sum(seeded) :])

        if seeded not in self._backward:
            like = tuple(position for position, want in enumerate(self.wanted) if want)
            self._backward[seeded] = Op(f"{self._op.name}_grad", pull, like=like)
        return self._backward[seeded]


def _pull(vjp: Any, outputs: Sequence[Spec], seeded: Mask, seeds: Sequence[Any]) -> tuple[Any, ...]:
    """Paddle's complex gradients are the conjugates of JAX's."""
    given = iter(seeds)
    cotangents = tuple(
        _conjugate(jnp.asarray(next(given), spec.dtype).reshape(spec.shape))
        if has_seed
        else _no_cotangent(spec)
        for spec, has_seed in zip(outputs, seeded + (False,) * len(outputs), strict=False)
    )
    return tuple(map(_conjugate, vjp(cotangents)))


def _no_cotangent(spec: Spec) -> Any:
    if jnp.issubdtype(spec.dtype, jnp.inexact):
        return jnp.zeros(spec.shape, spec.dtype)
    return np.zeros(spec.shape, jax.dtypes.float0)


def _conjugate(value: Any) -> Any:
    return jnp.conj(value) if jnp.iscomplexobj(value) else value


def _strong(value: Any) -> Any:
    """A weakly typed output would promote unlike a tensor of its dtype."""
    if isinstance(value, np.ndarray) and value.dtype == object:  # Symbolic sizes of `jax.export`.
        value = jnp.array([jnp.asarray(each, int) for each in value.flat]).reshape(value.shape)
    value = jnp.asarray(value)
    return jax.lax.convert_element_type(value, value.dtype) if value.weak_type else value


def as_tuple(result: Any) -> tuple[Any, ...]:
    return result if type(result) is tuple else (result,)


HOST_BYTES = 1 << 20


def resident(array: Any, device: Any = None) -> Any:
    """A NumPy array that nothing else will write to, as the value of a tensor.

    On a CPU a small one stays as it is: `jax.jit` takes it faster than `device_put` does.
    """
    array = np.asarray(array)
    if device is None:
        place = current_place()
        device = current.device
        if device is None and place.kind == "cpu" and array.nbytes <= HOST_BYTES:
            return array
    return on_device(array, device)


def on_device(array: Any, device: Any = None) -> Any:
    with jax.enable_x64(True), jax.ensure_compile_time_eval():
        return jax.device_put(array, device)
