"""The parts of the DataLoader, under Paddle's module paths."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .batch_sampler import *
from .collate import *
from .dataset import *
from .sampler import *
from .worker import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
