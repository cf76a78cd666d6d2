"""What XLA's CPU compiler is told, for a trace that has been rewritten for it."""

from __future__ import annotations

import functools

import jax

_WANTED = {
    # The rewriter's barriers say which arrays to store. Older releases drop them before fusing.
    "xla_disable_hlo_passes": "cse_barrier_expander",
    # YNNPACK is slower than XLA's own loops at the arithmetic around a product.
    "xla_cpu_experimental_ynn_fusion_type": (
        "LIBRARY_FUSION_TYPE_INDIVIDUAL_DOT,LIBRARY_FUSION_TYPE_REDUCE"
    ),
}


@functools.cache
def cpu_options() -> dict[str, str]:
    return {name: value for name, value in _WANTED.items() if _is_known(name, value)}


def _is_known(name: str, value: str) -> bool:
    """XLA does not promise to keep its options, so a later release may refuse one."""
    try:
        jax.jit(lambda: 0, compiler_options={name: value}).lower().compile()
    except jax.errors.JaxRuntimeError:
        return False
    return True
