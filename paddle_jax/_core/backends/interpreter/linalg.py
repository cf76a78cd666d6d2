"""Rules for dense linear algebra. They call the routines of SciPy's LAPACK that XLA calls, so the
signs of vectors agree, and a failure gives NaN as it does there."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .lowering import Rules
from .steps import Function, Step


def _scipy() -> Any:
    """Its import is slow, so it waits for the first use."""
    return importlib.import_module("scipy.linalg")


def _routine(name: str, step: Step) -> Any:
    return _scipy().get_lapack_funcs(name, dtype=step.inputs[0].dtype)


def _for_each_matrix(step: Step, function: Callable[..., Sequence[Any] | None]) -> Function | None:
    """`function` returns None if it fails."""
    first = step.inputs[0]
    if not first.size:
        return None
    step.cost = (first.size, 0, 10 * first.size / (first.shape[-1] * first.shape[-2]))

    def batched(*arrays: Any) -> Any:
        outputs = [np.empty(each.shape, each.dtype) for each in step.outputs]
        for index in np.ndindex(*first.shape[:-2]):
            found = function(*[each[index] for each in arrays]) or [np.nan] * len(outputs)
            for out, matrix in zip(outputs, found, strict=False):
                out[index] = matrix
        return outputs if step.several else outputs[0]

    return batched


def _unless_failed(*found: Any) -> Sequence[Any] | None:
    return None if found[-1] else found[:-1]


def _cholesky(step: Step) -> Function | None:
    factor = _routine("potrf", step)
    return _for_each_matrix(step, lambda x: _unless_failed(*factor(x, lower=True)))


def _lu(step: Step) -> Function | None:
    factor = _routine("getrf", step)

    def lu(x: Any) -> Sequence[Any]:
        packed, pivots, _ = factor(x)
        order = list(range(len(x)))
        for row, other in enumerate(pivots.tolist()):
            order[row], order[other] = order[other], order[row]
        return packed, pivots, order

    return _for_each_matrix(step, lu)


def _triangular_solve(
    step: Step,
    *,
    left_side: bool,
    lower: bool,
    transpose_a: bool,
    conjugate_a: bool,
    unit_diagonal: bool,
) -> Function | None:
    solve = _scipy().get_blas_funcs("trsm", dtype=step.output.dtype)
    options = {"side": not left_side, "lower": lower, "trans_a": transpose_a, "diag": unit_diagonal}
    return _for_each_matrix(
        step, lambda a, b: [solve(1, a.conj() if conjugate_a else a, b, **options)]
    )


def _qr(step: Step, *, pivoting: bool, full_matrices: bool, **_: Any) -> Function | None:
    qr, mode = _scipy().qr, "full" if full_matrices else "economic"
    if pivoting:
        return None
    return _for_each_matrix(step, lambda x: qr(x, mode=mode, check_finite=False))


def _eigh(step: Step, *, lower: bool, subset_by_index: Any, algorithm: Any, **_: Any) -> Any:
    if subset_by_index or algorithm:
        return None
    solve = _routine("heevd" if step.output.dtype.kind == "c" else "syevd", step)

    def eigh(x: Any) -> Sequence[Any] | None:
        values, vectors, failure = solve(x, lower=lower)
        return _unless_failed(vectors, values, failure)

    return _for_each_matrix(step, eigh)


def _svd(
    step: Step, *, full_matrices: bool, compute_uv: bool, subset_by_index: Any, algorithm: Any
) -> Function | None:
    if subset_by_index or algorithm:
        return None
    decompose = _routine("gesdd", step)

    def svd(x: Any) -> Sequence[Any] | None:
        if not np.isfinite(x).all():  # LAPACK may never return.
            return None
        u, values, vh, failure = decompose(x, compute_uv, full_matrices)
        return _unless_failed(values, u, vh, failure)

    return _for_each_matrix(step, svd)


RULES: Rules = {
    "cholesky": _cholesky,
    "eigh": _eigh,
    "lu": _lu,
    "qr": _qr,
    "svd": _svd,
    "triangular_solve": _triangular_solve,
}
