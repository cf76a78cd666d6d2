"""Parameters, checkpoints and random state."""

from .._core.namespace import lazy_attributes

__getattr__ = lazy_attributes(
    __name__,
    {
        ".io": "load save",
        ".param_attr": "ParamAttr",
        ".parameter": "EagerParamBase Parameter create_parameter",
        ".random": "seed",
    },
)
