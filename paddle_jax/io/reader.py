"""The DataLoader."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from .dataloader.batch_sampler import BatchSampler
from .dataloader.dataloader_iter import _DataLoaderIterBase
from .dataloader.dataset import IterableDataset
from .dataloader.processes import Workers


class DataLoader:
    """Batches of a dataset as Tensors. With `num_workers`, other processes prepare them ahead.

    Workers are forked. They are spawned on Windows and macOS, if the dataset turns out to need XLA,
    under `multiprocessing.set_start_method("spawn")`, and with `PADDLE_JAX_WORKERS=spawn`.
    """

    _spawns_workers = False

    def __init__(
        self,
        dataset: Any,
        feed_list: Sequence[Tensor] | None = None,
        places: Any = None,
        return_list: bool = True,
        batch_sampler: Any = None,
        batch_size: int | None = 1,
        shuffle: bool = False,
        drop_last: bool = False,
        collate_fn: Callable[[Any], Any] | None = None,
        num_workers: int = 0,
        use_buffer_reader: bool = True,
        reader_buffer_size: Hint[int] = 2,
        prefetch_factor: int = 2,
        use_shared_memory: bool = True,
        timeout: float = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        persistent_workers: bool = False,
    ) -> None:
        require(
            num_workers >= 0 and timeout >= 0,
            "num_workers and timeout cannot be negative",
            AssertionError,
        )
        require(prefetch_factor > 0, "prefetch_factor should be a positive value", AssertionError)
        streams = isinstance(dataset, IterableDataset)
        require(
            not (streams and (shuffle or batch_sampler is not None)),
            "an IterableDataset takes neither shuffle nor batch_sampler",
        )
        if batch_sampler is not None:
            require(
                batch_size == 1 and not shuffle and not drop_last,
                "batch_size, shuffle and drop_last should not be set when batch_sampler is given",
                AssertionError,
            )
            batch_size = None
        elif batch_size is not None:
            require(batch_size > 0, "batch_size should be None or a positive value", AssertionError)
            batch_sampler = (
                None if streams else BatchSampler(dataset, None, shuffle, batch_size, drop_last)
            )
        self.dataset, self.feed_list, self.places, self.return_list = (
            dataset,
            feed_list,
            places,
            return_list,
        )
        self.batch_sampler, self.batch_size, self.drop_last, self.collate_fn = (
            batch_sampler,
            batch_size,
            drop_last,
            collate_fn,
        )
        self.auto_collate_batch = batch_sampler is not None or batch_size is not None
        self.num_workers, self.prefetch_factor, self.timeout, self.worker_init_fn = (
            num_workers,
            prefetch_factor,
            timeout,
            worker_init_fn,
        )
        self.use_buffer_reader, self.use_shared_memory, self._persistent_workers = (
            use_buffer_reader,
            use_shared_memory,
            persistent_workers,
        )
        self._workers: Workers | None = None

    def __len__(self) -> int:
        require(
            not isinstance(self.dataset, IterableDataset), "length of IterableDataset not supported"
        )
        return len(self.dataset if self.batch_sampler is None else self.batch_sampler)

    def __iter__(self) -> _DataLoaderIterBase:
        return _DataLoaderIterBase(self)

    def __call__(self) -> _DataLoaderIterBase:
        return iter(self)
