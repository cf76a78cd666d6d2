"""A ported Transformer's training step, beside the same model written by hand in Flax."""

import importlib
import sys
import tempfile
from pathlib import Path

import jax
import numpy as np
import optax
from flax import nnx
from timing import medians

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax.port.porting import port

WORDS, WIDTH, HEADS, HIDDEN, DEPTH, BATCH, LENGTH = 1000, 256, 4, 1024, 4, 16, 64


class Original(nn.Layer):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(WORDS, WIDTH)
        layer = nn.TransformerEncoderLayer(WIDTH, HEADS, HIDDEN, 0.0)
        self.encoder = nn.TransformerEncoder(layer, DEPTH)
        self.head = nn.Linear(WIDTH, WORDS)

    def forward(self, ids):
        return self.head(self.encoder(self.words(ids)))


class Block(nnx.Module):
    def __init__(self, rngs):
        self.attention = nnx.MultiHeadAttention(HEADS, WIDTH, decode=False, rngs=rngs)
        self.up, self.down = (
            nnx.Linear(WIDTH, HIDDEN, rngs=rngs),
            nnx.Linear(HIDDEN, WIDTH, rngs=rngs),
        )
        self.first, self.second = nnx.LayerNorm(WIDTH, rngs=rngs), nnx.LayerNorm(WIDTH, rngs=rngs)

    def __call__(self, x):
        x = self.first(x + self.attention(x))
        return self.second(x + self.down(nnx.relu(self.up(x))))


def by_hand(rngs):
    blocks = [Block(rngs) for _ in range(DEPTH)]
    return nnx.Sequential(
        nnx.Embed(WORDS, WIDTH, rngs=rngs), *blocks, nnx.Linear(WIDTH, WORDS, rngs=rngs)
    )


def trainer(model, ids):
    optimizer = nnx.Optimizer(model, optax.adam(1e-4), wrt=nnx.Param)

    def loss_of(model, ids):
        return optax.softmax_cross_entropy_with_integer_labels(model(ids), ids).mean()

    @nnx.jit
    def step(model, optimizer, ids):
        loss, grads = nnx.value_and_grad(loss_of)(model, ids)
        optimizer.update(model, grads)
        return loss

    step(model, optimizer, ids)
    return lambda: jax.block_until_ready(step(model, optimizer, ids))


ids = np.random.default_rng(0).integers(0, WORDS, (BATCH, LENGTH))
with tempfile.TemporaryDirectory() as folder:
    outcome = port(lambda: (Original(), [paddle.to_tensor(ids)]), Path(folder, "transformer"))
    assert not outcome.failures, outcome
    sys.path.append(folder)
    ported = importlib.import_module("transformer").load()
times = medians(trainer(ported, ids), trainer(by_hand(nnx.Rngs(0)), ids), seconds=10)
print(f"port {times[0] * 1e3:.0f} ms, by hand {times[1] * 1e3:.0f} ms: {times[0] / times[1]:.2f}")
