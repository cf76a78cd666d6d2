import os
from pathlib import Path

import pytest
from harness import run_on_jax

import paddle_jax as paddle

SCENARIOS = Path(__file__).with_name("scenarios.py")


def launch(ranks, *arguments, **options):
    return run_on_jax(
        "-m",
        "paddle.distributed.launch",
        "--nproc_per_node",
        ranks,
        SCENARIOS,
        *arguments,
        **options,
    )


def test_meshes_in_one_process_reach_the_single_device_weights(tmp_path):
    assert run_on_jax(SCENARIOS, "meshes", cwd=tmp_path, JAX_NUM_CPU_DEVICES="4").returncode == 0


@pytest.mark.parametrize(("ranks", "name"), [(2, "two_ranks"), (4, "four_ranks")])
def test_ranks_reach_the_single_device_weights(ranks, name, tmp_path):
    launch(ranks, name, cwd=tmp_path)
    assert len(list((tmp_path / "log").iterdir())) == ranks


def test_spawn():
    assert run_on_jax(SCENARIOS, "spawned").returncode == 0


@pytest.mark.parametrize(
    ("how", "shown"),
    [("raises", "rank one's own trouble"), ("killed", "Rank 1 was killed by SIGKILL")],
)
def test_a_failing_rank_stops_the_job(how, shown, tmp_path):
    done = launch(2, "failing", how, cwd=tmp_path, check=False)
    assert done.returncode
    assert shown in done.stderr
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid.0").read_text()), 0)


def test_what_is_not_implemented_is_refused_by_name():
    strategy = paddle.distributed.fleet.DistributedStrategy()
    strategy.hybrid_configs = {"pp_degree": 2}
    with pytest.raises(NotImplementedError, match="pp_degree"):
        paddle.distributed.fleet.init(strategy=strategy)
    with pytest.raises(ValueError, match="JAX_NUM_CPU_DEVICES"):
        paddle.distributed.shard_tensor([1.0], paddle.distributed.ProcessMesh([0, 99]), [])
