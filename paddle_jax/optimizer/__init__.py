"""Optimizers and learning-rate schedules."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes, refused_paths
from .adaptive import *
from .descent import *
from .lbfgs import *
from .optimizer import *

export_submodules(__name__)
from . import lr  # noqa: E402

__getattr__ = lazy_attributes(__name__)
inner_paths(
    __name__,
    """adadelta adagrad adam adamax adamw asgd lamb momentum nadam radam rmsprop
    rprop sgd""",
)
refused_paths(
    __name__,
    "fusion_utils.FusionStorageHelper fusion_utils._share_tensor_ipc_meta",
    "processes share no device memory here",
)
