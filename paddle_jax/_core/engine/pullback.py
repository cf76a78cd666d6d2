"""The ops that carry gradients back through an op."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..backends.arrays import sum_to
from ..backends.forms import as_outputs, on_host
from ..backends.launcher import key_below_xla
from ..backends.tiers import setting
from ..base import nan_check
from ..base.faults import forward_faults, outputs_of
from ..base.hints import Hint
from ..base.residence import Bundle
from ..base.spec import Spec, spec_of
from .op import InNumpy, Mask, Op, Specs, as_tuple


class Pullback(Op):
    """From (operands, gradients of the `seeded` outputs) to the `wanted` operands' gradients."""

    may_fault = False

    def __init__(self, forward: Op, wanted: Mask, seeded: Mask) -> None:
        traits = forward.traits
        super().__init__(
            f"{forward.name}_grad",
            self._pull,
            like=_positions(wanted),
            host=traits.host,
            elementwise=traits.elementwise,
        )
        self.forward, self.wanted, self.seeded, self.late = forward, wanted, seeded, forward.late

    def _pull(self, *values: Any) -> tuple[Any, ...]:
        count = len(self.wanted)
        with nan_check.being_traced(None):  # The forward pass has been checked.
            outputs, vjp, _ = _vjp(self.forward, values[:count], self.wanted)
        return _pull(vjp, [spec_of(each) for each in outputs], self.seeded, values[count:])

    def settle(self, value_of: Callable[[Any], Any]) -> Op:
        return self.forward.settle(value_of).derived(Pullback, self.wanted, self.seeded)

    @property
    def compile_seconds(self) -> float:
        return (1 if isinstance(self.forward, Pullback) else 2) * self.forward.compile_seconds

    @property
    def calls_in_numpy(self) -> float:
        return self.forward.calls_in_numpy

    @property
    def in_parts(self) -> bool:
        return self.forward.in_parts

    def multiplications(self, specs: tuple[Any, ...], output: Hint[Spec]) -> float:
        return 2 * self.forward.multiplications(specs[: len(self.wanted)], specs[-1])

    def in_numpy(self, specs: tuple[Any, ...]) -> InNumpy | None:
        forward, form, count = self.forward, self.forward.traits.in_numpy, len(self.wanted)
        has_form = form is not None and (form.gradient or form.taped) and form.takes(specs)
        if not (has_form or self.traits.elementwise):
            return None
        outputs = self._forward_outputs(specs)
        if _chosen(as_tuple(outputs), self.seeded) != specs[count:]:
            return None  # A hook or the user has given a seed another shape or dtype.
        likes = _chosen(specs, self.wanted)
        if form is None or not has_form:
            spread, shapes = self.at_any_shape(specs), [like.shape for like in likes]
            if spread is None:
                return None
            return lambda values: as_outputs(list(map(sum_to, spread(*on_host(values)), shapes)))
        attrs, at = forward.attrs, _positions(self.wanted)

        def run(values: Sequence[Any]) -> Any:
            values = values if form.in_parts else on_host(values)
            operands, dy = values[:count], _as_seed(outputs, self.seeded, values[count:])
            if form.gradient is not None:
                return _gradients(form.gradient(self.wanted, dy, *operands, **attrs), likes, at)
            taped = form.taped and form.taped(self.wanted, *operands, **attrs)
            return taped and _gradients(taped[1](dy), likes, at)

        return run

    def _forward_outputs(self, specs: tuple[Any, ...]) -> Any:
        count, results = len(self.wanted), self.forward.traits.results
        if not self.traits.host:
            return self.forward.output_specs(specs[:count])
        # A host op's outputs depend on its data, so the seeds stand for them.
        if results is None:
            return specs[count]
        return _as_seed(tuple(results), self.seeded, specs[count:])


@jax.tree_util.register_pytree_node_class
class Closure(Bundle):
    """The residuals of a NumPy form. JAX sees no arrays in it, and repeats the forward pass."""

    def __init__(self, pull: Callable[[Any], Any] | None) -> None:
        self.arrays, self.pull = (), pull

    @classmethod
    def tree_unflatten(cls, *_: Any) -> Closure:
        return cls(None)


class SplitOp(Op):
    """An op that returns its residuals too, as one last output, for its `backward` half."""

    def __init__(self, whole: Op, wanted: Mask, specs: tuple[Spec | None, ...]) -> None:
        super().__init__(whole.name, self._forward, composite=True, in_numpy=whole.traits.in_numpy)
        self.whole, self.wanted, self.likes = whole, wanted, _chosen(specs, wanted)
        self.outputs: Specs = ()
        """The whole op's. Like the next two, it is known once this op has been traced or run."""
        self._structure: Any = None
        self._sources: list[int] = []

    def _forward(self, *values: Any) -> tuple[Any, ...]:
        outputs, vjp, result = _vjp(self.whole, values, self.wanted)
        self._note_outputs(forward_faults(result))
        leaves, self._structure = jax.tree.flatten(vjp)
        # An operand is not returned as a residual: that would copy it, and weights are large.
        positions = {id(value): position for position, value in enumerate(values)}
        kept = list({id(leaf): leaf for leaf in leaves if id(leaf) not in positions}.values())
        positions |= {id(leaf): position for position, leaf in enumerate(kept, len(values))}
        self._sources = [positions[id(leaf)] for leaf in leaves]
        return (*outputs, Bundle(kept))

    def _note_outputs(self, result: Any) -> None:
        self.outputs = tuple(map(spec_of, result)) if type(result) is tuple else spec_of(result)

    @property
    def compile_seconds(self) -> float:
        return self.whole.compile_seconds

    def multiplications(self, specs: tuple[Any, ...], output: Spec) -> float:
        return 3 * self.whole.multiplications(specs, output)  # Its Closure is not counted.

    def in_numpy(self, specs: tuple[Any, ...]) -> InNumpy | None:
        form = self.traits.in_numpy
        if form is None or (taped := form.taped) is None or not form.takes(specs):
            return None

        def run(values: Sequence[Any]) -> Any:
            operands = values if form.in_parts else on_host(values)
            found = taped(self.wanted, *operands, **self.whole.attrs)
            if found is None:
                return None
            self._note_outputs(result := found[0] if form.in_parts else as_outputs(found[0]))
            return (*as_tuple(result), Closure(found[1]))

        return run

    def pull(self, seeded: Mask, *values: Any) -> tuple[Any, ...]:
        count = len(self.wanted)
        operands, residuals, seeds = values[:count], values[count], values[count + 1 :]
        if type(residuals) is Closure:
            return self.whole.derived(Pullback, self.wanted, seeded).function(*operands, *seeds)
        saved = [*operands, *residuals.arrays]
        vjp = jax.tree.unflatten(self._structure, [saved[at] for at in self._sources])
        return _pull(vjp, as_tuple(self.outputs), seeded, seeds)


class SplitPullback(Op):
    """From (operands, residuals, gradients of the `seeded` outputs) to the wanted gradients."""

    may_fault = False

    def __init__(self, split: SplitOp, seeded: Mask) -> None:
        super().__init__(
            f"{split.name}_grad",
            lambda *values: split.pull(seeded, *values),
            like=_positions(split.wanted),
        )
        self.forward, self.wanted, self._seeded = split, split.wanted, seeded
        self._compiled = Op(self.name, self.function, xla_only=True)

    @property
    def compile_seconds(self) -> float:
        return 2 * self.forward.compile_seconds

    def launch(self, values: Sequence[Any]) -> Any:
        """The backward half runs in the tier that the forward half ran in."""
        split, count = self.forward, len(self.wanted)
        residuals, seeds = values[count], values[count + 1 :]
        if type(residuals) is Closure and residuals.pull is not None:
            expected = _chosen(as_tuple(split.outputs), self._seeded)
            if key_below_xla(seeds) == expected:
                with np.errstate(all="ignore"):
                    found = residuals.pull(_as_seed(split.outputs, self._seeded, on_host(seeds)))
                return _gradients(found, split.likes, _positions(split.wanted))
        was_compiled = any(isinstance(each, jax.Array) for each in residuals.arrays)
        if was_compiled and setting.compile == "auto":
            return self._compiled.launch(values)
        return super().launch(values)


def _positions(mask: Mask) -> tuple[int, ...]:
    return tuple(position for position, chosen in enumerate(mask) if chosen)


def _chosen(items: Sequence[Any], mask: Mask) -> tuple[Any, ...]:
    return tuple([item for item, chosen in zip(items, mask, strict=False) if chosen])


def _as_seed(outputs: Specs, seeded: Mask, seeds: Sequence[Any]) -> Any:
    """The `dy` of a NumPy form."""
    if isinstance(outputs, Spec):
        return seeds[0]
    given = dict(zip(_positions(seeded), seeds, strict=True))
    return tuple([given.get(at) for at in range(len(outputs))])


def _gradients(found: Sequence[Any] | None, likes: Sequence[Spec], at: Sequence[int]) -> Any:
    """What a NumPy form gave for the operands at these positions, as an op's outputs."""
    if found is None:
        return None
    return tuple(
        [
            np.zeros(like.shape, like.dtype)
            if position >= len(found) or found[position] is None
            else np.asarray(found[position], like.dtype, order="C").reshape(like.shape)
            for position, like in zip(at, likes, strict=True)
        ]
    )


def _vjp(op: Op, values: Sequence[Any], wanted: Mask) -> tuple[tuple[Any, ...], Any, Any]:
    """The outputs as a tuple, their vjp, and the result as `op.trace` gives it."""

    def forward(*chosen: Any) -> tuple[Any, Any]:
        fresh = dict(zip(_positions(wanted), chosen, strict=True))
        result = op.trace(*[fresh.get(at, value) for at, value in enumerate(values)])
        return as_tuple(outputs_of(result)), result

    return jax.vjp(forward, *[values[at] for at in _positions(wanted)], has_aux=True)


def _pull(vjp: Any, outputs: Sequence[Spec], seeded: Mask, seeds: Sequence[Any]) -> tuple[Any, ...]:
    """Paddle's complex gradients are the conjugates of JAX's."""
    given = dict(zip(_positions(seeded), seeds, strict=True))
    cotangents = tuple(_cotangent(spec, given.get(at)) for at, spec in enumerate(outputs))
    return tuple(map(_conjugate, vjp(cotangents)))


def _cotangent(spec: Spec, seed: Any) -> Any:
    if seed is not None:
        return _conjugate(jnp.asarray(seed, spec.dtype).reshape(spec.shape))
    if jnp.issubdtype(spec.dtype, jnp.inexact):
        return jnp.zeros(spec.shape, spec.dtype)
    return np.zeros(spec.shape, jax.dtypes.float0)


def _conjugate(value: Any) -> Any:
    return jnp.conj(value) if jnp.iscomplexobj(value) else value
