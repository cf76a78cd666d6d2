"""Train a small CNN on scikit-learn's digits. This is plain Paddle code.

paddle-jax examples/train_digits.py
"""

import argparse

import numpy as np
import paddle
from paddle import nn
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from tqdm import tqdm


def main(epochs):
    digits = load_digits()
    images = (digits.images[:, None] / 16).astype("float32")
    train_x, test_x, train_y, test_y = train_test_split(
        images, digits.target.astype("int64"), test_size=0.2, random_state=0
    )

    paddle.seed(0)
    model = nn.Sequential(
        nn.Conv2D(1, 16, 3, padding=1),
        nn.BatchNorm2D(16),
        nn.ReLU(),
        nn.Conv2D(16, 32, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2D(2),
        nn.Flatten(),
        nn.Linear(32 * 4 * 4, 10),
    )
    schedule = paddle.optimizer.lr.CosineAnnealingDecay(3e-3, T_max=epochs)
    optimizer = paddle.optimizer.AdamW(schedule, parameters=model.parameters())

    @paddle.jit.to_static
    def step(x, y):
        loss = nn.functional.cross_entropy(model(x), y)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    random = np.random.default_rng(0)
    for _ in (progress := tqdm(range(epochs), unit="epoch")):
        for batch in random.permutation(len(train_x))[: len(train_x) // 32 * 32].reshape(-1, 32):
            loss = step(paddle.to_tensor(train_x[batch]), paddle.to_tensor(train_y[batch]))
        schedule.step()
        progress.set_postfix(loss=f"{loss.item():.4f}")

    model.eval()
    guesses = model(paddle.to_tensor(test_x)).argmax(1).numpy()
    print(f"test accuracy: {(guesses == test_y).mean():.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=15)
    main(parser.parse_args().epochs)
