"""Nothing of the user's is lost, and what breaks in passing heals."""

import ctypes
import http.server
import io
import os
import pickle
import threading

import numpy as np
import pytest
from harness import run_on_jax, run_python

import paddle_jax as paddle
from paddle_jax import distributed as dist
from paddle_jax.distributed.job import local_devices
from paddle_jax.utils import download


def save(value, folder, **which):
    dist.save_state_dict({"w": paddle.full([2], float(value))}, folder, **which)


def saved(folder, **which):
    return dist.load_merged_state_dict(folder, **which)["w"][0].item()


def test_a_sharded_checkpoint_removes_only_the_last_one_without_a_number(tmp_path):
    def note(name):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "notes.txt").write_text(name)

    for name in ("0", "2024"):
        note(name)
    save(1, tmp_path)
    note("1")
    save(5, tmp_path, unique_id=5)
    note("5")
    save(6, tmp_path, unique_id=5)
    for value in (7, 8):
        save(value, tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["0", "1", "2024", "5", "7"]
    assert len(list(tmp_path.glob("*/notes.txt"))) == 4
    assert (saved(tmp_path), saved(tmp_path, unique_id=5)) == (8, 6)
    with pytest.raises(FileExistsError, match="2024"):
        save(9, tmp_path, unique_id=2024)


def test_a_cut_cache_entry_is_replaced(tmp_path):
    def run():
        return run_python(
            *(
                "-m",
                "paddle_jax",
                "--compile",
                "always",
                "-c",
                "import paddle; paddle.eye(2).exp()",
            ),
            JAX_COMPILATION_CACHE_DIR=str(tmp_path),
            JAX_ENABLE_COMPILATION_CACHE="true",
        ).stderr

    run()
    entries = list(tmp_path.glob("*-cache"))
    os.truncate(entries[0], 100)
    assert "compilation cache" in run()
    assert entries[0].stat().st_size > 100


def test_saving_writes_into_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        paddle.save({"w": paddle.ones([2], "bfloat16")}, pipe, safetensors=True)
        assert pipe.is_fifo()
        assert paddle.load(io.BytesIO(reader.read()))["w"].dtype == paddle.bfloat16


def test_a_download_is_tried_three_times_and_keeps_the_old_file(tmp_path, monkeypatch):
    statuses = [503, 503, 200, 503, 503, 503]

    class Flaky(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(statuses.pop(0))
            self.end_headers()
            self.wfile.write(b"weights")

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "SECONDS_BEFORE_RETRY", 0)
    with http.server.HTTPServer(("127.0.0.1", 0), Flaky) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/w.bin"
        download.get_path_from_url(url, tmp_path)
        with pytest.raises(RuntimeError, match="503"):
            download.get_path_from_url(url, tmp_path, check_exist=False)
        server.shutdown()
    assert (tmp_path / "w.bin").read_bytes() == b"weights"
    assert not statuses


@pytest.mark.parametrize("drawn", [0, 3, 1000])
def test_random_states_and_pickled_tensors_load_from_either_framework(real_paddle, drawn):
    for framework in (paddle, real_paddle):
        framework.seed(5)
        framework.rand([drawn])
        tensor = framework.to_tensor([1.5], stop_gradient=False).astype("bfloat16")
        content = pickle.dumps({"random": framework.get_rng_state(), "tensor": tensor})
        expected = framework.rand([700]).numpy()
        loaded = paddle.load(io.BytesIO(content))
        paddle.set_rng_state(loaded["random"])
        np.testing.assert_array_equal(paddle.rand([700]), expected)
        assert (loaded["tensor"].dtype, loaded["tensor"].item()) == (paddle.bfloat16, 1.5)


def test_data_ptr_is_the_address_of_the_present_values():
    x = paddle.arange(6, dtype="int32").reshape([2, 3])
    address = x.data_ptr()
    x.add_(paddle.ones_like(x))
    assert x[1].data_ptr() == address + 12
    assert np.frombuffer(ctypes.string_at(address, 24), "int32").tolist() == [1, 2, 3, 4, 5, 6]


def test_the_launchers_devices_are_the_machines_numbers(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5,6")
    assert local_devices("6,3", None) == ["2", "0"]
    with pytest.raises(ValueError, match="hides"):
        local_devices("0", None)


def test_under_the_runner_a_script_has_paddles_surroundings(tmp_path):
    (tmp_path / "job.py").write_text(
        "import importlib.metadata, os, sys\n"
        "import paddle, safetensors.paddle\n"
        "def halved(x):\n"
        "    while x > 1:\n"
        "        x = x / 2\n"
        "    return x\n"
        "assert importlib.metadata.version('paddlepaddle') == paddle.__version__\n"
        "assert sys.argv[0] == 'job.py' and 'http_proxy' not in os.environ\n"
        "os.chdir('log')\n"
        "x = paddle.jit.to_static(halved, full_graph=True)(paddle.to_tensor([3.0]))\n"
        "safetensors.paddle.save_file({'x': x}, 'x.safetensors')\n"
        "print(safetensors.paddle.load_file('x.safetensors')['x'].item())\n"
    )
    command = "-m", "paddle.distributed.launch", "job.py"
    done = run_on_jax(*command, cwd=tmp_path, http_proxy="http://127.0.0.1:9")
    assert done.stdout.split()[-1] == "0.75"
