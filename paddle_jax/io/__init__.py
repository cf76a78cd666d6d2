"""Datasets, samplers and the DataLoader."""

from .._core.base.namespace import lazy_attributes
from .dataloader.batch_sampler import BatchSampler, DistributedBatchSampler
from .dataloader.dataset import (
    ChainDataset,
    ComposeDataset,
    ConcatDataset,
    Dataset,
    IterableDataset,
    Subset,
    TensorDataset,
    random_split,
)
from .dataloader.sampler import (
    RandomSampler,
    Sampler,
    SequenceSampler,
    SubsetRandomSampler,
    WeightedRandomSampler,
)
from .dataloader.worker import get_worker_info
from .reader import DataLoader

__getattr__ = lazy_attributes(__name__)
