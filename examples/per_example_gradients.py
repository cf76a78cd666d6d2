"""The gradient of each sample of a batch, with vmap: python examples/per_example_gradients.py"""

import jax
import numpy as np
import optax

import paddle_jax as paddle
from paddle_jax.interop import as_jax, functionalize

paddle.seed(0)
model = paddle.nn.Sequential(paddle.nn.Linear(4, 16), paddle.nn.Tanh(), paddle.nn.Linear(16, 3))
apply, params, state = functionalize(model)
cross_entropy = as_jax(paddle.nn.functional.cross_entropy)


def loss_of_one(params, x, label):
    logits, _ = apply(params, state, x[None])
    return cross_entropy(logits, label[None])


per_example = jax.vmap(jax.grad(loss_of_one), in_axes=(None, 0, 0))

if __name__ == "__main__":
    random = np.random.default_rng(0)
    grads = jax.jit(per_example)(params, random.random((8, 4), "float32"), random.integers(0, 3, 8))
    print("gradient norms:", jax.vmap(optax.tree.norm)(grads))
