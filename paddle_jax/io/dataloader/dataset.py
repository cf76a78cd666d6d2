"""Datasets, and ways to combine and split them."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from ... import tensor as ops
from ..._core.base.errors import require, unsupported
from ..._core.base.namespace import export

T = TypeVar("T")


@export
class Dataset(Generic[T]):
    """Samples by index: subclass it with `__getitem__` and `__len__`."""

    def __init__(self) -> None:
        pass

    def __getitem__(self, idx: Any) -> Any:
        raise NotImplementedError(f"'__getitem__' not implement in class {type(self).__name__}")

    def __len__(self) -> int:
        raise NotImplementedError(f"'__len__' not implement in class {type(self).__name__}")


@export
class IterableDataset(Dataset[T]):
    """A stream of samples: subclass it with `__iter__`."""

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"'__iter__' not implement in class {type(self).__name__}")

    def __getitem__(self, idx: Any) -> Any:
        raise RuntimeError(
            f"'__getitem__' should not be called for IterableDataset {type(self).__name__}"
        )

    def __len__(self) -> int:
        raise RuntimeError(
            f"'__len__' should not be called for IterableDataset {type(self).__name__}"
        )


@export
class TensorDataset(Dataset[Any]):
    """Row i of each tensor."""

    def __init__(self, tensors: Sequence[Any]) -> None:
        require(
            len({each.shape[0] for each in tensors}) == 1,
            "the tensors differ in the size of their first dimension",
            AssertionError,
        )
        self.tensors = tensors

    def __getitem__(self, index: int) -> tuple[Any, ...]:
        return tuple(each[index] for each in self.tensors)

    def __len__(self) -> int:
        return self.tensors[0].shape[0]


def _checked(datasets: Iterable[Any], iterable: bool) -> list[Any]:
    found = list(datasets)
    require(found, "datasets should not be empty", AssertionError)
    require(
        all(isinstance(each, IterableDataset) == iterable for each in found),
        f"{'each' if iterable else 'no'} dataset may be an IterableDataset",
        AssertionError,
    )
    return found


@export
class ComposeDataset(Dataset[Any]):
    """The fields of several datasets of one length, side by side."""

    def __init__(self, datasets: Sequence[Dataset[Any]]) -> None:
        self.datasets = _checked(datasets, False)
        require(
            len(set(map(len, self.datasets))) == 1,
            "lengths of datasets should be same",
            AssertionError,
        )

    def __len__(self) -> int:
        return len(self.datasets[0])

    def __getitem__(self, idx: int) -> tuple[Any, ...]:
        samples = [each[idx] for each in self.datasets]
        return tuple(
            field
            for each in samples
            for field in (each if isinstance(each, list | tuple) else [each])
        )


@export
class ChainDataset(IterableDataset[Any]):
    """Several streams, one after the other."""

    def __init__(self, datasets: Sequence[IterableDataset[Any]]) -> None:
        self.datasets = _checked(datasets, True)

    def __iter__(self) -> Iterator[Any]:
        return itertools.chain.from_iterable(self.datasets)


@export
class ConcatDataset(Dataset[T]):
    """Several datasets, one after the other."""

    def __init__(self, datasets: Iterable[Dataset[Any]]) -> None:
        self.datasets = _checked(datasets, False)
        self.cumulative_sizes = self.cumsum(self.datasets)

    @staticmethod
    def cumsum(sequence: Sequence[Any]) -> list[int]:
        return list(itertools.accumulate(map(len, sequence)))

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]

    def __getitem__(self, idx: int) -> Any:
        require(idx >= -len(self), f"index {idx} is outside a dataset of {len(self)}")
        idx += len(self) if idx < 0 else 0
        part = bisect.bisect_right(self.cumulative_sizes, idx)
        return self.datasets[part][idx - (self.cumulative_sizes[part - 1] if part else 0)]


@export
class Subset(Dataset[T]):
    def __init__(self, dataset: Dataset[T], indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, idx: int) -> Any:
        return self.dataset[self.indices[idx]]

    def __len__(self) -> int:
        return len(self.indices)


@export
def random_split(
    dataset: Dataset[T], lengths: Sequence[Any], generator: Any = None
) -> list[Subset[T]]:
    """Random parts of the given sizes, or fractions. `paddle.seed` decides the draw."""
    total = len(dataset)
    if math.isclose(sum(lengths), 1) and sum(lengths) <= 1:
        require(min(lengths) >= 0, f"fractions must be within [0, 1], got {lengths}")
        floors = [math.floor(total * share) for share in lengths]
        lengths = [size + (at < total - sum(floors)) for at, size in enumerate(floors)]
    require(
        sum(lengths) == total,
        f"the lengths add up to {sum(lengths)}, but the dataset has {total} samples",
    )
    if generator is not None:
        raise unsupported("random_split(generator=...)", "call paddle.seed instead")
    order = ops.randperm(total).tolist()
    return [
        Subset(dataset, order[start:end])
        for start, end in itertools.pairwise([0, *itertools.accumulate(lengths)])
    ]
