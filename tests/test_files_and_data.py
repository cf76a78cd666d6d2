import fractions
import hashlib
import multiprocessing
import os
import pickle
import tarfile
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from harness import case, each_of, floats, ints, positive, table

import paddle_jax as paddle
from paddle_jax import nn


def test_nested_objects_and_bfloat16_survive(tmp_path):
    paddle.save({"step": 3, "parts": [paddle.ones([2], "bfloat16")]}, tmp_path / "state")
    loaded = paddle.load(tmp_path / "state")
    assert (loaded["step"], loaded["parts"][0].dtype, loaded["parts"][0].tolist()) == (
        3,
        paddle.bfloat16,
        [1, 1],
    )


def test_loading_builds_no_object_unless_asked(tmp_path):
    (tmp_path / "state").write_bytes(pickle.dumps({"a": fractions.Fraction(1, 2)}))
    with pytest.raises(ValueError, match="Fraction"):
        paddle.load(tmp_path / "state")
    assert paddle.load(tmp_path / "state", allow_pickle=True)["a"] == 0.5


def test_a_failed_save_leaves_the_old_file(tmp_path):
    paddle.save({"a": 1}, tmp_path / "state")
    with pytest.raises(TypeError):
        paddle.save({"a": threading.Lock()}, tmp_path / "state")
    assert paddle.load(tmp_path / "state") == {"a": 1}
    assert len(list(tmp_path.iterdir())) == 1


def test_a_cut_file_is_named(tmp_path):
    file = tmp_path / "cut.pdparams"
    paddle.save(nn.Linear(9, 9).state_dict(), file)
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(ValueError, match=r"cut\.pdparams"):
        paddle.load(file)


def dataset_of(item):
    return type(
        "Items",
        (paddle.io.Dataset,),
        {"__getitem__": lambda self, index: item(index), "__len__": lambda self: 8},
    )()


def test_workers_take_closures_and_tensor_ops_in_order():
    factor = 3
    loader = paddle.io.DataLoader(
        dataset_of(lambda index: paddle.to_tensor(index) * factor), batch_size=2, num_workers=2
    )
    assert paddle.concat(list(loader)).tolist() == list(range(0, 24, 3))


@pytest.mark.parametrize(
    ("item", "error"),
    [(lambda index: 1 / 0, ZeroDivisionError), (lambda index: os._exit(1), RuntimeError)],
)
def test_a_workers_failure_reaches_the_loop(item, error):
    before = set(multiprocessing.active_children())
    with pytest.raises(error):
        list(paddle.io.DataLoader(dataset_of(item), num_workers=1))
    assert set(multiprocessing.active_children()) <= before or error is ZeroDivisionError


@pytest.fixture
def served(tmp_path):
    import http.server

    folder = tmp_path / "served"
    folder.mkdir()
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_is_checked(served, tmp_path):
    (served[0] / "w.bin").write_bytes(b"weights")
    fetch = partial(
        paddle.utils.download.get_path_from_url, f"{served[1]}/w.bin", str(tmp_path / "got")
    )
    with pytest.raises(RuntimeError, match=r"(?i)md5"):
        fetch("0" * 32)
    assert Path(fetch(hashlib.md5(b"weights").hexdigest())).read_bytes() == b"weights"


def test_an_archive_cannot_leave_its_folder(served, tmp_path):
    with tarfile.open(served[0] / "bad.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("../../escaped"))
    with pytest.raises((ValueError, tarfile.TarError)):
        paddle.utils.download.get_path_from_url(f"{served[1]}/bad.tar", str(tmp_path / "a" / "b"))
    assert not list(tmp_path.rglob("escaped"))


IMAGE, BOXES = (
    positive(3, 8, 8, dtype="float32"),
    np.float32([[0, 0, 4, 4], [1, 0, 4, 4], [4, 4, 7, 7]]),
)
TRANSFORMS = "paddle.vision.transforms."
test_vision_and_audio = table(
    *each_of(
        "hflip(x) center_crop(x,4) pad(x,1) resize(x,5) adjust_contrast(x,0.5) to_grayscale(x) "
        "rotate(x,90)",
        TRANSFORMS + "{0}",
        x=IMAGE,
        grad=False,
        static=False,
    ),
    case("paddle.vision.ops.nms(boxes, 0.5)", boxes=BOXES, expect=[0, 2]),
    case(
        "paddle.vision.ops.roi_align(x[None], boxes.detach(), n, 2)",
        x=IMAGE,
        boxes=BOXES,
        n=np.int32([3]),
        smooth=False,
    ),
    case(
        "paddle.vision.ops.deform_conv2d(x, offset, w)",
        x=floats(1, 2, 4, 4),
        offset=floats(1, 8, 3, 3),
        w=floats(2, 2, 2, 2),
    ),
    case(
        "paddle.audio.features.MelSpectrogram(n_fft=32, hop_length=8, n_mels=4)(x)",
        x=floats(1, 64, dtype="float32"),
        grad=False,
        static=False,
    ),
    case(
        "paddle.text.viterbi_decode(x, t, n, False)",
        x=floats(2, 4, 3),
        t=floats(3, 3),
        n=[4, 2],
        grad=False,
    ),
    case(
        "paddle.metric.accuracy(x, label)",
        x=floats(6, 5, dtype="float32"),
        label=ints(6, 1),
        grad=False,
    ),
)
