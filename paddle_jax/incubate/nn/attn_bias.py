"""Masks for attention over sequences that are packed into one, as 0 and -inf."""

from __future__ import annotations

import abc
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ... import tensor as ops
from ..._core.base.errors import require
from ..._core.engine.tensor import Tensor


class AttentionBias(abc.ABC):
    @abc.abstractmethod
    def _allowed(self, rows: int, columns: int) -> Any:
        """Which keys each query may look at."""

    def materialize(self, shape: Sequence[int], dtype: Any = "float32") -> Tensor:
        return ops.to_tensor(np.where(self._allowed(*shape[-2:]), 0, -np.inf), dtype).expand(shape)


class LowerTriangularMask(AttentionBias):
    def _allowed(self, rows: int, columns: int) -> Any:
        return np.tri(rows, columns, dtype=bool)

    def add_bias(self, bias: Tensor) -> LowerTriangularMaskWithTensorBias:
        return LowerTriangularMaskWithTensorBias(bias)


class LowerTriangularMaskWithTensorBias(LowerTriangularMask):
    def __init__(self, bias: Tensor) -> None:
        self._bias = bias

    def materialize(self, shape: Sequence[int], dtype: Any = "float32") -> Tensor:
        return super().materialize(shape, dtype) + self._bias


@dataclass
class SeqLenInfo:
    seqstart: Tensor
    max_seqlen: int
    seqstart_py: list[int]

    def intervals(self) -> Iterator[tuple[int, int]]:
        return itertools.pairwise(self.seqstart_py)

    @classmethod
    def from_seqlens(cls, seqlens: Sequence[int]) -> Self:
        starts = [0, *itertools.accumulate(seqlens)]
        return cls(ops.to_tensor(starts, "int32"), max(seqlens), starts)

    def split(self, x: Tensor, batch_sizes: Sequence[int] | None = None) -> list[Tensor]:
        """Batches of these sizes, from the one packed row of `x`."""
        wanted = [1, self.seqstart_py[-1]]
        require(x.shape[:2] == wanted, f"shape {x.shape} must start with {wanted}", AssertionError)
        sizes = batch_sizes or [1] * (len(self.seqstart_py) - 1)
        ends = [self.seqstart_py[at] for at in (0, *itertools.accumulate(sizes))]
        parts = zip(sizes, x.split(np.diff(ends).tolist(), 1), strict=True)
        return [each.reshape([size, -1, *x.shape[2:]]) for size, each in parts]


@dataclass
class PaddedSeqLenInfo(SeqLenInfo):
    seqlen: Tensor
    seqlen_py: Sequence[int]

    def intervals(self) -> Iterator[tuple[int, int]]:
        return ((at, at + size) for at, size in zip(self.seqstart_py, self.seqlen_py, strict=False))

    @classmethod
    def from_seqlens_padded(cls, seqlens: Sequence[int], padding: int) -> Self:
        require(max(seqlens) <= padding, f"a sequence is longer than {padding}", AssertionError)
        starts = [at * padding for at in range(len(seqlens) + 1)]
        tensors = [ops.to_tensor(each, "int32") for each in (starts, seqlens)]
        return cls(tensors[0], max(seqlens), starts, tensors[1], seqlens)


def _blocks(queries: SeqLenInfo, keys: SeqLenInfo, diagonals: Any, shape: tuple[int, int]) -> Any:
    wanted = queries.seqstart_py[-1], keys.seqstart_py[-1]
    require(shape == wanted, f"the sequences need a mask of shape {wanted}", AssertionError)
    allowed = np.zeros(shape, bool)
    for rows, columns, diagonal in zip(
        queries.intervals(), keys.intervals(), diagonals, strict=False
    ):
        block = allowed[slice(*rows), slice(*columns)]
        block[:] = np.tri(len(block), block.shape[1], diagonal, dtype=bool)
    return allowed


def _packed(tensors: Sequence[Tensor]) -> tuple[list[int], Tensor]:
    lengths = [each.shape[1] for each in tensors for _ in range(len(each))]
    return lengths, ops.concat([each.flatten(0, 1) for each in tensors]).unsqueeze(0)


@dataclass
class BlockDiagonalMask(AttentionBias):
    q_seqinfo: SeqLenInfo
    k_seqinfo: SeqLenInfo
    _batch_sizes: Sequence[int] | None = None

    def _allowed(self, rows: int, columns: int) -> Any:
        return _blocks(self.q_seqinfo, self.k_seqinfo, itertools.repeat(columns), (rows, columns))

    @classmethod
    def from_seqlens(cls, q_seqlen: Sequence[int], kv_seqlen: Sequence[int] | None = None) -> Self:
        kv_seqlen = q_seqlen if kv_seqlen is None else kv_seqlen
        require(len(q_seqlen) == len(kv_seqlen), "each sequence needs its keys", AssertionError)
        return cls(SeqLenInfo.from_seqlens(q_seqlen), SeqLenInfo.from_seqlens(kv_seqlen))

    @classmethod
    def from_tensor_list(cls, tensors: Sequence[Tensor]) -> tuple[Self, Tensor]:
        return cls.from_tensor_lists_qkv(tensors, tensors)[:2]

    @classmethod
    def from_tensor_lists_qkv(
        cls,
        tensors_q: Sequence[Tensor],
        tensors_k: Sequence[Tensor],
        tensors_v: Sequence[Tensor] | None = None,
    ) -> tuple[Self, Tensor, Tensor, Tensor | None]:
        (q_seqlen, q), (kv_seqlen, k) = _packed(tensors_q), _packed(tensors_k)
        mask = cls.from_seqlens(q_seqlen, kv_seqlen)
        mask._batch_sizes = list(map(len, tensors_q))
        return mask, q, k, None if tensors_v is None else _packed(tensors_v)[1]

    def split_queries(self, tensor: Tensor) -> list[Tensor]:
        return self.q_seqinfo.split(tensor, self._batch_sizes)

    def split_kv(self, tensor: Tensor) -> list[Tensor]:
        return self.k_seqinfo.split(tensor, self._batch_sizes)

    split = split_queries

    def make_causal(self) -> BlockDiagonalCausalMask:
        return BlockDiagonalCausalMask(self.q_seqinfo, self.k_seqinfo, self._batch_sizes)


class BlockDiagonalCausalMask(BlockDiagonalMask):
    def _allowed(self, rows: int, columns: int) -> Any:
        return _blocks(self.q_seqinfo, self.k_seqinfo, itertools.repeat(0), (rows, columns))


@dataclass
class BlockDiagonalCausalWithOffsetPaddedKeysMask(AttentionBias):
    q_seqinfo: SeqLenInfo
    k_seqinfo: PaddedSeqLenInfo
    causal_diagonal: Tensor | None = None

    def _allowed(self, rows: int, columns: int) -> Any:
        given = self.causal_diagonal
        offsets = itertools.repeat(0) if given is None else given.tolist()
        return _blocks(self.q_seqinfo, self.k_seqinfo, offsets, (rows, columns))

    @classmethod
    def from_seqlens(
        cls,
        q_seqlen: Sequence[int],
        kv_padding: int,
        kv_seqlen: Sequence[int],
        causal_diagonal: Tensor | None = None,
    ) -> Self:
        keys = PaddedSeqLenInfo.from_seqlens_padded(kv_seqlen, kv_padding)
        return cls(SeqLenInfo.from_seqlens(q_seqlen), keys, causal_diagonal)
