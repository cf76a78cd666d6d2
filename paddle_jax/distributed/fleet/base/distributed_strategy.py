"""The options of `fleet.init`."""

from __future__ import annotations

from typing import Any

from ...._core.base.errors import unsupported

_REFUSED = """a_sync amp asp auto dgc elastic fp16_allreduce gradient_merge heter_ccl_mode lamb lars
    localsgd pipeline qat recompute semi_auto sharding sync_batch_norm tensor_parallel""".split()
"""Switches for passes over Paddle's static graphs."""


class DistributedStrategy:
    """`hybrid_configs` has the degrees. Options that only tune communication have no effect."""

    def __init__(self) -> None:
        vars(self).update(
            dict.fromkeys(_REFUSED, False),
            find_unused_parameters=False,
            tensor_parallel_configs={"tensor_init_seed": -1},
        )
        vars(self)["hybrid_configs"] = {
            "dp_degree": -1,
            "mp_degree": 1,
            "pp_degree": 1,
            "sharding_degree": 1,
            "sep_degree": 1,
        }

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _REFUSED and value:
            raise unsupported(
                f"the strategy {name}", "use hybrid_configs, paddle.amp or fleet.utils.recompute"
            )
        old = vars(self).get(name)
        vars(self)[name] = old | value if isinstance(old, dict) else value

    def __repr__(self) -> str:
        return f"DistributedStrategy(hybrid_configs={vars(self)['hybrid_configs']})"
