"""Parameters, checkpoints and random state."""

from .._core.base.namespace import lazy_attributes
from .._core.base.place import set_current_place as _set_expected_place

__getattr__ = lazy_attributes(
    __name__,
    {
        ".io": "load save",
        ".param_attr": "ParamAttr",
        ".parameter": "EagerParamBase Parameter create_parameter",
        ".random": "seed",
        ".._core.base.dtype": "get_default_dtype set_default_dtype",
        ".._core.base.place": "CPUPlace CUDAPlace CustomPlace",
        "..autograd": "no_grad",
    },
)
