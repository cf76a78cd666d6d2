"""Layers, by family."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .activation import *
from .common import *
from .container import *
from .conv import *
from .distance import *
from .layers import *
from .loss import *
from .norm import *
from .pooling import *
from .rnn import *
from .rnn_cells import *
from .transformer import *
from .vision import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
