"""Branches and loops as ops: in XLA where shapes allow it, or else driven from the host."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ..backends.forms import Form
from ..base.faults import Checked, Report, collect_faults, forward_faults, raise_faults
from ..base.spec import Spec, spec_of
from ..base.varying import varying_like
from ..engine.op import Mask, Op, as_tuple
from ..engine.tensor import Tensor
from .block import Routine, fold_key, has_effects
from .parts import form_in_parts, value_of
from .plan import price_of
from .variable import Variable


def _truth(value: Any) -> Any:
    return jnp.reshape(value, ()) != 0


def _split(result: Any) -> tuple[Any, Any, tuple[Report, ...]]:
    """A block's outputs, and the status and reports of its faults."""
    if type(result) is Checked:
        return result.outputs, result.status, result.reports
    return result, jnp.zeros((0, 2), int), ()


def _raise_later(status: Any, reports: tuple[Report, ...]) -> None:
    if reports:
        forward_faults(Checked(None, status, reports))


def _holds(predicate: Any) -> bool:
    return bool(np.asarray(value_of(predicate)).item())


def _traced_outputs(op: Op, operands: Sequence[Any]) -> Sequence[Spec]:
    """For an op that XLA may run later: what it will give. This also raises what XLA would, such
    as for branches whose shapes differ."""
    values = [each._value if isinstance(each, Tensor) else each for each in operands]
    return as_tuple(op.output_specs(tuple([None if e is None else spec_of(e) for e in values])))


def _spread(values: Sequence[Any], present: Mask, likes: Sequence[Any]) -> list[Any]:
    """Zeros stand for what only the other branch computes."""
    found = iter(values)
    return [
        next(found)
        if has
        else np.zeros(tuple(0 if size == -1 else size for size in like.shape), like.dtype)
        for has, like in zip(present, likes, strict=True)
    ]


def _form(on_tensors: Callable[..., Sequence[Any]], *routines: Routine) -> Form:
    nodes = [node for routine in routines for node in routine.plan.nodes]
    return form_in_parts(on_tensors, price_of(nodes))


def branch_op(
    routines: Sequence[Routine], present: Sequence[Mask], results: Sequence[Variable], host: bool
) -> Op:
    """The op from (predicate, outside tensors) to the outputs of the first or second routine."""

    def on_host(predicate: Any, *values: Any) -> list[Any]:
        side = 0 if _truth(predicate) else 1
        return _spread(routines[side](*values), present[side], results)

    def on_tensors(predicate: Any, *tensors: Any) -> list[Any]:
        likes = results if host else _traced_outputs(op, (predicate, *tensors))
        side = 0 if _holds(predicate) else 1
        return _spread(routines[side].apply(*tensors), present[side], likes)

    def traced(predicate: Any, *values: Any) -> list[Any]:
        shapes = [jax.eval_shape(each.op.launcher.compiled, *values) for each in routines]
        outputs, statuses, reports = zip(*map(_split, shapes), strict=True)
        likes = {
            at: like
            for side in (0, 1)
            for at, like in zip(np.flatnonzero(present[side]), outputs[side], strict=True)
        }

        def run(side: int) -> Any:
            found, status, _ = _split(routines[side].op.launcher.compiled(*values))
            rows = [
                status if at == side else jnp.zeros(each.shape, status.dtype)
                for at, each in enumerate(statuses)
            ]
            return _spread(
                found, present[side], [likes[at] for at in sorted(likes)]
            ), jnp.concatenate(rows)

        found, status = lax.cond(_truth(predicate), lambda: run(0), lambda: run(1))
        _raise_later(status, reports[0] + reports[1])
        return found

    op = Op(
        "if",
        on_host if host else traced,
        host=host,
        composite=True,
        results=results,
        effect=has_effects(*routines),
        attrs={"routines": routines, "present": present},
        in_numpy=_form(on_tensors, *routines),
    )
    return op


def loop_op(
    body: Routine,
    results: Sequence[Variable],
    slots: Sequence[int],
    key_slot: int | None,
    host: bool,
) -> Op:
    """The op from (predicate, the body's arguments) to what the loop carries at its end.

    The body returns the next predicate, then new values for the arguments at `slots`.
    """

    def advance(
        values: Sequence[Any], carried: Sequence[Any], count: Any, fold: Any = fold_key.function
    ) -> list[Any]:
        current = list(values)
        for slot, value in zip(slots, carried, strict=True):
            current[slot] = value
        if key_slot is not None:
            current[key_slot] = fold(current[key_slot], count)
        return current

    def on_host(predicate: Any, *values: Any) -> list[Any]:
        carried, count = [values[slot] for slot in slots], itertools.count()
        while _truth(predicate):
            with collect_faults() as faults:
                predicate, *carried = body(*advance(values, carried, next(count)))
            raise_faults(faults.attach(None))
        return carried

    def on_tensors(predicate: Any, *tensors: Any) -> list[Any]:
        if not host:
            _traced_outputs(op, (predicate, *tensors))
        carried, count = [tensors[slot] for slot in slots], itertools.count()
        while _holds(predicate):
            predicate, *carried = body.apply(*advance(tensors, carried, next(count), fold_key))
        return carried

    def traced(predicate: Any, *values: Any) -> list[Any]:
        _, status, reports = _split(jax.eval_shape(body.op.launcher.compiled, *values))

        def step(loop: Any) -> Any:
            _, count, carried, _ = loop
            (again, *carried), status, _ = _split(
                body.op.launcher.compiled(*advance(values, carried, count))
            )
            return _truth(again) & ~status[:, 0].any(), count + 1, carried, status

        start = (
            _truth(predicate),
            jnp.uint32(0),
            [values[slot] for slot in slots],
            jnp.zeros(status.shape, status.dtype),
        )
        *_, carried, status = lax.while_loop(
            lambda loop: loop[0], step, varying_like(start, values)
        )
        _raise_later(status, reports)
        return carried

    op = Op(
        "while",
        on_host if host else traced,
        host=host,
        composite=True,
        results=results,
        effect=has_effects(body),
        attrs={"body": body, "slots": slots},
        in_numpy=_form(on_tensors, body),
    )
    return op
