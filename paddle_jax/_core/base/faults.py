"""Errors that depend on values, raised out of compiled code.

A kernel calls `fault`. The flags travel as one more output, and the host raises when it reads them.
"""

from __future__ import annotations

import contextlib
import dataclasses
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from .errors import ErrorFactory, Site, invalid_argument, is_own, own, quoted


class Report(NamedTuple):
    """What to raise if a fault fires, and where its op stands."""

    error: ErrorFactory
    message: str
    line: Site | None = None
    """The user's line that put the op in a graph."""
    step: int = 0
    """The op's number in a recording."""

    def raised(self, line: Site | None = None) -> Exception:
        line = self.line or line
        error = own(self.error(self.message))
        point_at(line, error)
        return error


def _origin(line: Site) -> str:
    return f"The op was made at {quoted(line)}"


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

    def fired(self) -> Report | None:
        """The first fault that fired. This waits for the device."""
        rows = np.asarray(self.status).tolist()
        for (fired, witness), report in zip(rows, self.reports, strict=True):
            if fired:
                return report._replace(message=report.message.replace("{}", str(witness)))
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


def point_at(line: Site | None, error: Exception) -> None:
    """Tell in an error which line made the op of a graph that raised it. The innermost counts."""
    if line and "_line" not in vars(error):
        vars(error)["_line"] = line
        if is_own(error):
            error.args = (f"{error.args[0]}\n{_origin(line)}",)
        else:
            error.add_note(_origin(line))


@contextlib.contextmanager
def locating(scope: str, line: Site | None = None, step: int = 0) -> Iterator[None]:
    """Around one op of a graph or a recording: tell where it is from, in HLO and in its errors."""
    reports = _collecting.faults.reports if _collecting.faults else []
    start = len(reports)
    try:
        with jax.named_scope(scope) if scope else contextlib.nullcontext():
            yield
    except Exception as error:
        point_at(line, error)
        raise
    reports[start:] = [each._replace(line=each.line or line, step=step) for each in reports[start:]]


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
    forward_faults(Checked(None, status, (Report(error, message),)))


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
    if type(result) is Checked and (fired := result.fired()):
        raise fired.raised()
    return outputs_of(result)


def outputs_of(result: Any) -> Any:
    """The outputs, with any faults dropped."""
    return result.outputs if type(result) is Checked else result
