"""Sequences of different lengths: padded to one, or packed step by step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ... import tensor as ops
from ..._core.authoring.args import as_ints, one_of
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.convert import from_host
from ..._core.engine.tensor import Tensor
from .. import functional as F


@export
def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    return None if permutation is None else ops.argsort(permutation).astype(permutation.dtype)


class _Packed(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    sorted_indices: Tensor | None
    unsorted_indices: Tensor | None


@export
class PackedSequence(_Packed):
    """The elements of step 0, then of step 1, and so on, with the number at each step."""

    def __new__(
        cls,
        data: Tensor,
        batch_sizes: Any = None,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> Self:
        return super().__new__(
            cls,
            data,
            batch_sizes,
            sorted_indices,
            invert_permutation(sorted_indices) if unsorted_indices is None else unsorted_indices,
        )

    def to(self, *args: Any, **kwargs: Any) -> Self:
        return self._replace(data=self.data.to(*args, **kwargs))


@export
def pad_sequence(
    sequences: Iterable[Tensor],
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    """Stack sequences, each padded to the longest."""
    require(
        isinstance(sequences, Iterable),
        f"pad_sequence takes a list of Tensors, got {type(sequences).__name__}",
        TypeError,
    )
    rows, left = list(sequences), one_of(padding_side, ("right", "left"), "padding_side") == "left"
    longest = max(map(len, rows))
    return ops.stack(
        [
            F.pad(
                row,
                ([longest - len(row), 0] if left else [0, longest - len(row)])
                + [0, 0] * (row.ndim - 1),
                value=padding_value,
            )
            for row in rows
        ],
        int(not batch_first),
    )


@export
def unpad_sequence(
    padded_sequences: Tensor, lengths: Any, batch_first: bool = False
) -> list[Tensor]:
    return [
        row[:length]
        for row, length in zip(
            padded_sequences.unbind(int(not batch_first)), as_ints(lengths), strict=True
        )
    ]


@export
def pack_padded_sequence(
    input: Tensor, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    """Drop the padding. With `enforce_sorted`, the lengths must not rise."""
    sizes, input = np.array(as_ints(lengths)), input.swapaxes(0, 1) if batch_first else input
    require(
        len(sizes) == input.shape[1] and sizes.min() > 0 and sizes.max() <= input.shape[0],
        f"lengths {sizes.tolist()} do not fit {input.shape[1]} sequences of {input.shape[0]} steps",
    )
    require(
        not enforce_sorted or (np.diff(sizes) <= 0).all(),
        "the lengths must be in falling order; pass enforce_sorted=False",
        RuntimeError,
    )
    order = np.argsort(-sizes, kind="stable")
    present = np.arange(sizes.max())[:, None] < sizes[order]
    steps, ranks = present.nonzero()
    return PackedSequence(
        input[from_host(steps), from_host(order[ranks])],
        from_host(present.sum(1)),
        None if enforce_sorted else from_host(order),
    )


@export
def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: int | None = None,
) -> tuple[Tensor, Tensor]:
    """The padded batch, in its first order, and the lengths."""
    require(
        isinstance(sequence, PackedSequence),
        f"expected a PackedSequence, got {type(sequence).__name__}",
        TypeError,
    )
    counts, data = sequence.batch_sizes.numpy(), sequence.data
    require(
        total_length is None or total_length >= len(counts),
        f"total_length {total_length} is less than the longest sequence, {len(counts)}",
    )
    present = np.arange(counts[0]) < counts[:, None]
    padded = ops.index_put(
        ops.full(
            [total_length or len(counts), counts[0], *data.shape[1:]], padding_value, data.dtype
        ),
        tuple(map(from_host, present.nonzero())),
        data,
    )
    lengths = from_host(present.sum(0))
    if sequence.unsorted_indices is not None:
        padded, lengths = padded[:, sequence.unsorted_indices], lengths[sequence.unsorted_indices]
    return padded.swapaxes(0, 1) if batch_first else padded, lengths


@export
def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    return pack_padded_sequence(
        pad_sequence(sequences), list(map(len, sequences)), enforce_sorted=enforce_sorted
    )


@export
def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    return unpad_sequence(*pad_packed_sequence(packed_sequences))
