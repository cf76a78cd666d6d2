"""Layers of recommenders, on the operators of the same names."""

from __future__ import annotations

from typing import Any

from .. import tensor as ops
from .._core.base.namespace import inner_paths, refused
from .._core.engine.tensor import Tensor
from ..framework.parameter import create_parameter
from ..nn.initializer import Constant
from ..operators import lookups
from ..operators.rearranging import partial_concat as _partial_concat
from ..operators.rearranging import partial_sum as _partial_sum


def shuffle_batch(x: Tensor, seed: int | Tensor | None = None) -> Tensor:
    """The rows in a random order. All axes but the last count as the batch."""
    drawn = ops.randint(0, 2**31 - 1, [1]) if seed is None else ops.to_tensor(seed)
    return lookups.shuffle_batch(x, drawn)[0]


def partial_concat(input: Any, start_index: int = 0, length: int = -1) -> Tensor:
    """Some columns of each matrix, side by side."""
    return _partial_concat([input] if isinstance(input, Tensor) else input, start_index, length)


def partial_sum(input: Any, start_index: int = 0, length: int = -1) -> Tensor:
    """Some columns of each matrix, added up."""
    return _partial_sum(input, start_index, length)


def tdm_child(
    x: Tensor, node_nums: int, child_nums: int, param_attr: Any = None, dtype: Any = "int32"
) -> tuple[Tensor, ...]:
    """The children of nodes in a tree that `param_attr` initializes, and which are leaves."""
    shape = [node_nums, 3 + child_nums]
    tree = create_parameter(shape, dtype, attr=param_attr, default_initializer=Constant(0))
    tree.stop_gradient = True
    return lookups.tdm_child(x, tree, child_nums, dtype)


search_pyramid_hash, tdm_sampler, _pull_box_sparse, _pull_gpups_sparse = (
    refused(f"incubate.layers.{name}", "it belongs to Paddle's parameter server")
    for name in ("search_pyramid_hash", "tdm_sampler", "_pull_box_sparse", "_pull_gpups_sparse")
)
inner_paths(__name__, "nn")
