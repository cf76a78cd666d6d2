"""What earlier releases wrote still loads."""

import importlib
import pickle

import pytest

import paddle_jax as paddle
from paddle_jax._core.random import generator, stream


@pytest.mark.parametrize(
    ("module", "name", "expected"),
    [
        ("place", "CPUPlace", paddle.CPUPlace),
        ("size", "Size", paddle.Size),
        ("tensor", "Tensor", paddle.Tensor),
        ("generator", "GeneratorState", generator.GeneratorState),
        ("stream", "Stream", stream.Stream),
    ],
)
def test_pickles_find_classes_at_their_old_paths(module, name, expected):
    assert pickle.loads(f"cpaddle_jax._core.{module}\n{name}\n.".encode()) is expected


def test_a_pickled_dtype_loads():
    assert pickle.loads(b"cpaddle_jax._core.dtype\n_labelled\n(Vbfloat16\ntR.") is paddle.bfloat16


def test_the_old_recipe_for_an_op_imports():
    assert callable(importlib.import_module("paddle_jax._core.dispatch").kernel)
    assert callable(importlib.import_module("paddle_jax._core.api").api)
