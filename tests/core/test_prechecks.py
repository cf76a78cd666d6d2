"""Bad labels and ids are found on the host, without waiting for XLA."""

import contextlib
from unittest import mock

import numpy as np
import pytest
import scipy.special
import ways
from harness import floats

import paddle_jax as paddle
from paddle_jax._core.base.faults import Checked
from paddle_jax._core.base.place import has_one_cpu
from paddle_jax.nn import functional as F

pytestmark = pytest.mark.skipif(not has_one_cpu(), reason="other devices report faults late")
EAGER_AND_RECORDED = pytest.mark.parametrize("way", [lambda f: f, paddle.jit.to_static])


@contextlib.contextmanager
def waits():
    """Yield a list, which tells for each status that is read whether it came from XLA."""
    found, fired = [], Checked.fired

    def watched(result):
        found.append(type(result.status) is not np.ndarray)
        return fired(result)

    with mock.patch.object(Checked, "fired", watched):
        yield found


@EAGER_AND_RECORDED
def test_labels_are_checked_on_the_host_against_each_number_of_classes(way):
    loss = way(lambda x, labels: F.cross_entropy(x * 2, labels, reduction="sum"))
    for classes in (13, 11):
        x = floats(3, classes)
        expected = -scipy.special.log_softmax(2 * x, -1)[[0, 2], [0, classes - 1]].sum()
        x, good = paddle.to_tensor(x), paddle.to_tensor([0, -100, classes - 1])
        with ways.soon_hot():
            for _ in range(6):
                loss(x, good)
            with waits() as waited:
                np.testing.assert_allclose(loss(x, good), expected)
                with pytest.raises(ValueError, match=str(classes)):
                    loss(x, paddle.to_tensor([0, classes, 1]))
        assert waited[:2] == [False, False]


def test_labels_that_come_from_floats_are_left_to_xla():
    loss = paddle.jit.to_static(lambda x, shift: F.cross_entropy(x, x.argmax(-1) + shift))
    x = paddle.to_tensor(np.eye(7)[4:])
    with ways.soon_hot():
        for _ in range(6):
            loss(x, paddle.to_tensor([0]))
        with waits() as waited, pytest.raises(ValueError, match="7"):
            loss(x, paddle.to_tensor([1]))
    assert waited[0]


def test_a_step_with_a_bad_label_leaves_the_weights():
    layer = paddle.nn.Linear(4, 9)
    optimizer = paddle.optimizer.Adam(parameters=layer.parameters())

    @paddle.jit.to_static
    def step(labels):
        F.cross_entropy(layer(paddle.ones([2, 4])), labels).backward()
        optimizer.step()
        optimizer.clear_grad()

    with ways.soon_hot():
        for _ in range(8):
            step(paddle.to_tensor([1, 8]))
        before = layer.weight.numpy()
        with waits() as waited, pytest.raises(ValueError, match="9"):
            step(paddle.to_tensor([1, 9]))
    assert not waited[0]
    np.testing.assert_array_equal(layer.weight, before)
