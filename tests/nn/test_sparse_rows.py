"""A sparse gradient that reaches few rows updates only those, and as the whole table would be."""

import contextlib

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
    assert sparse_gradient.few_rows(table.weight, table.weight.grad).tolist() == [7, 2, 7, 7]
    table.weight.grad.add_(paddle.ones([400, 3]))
    assert sparse_gradient.few_rows(table.weight, table.weight.grad) is None
