"""Adding up rows by their ids, as the gradient of an embedding does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.backends.forms import PLAIN, Form
from ..._core.base.spec import Spec, Symbol
from ..._core.engine.basics import widened
from ..._core.engine.kernel import kernel
from ..._core.engine.state import state
from ..._core.engine.tensor import Tensor, wrap


def _sums_in_numpy(ids: Any, rows: Any) -> tuple[Any, Any]:
    """The distinct ids in order, and their sums. Rows are added in pairs, round by round, because
    `np.add.at` is far slower."""
    order = ids.argsort(None, kind="stable")
    ids, rows = ids.take(order), rows.reshape(ids.size, -1).take(order, 0)
    ranks = np.arange(len(ids)) - ids.searchsorted(ids)
    for power in range(int(ranks.max()).bit_length()):
        step = 1 << power
        later = np.flatnonzero(ranks & (2 * step - 1) == step)
        rows[later - step] += rows[later]
    return ids[ranks == 0], rows[ranks == 0]


def table_in_numpy(ids: Any, rows: Any, *, count: int) -> Any:
    ids, sums = _sums_in_numpy(ids, rows)
    if ids[0] < 0 or ids[-1] >= count:
        return None
    table = np.zeros((count, sums.shape[1]), sums.dtype)
    table[ids] = sums
    return table


@kernel(autocast="never", in_numpy=Form(table_in_numpy, dtypes=PLAIN))
def _table_of_rows(ids: Array, rows: Array, *, count: int) -> Array:
    return jnp.zeros((count, rows.shape[1]), rows.dtype).at[ids].add(rows)


class _UnreadTable(Symbol):
    __slots__ = ("_array", "_operands")

    def __init__(self, ids: Any, rows: Any, count: int) -> None:
        super().__init__(Spec((count, rows.shape[1]), rows.dtype))
        self._operands, self._array = (ids, rows), None

    def force(self) -> Any:
        if self._array is None:
            self._array = _table_of_rows.bind({"count": self.shape[0]}).run(self._operands)
        return self._array


def as_table(ids: Tensor, rows: Tensor, count: int) -> Tensor:
    """`count` rows, each the sum of those with its id. They are filled in only if they are read:
    a compiled step drops what nothing reads, and eager code waits."""
    if state.mode is not None or (state.grad_enabled and not rows.stop_gradient):
        return _table_of_rows(ids, rows, count=count)
    return wrap(_UnreadTable(ids._array(), rows._array(), count))


@kernel(autocast="never", in_numpy=Form(dtypes=PLAIN))
def joined_lookups(*arrays: Array, paddings: Sequence[int | None]) -> tuple[Array, Array]:
    """From the ids of some lookups, and then their gradients, to a vector of ids and their rows."""
    xp, ids, rows = arrays[0].__array_namespace__(), [], []
    for padding, own, dy in zip(paddings, arrays, arrays[len(paddings) :], strict=False):
        ids.append(own.reshape(-1).astype(np.int64))
        dy = dy.reshape(own.size, dy.shape[-1])
        rows.append(dy if padding is None else xp.where((ids[-1] == padding)[:, None], 0, dy))
    return xp.concat(ids), xp.concat(rows)


def _padded(ids: Array) -> Array:
    """The last is repeated up to a power of two, so that few sizes reach the optimizer."""
    extra = (1 << (len(ids) - 1).bit_length()) - len(ids)
    return ids.__array_namespace__().pad(ids, (0, extra), "edge")


def _totals_in_numpy(ids: Any, rows: Any, **_: int) -> tuple[Any, Any]:
    distinct, sums = _sums_in_numpy(ids, rows)
    ids = _padded(ids)
    return ids, sums.take(distinct.searchsorted(ids), 0)


@kernel(differentiable=False, autocast="never", in_numpy=Form(_totals_in_numpy, dtypes=PLAIN))
def totals_by_id(ids: Array, rows: Array, *, count: int) -> tuple[Array, Array]:
    """The ids, with repeats, and for each the row that `as_table` would have."""
    # Equal ids agree on one of their positions. XLA takes longer to sort them.
    places = jnp.zeros(count, np.int32).at[ids].set(jnp.arange(len(ids), dtype=np.int32))
    sums = jnp.zeros_like(widened(rows)).at[places[ids]].add(widened(rows))
    ids = _padded(ids)
    return ids, sums[places[ids]]
