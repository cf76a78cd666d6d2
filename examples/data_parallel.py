"""Data parallelism with a process for each device.

paddle-jax -m paddle.distributed.launch --nproc_per_node 2 examples/data_parallel.py
"""

import numpy as np
import paddle
import paddle.distributed as dist
from paddle import nn

dist.init_parallel_env()
paddle.seed(0)
points = np.random.default_rng(0).standard_normal((1024, 8), "float32")
dataset = list(zip(points, (points[:, 0] * points[:, 1] > 0).astype("int64"), strict=True))
sampler = paddle.io.DistributedBatchSampler(dataset, batch_size=32, shuffle=True)
model = paddle.DataParallel(nn.Sequential(nn.Linear(8, 64), nn.ReLU(), nn.Linear(64, 2)))
optimizer = paddle.optimizer.Adam(0.01, parameters=model.parameters())


@paddle.jit.to_static
def step(x, y):
    loss = nn.functional.cross_entropy(model(x), y)
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()
    return loss


for epoch in range(10):
    sampler.set_epoch(epoch)
    loss = paddle.stack(
        [step(x, y) for x, y in paddle.io.DataLoader(dataset, batch_sampler=sampler)]
    ).mean()
dist.all_reduce(loss, dist.ReduceOp.AVG)
print(f"last epoch's loss: {loss.item():.4f}")
