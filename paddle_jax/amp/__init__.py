"""Mixed precision. As in Paddle it is off on a CPU, unless `FLAGS_amp_on_cpu` is set."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from .casting import *
from .decoration import *
from .grad_scaler import *

export_submodules(__name__)
amp_guard = auto_cast
inner_paths(__name__, "auto_cast", ".casting")
amp_decorate, AmpScaler = decorate, GradScaler
__getattr__ = lazy_attributes(__name__)
