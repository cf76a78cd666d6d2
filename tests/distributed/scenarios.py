"""Programs that need several devices or ranks. Each asserts what it shows: scenarios.py NAME."""

import os
import signal
import sys
import time
from pathlib import Path

import numpy as np
import paddle
import paddle.distributed as dist
from paddle import nn
from paddle.distributed import fleet

random = np.random.default_rng(0)
X, Y = random.standard_normal((8, 8), "float32"), random.standard_normal((8, 8), "float32")


def network(norm=nn.Identity):
    paddle.seed(0)
    return nn.Sequential(nn.Linear(8, 16), norm(16), nn.Tanh(), nn.Linear(16, 8))


def optimizer_of(model):
    return paddle.optimizer.AdamW(
        0.01, epsilon=1e-3, parameters=model.parameters(), grad_clip=nn.ClipGradByGlobalNorm(0.3)
    )


def train(model, optimizer, place=lambda batch: batch, compile=paddle.jit.to_static):
    @compile
    def step(x, y):
        nn.functional.mse_loss(model(x), y).backward()
        optimizer.step()
        optimizer.clear_grad()

    for _ in range(4):
        step(*(place(paddle.to_tensor(each)) for each in (X, Y)))
    return model


def alone(norm=nn.Identity):
    model = network(norm)
    return train(model, optimizer_of(model))


def assert_same(model, expected):
    for ours, theirs in zip(
        model.state_dict().values(), expected.state_dict().values(), strict=True
    ):
        np.testing.assert_allclose(ours.numpy(), theirs.numpy(), atol=1e-5)


def meshes():
    expected, grid, line = (
        alone(),
        dist.ProcessMesh([[0, 1], [2, 3]], ["dp", "mp"]),
        dist.ProcessMesh([0, 1, 2, 3], ["dp"]),
    )
    for compile in (paddle.jit.to_static, lambda step: step):
        model = network()
        plan = {"0": dist.ColWiseParallel(), "3": dist.RowWiseParallel()}
        train(
            *dist.parallelize(
                model, optimizer_of(model), grid, {"mp_config": {"parallelize_plan": plan}}
            ),
            lambda batch: dist.shard_tensor(batch, grid, [dist.Shard(0)]),
            compile,
        )
        assert model[0].weight._array().addressable_data(0).shape == (8, 8)
        assert_same(model, expected)
    dist.save_state_dict({"model": model.state_dict(), "epoch": 3}, "checkpoint")

    model = network()
    optimizer = dist.shard_optimizer(optimizer_of(model), dist.ShardingStage3("dp", line))
    assert_same(
        train(model, optimizer, lambda batch: dist.shard_tensor(batch, line, [dist.Shard(0)])),
        expected,
    )
    held = [each._array() for each in (*model.parameters(), *optimizer.state_dict().values())]
    assert sum(each.addressable_data(0).nbytes for each in held) < 0.27 * sum(
        each.nbytes for each in held
    )

    fresh = network()
    dist.shard_optimizer(optimizer_of(fresh), dist.ShardingStage3("dp", line))
    state = {"model": fresh.state_dict(), "epoch": 0}
    dist.load_state_dict(state, "checkpoint")
    assert_same(fresh, expected)
    assert (state["epoch"], fresh[0].weight._array().addressable_data(0).shape) == (3, (2, 16))

    x = dist.shard_tensor(X, line, [dist.Shard(0)])
    assert (x * 2).placements == [dist.Shard(0)]
    np.testing.assert_allclose(
        dist.local_map(lambda part: part.sum(0), [[dist.Partial()]])(x).numpy(), X.sum(0), atol=1e-5
    )
    model = dist.shard_layer(network(), line)
    step = dist.to_static(
        model,
        None,
        nn.MSELoss(),
        optimizer_of(model),
        dist.Strategy({"sharding": {"enable": True, "stage": 2}}),
    )
    for batch in dist.shard_dataloader(
        [[paddle.to_tensor(X), paddle.to_tensor(Y)]] * 4, line, shard_dims="dp"
    ):
        step(*batch)
    assert_same(model, expected)


def collectives():
    rank = dist.get_rank()
    x, found = paddle.to_tensor([rank + 1, 10]), []
    dist.all_gather(found, x)
    assert paddle.stack(found).tolist() == [[1, 10], [2, 10]]
    dist.alltoall_single(y := paddle.zeros_like(x), x)
    assert y.tolist() == [[1, 2], [10, 10]][rank]
    dist.reduce_scatter(y, [x, x * 2])
    assert y.tolist() == [[3, 20], [6, 40]][rank]
    dist.scatter(y, [x, -x], 1)
    assert y.tolist() == [[2, 10], [-2, -10]][rank]
    dist.isend(x, 1 - rank)
    dist.irecv(y, 1 - rank).wait()
    assert y.tolist() == [2 - rank, 10]
    dist.all_reduce(x, dist.ReduceOp.MAX)
    dist.broadcast_object_list(names := [f"from {rank}"], 1)
    assert (x.tolist(), names) == ([2, 10], ["from 1"])


def two_ranks():
    from paddle_jax._core.backends.tiers import compiling
    from paddle_jax._core.deferred import choice

    dist.init_parallel_env()
    collectives()

    def half(batch):
        return batch.chunk(2)[dist.get_rank()]

    expected, model = alone(), network()
    assert_same(train(paddle.DataParallel(model), optimizer_of(model), half), expected)
    with compiling("always"):
        model = network()
        assert_same(train(paddle.DataParallel(model), optimizer_of(model), half), expected)
    last_step = [op.name for op in next(reversed(choice._compiled)).ops]
    assert {"linear", "all_reduce", "update_parameters"} <= set(last_step)

    model = network(nn.SyncBatchNorm)
    assert_same(
        train(paddle.DataParallel(model), optimizer_of(model), half, lambda step: step),
        alone(nn.BatchNorm1D),
    )
    model = network()
    assert_same(
        train(*dist.sharding.group_sharded_parallel(model, optimizer_of(model), "os")[:2], half),
        expected,
    )

    for sync_buffers, kept in ((False, dist.get_rank() + 1), (True, 1)):
        model = nn.Linear(1, 1)
        model.register_buffer("count", paddle.full([1], dist.get_rank() + 1))
        dist.sharding.group_sharded_parallel(
            model, optimizer_of(model), "os", sync_buffers=sync_buffers
        )
        assert model.count.item() == kept

    model = paddle.DataParallel(nn.Linear(1, 1))
    with model.no_sync():
        model(paddle.full([1], dist.get_rank())).backward()
    assert model._layers.weight.grad.item() == dist.get_rank()
    model(paddle.ones([1])).backward()
    assert model._layers.weight.grad.item() == 1.5


def along_the_sequence(rank):
    from paddle.distributed.fleet.utils import sequence_parallel_utils as sequence

    plain = network()
    paddle.seed(0)
    model = nn.Sequential(
        sequence.ColumnSequenceParallelLinear(8, 16, has_bias=True, gather_output=False),
        nn.Tanh(),
        sequence.RowSequenceParallelLinear(16, 8, input_is_parallel=True),
    )
    sequence.register_sequence_parallel_allreduce_hooks(model, 1, False)
    x, same = (paddle.to_tensor(X, stop_gradient=False) for _ in range(2))
    sequence.GatherOp.apply(model(sequence.ScatterOp.apply(x))).square().sum().backward()
    plain(same).square().sum().backward()
    for found, wanted in (
        (x.grad, same.grad),
        (model[0].weight.grad, plain[0].weight.grad.chunk(2, 1)[rank]),
        (model[2].bias.grad, plain[3].bias.grad),
    ):
        np.testing.assert_allclose(found, wanted, atol=1e-4)


def four_ranks():
    strategy = fleet.DistributedStrategy()
    strategy.hybrid_configs = {"dp_degree": 2, "mp_degree": 2}
    strategy.tensor_parallel_configs = {"tensor_init_seed": 7}
    fleet.init(is_collective=True, strategy=strategy)
    drawn = paddle.rand([2]).tolist()
    paddle.seed(7)
    assert drawn == paddle.rand([2]).tolist()
    expected, groups, layers = alone(), fleet.get_hybrid_communicate_group(), fleet.meta_parallel
    paddle.seed(0)
    model = nn.Sequential(
        layers.ColumnParallelLinear(8, 16, has_bias=True, gather_output=False),
        nn.Identity(),
        nn.Tanh(),
        layers.RowParallelLinear(16, 8, input_is_parallel=True),
    )
    train(
        fleet.distributed_model(model),
        fleet.distributed_optimizer(optimizer_of(model)),
        lambda batch: batch.chunk(2)[groups.get_data_parallel_rank()],
    )
    dist.save_state_dict(model.state_dict(), "checkpoint")
    whole = network()
    dist.load_state_dict(whole.state_dict(), "checkpoint")
    assert_same(whole, expected)

    assert dict(model.full())["0.weight"].equal_all(whole[0].weight)
    along_the_sequence(groups.get_model_parallel_rank())

    logits, labels = paddle.to_tensor(X), paddle.arange(8)
    loss = layers.ParallelCrossEntropy()(
        logits.chunk(2, 1)[groups.get_model_parallel_rank()], labels
    )
    np.testing.assert_allclose(
        loss.flatten(), nn.functional.cross_entropy(logits, labels, reduction="none"), atol=1e-5
    )


def failing(how):
    dist.init_parallel_env()
    Path(f"pid.{dist.get_rank()}").write_text(str(os.getpid()))
    dist.barrier()
    if dist.get_rank() == 1:
        if how == "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        raise KeyError("rank one's own trouble")
    time.sleep(300)


def rank_sum():
    dist.init_parallel_env()
    dist.all_reduce(total := paddle.to_tensor(dist.get_rank() + 1))
    return total.item()


def spawned():
    assert dist.spawn(rank_sum, nprocs=2).results == {0: 3, 1: 3}


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
