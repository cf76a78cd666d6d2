import os
import re
import runpy
import shutil
from pathlib import Path

import chex
import jax
import numpy as np
import pytest
from harness import ROOT, floats, ints, run_on_jax, run_python
from PIL import Image, ImageDraw

import paddle_jax as paddle
from paddle_jax.nn import functional as F

EXAMPLES = ROOT / "examples"


def last_number(done):
    return float(done.stdout.split()[-1])


@pytest.mark.parametrize(("name", "least"), [("train_digits", 0.97), ("classify_with_model", 0.85)])
def test_classifiers_learn(name, least):
    assert last_number(run_on_jax(EXAMPLES / f"{name}.py")) >= least


def test_the_digits_example_is_plain_paddle(real_paddle):
    assert last_number(run_python(EXAMPLES / "train_digits.py", "--epochs", 3)) > 0.9


@pytest.mark.parametrize(
    ("name", "most"),
    [("train_static", 0.01), ("export_and_serve", 1e-4), ("sharded_transformer", 0.1)],
)
def test_errors_end_small(name, most):
    assert last_number(run_on_jax(EXAMPLES / f"{name}.py", JAX_NUM_CPU_DEVICES="4")) <= most


def test_the_language_model_recites():
    assert (
        "the quick brown fox jumps over the lazy dog"
        in run_on_jax(EXAMPLES / "language_model.py").stdout
    )


def test_data_parallel(tmp_path):
    assert (
        last_number(
            run_on_jax(
                "-m",
                "paddle.distributed.launch",
                "--nproc_per_node",
                2,
                EXAMPLES / "data_parallel.py",
                cwd=tmp_path,
            )
        )
        < 0.2
    )


def test_the_port_has_the_same_losses_and_traces_once():
    chex.clear_trace_counter()
    original, ported = runpy.run_path(EXAMPLES / "port_to_jax.py")["main"](
        compile=lambda step: jax.jit(chex.assert_max_traces(step, 1))
    )
    np.testing.assert_allclose(ported, original, rtol=2e-2)


def test_a_port_trains_with_optax_alone_and_is_as_the_manual_shows(tmp_path):
    for each in (EXAMPLES / "leaving_paddle").glob("*.py"):
        shutil.copy(each, tmp_path)
    run_python("-m", "paddle_jax", "port", "digits:make", "--out", "digits_flax", cwd=tmp_path)
    assert last_number(run_python("train.py", cwd=tmp_path)) > 0.9
    sources = [(tmp_path / each).read_text() for each in ("digits.py", "digits_flax/model.py")]
    shown = re.findall(r"(?s)```py\n(.*?)```", (ROOT / "docs" / "porting.md").read_text())
    assert [text in source for text, source in zip(shown, sources, strict=True)] == [True, True]


class TestPerExampleGradients(chex.TestCase):
    @chex.variants(with_jit=True, without_jit=True)
    def test_they_average_to_the_batch_gradient(self):
        example = runpy.run_path(EXAMPLES / "per_example_gradients.py")
        x, labels = floats(8, 4, dtype="float32"), ints(8, high=3)
        grads = self.variant(example["per_example"])(example["params"], x, labels)
        chex.assert_tree_shape_prefix(grads, (8,))
        F.cross_entropy(example["model"](paddle.to_tensor(x)), paddle.to_tensor(labels)).backward()
        for name, parameter in example["model"].named_parameters():
            np.testing.assert_allclose(grads[name].mean(0), parameter.grad, atol=1e-6)


@pytest.mark.skipif("PP_OCR" not in os.environ, reason="PP_OCR names the folder of the models")
def test_the_published_ocr_models_read_a_page(tmp_path):
    lines, page = ["Invoice 2048", "Total due: 317.50"], Image.new("RGB", (480, 200), "white")
    ImageDraw.Draw(page).text((30, 30), "\n".join(lines), "black", font_size=40, spacing=30)
    page.save(tmp_path / "page.png")
    names = "ch_PP-OCRv4_det_infer", "ch_PP-OCRv4_rec_infer", "ppocr_keys_v1.txt"
    files = [next(Path(os.environ["PP_OCR"]).rglob(name)) for name in names]
    done = run_on_jax(EXAMPLES / "read_text.py", tmp_path / "page.png", *files)
    assert done.stdout.replace(" ", "").split() == [each.replace(" ", "") for each in lines]
