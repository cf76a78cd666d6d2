"""Static graphs: Programs and their Executor."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from .._core.engine.tensor import Tensor as Variable
from ..framework.parameter import create_parameter
from .averaging import *
from .backward import *
from .executor import *  # type: ignore[assignment]
from .host_ops import *  # type: ignore[assignment]
from .input import *
from .metrics import *
from .program import *  # type: ignore[assignment]
from .scope import *  # type: ignore[assignment]
from .settings import *
from .state_files import *

__getattr__ = lazy_attributes(
    __name__,
    {
        "..exchange.programs": """deserialize_persistables deserialize_program load_from_file
            load_inference_model normalize_program save_inference_model save_to_file
            serialize_persistables serialize_program"""
    },
)

export_submodules(__name__)
inner_paths(__name__, "io")
