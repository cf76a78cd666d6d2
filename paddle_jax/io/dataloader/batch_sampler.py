"""Batches of indices."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.base.ranks import world_rank, world_size
from .dataset import IterableDataset
from .sampler import RandomSampler, Sampler, SequenceSampler


def batched(items: Iterable[Any], size: int, drop_last: bool) -> Iterator[list[Any]]:
    remaining = iter(items)
    while (batch := list(itertools.islice(remaining, size))) and (
        len(batch) == size or not drop_last
    ):
        yield batch


def _check(batch_size: Any, shuffle: Any, drop_last: Any) -> None:
    require(
        isinstance(batch_size, int) and batch_size > 0,
        f"batch_size should be a positive integer, got {batch_size!r}",
        AssertionError,
    )
    require(
        isinstance(shuffle, bool) and isinstance(drop_last, bool),
        "shuffle and drop_last must be bools",
        AssertionError,
    )


@export
class BatchSampler(Sampler[list[int]]):
    _acc_steps = 1
    """Trainers set it to get the batches of several steps as one."""

    def __init__(
        self,
        dataset: Any = None,
        sampler: Any = None,
        shuffle: bool = False,
        batch_size: int = 1,
        drop_last: bool = False,
    ) -> None:
        _check(batch_size, shuffle, drop_last)
        require(
            (dataset is None) != (sampler is None), "give either dataset or sampler", AssertionError
        )
        require(
            sampler is None or not shuffle,
            "shuffle should be False when sampler is set",
            AssertionError,
        )
        require(
            not isinstance(dataset, IterableDataset),
            "an IterableDataset has no indices to sample",
            AssertionError,
        )
        self.sampler = (
            sampler if dataset is None else (RandomSampler if shuffle else SequenceSampler)(dataset)
        )
        self.batch_size, self.shuffle, self.drop_last = batch_size, shuffle, drop_last

    def __iter__(self) -> Iterator[list[int]]:
        return batched(self.sampler, self.batch_size * self._acc_steps, self.drop_last)

    def _count(self, samples: int) -> int:
        size = self.batch_size * self._acc_steps
        return samples // size if self.drop_last else -(-samples // size)

    def __len__(self) -> int:
        return self._count(len(self.sampler))


@export
class DistributedBatchSampler(BatchSampler):
    """One rank's share of the batches. Samples repeat so that the shares are equal."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = False,
        drop_last: bool = False,
    ) -> None:
        _check(batch_size, shuffle, drop_last)
        self.dataset, self.batch_size, self.shuffle, self.drop_last, self.epoch = (
            dataset,
            batch_size,
            shuffle,
            drop_last,
            0,
        )
        self.nranks = world_size() if num_replicas is None else num_replicas
        self.local_rank = world_rank() if rank is None else rank
        require(
            0 <= self.local_rank < self.nranks,
            f"rank {self.local_rank} is outside {self.nranks} replicas",
            AssertionError,
        )
        self.num_samples = -(-len(dataset) // self.nranks)
        self.total_size = self.num_samples * self.nranks

    def __iter__(self) -> Iterator[list[int]]:
        order = np.resize(np.arange(len(self.dataset)), self.total_size)
        if self.shuffle:
            np.random.RandomState(self.epoch).shuffle(order)
            self.epoch += 1
        rounds = batched(order.tolist(), self.batch_size * self.nranks, False)
        own = (np.reshape(each, (self.nranks, -1))[self.local_rank].tolist() for each in rounds)
        indices = itertools.chain.from_iterable(own)
        return batched(indices, self.batch_size * self._acc_steps, self.drop_last)

    def __len__(self) -> int:
        return self._count(self.num_samples)

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch
