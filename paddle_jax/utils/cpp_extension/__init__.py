"""Names that libraries import to build C++ ops. Use `interop.call_jax` for an op of your own."""

from ..._core.base.namespace import inner_paths, refused

CUDA_HOME = None
globals().update(
    {
        name: refused(f"utils.cpp_extension.{name}")
        for name in """BuildExtension CUDAExtension CppExtension _import_module_from_library
        _jit_compile load
    load_op_meta_info_and_register_op setup""".split()
    }
)
inner_paths(__name__, "cpp_extension extension_utils")
