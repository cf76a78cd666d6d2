import os

# Most of the suite's time is LLVM optimising code that runs once on a few numbers.
os.environ.setdefault("XLA_FLAGS", "--xla_backend_optimization_level=0")

import hypothesis
import pytest

import paddle_jax as paddle
from paddle_jax._core.backends import launcher, tiering

hypothesis.settings.register_profile("quick", max_examples=15, deadline=None, derandomize=True)
hypothesis.settings.load_profile("quick")


@pytest.fixture(autouse=True)
def dynamic_mode_afterwards():
    yield
    paddle.disable_static()
    paddle.set_default_dtype("float32")


@pytest.fixture(autouse=True)
def ops_go_to_xla(monkeypatch):
    """The suite as a whole meets so many shapes that it would otherwise test NumPy's evaluation."""
    monkeypatch.setattr(tiering.watch, "launches", 0)
    monkeypatch.setattr(launcher, "SHAPES_BEFORE_CHURN", 10**9)


@pytest.fixture(scope="session")
def real_paddle():
    """Real PaddlePaddle, from the `oracle` extra."""
    return pytest.importorskip("paddle")
