"""Orders in which to visit a dataset. As in Paddle, `numpy.random.seed` decides the shuffles."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from ... import tensor as ops
from ..._core.base.errors import require
from ..._core.base.namespace import export

T = TypeVar("T")


@export
class Sampler(Generic[T]):
    def __init__(self, data_source: Any = None) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[T]:
        raise NotImplementedError(f"{type(self).__name__} has no __iter__")


@export
class SequenceSampler(Sampler[int]):
    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self.data_source)


def _check_count(count: Any) -> None:
    require(
        isinstance(count, int) and count > 0,
        f"num_samples should be a positive integer, got {count}",
    )


@export
class RandomSampler(Sampler[int]):
    def __init__(
        self,
        data_source: Any,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Iterator[int] | None = None,
    ) -> None:
        require(
            isinstance(replacement, bool),
            f"replacement must be a bool, got {replacement!r}",
            TypeError,
        )
        self.data_source, self.replacement, self._num_samples, self.generator = (
            data_source,
            replacement,
            num_samples,
            generator,
        )
        _check_count(self.num_samples)
        require(
            replacement or self.num_samples <= len(data_source),
            f"cannot draw {num_samples} of {len(data_source)} samples without replacement",
        )

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        if self.generator:
            yield from itertools.islice(self.generator, len(self))
        else:
            yield from np.random.choice(len(self.data_source), len(self), self.replacement).tolist()

    def __len__(self) -> int:
        return self.num_samples


@export
class WeightedRandomSampler(Sampler[int]):
    def __init__(self, weights: Any, num_samples: int, replacement: bool = True) -> None:
        _check_count(num_samples)
        require(isinstance(replacement, bool), f"replacement must be a bool, got {replacement!r}")
        self.weights, self.num_samples, self.replacement = weights, num_samples, replacement

    def __iter__(self) -> Iterator[int]:
        rows = np.atleast_2d(np.asarray(self.weights, np.float64))
        require(
            rows.ndim == 2 and np.isfinite(rows).all() and (rows >= 0).all(),
            "weights must be a 1-D or 2-D array of finite numbers, none negative",
            AssertionError,
        )
        require(
            ((rows > 0).sum(1) >= (1 if self.replacement else self.num_samples)).all(),
            "too few weights are positive",
            AssertionError,
        )
        return iter(
            [
                index
                for row in rows
                for index in np.random.choice(
                    len(row), self.num_samples, self.replacement, row / row.sum()
                ).tolist()
            ]
        )

    def __len__(self) -> int:
        return self.num_samples * math.prod(np.shape(self.weights)[:-1])


@export
class SubsetRandomSampler(Sampler[int]):
    def __init__(self, indices: Sequence[int]) -> None:
        require(len(indices), "indices should not be empty")
        self.indices = indices

    def __iter__(self) -> Iterator[int]:
        return (self.indices[at] for at in ops.randperm(len(self)).tolist())

    def __len__(self) -> int:
        return len(self.indices)
