"""The functions behind the layers, by family."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .activation import *
from .adaptive_pooling import *
from .common import *
from .conv import *
from .distance import *
from .dropout import *
from .experts import *
from .extension import *
from .flash_attention import *
from .input import *
from .loss import *
from .norm import *
from .pooling import *
from .resize import *
from .sdpa import *
from .vision import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
