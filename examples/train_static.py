"""Fit a curve with a static Program: paddle-jax examples/train_static.py"""

import numpy as np
import paddle
from paddle import static

paddle.enable_static()
paddle.seed(0)
x, y = static.data("x", [None, 1]), static.data("y", [None, 1])
prediction = static.nn.fc(static.nn.fc(x, 32, activation="tanh"), 1)
loss = paddle.nn.functional.mse_loss(prediction, y)
test_program = static.default_main_program().clone(for_test=True)
paddle.optimizer.Adam(0.02).minimize(loss)

executor, random = static.Executor(), np.random.default_rng(0)
executor.run(static.default_startup_program())


def batch(size):
    points = random.uniform(-3, 3, (size, 1)).astype("float32")
    return {"x": points, "y": np.sin(points)}


for _ in range(500):
    executor.run(feed=batch(64), fetch_list=[loss])
print(f"test loss: {executor.run(test_program, batch(1000), [loss])[0]:.5f}")
