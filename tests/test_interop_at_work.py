"""Pure functions under the JAX features that a real port uses."""

import dataclasses
import textwrap

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from harness import floats, run_on_jax
from hypothesis import given, settings
from hypothesis import strategies as st

import paddle_jax as paddle
from paddle_jax import interop, nn
from paddle_jax.distributed.fleet.utils import recompute
from paddle_jax.interop.schedules import schedule_of
from paddle_jax.optimizer import lr

X = floats(6, 4, dtype="float32")


def test_only_a_sublayer_that_was_frozen_keeps_its_statistics():
    layer = nn.Sequential(nn.BatchNorm1D(4), nn.BatchNorm1D(4))
    layer[0].eval()
    apply, params, state = interop.functionalize(layer)
    _, after = apply(params, state, X, training=True)
    assert [key for key in state if (state[key] != after[key]).any()] == ["1._mean", "1._variance"]


def test_params_may_have_another_float_dtype():
    apply, params, state = interop.functionalize(layer := nn.Linear(4, 2))
    wanted = layer(paddle.to_tensor(X))
    params, x = jax.tree.map(lambda each: jnp.asarray(each, jnp.bfloat16), (params, X))
    y, _ = apply(params, state, x)
    assert (y.dtype, layer.weight.dtype) == (jnp.bfloat16, paddle.float32)
    np.testing.assert_allclose(y.astype("float32"), wanted, atol=0.05)


def test_to_optax_resumes_from_a_checkpoint_of_the_optimizer():
    layer = nn.Linear(4, 2)
    first, second = (paddle.optimizer.Adam(0.1, parameters=layer.parameters()) for _ in range(2))
    for _ in range(3):
        layer(paddle.to_tensor(X)).square().sum().backward()
        first.step()
    second.set_state_dict(first.state_dict())
    _, params, _ = interop.functionalize(layer)
    tx = interop.to_optax(second)
    grads = interop.to_jax({key: each.grad for key, each in layer.named_parameters()})
    params = optax.apply_updates(params, tx.update(grads, tx.init(params), params)[0])
    first.step()
    np.testing.assert_allclose(params["weight"], layer.weight, atol=1e-6)
    with pytest.warns(UserWarning, match="afresh"):
        tx.init([jnp.ones(2)])


@pytest.mark.parametrize(
    ("rate", "steps"),
    [
        (lr.CosineAnnealingWarmRestarts(0.1, 3, 2, 0.01), None),
        (lr.CosineAnnealingWarmRestarts(0.1, 7), None),
        (lr.CyclicLR(0.01, 0.1, 3, 4, "triangular2"), None),
        (lr.ExponentialDecay(0.1, 0.9), None),
        (lr.InverseTimeDecay(0.1, 0.5), None),
        (lr.LambdaDecay(0.1, lambda epoch: 0.95**epoch), None),
        (lr.LinearLR(0.1, 9), None),
        (lr.LinearWarmup(lr.CosineAnnealingDecay(0.1, 8), 5, 0.0, 0.1), None),
        (lr.MultiStepDecay(0.1, [4, 11]), None),
        (lr.NaturalExpDecay(0.1, 0.1), None),
        (lr.NoamDecay(16, 6), None),
        (lr.OneCycleLR(0.1, 40, three_phase=True), None),
        (lr.PiecewiseDecay([5, 9], [0.3, 0.2, 0.1]), None),
        (lr.PolynomialDecay(0.1, 7, power=2.0, cycle=True), None),
        (lr.StepDecay(0.1, 4), None),
        (lr.LambdaDecay(0.1, lambda epoch: 1 if epoch < 9 else 0.5), 30),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_schedule_exports_and_goes_on_from_the_schedulers_step(rate, steps):
    rate.step()
    exported = jax.export.export(jax.jit(jax.vmap(schedule_of(rate, steps))))(
        counts := np.arange(30)
    )
    wanted = [(rate(), rate.step())[0] for _ in counts]
    np.testing.assert_allclose(exported.call(counts), wanted, rtol=1e-4, atol=1e-7)


@dataclasses.dataclass
class Output:
    logits: paddle.Tensor
    loss: paddle.Tensor | None = None


class Scaled(nn.Linear):
    def forward(self, x, key=None):
        return Output(super().forward(x if key is None else x + key) / x.shape[0])


def test_a_symbolic_batch_size_a_dataclass_and_an_argument_named_key():
    apply, params, state = interop.functionalize(layer := Scaled(4, 2))
    batch = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, 4"), np.float32)
    exported = jax.export.export(jax.jit(lambda x: apply(params, state, x, key=x)[0]))(batch)
    for x in (X, X[:2]):
        np.testing.assert_allclose(
            exported.call(x).logits, layer(paddle.to_tensor(2 * x)).logits, 1e-5
        )


class Recomputed(nn.Layer):
    def __init__(self):
        super().__init__()
        self.block = nn.Sequential(
            nn.Linear(4, 64), nn.BatchNorm1D(64), nn.Dropout(), nn.Linear(64, 1)
        )

    def forward(self, x):
        return recompute(self.block, x)


def test_recompute_keeps_no_activations_and_draws_the_same_again():
    apply, params, state = interop.functionalize(Recomputed())

    def loss(params):
        y, after = apply(params, state, np.tile(X, (40, 1)), key=jax.random.key(0), training=True)
        return y.sum(), after

    value, backward, after = jax.vjp(loss, params, has_aux=True)
    assert sum(map(np.size, jax.tree.leaves(backward))) < 240 * 64
    assert (after["block.1._mean"] != 0).all()
    # The loss is linear in the last weight, and its bias is zero.
    [grads] = backward(jnp.ones(()))
    np.testing.assert_allclose(
        (grads["block.3.weight"] * params["block.3.weight"]).sum(), value, 1e-3
    )


def test_gradients_on_an_explicit_mesh_and_under_shard_map():
    code = """
        import jax, numpy as np, paddle
        from jax import P
        from paddle_jax import interop, nn
        class Net(nn.Layer):
            def __init__(self):
                super().__init__()
                self.words, self.gru = nn.Embedding(9, 4), nn.GRU(4, 4)
            def forward(self, ids):
                return self.gru(self.words(ids), sequence_length=ids[:, 0] % 3 + 1)[0].sort(1)
        apply, params, state = interop.functionalize(Net())
        params, ids = jax.device_get(params), np.arange(24, dtype="int32").reshape(8, 3) % 7
        loss = lambda params, ids: (apply(params, state, ids)[0] ** 2).mean()
        slope = lambda function, *args: jax.device_get(jax.jit(jax.grad(function))(*args))
        mesh = jax.make_mesh((4,), ("data",), (jax.sharding.AxisType.Explicit,))
        wanted = slope(loss, params, ids)
        mapped = jax.shard_map(lambda *args: jax.lax.pmean(loss(*args), "data"), out_specs=P())
        with jax.set_mesh(mesh):
            given = jax.device_put(params, P()), jax.device_put(ids, P("data"))
            assert jax.jit(apply)(given[0], state, given[1])[0].sharding.spec[0] == "data"
            found = [slope(each, *given) for each in (loss, mapped)]
        for got in found:
            jax.tree.map(lambda a, b: np.testing.assert_allclose(a, b, atol=1e-6), got, wanted)
    """
    assert run_on_jax("-c", textwrap.dedent(code), JAX_NUM_CPU_DEVICES="4").returncode == 0


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.sampled_from([3, 12]))
def test_padded_selections_start_with_the_usual_results(seed, size):
    random = np.random.default_rng(seed)
    boxes = paddle.to_tensor(random.random((10, 2, 2), "float32").cumsum(1).reshape(10, 4))
    scores, kinds = (
        paddle.to_tensor(random.random(10, "float32")),
        paddle.to_tensor(random.integers(0, 2, 10)),
    )
    for (got, valid), wanted in [
        (interop.padded_nonzero(boxes > 1.2, size), paddle.nonzero(boxes > 1.2)),
        (interop.padded_masked_select(boxes, boxes > 1.2, size), boxes[boxes > 1.2]),
        (interop.padded_nms(boxes, size, 0.1), paddle.vision.ops.nms(boxes, 0.1)),
        (
            interop.padded_nms(boxes, size, 0.1, scores, kinds),
            paddle.vision.ops.nms(boxes, 0.1, scores, kinds, [0, 1]),
        ),
    ]:
        assert got[valid].tolist() == wanted[:size].tolist()
        assert not got[~valid].astype(bool).any()


def test_a_detector_with_padded_nms_is_jitted_whole():
    def detect(boxes, scores):
        kept, valid = interop.padded_nms(
            boxes, 3, scores=paddle.where(scores > 0.2, scores, -np.inf)
        )
        return paddle.where(valid, scores[kept], 0.0)

    boxes = np.array([[0, 0, 2, 2], [0, 0, 2, 2.1], [5, 5, 6, 6], [8, 8, 9, 9]], "float32")
    found = jax.jit(interop.as_jax(detect))(boxes, np.array([0.5, 0.75, 0.25, 0.1], "float32"))
    assert found.tolist() == [0.75, 0.25, 0]
