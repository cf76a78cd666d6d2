"""Train the port of digits.py with Flax and optax alone.

paddle-jax port digits:make --out digits_flax && python train.py
"""

import digits_flax
import numpy as np
import optax
from flax import nnx
from sklearn.datasets import load_digits

digits = load_digits()
images, labels = digits.images[:, None].astype("float32") / 16, digits.target
model = digits_flax.load()
optimizer = nnx.Optimizer(model, optax.adamw(3e-3), wrt=nnx.Param)


@nnx.jit
def step(model, optimizer, images, labels):
    def loss_of(model):
        return optax.softmax_cross_entropy_with_integer_labels(model(images), labels).mean()

    optimizer.update(model, nnx.grad(loss_of)(model))


for rows in np.random.default_rng(0).integers(0, 1500, (300, 32)):
    step(model, optimizer, images[rows], labels[rows])
model.eval()
print("accuracy:", (model(images[1500:]).argmax(1) == labels[1500:]).mean())
