# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from typing import Any


BuildExtension: Any
CUDAExtension: Any
CUDA_HOME: None
CppExtension: Any
load: Any
load_op_meta_info_and_register_op: Any
setup: Any
