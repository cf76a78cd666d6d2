# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import batch_sampler as batch_sampler
from . import collate as collate
from . import dataloader_iter as dataloader_iter
from . import dataset as dataset
from . import processes as processes
from . import sampler as sampler
from . import transport as transport
from . import worker as worker
from paddle_jax.io.dataloader.batch_sampler import BatchSampler as BatchSampler
from paddle_jax.io.dataloader.dataset import ChainDataset as ChainDataset
from paddle_jax.io.dataloader.dataset import ComposeDataset as ComposeDataset
from paddle_jax.io.dataloader.dataset import ConcatDataset as ConcatDataset
from paddle_jax.io.dataloader.dataset import Dataset as Dataset
from paddle_jax.io.dataloader.batch_sampler import DistributedBatchSampler as DistributedBatchSampler
from paddle_jax.io.dataloader.dataset import IterableDataset as IterableDataset
from paddle_jax.io.dataloader.sampler import RandomSampler as RandomSampler
from paddle_jax.io.dataloader.sampler import Sampler as Sampler
from paddle_jax.io.dataloader.sampler import SequenceSampler as SequenceSampler
from paddle_jax.io.dataloader.dataset import Subset as Subset
from paddle_jax.io.dataloader.sampler import SubsetRandomSampler as SubsetRandomSampler
from paddle_jax.io.dataloader.dataset import TensorDataset as TensorDataset
from paddle_jax.io.dataloader.sampler import WeightedRandomSampler as WeightedRandomSampler
from paddle_jax.io.dataloader.collate import default_collate_fn as default_collate_fn
from paddle_jax.io.dataloader.collate import default_convert_fn as default_convert_fn
from paddle_jax.io.dataloader.worker import get_worker_info as get_worker_info
from paddle_jax.io.dataloader.dataset import random_split as random_split
