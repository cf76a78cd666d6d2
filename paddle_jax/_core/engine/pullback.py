"""The ops that carry gradients back through an op."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..base import nan_check
from ..base.faults import forward_faults, outputs_of
from ..base.spec import Spec, spec_of
from .op import Mask, Op, as_tuple


class Pullback(Op):
    """From (operands, gradients of the `seeded` outputs) to the `wanted` operands' gradients."""

    def __init__(self, forward: Op, wanted: Mask, seeded: Mask) -> None:
        super().__init__(
            f"{forward.name}_grad", self._pull, like=_positions(wanted), host=forward.traits.host
        )
        self.forward, self.wanted, self.seeded, self.late = forward, wanted, seeded, forward.late

    def _pull(self, *values: Any) -> tuple[Any, ...]:
        count = len(self.wanted)
        with nan_check.being_traced(None):  # The forward pass has been checked.
            outputs, vjp, _ = _vjp(self.forward, values[:count], self.wanted)
        return _pull(vjp, [spec_of(each) for each in outputs], self.seeded, values[count:])

    def settle(self, value_of: Callable[[Any], Any]) -> Op:
        return self.forward.settle(value_of).derived(Pullback, self.wanted, self.seeded)


class SplitOp:
    """An op as a forward half that also returns residuals, and a backward half that reads them."""

    def __init__(self, op: Op, wanted: Mask, specs: tuple[Spec | None, ...]) -> None:
        result = op.output_specs(specs)
        self._op, self.wanted, self.single = op, wanted, isinstance(result, Spec)
        self.outputs = as_tuple(result)
        self._structure: Any = None
        self._sources: list[int] = []
        self.forward = Op(op.name, self._forward, composite=True)

    def _forward(self, *values: Any) -> tuple[Any, ...]:
        outputs, vjp, result = _vjp(self._op, values, self.wanted)
        forward_faults(result)
        leaves, self._structure = jax.tree.flatten(vjp)
        # An operand is not returned as a residual: that would copy it, and weights are large.
        positions = {id(value): position for position, value in enumerate(values)}
        kept = list({id(leaf): leaf for leaf in leaves if id(leaf) not in positions}.values())
        positions |= {id(leaf): position for position, leaf in enumerate(kept, len(values))}
        self._sources = [positions[id(leaf)] for leaf in leaves]
        return (*outputs, *kept)

    def backward(self, forward: Op, seeded: Mask) -> Op:
        """The op from (operands, residuals, gradients of `seeded` outputs) to gradients."""

        def pull(*values: Any) -> tuple[Any, ...]:
            vjp = jax.tree.unflatten(self._structure, [values[at] for at in self._sources])
            return _pull(vjp, self.outputs, seeded, values[len(values) - sum(seeded) :])

        return Op(f"{forward.name}_grad", pull, like=_positions(self.wanted))


def _positions(mask: Mask) -> tuple[int, ...]:
    return tuple(position for position, chosen in enumerate(mask) if chosen)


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
