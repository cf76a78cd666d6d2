"""The registry of kernels, their traits, and the keys of their ops."""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import paddle_jax as paddle
from paddle_jax._core.base.faults import fault
from paddle_jax._core.engine.kernel import KERNELS, kernel
from paddle_jax.amp import casting
from paddle_jax.exchange.rules import RULES


@pytest.fixture(autouse=True)
def registry_afterwards():
    before = set(KERNELS)
    yield
    for name in [name for name in KERNELS.keys() - before if name.startswith("trial")]:
        del KERNELS[name]


def test_a_name_is_taken_once():
    with pytest.raises(RuntimeError, match="named matmul already"):
        kernel(jnp.matmul)


def test_traits_are_known_and_frozen():
    with pytest.raises(TypeError, match="diferentiable"):
        kernel(jnp.sin, name="trial", diferentiable=False)
    with pytest.raises(dataclasses.FrozenInstanceError):
        KERNELS["exp"].traits.autocast = "low"


def test_tables_of_names_name_kernels():
    paddle.nn.functional, paddle.vision.ops  # noqa: B018
    assert {*casting._KERNEL_OF.values(), *RULES} - KERNELS.keys() <= {"if", "while"}


@pytest.mark.parametrize("pair", [((1,), (1.0,)), ((1,), (True,)), (0.0, -0.0), ([0.0], [-0.0])])
def test_attributes_that_only_compare_equal_are_different_ops(pair):
    constant = kernel(lambda value: jnp.array(value), name="trial")
    for value in pair:
        assert constant(value=value).numpy().tobytes() == np.array(value).tobytes()


def test_jaxs_complaint_becomes_paddles_error_and_keeps_its_cause():
    with pytest.raises(ValueError, match="InvalidArgument") as caught:
        paddle.ones([2]) + paddle.ones([3])
    assert "incompatible shapes" in str(caught.value.__cause__).lower()


def test_a_kernels_own_type_error_is_not_blamed_on_the_operands():
    with pytest.raises(TypeError, match="len"):
        kernel(lambda x: len(None), name="trial")(paddle.ones([1]))


def test_a_fault_outside_the_dispatcher_is_not_dropped():
    def check(x):
        fault(x < 0, "got {}", x)

    check(jnp.array([1]))
    with pytest.raises(ValueError, match="got -2"):
        check(jnp.array([-2]))
    with pytest.raises(RuntimeError, match="collect_faults"):
        jax.jit(check)(jnp.array([1]))
