"""Checks of a process that has a GPU. test_as_gpu.py runs them with `--as-gpu`."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness import floats

import paddle_jax as paddle
from paddle_jax import interop, nn
from paddle_jax._core.base.machine import machine
from paddle_jax._core.engine.kernel import kernel
from paddle_jax.nn import functional as F

GPU, HOST = paddle.CUDAPlace(0), paddle.CPUPlace()


def places(*tensors):
    return {each.place for each in tensors}


def test_the_build_has_cuda():
    assert (paddle.is_compiled_with_cuda(), paddle.get_device()) == (True, "gpu:0")
    assert float(paddle.version.cuda()) >= 11
    assert paddle.device.cuda.get_device_capability() >= (7, 0)
    assert paddle.ones([1]).pin_memory().place.is_cuda_pinned_place()


def test_an_op_runs_on_the_gpu_if_an_operand_is_there():
    host, there = paddle.to_tensor([1.0], place=HOST), paddle.ones([1])
    for current in ("gpu", "cpu"):
        with paddle.device.device_guard(current):
            assert places(host + there, there * 2, there.unique()) == {GPU}
            assert places(host + host, host * 2, host.unique()) == {HOST}
            assert places(paddle.ones([2]), *nn.Linear(1, 1).parameters()) == {
                paddle.set_device(current)
            }
    assert interop.to_jax(host).devices() == {machine.host} != interop.to_jax(there).devices()


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.words, self.conv, self.norm = nn.Embedding(9, 4), nn.Conv1D(3, 3, 1), nn.BatchNorm1D(3)
        self.block, self.head = nn.TransformerEncoderLayer(4, 2, 8, 0.0), nn.Linear(4, 9)

    def forward(self, ids):
        x = self.block(F.relu(self.norm(self.conv(self.words(ids) * 2.0))))
        return F.cross_entropy(self.head(x + paddle.ones([4])), ids)


@pytest.mark.parametrize(
    "compile", [lambda step: step, paddle.jit.to_static], ids=["eager", "fused"]
)
def test_a_training_step_transfers_only_its_batch_and_never_waits(compile, monkeypatch):
    net = Net()
    clip = nn.ClipGradByGlobalNorm(1.0)
    optimizer = paddle.optimizer.AdamW(0.01, parameters=net.parameters(), grad_clip=clip)

    @compile
    def step(ids):
        loss = net(ids)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    batch = paddle.to_tensor(np.arange(6).reshape(2, 3), place=HOST)
    first = [float(step(batch)) for _ in range(3)][0]  # noqa: RUF015
    assert places(*net.parameters(), net.head.weight.grad) == {GPU}
    batch = batch.cuda()
    with monkeypatch.context() as patch, jax.transfer_guard("disallow_explicit"):
        # The guard lets a CPU device be read, so reading is watched as well.
        patch.setattr("paddle_jax._core.base.faults.Checked.fired", None)
        losses = [step(batch) for _ in range(3)]
    assert float(losses[-1]) < first


def test_a_fault_is_raised_by_the_next_read_with_its_line(monkeypatch):
    table, ids = nn.Embedding(3, 2), paddle.to_tensor([7])
    rows = table(ids)
    with pytest.raises(ValueError, match=r"(?s)the id 7.*rows = table\(ids\)"):
        (rows + 1).numpy()
    assert paddle.ones([1]).item() == 1
    monkeypatch.setenv("CUDA_LAUNCH_BLOCKING", "1")
    with pytest.raises(ValueError, match="the id 7"):
        table(ids)


@pytest.mark.parametrize("index", [-1, 3])
def test_index_copy_refuses_an_index_at_once(index):
    with pytest.raises(IndexError):
        paddle.zeros([3]).index_copy_(0, paddle.to_tensor([index]), paddle.ones([1]))


def test_tf32_follows_paddles_flags():
    def precisions():
        def both(x):
            return F.conv2d(x, x), x @ x

        text = jax.jit(interop.as_jax(both)).lower(np.ones((2, 2, 2, 2), "float32")).as_text()
        return {"HIGHEST" in line for line in text.splitlines() if "precision" in line}

    assert precisions() == {False, True}
    for allowed in (True, False):
        paddle.set_flags(
            dict.fromkeys(["FLAGS_cublas_allow_tf32", "FLAGS_cudnn_allow_tf32"], allowed)
        )
        assert precisions() == {not allowed}
    paddle.set_flags({"FLAGS_cudnn_allow_tf32": True})


def test_o2_keeps_layer_norms_weights_in_float32_and_master_gradients_add_up_exactly():
    net = nn.Sequential(nn.LayerNorm(2), nn.Linear(2, 1))
    optimizer = paddle.optimizer.SGD(1.0, net.parameters())
    paddle.amp.decorate(net, optimizer, "O2", master_grad=True)
    x = paddle.to_tensor(floats(1, 2, dtype="float16"))
    for scale in (4096.0, 1.0):
        with paddle.amp.auto_cast(level="O2"):
            assert (net[0](x).dtype, net[0].weight.dtype) == (paddle.float16, paddle.float32)
            (net(x) * scale).backward()
    assert (net[1].bias.grad.dtype, net[1].bias.grad.item()) == (paddle.float32, 4097)
    optimizer.step()
    assert (net[1].bias.dtype, net[1].bias.item()) == (paddle.float16, -4096)


def test_what_the_device_lacks_runs_on_the_host():
    @kernel
    def lacking(x):
        if jax.config.jax_default_device != machine.host:
            raise NotImplementedError("no rule for this platform")
        return jnp.negative(x)

    with pytest.warns(UserWarning, match="cannot run this lacking"):
        result = lacking(paddle.ones([1]))
    assert (result.item(), result.place) == (-1, GPU)


def test_memory_statistics_follow_the_tensors():
    before = paddle.device.cuda.memory_allocated()
    held = paddle.ones([1 << 20]), paddle.ones([1 << 20]).cpu()
    paddle.device.synchronize()
    assert paddle.device.cuda.memory_allocated() - before == pytest.approx(4 * held[0].size, 0.1)


def test_a_softmax_has_no_floor():
    assert paddle.nn.functional.log_softmax(paddle.to_tensor([0.0, 100.0])).tolist() == [-100, 0]
