"""`FLAGS_check_nan_inf`: every op looks at its own outputs, inside the compiled code."""

from __future__ import annotations

import dataclasses
import enum
import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .errors import precondition_not_met
from .faults import fault
from .flags import flag
from .ranks import world_rank


class DebugMode(enum.Enum):
    """Stop at a NaN or an infinity; or print each tensor that has one, that has one or would
    overflow float16, or every tensor."""

    CHECK_NAN_INF_AND_ABORT = 0
    CHECK_NAN_INF = 1
    CHECK_ALL_FOR_OVERFLOW = 2
    CHECK_ALL = 3


@dataclasses.dataclass(frozen=True)
class NanCheck:
    mode: DebugMode = DebugMode.CHECK_NAN_INF_AND_ABORT
    only: frozenset[str] = frozenset()
    """The ops to check, with their gradients. If it is empty, that is all but the `skipped`."""
    skipped: frozenset[str] = frozenset()
    folder: str | None = None
    """Where the modes that print write instead."""

    def inspect(self, op: str, outputs: Sequence[Any]) -> None:
        """In a kernel: check what the op has made."""
        names = {op, op.removesuffix("_grad")}
        if names & self.skipped or (self.only and not names & self.only):
            return
        for each in outputs:
            if not jnp.issubdtype(each.dtype, jnp.inexact):
                continue
            if self.mode is DebugMode.CHECK_NAN_INF_AND_ABORT:
                count = jnp.sum(~jnp.isfinite(each))
                message = f"There are NAN or INF in the output of {op}: {{}} of its values."
                fault(count > 0, message, count, precondition_not_met)
            else:
                jax.debug.callback(functools.partial(self._log, op), each)

    def _log(self, op: str, output: Any) -> None:
        values = np.asarray(output)
        sizes = np.abs(values).astype(np.float64)
        nans, infinities = np.isnan(sizes).sum(), np.isinf(sizes).sum()
        largest = sizes.max(initial=0, where=np.isfinite(sizes))
        overflows = largest > float(np.finfo(np.float16).max)
        if not (nans or infinities or self.mode.value > (1 if overflows else 2)):
            return
        line = (
            f"[PRECISION] {'[ERROR] ' if nans or infinities else ''}op={op}, dtype={values.dtype}, "
            f"numel={values.size}, num_nan={nans}, num_inf={infinities}, largest={largest:e}"
        )
        if self.folder is None:
            print(line)
            return
        Path(self.folder).mkdir(parents=True, exist_ok=True)
        with Path(self.folder, f"worker_{world_rank()}.log").open("a", encoding="utf-8") as log:
            print(line, file=log)


options: dict[str, Any] = {}
"""The fields of NanCheck that have no flag."""

being_traced = jax.make_user_context(None)
"""The NanCheck for the ops of this trace, if any. It is part of the key of JAX's caches."""


def requested() -> NanCheck:
    return NanCheck(DebugMode(flag("FLAGS_check_nan_inf_level")), **options)
