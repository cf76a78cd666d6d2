"""Parameters, checkpoints and random state."""

from .._core.base.namespace import lazy_attributes

__getattr__ = lazy_attributes(
    __name__,
    {
        ".io": "load save",
        ".param_attr": "ParamAttr",
        ".parameter": "EagerParamBase Parameter create_parameter",
        ".random": "seed",
        "..": "CPUPlace CUDAPlace CustomPlace get_default_dtype no_grad set_default_dtype",
        "..base.framework": """Variable _current_expected_place _dygraph_tracer
            convert_np_dtype_to_dtype_ core dygraph_only get_flags in_dygraph_mode in_dynamic_mode
            in_dynamic_or_pir_mode in_pir_mode set_flags use_pir_api""",
        "..common_ops_import": "LayerHelper",
    },
)
