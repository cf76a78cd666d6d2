"""A sparse gradient that reaches few rows updates only those, and as the whole table would be."""

import contextlib
import copy
import tracemalloc

import chex
import numpy as np
import pytest
from harness import floats, ints

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax.nn.functional import sparse_gradient

OPTIMIZERS = {
    "sgd": lambda p: paddle.optimizer.SGD(0.1, p),
    "adam": lambda p: paddle.optimizer.Adam(0.1, parameters=p, lazy_mode=True, amsgrad=True),
    "adamw": lambda p: paddle.optimizer.AdamW(0.1, parameters=p, lazy_mode=True),
}


def trained(make, edit):
    table = nn.Embedding(400, 3, sparse=True)
    table.weight.set_value(floats(400, 3, dtype="float32"))
    optimizer = make(table.parameters())
    for step in range(3):
        for part in range(2):
            ids = paddle.to_tensor(ints(2, 3, high=12, seed=2 * step + part))
            table(ids).square().sum().backward()
            if edit == part:
                table.weight.grad.add_(paddle.ones([400, 3]))
        optimizer.step()
        optimizer.clear_grad()
    state = [each.numpy() for each in optimizer.state_dict().values()]
    return table.weight.numpy(), state


@pytest.mark.usefixtures("in_both_tiers")
@pytest.mark.parametrize("mode", [contextlib.nullcontext, paddle.jit.fuse])
@pytest.mark.parametrize(
    ("name", "edit"), [*((e, None) for e in OPTIMIZERS), ("sgd", 0), ("sgd", 1)]
)
def test_rows_are_updated_as_in_the_whole_table(monkeypatch, mode, name, edit):
    with mode():
        found = trained(OPTIMIZERS[name], edit)
    monkeypatch.setattr(sparse_gradient, "ROWS_PER_ID", np.inf)
    chex.assert_trees_all_close(found, trained(OPTIMIZERS[name], edit), atol=1e-5)


def test_the_rows_are_known_until_the_gradient_is_written_to():
    table = nn.Embedding(400, 3, sparse=True)
    table(paddle.to_tensor([7, 2, 7])).sum().backward()
    ids, rows = sparse_gradient.few_rows(table.weight, table.weight.grad)
    assert ids.tolist() == [7, 2, 7, 7]
    assert rows.tolist() == [[2] * 3, [1] * 3, [2] * 3, [2] * 3]
    table.weight.grad.add_(paddle.ones([400, 3]))
    assert sparse_gradient.few_rows(table.weight, table.weight.grad) is None


def looked_up(sparse, dtype="float32"):
    """A table, and a loss from lookups of several shapes and paddings."""
    weight = nn.Parameter(paddle.to_tensor(floats(400, 3)).astype(dtype))
    loss = 0
    for seed, (shape, padding) in enumerate([((2, 3), None), ((7,), 1), ((0,), None), ((), 3)]):
        ids = paddle.to_tensor(ints(*shape, high=4, seed=seed), "int32" if seed % 2 else "int64")
        loss += nn.functional.embedding(ids, weight, padding, sparse=sparse).pow(3).sum()
    return weight, loss


def stepped(weight, loss):
    loss.backward()
    paddle.optimizer.SGD(0.5, [weight]).step()
    return weight


def hooked(weight, loss):
    weight.register_hook(lambda grad: grad * 2 + 1)
    return stepped(weight, loss)


def twice(weight, loss):
    loss.backward(retain_graph=True)
    return stepped(weight, loss * 3)


def second_order(weight, loss):
    return paddle.grad(paddle.grad(loss, weight, create_graph=True)[0].square().sum(), weight)[0]


@pytest.mark.usefixtures("in_both_tiers")
@pytest.mark.parametrize("mode", [contextlib.nullcontext, paddle.jit.fuse])
@pytest.mark.parametrize(
    "use",
    [
        stepped,
        hooked,
        twice,
        second_order,
        lambda weight, loss: copy.deepcopy(stepped(weight, loss).grad),
        lambda weight, loss: paddle.jit.to_static(paddle.tanh)(paddle.grad(loss, weight)[0]),
    ],
)
def test_several_lookups_give_the_dense_gradient(mode, use):
    with mode():
        found = use(*looked_up(True)).numpy()
    np.testing.assert_allclose(found, use(*looked_up(False)), 1e-5, 1e-5)


def test_a_half_precision_table_keeps_its_dtype():
    found, expected = (stepped(*looked_up(sparse, "float16")) for sparse in (True, False))
    assert found.dtype == found.grad.dtype == paddle.float16
    np.testing.assert_allclose(found, expected, 1e-2, 1e-2)


def test_a_gradient_that_is_not_read_takes_no_table():
    table = nn.Embedding(4000, 256, sparse=True)

    def backward():
        sum(table(paddle.to_tensor([at, 7])).sum() for at in range(5)).backward()

    backward()
    table.clear_gradients()
    tracemalloc.start()
    backward()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < table.weight.numpy().nbytes / 4
    assert table.weight.grad[:8, 0].tolist() == [1, 1, 1, 1, 1, 0, 0, 5]
