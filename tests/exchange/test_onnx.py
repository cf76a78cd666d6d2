import importlib.util

import numpy as np
import pytest
from exchange.exported_models import MODELS
from harness import floats, ints

import paddle_jax as paddle

HAS_CONVERTER = importlib.util.find_spec("jax2onnx") is not None
SPEC = [paddle.static.InputSpec([None, 4])]


@pytest.mark.skipif(not HAS_CONVERTER, reason="it needs the onnx extra")
@pytest.mark.parametrize("name", ["resnet18", "encoder", "LSTM", "branch", "assorted"])
def test_onnx_runtime_gives_the_layers_results(name, tmp_path):
    import onnxruntime

    paddle.seed(0)
    layer, shape, dtype = MODELS[name](paddle)
    spec = paddle.static.InputSpec([None, *shape], dtype, "rows")
    paddle.onnx.export(layer, tmp_path / "net", [spec])
    session = onnxruntime.InferenceSession(str(tmp_path / "net.onnx"))
    for batch in (1, 5):
        x = (ints if dtype == "int64" else floats)(batch, *shape, dtype=dtype)
        wanted = paddle.utils.flatten(layer.eval()(paddle.to_tensor(x)))
        for value, expected in zip(session.run(None, {"rows": x}), wanted, strict=True):
            np.testing.assert_allclose(value, expected.numpy(), 1e-3, 1e-4, strict=True)


@pytest.mark.skipif(not HAS_CONVERTER, reason="it needs the onnx extra")
def test_a_refused_model_leaves_the_old_file(tmp_path):
    (tmp_path / "net.onnx").write_text("old")
    with pytest.raises(NotImplementedError, match=r"ONNX.*needs values on the host"):
        paddle.onnx.export(lambda x: x[x > 0], tmp_path / "net", SPEC)
    assert (tmp_path / "net.onnx").read_text() == "old"


@pytest.mark.skipif(HAS_CONVERTER, reason="the onnx extra is installed")
def test_without_the_extra_it_says_what_to_install(tmp_path):
    with pytest.raises(ImportError, match=r"paddle-jax\[onnx\]"):
        paddle.onnx.export(paddle.nn.ReLU(), tmp_path / "net", SPEC)
