"""A Transformer on a 2 x 2 mesh of data and tensor parallelism, in one process.

JAX_NUM_CPU_DEVICES=4 paddle-jax examples/sharded_transformer.py
"""

import paddle
import paddle.distributed as dist
from paddle import nn

paddle.seed(0)
mesh = dist.ProcessMesh([[0, 1], [2, 3]], dim_names=["dp", "mp"])
model = nn.Sequential(
    nn.Embedding(32, 64),
    nn.TransformerEncoder(nn.TransformerEncoderLayer(64, 4, 256, dropout=0.0), 2),
    nn.Linear(64, 32),
)
plan = {
    ".*(q_proj|k_proj|v_proj|linear1)": dist.ColWiseParallel(),
    ".*(out_proj|linear2)": dist.RowWiseParallel(),
}
model, optimizer = dist.parallelize(
    model,
    paddle.optimizer.AdamW(3e-3, parameters=model.parameters()),
    mesh,
    {"mp_config": {"parallelize_plan": plan}, "dp_config": {"sharding_level": 1}},
)


@paddle.jit.to_static
def step(ids):
    ids = dist.shard_tensor(ids, mesh, [dist.Shard(0), dist.Replicate()])
    loss = nn.functional.cross_entropy(model(ids), (ids + 1) % 32)
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()
    return loss


for _ in range(40):
    loss = step(paddle.randint(0, 32, [8, 16]))
print("linear1 is", model[1].layers[0].linear1.weight.placements)
print(f"last loss: {loss.item():.4f}")
