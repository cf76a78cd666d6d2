"""Lists that a whole graph grows in a branch or a loop on a tensor."""

import numpy as np
import pytest

import paddle_jax as paddle


def stacked(x):
    items = [x]
    while items[-1].sum() < 20:
        items.append(items[-1] * 2)
    return paddle.stack(items, -1)


def from_empty(x):
    items = []
    while len(items) < x.sum():
        items += [x * float(len(items))]
    return paddle.concat(items)


def in_a_branch(x):
    items = [x]
    for scale in 2, 3:
        if x.sum() * scale > 8:
            items.extend([x * scale, x])
            items.pop()
    total = x * 0
    for item in items:
        total = total + item
    return total


def returned(x):
    items = []
    for count in range(x.sum().astype("int64")):
        if count % 2 == 0:
            items.append(x * x * float(count))
    return items


@pytest.mark.parametrize("function", [stacked, from_empty, in_a_branch, returned])
def test_a_whole_graph_keeps_the_items_and_their_gradients(function):
    whole = paddle.jit.to_static(function, full_graph=True)
    for values in [1.0, 1.0], [1.0, 2.0]:
        found = []
        for each in function, whole:
            x = paddle.to_tensor(values, stop_gradient=False)
            result = each(x)
            result = paddle.stack(result) if type(result) is list else result
            found.append((result.numpy(), paddle.grad(result, x)[0].numpy()))
        for eager, compiled in zip(*found, strict=True):
            np.testing.assert_allclose(compiled, eager, strict=True)
    assert whole.get_traced_count() == 1


def test_a_list_with_a_second_name_is_refused():
    def aliased(x):
        items = other = [x]
        while items[-1].sum() < 8:
            items.append(items[-1] * 2)
        return paddle.stack(other)

    with pytest.raises(RuntimeError, match="Changing a list"):
        paddle.jit.to_static(aliased, full_graph=True)(paddle.ones([1]))
