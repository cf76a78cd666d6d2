from types import SimpleNamespace

import numpy as np
import pytest

import paddle_jax as paddle


def test_vector_of_one_element_indexes_an_array_as_a_vector():
    boxes, t = np.arange(6).reshape(3, 2), paddle.to_tensor([2])
    key, holder = (t, 1), SimpleNamespace(boxes=boxes)
    for rows in boxes[t], holder.boxes[t, :], boxes.copy()[t + 0], ([] if t < 0 else boxes)[t]:
        assert rows.tolist() == [[4, 5]]
    assert boxes[key].tolist() == [5]
    assert boxes[paddle.to_tensor(2)].tolist() == [4, 5]
    boxes[:1][paddle.to_tensor([False])] = -1
    assert boxes.min() == 0


def test_vector_of_one_element_is_an_integer_where_no_array_is_indexed():
    items, grid, t, row = [5, 6, 7], np.arange(9).reshape(3, 3), paddle.to_tensor([2]), 1
    holder = SimpleNamespace(items=items)
    picked = list(range(t)), items[t], holder.items[t - 1], "abc"[t], items.copy()[:t]
    assert picked == ([0, 1], 7, 6, "c", [5, 6])
    corner = grid[row, :t]
    assert corner.tolist() == [3, 4]
    items[t] += 1
    assert items == [5, 6, 8]
    layers = paddle.nn.LayerList([paddle.nn.Linear(1, 1) for _ in items])
    weights = paddle.nn.ParameterList([each.weight for each in layers])
    picked = layers[t], weights[t]
    assert picked[0].weight is picked[1] is weights[2]


def test_subscript_that_may_be_of_an_array_says_what_to_do():
    with pytest.raises(TypeError, match=r"use \.item"):
        sorted("abc")[paddle.to_tensor([2])]


def _after_contiguous(paddle, view):
    leaf, base = paddle.arange(6.0).reshape([2, 3]).detach(), paddle.arange(6.0).reshape([2, 3])
    leaf.stop_gradient = False
    (view(leaf).contiguous() ** 2).sum().backward()
    part = view(base)
    same = part.contiguous() is part
    part.scale_(2.0)
    return same, part.strides, part.tolist(), base.tolist(), leaf.grad.tolist()


@pytest.mark.parametrize("view", [lambda x: x.t(), lambda x: x[:, 1], lambda x: x[1]])
def test_contiguous_parts_a_tensor_from_its_base_only_if_it_has_gaps(real_paddle, view):
    assert _after_contiguous(paddle, view) == _after_contiguous(real_paddle, view)
