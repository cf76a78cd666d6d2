"""PaddlePaddle's API on JAX. `import paddle_jax as paddle`, or run scripts with `paddle-jax`."""

import sys as _sys
from math import e, inf, nan, pi

from numpy import newaxis

from ._core.base import machine as _machine
from ._core.base import ranks as _ranks
from ._core.base.dtype import DType as dtype
from ._core.base.dtype import (
    bfloat16,
    complex64,
    complex128,
    float8_e4m3fn,
    float8_e5m2,
    float16,
    float32,
    float64,
    get_default_dtype,
    int8,
    int16,
    int32,
    int64,
    set_default_dtype,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ._core.base.dtype import bool_ as bool
from ._core.base.flags import get_flags, set_flags
from ._core.base.namespace import lazy_attributes
from ._core.base.place import CPUPlace, CUDAPinnedPlace, CUDAPlace, CustomPlace, XPUPlace
from ._core.base.size import Size
from ._core.engine.state import in_dynamic_mode
from ._core.engine.tensor import Tensor
from .autograd import enable_grad, grad, inference_mode, is_grad_enabled, no_grad, set_grad_enabled
from .signal import istft, stft
from .tensor import *
from .version import commit as __git_commit__
from .version import full_version as __version__

_machine.present_if_asked()
_ranks.connect_if_launched()

paddle = _sys.modules[__name__]  # Paddle has this by accident, and some tests rely on it.
half, float, double, cfloat, cdouble = float16, float32, float64, complex64, complex128
short, int, long = int16, int32, int64

# Subpackages load on first use, and so do these names.
__getattr__ = lazy_attributes(
    __name__,
    {
        ".amp": """autocast get_autocast_cpu_dtype get_autocast_dtype get_autocast_gpu_dtype
            is_autocast_enabled""",
        ".audio.functional.window": """bartlett_window blackman_window hamming_window hann_window
            kaiser_window""",
        ".base": "core",
        ".base.dygraph": "to_variable",
        ".cli.alias": "install",
        ".static.input": "data",
        ".compat.proxy": "disable_compat enable_compat use_compat_guard",
        ".device": """Event Stream device_guard get_cudnn_version get_default_device get_device
            is_compiled_with_cinn is_compiled_with_cuda is_compiled_with_custom_device
            is_compiled_with_distribute is_compiled_with_ipu is_compiled_with_rocm
            is_compiled_with_xpu set_default_device set_device""",
        ".distributed.parallel": "DataParallel",
        ".exchange.save_load": "async_save clear_async_save_task_queue load save",
        ".framework.param_attr": "ParamAttr",
        ".framework.parameter": "LazyGuard create_parameter",
        ".framework.raw_memory": "MmapStorage",
        ".framework.random": """get_cuda_rng_state get_rng_state manual_seed seed
            set_cuda_rng_state set_rng_state""",
        ".framework.top_level": "Generator disable_signal_handler",
        ".special": "softmax",
        ".hapi": "Model flops summary",
        ".nn.functional": "adaptive_avg_pool1d conv1d conv2d conv3d group_norm layer_norm pdist",
        ".reader": "batch",
        ".utils.dlpack": "from_dlpack to_dlpack",
        ".static.mode": "disable_static enable_static",
    },
)
