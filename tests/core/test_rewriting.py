"""The rewriter for CPUs changes how a trace runs, and not what it gives."""

import copy
import pickle
import re
from unittest import mock

import chex
import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.special
from harness import compilations, floats
from hypothesis import given, settings
from hypothesis import strategies as st
from jax import lax

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax._core.backends.rewriting import compiler
from paddle_jax._core.backends.rewriting.compiler import rewritten
from paddle_jax._core.backends.rewriting.permuted import Permuted, unpermuted
from paddle_jax._core.backends.tiers import compiling
from paddle_jax._core.base.place import has_one_cpu
from paddle_jax._core.engine.op import Op
from paddle_jax._core.graph.plan import Plan

F = nn.functional
pytestmark = pytest.mark.skipif(not has_one_cpu(), reason="other devices run traces as they are")


def singles(*shape, seed=0):
    return floats(*shape, dtype="float32", seed=seed)


def check(function, *arrays):
    found, expected = unpermuted(rewritten(jax.jit(function))(*arrays)), jax.jit(function)(*arrays)
    chex.assert_trees_all_equal_shapes_and_dtypes(tuple(found), expected)
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4 * max(1, np.abs(theirs).max()))


def scrambled(random, x):
    """The same values, after a trip through another layout."""
    order = random.permutation(x.ndim)
    return lax.optimization_barrier(x.transpose(order)).transpose(np.argsort(order))


def moved(random, x):
    axis = int(random.integers(x.ndim))
    size, merged = x.shape[axis], min(axis, x.ndim - 2)
    pads = [(1, -1, at == axis) if at == axis else (0, 0, 0) for at in range(x.ndim)]
    factor = scrambled(random, singles(size, 130, seed=axis))
    ways = [
        lambda: x.transpose(random.permutation(x.ndim)),
        lambda: jnp.tanh(x) * scrambled(random, x),
        lambda: jnp.where(x > 0, x, x.max(axis, keepdims=True)),
        lambda: x - (x * x).mean([at for at in range(x.ndim) if at != axis], keepdims=True),
        lambda: x.sum(axis) if x.ndim > 2 else x[..., None],
        lambda: x.reshape(*x.shape[:merged], -1, *x.shape[merged + 2 :], 1),
        lambda: x.reshape(*x.shape[:axis], 2 - size % 2, -1, *x.shape[axis + 1 :]),
        lambda: jnp.stack([x, x + 1], axis),
        lambda: sum(jnp.unstack(jnp.stack([x, -2 * x]).swapaxes(0, axis), axis=axis)),
        lambda: jnp.concatenate([jnp.flip(x, axis), x.mean(axis, keepdims=True)], axis),
        lambda: jnp.split(x, [size // 2], axis)[1],
        lambda: lax.slice_in_dim(
            lax.pad(x, 0.5, [tuple(map(int, e)) for e in pads]), 0, None, 2, axis
        ),
        lambda: jnp.broadcast_to(x.mean(axis, keepdims=True), x.shape) * 2,
        lambda: jnp.tensordot(x, factor, (axis, 0))[..., :5],
        lambda: jnp.tensordot(factor, x, (0, axis))[:5],
        lambda: x @ scrambled(random, x.mT) / x.shape[-1] if x.shape[-2] < 64 else x,
        lambda: lax.scan(lambda a, b: (a + b, a * b), x[0], x, reverse=bool(axis))[1],
    ]
    return ways[random.integers(len(ways))]()


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from([(16, 12, 10, 24), (1, 40, 1, 128), (3, 1, 2)]))
def test_random_programs_and_their_gradients_keep_their_values(seed, shape):
    def program(x):
        random = np.random.default_rng(seed)
        for _ in range(5):
            x = moved(random, x)
        return x

    def both(x):
        y, pull = jax.vjp(program, x)
        return y, *pull(jnp.cos(y))

    check(both, singles(*shape))


def test_sums_that_wait_for_each_other_keep_their_values():
    def sums(x):
        first = [jnp.sin(x * at).sum(0) for at in range(11)]
        second = jnp.cos(x - first[3]).sum(0)
        return jnp.stack(first), second, (x * second).sum(), jnp.tanh(x).T.sum(0)

    check(sums, singles(512, 40))


def transposed_shapes(function, *arrays):
    text = rewritten(jax.jit(function)).lower(*arrays).as_text()
    return re.findall(r"stablehlo.transpose .* -> tensor<(.*)xf32>", text)


def test_a_layout_is_carried_through_arithmetic_slices_and_sums():
    def block(x, gain):
        x = jnp.moveaxis(x, -1, 1)
        x = jnp.concatenate([jnp.maximum(x, 0) * gain[:, None, None], x[:, 4:]], 1)
        return jnp.moveaxis(x / x.sum((2, 3), keepdims=True), 1, -1)

    assert not transposed_shapes(block, singles(2, 9, 9, 32), singles(32))


def test_a_weights_gradient_transposes_its_smaller_factor():
    x, dy = singles(512, 1024), singles(512, 128)
    gradient = lambda x, dy: jnp.einsum("ri,ro->io", x, dy)  # noqa: E731
    assert transposed_shapes(gradient, x, dy) == ["128x512", "1024x128"]


@pytest.mark.parametrize(("rows", "is_swapped"), [(5, True), (32, True), (49, False)])
def test_a_few_rows_go_to_the_right_of_a_weight_even_in_a_loop(rows, is_swapped):
    def swept(x, weight):
        return lax.scan(lambda x, _: (jnp.tanh(x @ weight / 16), None), x, length=3)[:1]

    arrays = singles(rows, 256), singles(256, 256, seed=1)
    check(swept, *arrays)
    text = rewritten(jax.jit(swept)).lower(*arrays).as_text()
    assert bool(re.search(rf"dot_general .* -> tensor<256x{rows}xf32>", text)) == is_swapped


def test_the_gradients_of_a_shared_table_are_added_to_one_table():
    def gradient(table, ids):
        return (jax.grad(lambda w: sum(jnp.sin(w[each] * 2).sum() for each in ids))(table),)

    arrays = singles(50, 4), np.array([[1, 1, 7], [7, 3, 1], [0, 49, 3]])
    check(gradient, *arrays)
    text = rewritten(jax.jit(gradient)).lower(*arrays).as_text()
    assert not re.search(r"stablehlo.add .* tensor<50x4xf32>", text)


def test_a_scatter_that_is_needed_as_it_is_keeps_its_value():
    def sums(x, ids):
        zeros, ones = (jnp.full_like(x, each).at[ids].add(x[:3]) for each in (0, 1))
        return zeros, x + zeros, x + ones, jnp.zeros_like(x).at[ids].add(2.0) + 1

    check(sums, singles(50, 4), np.array([1, 1, 7]))


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize(
    "values",
    [
        np.float32([0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1.5, -1.5, -3e38, 1e-30]),
        np.int32([0, -1, 1, 2**31 - 1, -(2**31)]),
    ],
)
def test_a_packed_sort_keeps_the_order_of_ties_and_of_odd_values(values, descending, axis):
    x = np.random.default_rng(0).choice(values, (30, 40))
    order = jax.jit(lambda x: jnp.argsort(x, axis, descending=descending))
    with jax.enable_x64(True):
        assert not re.search(r'stablehlo.sort"\(%\w+,', rewritten(order).lower(x).as_text())
        np.testing.assert_array_equal(rewritten(order)(x), order(x), strict=True)


def test_a_barrier_in_a_tiny_loop_still_runs(always_compiled):
    def count(x):
        return lax.while_loop(lambda x: x < 5, lambda x: lax.optimization_barrier(x + 2), x)

    op = Op("count", count)
    assert op.run([np.zeros((), "float32")]) == 6
    assert op.launcher._is_rewritable or op.launcher.rewritten is None  # The predictor calls that.


@pytest.fixture
def features():
    """A tensor that keeps its channels last, and its values."""
    paddle.seed(0)
    layer, x = nn.Conv2D(9, 16, 3), paddle.to_tensor(singles(2, 9, 18, 18))
    with compiling("always"):
        y = F.relu(layer(x))
    assert type(y._value) is Permuted
    return y, F.relu(layer(x)).numpy()


@pytest.mark.parametrize("when", ["always", "never"])
@pytest.mark.parametrize(
    "use",
    [
        lambda y: y,
        lambda y: y.flatten()[100:200],
        lambda y: y.cumsum(2),
        lambda y: y[y > 1],
        lambda y: y.detach().clone().scale_(2.0)[1],
        lambda y: copy.deepcopy(y.detach()),
        lambda y: pickle.loads(pickle.dumps(y.numpy())),
        lambda y: np.from_dlpack(y.detach()),
        lambda y: paddle.interop.to_jax(y),
        paddle.jit.to_static(lambda y: F.max_pool2d(y, 2)),
        paddle.jit.to_static(lambda y: y.sum(3), full_graph=True),
    ],
)
def test_a_kept_layout_cannot_be_seen(features, use, when):
    y, values = features
    with compiling(when):
        np.testing.assert_allclose(use(y), use(paddle.to_tensor(values)), 1e-4, 1e-4)


def test_a_parameter_may_take_a_value_with_a_kept_layout(features, always_compiled):
    y, values = features
    weight = nn.Parameter(paddle.zeros(y.shape))
    weight.set_value(y)
    optimizer = paddle.optimizer.SGD(0.25, [weight])
    with paddle.jit.fuse():
        for _ in range(2):
            weight.square().sum().backward()
            optimizer.step()
            optimizer.clear_grad()
    np.testing.assert_allclose(weight, values / 4, atol=1e-5)
    np.testing.assert_allclose(y, values, atol=1e-5)


@pytest.mark.parametrize("way", ["eager", "model", "step"])
def test_a_convolutional_network_trains_as_it_does_in_numpy(way):
    def trained(when):
        paddle.seed(0)
        stages = [nn.Conv2D(3, 16, 3, padding=1), nn.BatchNorm2D(16), nn.Hardswish()]
        stages += [nn.Conv2D(16, 16, 3, 2, groups=16), nn.Upsample(None, 2, "bilinear")]
        model = nn.Sequential(*stages, nn.Conv2DTranspose(16, 12, 2, 2), nn.Conv2D(12, 4, 3))
        optimizer = paddle.optimizer.SGD(0.1, model.parameters())
        forward = paddle.jit.to_static(model) if way == "model" else model

        def step(x):
            forward(x).square().mean().backward()
            optimizer.step()
            optimizer.clear_grad()

        with compiling(when):
            for _ in range(2):
                x = paddle.to_tensor(singles(4, 3, 24, 24))
                (paddle.jit.to_static(step) if way == "step" else step)(x)
        return [each.numpy() for each in model.parameters()]

    chex.assert_trees_all_close(trained("always"), trained("never"), atol=2e-4)


def test_the_predictor_folds_its_weights_once_for_each_size(tmp_path):
    paddle.seed(0)
    model, path = nn.Sequential(nn.Conv2D(9, 64, 3), nn.BatchNorm2D(64)), str(tmp_path / "model")
    x = paddle.to_tensor(singles(2, 9, 6, 6))
    model(x)  # Its statistics are then not those of a new layer.
    model.eval()
    paddle.jit.save(model, path, [paddle.static.InputSpec([None, 9, 6, 6])])
    config = paddle.inference.Config(f"{path}.json", f"{path}.pdiparams")
    predictor, batches = paddle.inference.create_predictor(config), [x, x + 1, x[:1], x * 2]
    with compiling("always"), compilations() as names:
        found = [predictor.run([each])[0].numpy() for each in batches]
    assert names.count("jit(fold)") == names.count("jit(graph)") == 2
    chex.assert_trees_all_close(found, [model(each).numpy() for each in batches], atol=1e-5)


@pytest.mark.parametrize("batch", [1, 2])
@pytest.mark.parametrize(("stride", "dilation", "groups"), [(1, 1, 1), (2, 1, 1), (1, 2, 2)])
def test_the_predictors_own_filter_layouts(tmp_path, batch, stride, dilation, groups):
    paddle.seed(0)
    settings = {"stride": stride, "padding": (1, 2), "dilation": dilation, "groups": groups}
    model = nn.Sequential(
        nn.Conv2D(4, 16, (3, 2), **settings),
        nn.Conv2D(16, 80, (2, 3), **settings),
        nn.Conv2D(80, 70, 1),
        nn.Conv2DTranspose(70, 20, 2, 2),
    )
    x, path = paddle.to_tensor(singles(batch, 4, 19, 22)), str(tmp_path / "model")
    paddle.jit.save(model, path, [x])
    config = paddle.inference.Config(f"{path}.json", f"{path}.pdiparams")
    with compiling("always"):
        [found] = paddle.inference.create_predictor(config).run([x])
    with compiling("never"):
        np.testing.assert_allclose(found, model(x), atol=1e-4)


@pytest.mark.parametrize(("rows", "is_lean"), [(2, True), (1 << 19, False)])
def test_many_kernels_on_little_data_take_the_lean_compiler(monkeypatch, rows, is_lean):
    monkeypatch.setattr(compiler, "MOST_COMPILER_BYTES", 1 << 20)
    asked, options = [], compiler.cpu_options
    monkeypatch.setattr(compiler, "cpu_options", lambda lean: asked.append(lean) or options(lean))
    x = singles(rows, 5)
    with compiling("always"):
        found = paddle.jit.to_static(lambda x: F.softmax(x.tanh() * 3))(paddle.to_tensor(x))
    assert asked == [is_lean]
    np.testing.assert_allclose(found, scipy.special.softmax(np.tanh(x) * 3, -1), 1e-4)


def test_a_compiled_predictor_skips_its_weights_and_still_checks_its_inputs(tmp_path):
    class Scorer(nn.Layer):
        def __init__(self):
            super().__init__()
            self.table = nn.Embedding(5, 3)

        def forward(self, unused, scale, ids):
            rows = self.table(ids)
            return rows.sum(), scale * rows

    model, path, spec = Scorer(), str(tmp_path / "model"), paddle.static.InputSpec
    paddle.jit.save(model, path, [spec([1]), spec([1]), spec([None], "int64")])
    config = paddle.inference.Config(f"{path}.json", f"{path}.pdiparams")
    predictor = paddle.inference.create_predictor(config)

    def inputs(scale, ids):
        return [paddle.zeros([1]), paddle.to_tensor([scale]), paddle.to_tensor(ids)]

    with compiling("always"):
        predictor.run(inputs(1.0, [0, 1]))
        with mock.patch.object(Plan, "apply", side_effect=AssertionError("it took the long way")):
            found = predictor.run(inputs(3.0, [4, 2]))
            with pytest.raises(ValueError, match="5"):
                predictor.run(inputs(3.0, [5, 2]))
        found += predictor.run(inputs(2.0, [3]))
    expected = [*model(*inputs(3.0, [4, 2])), *model(*inputs(2.0, [3]))]
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours.numpy(), theirs.numpy(), 1e-5)
