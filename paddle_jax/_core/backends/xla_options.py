"""What XLA's CPU compiler is told, for a trace that has been rewritten for it."""

from __future__ import annotations

import functools

import jax

_WANTED: dict[str, str | bool] = {
    # The rewriter's barriers say which arrays to store. Older releases drop them before fusing.
    "xla_disable_hlo_passes": "cse_barrier_expander",
    # YNNPACK is slower than XLA's own loops at the arithmetic around a product.
    "xla_cpu_experimental_ynn_fusion_type": (
        "LIBRARY_FUSION_TYPE_INDIVIDUAL_DOT,LIBRARY_FUSION_TYPE_REDUCE"
    ),
}
_LEAN: dict[str, str | bool] = {"xla_cpu_use_fusion_emitters": False}
"""The older code generator takes a third of the memory. Its large loops are slower."""


@functools.cache
def cpu_options(lean: bool = False) -> dict[str, str | bool]:
    wanted = {**_WANTED, **(_LEAN if lean else {})}
    return {name: value for name, value in wanted.items() if _is_known(name, value)}


def _is_known(name: str, value: str | bool) -> bool:
    """XLA does not promise to keep its options, so a later release may refuse one."""
    try:
        jax.jit(lambda: 0, compiler_options={name: value}).lower().compile()
    except jax.errors.JaxRuntimeError:
        return False
    return True
