"""Branches and loops."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..writer import Writer
from .registry import rule


@rule
def _if(w: Writer, predicate: Any, *values: Any, routines: Any, present: Any) -> Any:
    expected, bodies = w.expected, []
    for routine, has in zip(routines, present, strict=True):
        with w.nested() as (body, _):
            found = iter(
                w.translate(
                    routine.plan.nodes,
                    routine.plan.outputs,
                    zip(routine.arguments, values, strict=True),
                )
            )
            outputs = [
                next(found) if given else np.zeros([abs(size) for size in like.shape], like.dtype)
                for given, like in zip(has, expected, strict=True)
            ]
            w.add("builtin.yield", outputs, [])
        bodies.append(body)
    return w.add("if", [w.tensor(predicate, np.bool_)], list(map(w.like, expected)), bodies=bodies)


@rule
def _while(w: Writer, predicate: Any, *values: Any, body: Any, slots: Any) -> Any:
    expected, inside = w.expected, list(values)
    with w.nested(expected) as (written, carried):
        for slot, argument in zip(slots, carried, strict=True):
            inside[slot] = argument
        again, *outputs = w.translate(
            body.plan.nodes, body.plan.outputs, zip(body.arguments, inside, strict=True)
        )
        w.add("builtin.yield", [w.tensor(again, np.bool_), *outputs], [])
    first = [w.tensor(values[slot], like.dtype) for slot, like in zip(slots, expected, strict=True)]
    return w.add(
        "while",
        [w.tensor(predicate, np.bool_), *first],
        list(map(w.like, expected)),
        bodies=[written],
    )
