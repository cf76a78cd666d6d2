"""Rules for loops and branches. Each takes a function that makes an evaluator of a jaxpr."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .steps import Function, Step

Prepare = Callable[[Any], Any]
_GUESSED_TRIPS = 32


def scan_counts(parameters: Mapping[str, Any]) -> tuple[int, int]:
    """How many of a scan's operands are constants, and how many are carried."""
    if "num_consts" in parameters:  # As in JAX 0.10.
        return parameters["num_consts"], parameters["num_carry"]
    constants, carried, _ = parameters["ft_in"].unpack()
    return len(constants), len(carried)


def scan(
    prepare: Prepare, step: Step, *, jaxpr: Any, length: int, reverse: bool, **others: Any
) -> Function | None:
    num_consts, num_carry = scan_counts(others)
    if (body := prepare(jaxpr)) is None:
        return None
    elements, multiplications, calls = body.cost
    moves = len(step.inputs) + len(step.outputs) - num_consts - 2 * num_carry
    step.cost = (length * elements, length * multiplications, length * (calls + moves / 2))
    run, stacked = body.run, step.outputs[num_carry:]

    def loop(*arrays: Any) -> list[Any]:
        constants, xs = arrays[:num_consts], arrays[num_consts + num_carry :]
        carried = arrays[num_consts : num_consts + num_carry]
        ys = [np.empty(each.shape, each.dtype) for each in stacked]
        for at in range(length)[:: -1 if reverse else 1]:
            found = run([*constants, *carried, *[each[at] for each in xs]])
            carried = found[:num_carry]
            for y, row in zip(ys, found[num_carry:], strict=True):
                y[at] = row
        return [*carried, *ys]

    return loop


def while_loop(
    prepare: Prepare,
    step: Step,
    *,
    cond_jaxpr: Any,
    cond_nconsts: int,
    body_jaxpr: Any,
    body_nconsts: int,
) -> Function | None:
    test, body = prepare(cond_jaxpr), prepare(body_jaxpr)
    if test is None or body is None:
        return None
    step.cost = tuple(_GUESSED_TRIPS * (a + b) for a, b in zip(test.cost, body.cost, strict=True))
    first = cond_nconsts + body_nconsts

    def loop(*arrays: Any) -> Sequence[Any]:
        for_test, for_body = arrays[:cond_nconsts], arrays[cond_nconsts:first]
        carried: Sequence[Any] = arrays[first:]
        while np.count_nonzero(going := test.run([*for_test, *carried])[0]):
            found = body.run([*for_body, *carried])
            if going.ndim:  # Under `vmap`, the members that are done keep their values.
                pairs = zip(found, carried, strict=True)
                found = [np.where(going.T, new.T, old.T).T for new, old in pairs]
            carried = found
        return carried

    return loop


def cond(prepare: Prepare, step: Step, *, branches: Sequence[Any], **_: Any) -> Function | None:
    prepared = [prepare(each) for each in branches]
    if None in prepared:
        return None
    step.cost = max(each.cost for each in prepared)
    return lambda index, *arrays: prepared[index].run(arrays)
