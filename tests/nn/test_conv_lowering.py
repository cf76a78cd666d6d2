import chex
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness import floats
from hypothesis import given
from hypothesis import strategies as st

from paddle_jax.nn.functional import conv_products
from paddle_jax.nn.functional.conv_geometry import Geometry
from paddle_jax.nn.functional.conv_lowering import on_cpu, plain


def check_against_plain(x, w, geometry):
    def results(lowering):
        y, pull = jax.vjp(lambda x, w: lowering(x, w, geometry), x, w)
        return (
            y,
            pull(jnp.cos(y)),
            jax.jvp(lambda x, w: lowering(x, w, geometry), (x, w), (x * x, w * w))[1],
        )

    with jax.enable_x64(True):
        chex.assert_trees_all_close(
            jax.jit(lambda: results(on_cpu))(), jax.jit(lambda: results(plain))(), atol=1e-9
        )


@given(
    st.integers(1, 3),
    st.sampled_from([(1, 2, 3), (1, 2, 40), (2, 2, 2), (3, 1, 1), (2, 1, 2)]),
    st.sampled_from([2, 16]),
    st.data(),
)
def test_every_lowering_equals_xlas(rank, channels, batch, data):
    groups, inputs, outputs = channels
    window, strides, dilations, low, high = (
        data.draw(st.tuples(*[st.integers(1, most)] * rank)) for most in (2, 2, 2, 2, 2)
    )
    upsampling = data.draw(st.sampled_from([None, (2,) * rank]))
    geometry = Geometry(
        strides,
        tuple((a - 1, b) for a, b in zip(low, high, strict=True)),
        dilations,
        groups,
        upsampling,
    )
    check_against_plain(
        floats(batch, *[4] * rank, groups * inputs),
        floats(groups * outputs, inputs, *window),
        geometry,
    )


def test_narrow_layers_put_the_batch_last():
    geometry = Geometry((2, 1), ((1, 0), (2, 1)), (1, 2), 1)
    check_against_plain(floats(16, 7, 6, 3), floats(5, 3, 2, 3), geometry)


def test_large_batches_go_in_chunks(monkeypatch):
    monkeypatch.setattr(conv_products, "MOST_COLUMN_ELEMENTS", 4000)
    check_against_plain(
        floats(6, 5, 5, 4), floats(3, 4, 3, 3), Geometry((1, 1), ((1, 1), (1, 1)), (1, 1), 1)
    )


def test_large_groups_go_one_after_the_other(monkeypatch):
    monkeypatch.setattr(conv_products, "LEAST_ELEMENTS_OF_A_GROUP", 0)
    check_against_plain(
        floats(2, 5, 6, 6), floats(12, 2, 3, 2), Geometry((1, 2), ((1, 1), (0, 1)), (1, 1), 3)
    )


def test_memory_stays_near_the_activations_at_full_size():
    x, w = (
        jax.ShapeDtypeStruct(shape, np.float32) for shape in ((32, 224, 224, 64), (64, 64, 3, 3))
    )
    gradient = jax.grad(
        lambda x, w: jnp.square(on_cpu(x, w, Geometry((1, 1), ((1, 1), (1, 1)), (1, 1), 1))).sum(),
        (0, 1),
    )
    assert (
        jax.jit(gradient).lower(x, w).compile().memory_analysis().temp_size_in_bytes
        < 4 * x.size * 4
    )


@given(st.data())
def test_depthwise_gradients_fit_every_geometry(data):
    window, strides, dilations, *pads = (
        data.draw(st.tuples(*[st.integers(least, most)] * 2))
        for least, most in ((1, 3), (1, 3), (1, 2), (0, 4), (0, 4))
    )
    geometry = Geometry(strides, tuple(pads), dilations, 3)
    check_against_plain(floats(2, 5, 6, 3), floats(3, 1, *window), geometry)


@pytest.mark.parametrize(
    ("inputs", "outputs", "geometry"),
    [
        (40, 40, Geometry((1, 1), ((1, 1), (1, 1)), (1, 1), 1)),
        (64, 9, Geometry((1, 1), ((2, 3), (0, 2)), (2, 1), 1)),
        (40, 40, Geometry((1, 2), ((0, 2), (1, 0)), (1, 1), 1)),
        (9, 9, Geometry((3, 3), ((1, 0), (0, 0)), (1, 1), 1)),
        (9, 9, Geometry((1, 1), ((2, 2), (-1, 3)), (1, 1), 1, (3, 2))),
    ],
)
def test_taps_may_go_to_either_side_of_the_product(inputs, outputs, geometry):
    check_against_plain(floats(2, 8, 7, inputs), floats(outputs, inputs, 3, 3), geometry)
