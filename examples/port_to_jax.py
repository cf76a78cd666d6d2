"""From a Paddle ResNet and its .pdparams to a jax.jit and optax loop with the same losses.

python examples/port_to_jax.py [WEIGHTS.pdparams]
"""

import io
import sys

import jax
import numpy as np
import optax

import paddle_jax as paddle
from paddle_jax.interop import functionalize


def load(weights):
    model = paddle.vision.models.resnet18(num_classes=10)
    model.set_state_dict(paddle.load(weights))
    return model


def train_in_paddle_style(model, batches):
    optimizer = paddle.optimizer.Momentum(1e-3, 0.9, model.parameters())

    @paddle.jit.to_static
    def step(images, labels):
        loss = paddle.nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    return [float(step(*map(paddle.to_tensor, batch))) for batch in batches]


def make_step(apply, tx):
    def loss_of(params, state, images, labels):
        logits, state = apply(params, state, images, training=True)
        return optax.softmax_cross_entropy_with_integer_labels(logits, labels).mean(), state

    def step(params, state, slots, images, labels):
        (loss, state), grads = jax.value_and_grad(loss_of, has_aux=True)(
            params, state, images, labels
        )
        updates, slots = tx.update(grads, slots, params)
        return optax.apply_updates(params, updates), state, slots, loss

    return step


def train_in_jax(model, batches, compile=jax.jit):
    apply, params, state = functionalize(model)
    tx = optax.sgd(1e-3, momentum=0.9)
    step, slots, losses = compile(make_step(apply, tx)), tx.init(params), []
    for batch in batches:
        params, state, slots, loss = step(params, state, slots, *batch)
        losses.append(float(loss))
    return losses


def main(weights=None, compile=jax.jit):
    if weights is None:
        paddle.seed(0)
        paddle.save(
            paddle.vision.models.resnet18(num_classes=10).state_dict(), buffer := io.BytesIO()
        )
        weights = io.BytesIO(buffer.getvalue())
    random = np.random.default_rng(0)
    batches = [
        (random.random((16, 3, 32, 32), "float32"), random.integers(0, 10, 16)) for _ in range(3)
    ]
    model = load(weights)
    ported = train_in_jax(model, batches, compile)  # It leaves the model as it is.
    original = train_in_paddle_style(model, batches)
    print("Paddle style:", np.round(original, 4), "\nJAX:         ", np.round(ported, 4))
    return original, ported


if __name__ == "__main__":
    main(*sys.argv[1:])
