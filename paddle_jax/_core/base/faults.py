"""Errors that depend on values, raised out of compiled code.

A kernel calls `fault`. The flags travel as one more output, and the host raises when it reads them.
"""

from __future__ import annotations

import contextlib
import dataclasses
import threading
from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from .errors import ErrorFactory, invalid_argument

Report = tuple[ErrorFactory, str]


@jax.tree_util.register_dataclass
@dataclasses.dataclass
class Checked:
    """Outputs that are valid only if no fault fired."""

    outputs: Any
    status: Array
    """For each report: whether it fired, and an offending value."""
    reports: tuple[Report, ...] = dataclasses.field(metadata={"static": True})

    def failed(self) -> Array:
        return self.status[:, 0].any()

    def error(self) -> Exception | None:
        """The first fault that fired. This waits for the device."""
        for (fired, witness), (make, message) in zip(
            np.asarray(self.status).tolist(), self.reports, strict=True
        ):
            if fired:
                return make(message.replace("{}", str(witness)))
        return None


class Faults:
    """The faults that the code being traced may raise."""

    def __init__(self) -> None:
        self.rows: list[Array] = []
        self.reports: list[Report] = []

    def fired(self) -> Array:
        """Whether any so far has fired."""
        return jnp.concatenate(self.rows)[:, 0].any() if self.rows else jnp.array(False)

    def attach(self, outputs: Any) -> Any:
        """`outputs`, as a Checked if there is anything to check."""
        if not self.reports:
            return outputs
        return Checked(outputs, jnp.concatenate(self.rows), tuple(self.reports))


class _Collecting(threading.local):
    faults: Faults | None = None


_collecting = _Collecting()


def is_collecting() -> bool:
    return _collecting.faults is not None


@contextlib.contextmanager
def collect_faults() -> Iterator[Faults]:
    """Gather the faults of one trace. The body of a `lax.cond` or a loop needs its own."""
    before, _collecting.faults = _collecting.faults, Faults()
    try:
        yield _collecting.faults
    finally:
        _collecting.faults = before


def fault(
    bad: Array, message: str, values: Array | None = None, error: ErrorFactory = invalid_argument
) -> None:
    """From a kernel: raise `error(message)` on the host if any of `bad` is true.

    `{}` in the message becomes one of the integer `values` at which `bad` holds. Call this from the
    kernel's own body, not from a loop body, a branch or a custom derivative.
    """
    integer = jnp.result_type(int)
    witness = jnp.zeros((), integer)
    if values is not None:
        lowest = jnp.iinfo(integer).min
        witness = jnp.max(jnp.where(bad, values.astype(integer), lowest), initial=lowest)
    status = jnp.stack([jnp.any(bad).astype(integer), witness])[None]
    forward_faults(Checked(None, status, ((error, message),)))


def forward_faults(result: Any) -> Any:
    """The outputs of an inner trace; its faults become those of the trace around it, if any."""
    if type(result) is not Checked:
        return result
    if (faults := _collecting.faults) is None:
        if isinstance(result.status, jax.core.Tracer):
            raise RuntimeError("a kernel that checks its values must be traced in collect_faults()")
        return raise_faults(result)
    faults.rows.append(result.status)
    faults.reports += result.reports
    return result.outputs


def raise_faults(result: Any) -> Any:
    """The outputs of a finished computation, unless a fault fired."""
    if type(result) is Checked and (error := result.error()):
        raise error
    return outputs_of(result)


def outputs_of(result: Any) -> Any:
    """The outputs, with any faults dropped."""
    return result.outputs if type(result) is Checked else result
