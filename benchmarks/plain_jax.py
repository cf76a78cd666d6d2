"""The models as one would write them in JAX, with XLA's own convolution.

plain_jax.py NAME prints one line of JSON. Weights are made on first use, by `weight`.
"""

import math
import sys
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import lax
from timing import report

random = np.random.default_rng(0)


def weight(params, name, *shape):
    if name not in params:
        params[name] = random.standard_normal(shape, "float32") / np.float32(
            math.prod(shape[:-1]) ** 0.5
        )
    return params[name]


def dense(params, name, x, width):
    rows = x.reshape(-1, x.shape[-1]) @ weight(params, name, x.shape[-1], width) + weight(
        params, f"{name}.b", width
    )
    return rows.reshape(*x.shape[:-1], width)


def norm(params, name, x, axes=-1):
    y = jax.nn.standardize(x, axes)
    return y * weight(params, name, x.shape[-1]) + weight(params, f"{name}.b", x.shape[-1])


def conv(params, name, x, width, size, stride=1, groups=1, padding="SAME"):
    filters = weight(params, name, size, size, x.shape[-1] // groups, width)
    return lax.conv_general_dilated(
        x, filters, (stride, stride), padding, None, None, ("NHWC", "HWIO", "NHWC"), groups
    )


def conv_norm(params, name, x, *geometry):
    return norm(params, f"{name}.norm", conv(params, name, x, *geometry), (0, 1, 2))


def pool(x, size):
    return lax.reduce_window(x, -np.inf, lax.max, (1, size, size, 1), (1, 2, 2, 1), "SAME")


def mlp(params, x, widths=(256, 256, 10), activation=jax.nn.relu):
    for at, width in enumerate(widths):
        x = dense(params, f"dense{at}", activation(x) if at else x, width)
    return x


def lenet(params, x):
    x = pool(jax.nn.relu(conv(params, "first", x, 6, 3)), 2)
    x = pool(jax.nn.relu(conv(params, "second", x, 16, 5, padding="VALID")), 2)
    return mlp(params, x.reshape(len(x), -1), (120, 84, 10), lambda x: x)


def resnet(params, x):
    x = pool(jax.nn.relu(conv_norm(params, "stem", x, 64, 7, 2)), 3)
    for at, width in enumerate((64, 64, 128, 128, 256, 256, 512, 512)):
        stride = width // x.shape[-1]
        y = jax.nn.relu(conv_norm(params, f"{at}.first", x, width, 3, stride))
        y = conv_norm(params, f"{at}.second", y, width, 3)
        if stride > 1:
            x = conv_norm(params, f"{at}.skip", x, width, 1, stride)
        x = jax.nn.relu(x + y)
    return dense(params, "head", x.mean((1, 2)), 10)


def mobilenet(params, x):
    x = jax.nn.relu(conv_norm(params, "stem", x, 32, 3, 2))
    for at, width in enumerate((64, 128, 128, 256, 256, *[512] * 6, 1024, 1024)):
        channels = x.shape[-1]
        x = jax.nn.relu(
            conv_norm(
                params, f"{at}.depth", x, channels, 3, 1 + (at > 0 and width > channels), channels
            )
        )
        x = jax.nn.relu(conv_norm(params, f"{at}.point", x, width, 1))
    return dense(params, "head", x.mean((1, 2)), 10)


def transformer(params, ids):
    x = jnp.asarray(weight(params, "embedding", 2000, 256))[ids]
    for at in range(4):
        q, k, v = (
            dense(params, f"{at}.{each}", x, 256).reshape(*ids.shape, 4, 64) for each in "qkv"
        )
        x = norm(
            params,
            f"{at}.norm1",
            x
            + dense(
                params, f"{at}.out", jax.nn.dot_product_attention(q, k, v).reshape(x.shape), 256
            ),
        )
        x = norm(
            params,
            f"{at}.norm2",
            x
            + dense(
                params, f"{at}.down", jax.nn.gelu(dense(params, f"{at}.up", x, 1024), False), 256
            ),
        )
    return dense(params, "head", x, 2000)


def lstm(params, ids):
    x = jnp.asarray(weight(params, "embedding", 2000, 128))[ids.T]
    for at in range(2):
        recurrent = weight(params, f"{at}.recurrent", 256, 1024)

        def step(state, gates, recurrent=recurrent):
            i, f, g, o = jnp.split(gates + state[0] @ recurrent, 4, -1)
            cell = jax.nn.sigmoid(f) * state[1] + jax.nn.sigmoid(i) * jnp.tanh(g)
            hidden = jax.nn.sigmoid(o) * jnp.tanh(cell)
            return (hidden, cell), hidden

        x = lax.scan(
            step, (jnp.zeros((len(ids), 256)),) * 2, dense(params, f"{at}.input", x, 1024)
        )[1]
    return dense(params, "head", x, 20).swapaxes(0, 1)


def pinn(params, x, _):
    slope = jax.grad(lambda x: mlp(params, x, (64, 64, 64, 64, 1), jnp.tanh).sum())
    return jnp.square(jax.grad(lambda x: slope(x).sum())(x) + jnp.sin(x)).mean()


def classifying(model):
    return lambda params, x, label: optax.softmax_cross_entropy_with_integer_labels(
        model(params, x), label
    ).mean()


def images(*shape):
    return random.standard_normal(shape, "float32"), random.integers(0, 10, shape[0])


WORKLOADS = {
    "mlp": (classifying(mlp), images(64, 784)),
    "lenet": (classifying(lenet), images(64, 28, 28, 1)),
    "resnet18": (classifying(resnet), images(16, 64, 64, 3)),
    "mobilenet": (classifying(mobilenet), images(16, 64, 64, 3)),
    "transformer": (classifying(transformer), random.integers(0, 2000, (2, 8, 128))),
    "lstm": (classifying(lstm), random.integers(0, 20, (2, 32, 64))),
    "pinn": (pinn, images(1024, 1)),
}


def made(function, *arguments):
    params = {}
    jax.eval_shape(lambda *given: function(params, *given), *arguments)
    return jax.device_put(params)


def training(loss_of, batch, params=None):
    tx, params = optax.adamw(1e-4), params or made(loss_of, *batch)
    held = [params, tx.init(params)]

    @partial(jax.jit, donate_argnums=(0, 1))
    def step(params, slots, *batch):
        loss, grads = jax.value_and_grad(loss_of)(params, *batch)
        updates, slots = tx.update(grads, slots, params)
        return loss, optax.apply_updates(params, updates), slots

    def run():
        _, *held[:] = jax.block_until_ready(step(*held, *batch))

    return run


if __name__ == "__main__":
    report(training(*WORKLOADS[sys.argv[1]]))
