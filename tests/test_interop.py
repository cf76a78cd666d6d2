import chex
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from harness import case, floats, table
from jax import lax

import paddle_jax as paddle
from paddle_jax import interop, nn
from paddle_jax.nn import functional as F

X = floats(6, 4, dtype="float32")


@pytest.fixture
def layer():
    paddle.seed(0)
    return nn.Sequential(
        nn.Linear(4, 4, bias_attr=False), nn.BatchNorm1D(4), nn.Tanh(), nn.Linear(4, 4)
    )


def test_arrays_are_shared_and_outlive_donation(layer):
    array = interop.to_jax({"w": layer[0].weight})["w"]
    before = np.array(array)
    assert interop.to_jax(interop.from_jax(array)) is array
    layer(paddle.to_tensor(X)).square().sum().backward()
    paddle.optimizer.SGD(1.0, layer.parameters()).step()
    np.testing.assert_array_equal(array, before)


@pytest.mark.parametrize("x64", [False, True])
def test_apply_is_pure_and_equals_the_layer(layer, x64):
    apply, params, state = interop.functionalize(layer)

    def loss(params):
        output, after = apply(params, state, X, training=True)
        return (output**2).sum() + 0 * output.argmax(), after

    with jax.enable_x64(x64):
        grads, after = jax.jit(jax.grad(jax.checkpoint(loss), has_aux=True))(params)
        slope = jax.jvp(lambda params: loss(params)[0], [params], [grads])[1]
    assert not layer[1]._mean.any()
    layer(paddle.to_tensor(X)).square().sum().backward()
    chex.assert_trees_all_close(
        grads, {key: layer.state_dict()[key].grad.numpy() for key in params}, atol=1e-4
    )
    np.testing.assert_allclose(after["1._mean"], layer[1]._mean, atol=1e-6)
    assert float(slope) == pytest.approx(float(optax.tree.norm(grads)) ** 2, rel=1e-3)


def test_scan_and_tied_weights(layer):
    layer[3].weight = layer[0].weight
    apply, params, state = interop.functionalize(layer.eval())
    assert "3.weight" not in params
    twice, _ = lax.scan(lambda x, _: (apply(params, state, x)[0], None), X, length=2)
    np.testing.assert_allclose(twice, layer(layer(paddle.to_tensor(X))), atol=1e-6)
    interop.load_state(layer, jax.tree.map(jnp.ones_like, params), state)
    assert (layer[3].weight == 1).all()


def test_randomness_needs_a_key():
    dropout = interop.as_jax(F.dropout)
    with pytest.raises(ValueError, match="key="):
        dropout(X)
    first, again, other = (dropout(X, key=jax.random.key(seed)) for seed in (0, 0, 1))
    assert (first == again).all()
    assert (first != other).any()


def test_detach_stops_jaxs_gradient():
    assert jax.grad(interop.as_jax(lambda x: x * x.detach()))(jnp.float32(3)) == 3


@pytest.mark.parametrize("impure", [lambda x: x if x.sum() > 0 else -x, lambda x: x[x > 0]])
def test_impure_code_is_shown(impure):
    with pytest.raises(TypeError, match=r"(?s)test_interop\.py.*paddle\.where"):
        interop.as_jax(impure)(X)


def test_a_leaked_tensor_says_so():
    kept = []
    interop.as_jax(kept.append)(X)
    with pytest.raises(TypeError, match="leaked"):
        kept[0] + 1


def test_a_bad_index_raises_or_poisons():
    lookup = interop.as_jax(F.embedding)
    with pytest.raises(ValueError, match="9"):
        lookup(np.array([0, 9]), X)
    assert np.isnan(jax.jit(lookup)(np.array([0, 9]), X)).all()


def cube(x):
    return {"y": x**3}


test_call_jax = table(
    case(
        "paddle.interop.call_jax(__import__('jax').numpy.sinh, x)",
        x=floats(3),
        expect="np.sinh(x)",
        oracle=False,
    )
)


def test_call_jax_has_higher_derivatives():
    x = paddle.to_tensor(2.0, stop_gradient=False)
    [slope] = paddle.grad(interop.call_jax(cube, x)["y"], x, create_graph=True)
    assert paddle.grad(slope, x)[0].item() == 12


def steps(layer, optimizer, after=lambda: None):
    for _ in range(4):
        layer(paddle.to_tensor(X)).square().sum().backward()
        optimizer.step()
        optimizer.clear_grad()
        after()
    return interop.functionalize(layer)[1]


def jax_steps(layer, tx):
    apply, params, state = interop.functionalize(layer)

    @jax.jit
    def step(params, slots):
        updates, slots = tx.update(
            jax.grad(lambda params: (apply(params, state, X, training=True)[0] ** 2).sum())(params),
            slots,
            params,
        )
        return optax.apply_updates(params, updates), slots

    slots = tx.init(params)
    for _ in range(4):
        params, slots = step(params, slots)
    return params


def test_to_optax_keeps_schedule_clipping_and_decay(layer):
    schedule = paddle.optimizer.lr.StepDecay(0.1, 2)
    optimizer = paddle.optimizer.AdamW(
        schedule,
        parameters=layer.parameters(),
        weight_decay=0.5,
        apply_decay_param_fun=lambda name: ".w_" in name,
        grad_clip=nn.ClipGradByGlobalNorm(1.0),
    )
    chex.assert_trees_all_close(
        jax_steps(layer, interop.to_optax(optimizer)),
        steps(layer, optimizer, schedule.step),
        atol=1e-5,
    )


def test_an_optax_optimizer_steps_and_resumes(layer, tmp_path):
    tx = optax.lion(0.01)
    optimizer, other = (interop.OptaxOptimizer(tx, layer.parameters()) for _ in range(2))
    chex.assert_trees_all_close(jax_steps(layer, tx), steps(layer, optimizer), atol=1e-5)
    paddle.save(optimizer.state_dict(), tmp_path / "state")
    other.set_state_dict(paddle.load(tmp_path / "state"))
    chex.assert_trees_all_equal(*(interop.to_jax(each.state_dict()) for each in (optimizer, other)))


def test_a_flax_module_trains_its_statistics(layer):
    nnx = pytest.importorskip("flax.nnx", exc_type=ImportError)  # Flax can lag behind JAX.

    module = interop.to_nnx(layer)
    np.testing.assert_allclose(
        nnx.jit(lambda module: module(X))(module), layer(paddle.to_tensor(X)), atol=1e-5
    )
    module.eval()
    np.testing.assert_allclose(module(X), layer.eval()(paddle.to_tensor(X)), atol=1e-5)


def test_orbax_checkpoints(layer, tmp_path):
    params = interop.functionalize(layer)[1]
    interop.save_checkpoint(tmp_path / "saved", params)
    chex.assert_trees_all_equal(interop.load_checkpoint(tmp_path / "saved", params), params)
