import os

# Most of the suite's time is LLVM optimising code that runs once on a few numbers.
os.environ.setdefault("XLA_FLAGS", "--xla_backend_optimization_level=0")
os.environ.setdefault("JAX_ENABLE_COMPILATION_CACHE", "false")  # Spare the user's cache folder.

import hypothesis
import pytest

import paddle_jax as paddle
from paddle_jax._core.backends.tiers import compiling

hypothesis.settings.register_profile("quick", max_examples=15, deadline=None, derandomize=True)
hypothesis.settings.load_profile("quick")


@pytest.fixture(autouse=True)
def dynamic_mode_afterwards():
    yield
    paddle.disable_static()
    paddle.set_default_dtype("float32")


@pytest.fixture
def always_compiled():
    with compiling("always"):
        yield


@pytest.fixture(params=["auto", "always"])
def in_both_tiers(request):
    """Below XLA, where a test's few calls stay by default, and in it."""
    with compiling(request.param):
        yield


@pytest.fixture(scope="session")
def real_paddle():
    """Real PaddlePaddle, from the `oracle` extra."""
    return pytest.importorskip("paddle")
