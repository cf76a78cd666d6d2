from pathlib import Path

import jax
import numpy as np
import pytest
from harness import floats, run_on_jax

import paddle_jax as paddle
from paddle_jax import interop
from paddle_jax.distributed import job
from paddle_jax.nn import functional as F
from paddle_jax.nn.functional import long_attention


def test_scripts_for_gpus():
    file = Path(__file__).with_name("scripts_for_gpus.py")
    done = run_on_jax("--as-gpu", "-m", "pytest", "-q", "--tb=short", file, check=False)
    assert done.returncode == 0, done.stdout[-6000:]


def test_a_fault_that_nothing_read_fails_the_script():
    code = "import paddle; paddle.nn.Embedding(3, 2)(paddle.to_tensor([7]))"
    assert "the id 7" in run_on_jax("-c", code, check=False, PADDLE_JAX_AS_GPU="1").stderr


def test_tensors_on_the_gpu_join_a_mesh_that_leaves_the_host_out():
    code = """if True:
        import paddle, paddle.distributed as dist
        x = paddle.ones([4]).cpu().cuda() + paddle.rand([4]).cpu()
        x = dist.shard_tensor(x, dist.ProcessMesh([0, 1]), [dist.Shard(0)])
        print(paddle.device.cuda.device_count(), (x + paddle.ones([4]).cpu()).floor().tolist())
    """
    assert run_on_jax("--as-gpu", "-c", code, JAX_NUM_CPU_DEVICES="2").stdout == f"2 {[2.0] * 4}\n"


def variables(devices):
    return [job.rank_variables("127.0.0.1:7000", 0, 1, at, devices) for at in range(len(devices))]


def test_ranks_that_share_a_gpu_do_not_preallocate(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,6")
    ranks = variables(job.local_devices(None, 3))
    assert [each["JAX_LOCAL_DEVICE_IDS"] for each in ranks] == ["0", "1", "0"]
    assert [each.get("XLA_PYTHON_CLIENT_PREALLOCATE") for each in ranks] == ["false", None, "false"]


def test_each_rank_gets_tpu_chips_of_its_own(monkeypatch):
    monkeypatch.setattr(job, "tpu_chips", lambda: 4)
    monkeypatch.delenv("JAX_PLATFORMS", raising=False)
    ranks = variables([None] * 2)
    assert [each["TPU_VISIBLE_CHIPS"] for each in ranks] == ["0,1", "2,3"]
    addresses = [f"localhost:{each['TPU_PROCESS_PORT']}" for each in ranks]
    assert {each["TPU_PROCESS_ADDRESSES"] for each in ranks} == {",".join(addresses)}
    with pytest.raises(ValueError, match="4 TPU chips"):
        variables([None] * 3)


def attention(q, k, mask, **options):
    return interop.as_jax(F.scaled_dot_product_attention)(q, k, k, mask, **options)


@pytest.mark.parametrize("causal", [False, True])
def test_long_attention_is_the_formula_without_all_the_scores(causal):
    q, k = (floats(1, 1500, heads, 4, dtype="float32") for heads in (2, 1))
    mask = floats(1500, 1500, dtype="float32") > -1.5
    mask[:, 0] = True

    def ours(q, k):
        return attention(q, k, mask, is_causal=causal)

    def plain(q, k):
        return jax.nn.dot_product_attention(q, k, k, mask=mask[None, None], is_causal=causal)

    (got, back), (wanted, plain_back) = (jax.vjp(each, q, k) for each in (ours, plain))
    for pair in zip([got, *back(q)], [wanted, *plain_back(q)], strict=True):
        np.testing.assert_allclose(*pair, rtol=1e-3, atol=1e-3)
    assert "1500x1500xf32" not in jax.jit(jax.grad(lambda q: ours(q, k).sum())).lower(q).as_text()


def test_cudnn_is_asked_only_for_what_it_takes(monkeypatch):
    def suits(capability, dtype="float16", depth=64, causal=False):
        device = type("Device", (), {"compute_capability": capability})
        monkeypatch.setattr(jax, "local_devices", lambda: [device])
        q, k = np.ones((1, 4, 2, depth), dtype), np.ones((1, 8, 2, depth), dtype)
        return long_attention.suits_cudnn(q, k, k, causal)

    assert suits("9.0")
    others = suits("7.5"), suits("gfx942"), suits("9.0", "float32"), suits("9.0", depth=20)
    assert not any([*others, suits("9.0", causal=True)])


def test_a_tpu_multiplies_float16_in_float32(monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "tpu")
    lowered = jax.jit(interop.as_jax(paddle.matmul)).lower(*[np.ones((13, 13), "float16")] * 2)
    [product] = [each for each in lowered.as_text().splitlines() if "dot_general" in each]
    assert "f16" not in product
    assert lowered.out_info.dtype == np.float16
