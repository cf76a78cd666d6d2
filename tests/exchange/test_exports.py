import jax
import numpy as np
import pytest
from exchange.exported_models import MODELS
from harness import floats, ints, static_mode

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax.nn import functional as F


def batches(shape, dtype):
    make = ints if dtype == "int64" else floats
    return [
        make(1, *shape, dtype=dtype),
        make(3, *shape, dtype=dtype) * (1 if dtype == "int64" else -1),
    ]


def outputs_of(framework, layer, array):
    result = layer(framework.to_tensor(array))
    return [each.numpy() for each in (result if isinstance(result, list | tuple) else [result])]


def check_exchange(writer, reader, name, prefix, remove=None):
    writer.seed(1)
    layer, shape, dtype = MODELS[name](writer)
    layer.eval()
    arrays = batches(shape, dtype)
    expected = [outputs_of(writer, layer, each) for each in arrays]
    writer.jit.save(layer, str(prefix), [writer.static.InputSpec([None, *shape], dtype)])
    if remove:
        prefix.with_suffix(remove).unlink()
    loaded = reader.jit.load(str(prefix))
    loaded.eval()
    for array, wanted in zip(arrays, expected, strict=True):
        for found, value in zip(outputs_of(reader, loaded, array), wanted, strict=True):
            assert found.dtype == value.dtype
            np.testing.assert_allclose(found, value, rtol=1e-3, atol=1e-4 * np.abs(value).max())


@pytest.mark.parametrize("name", MODELS)
def test_paddle_runs_our_export(real_paddle, name, tmp_path):
    check_exchange(paddle, real_paddle, name, tmp_path / "net")


@pytest.mark.parametrize("name", MODELS)
def test_we_run_paddles_export(real_paddle, name, tmp_path):
    check_exchange(real_paddle, paddle, name, tmp_path / "net")


@pytest.mark.filterwarnings("error:.*was written")
@pytest.mark.parametrize("removed", [".json", ".stablehlo.npz"])
@pytest.mark.parametrize("name", ["encoder", "LSTM", "branch", "loop", "assorted"])
def test_either_format_reloads(name, removed, tmp_path):
    check_exchange(paddle, paddle, name, tmp_path / "net", removed)


@pytest.fixture
def saved(tmp_path):
    layer = nn.Sequential(nn.Linear(4, 8), nn.Dropout(), nn.Tanh(), nn.Linear(8, 1))
    paddle.jit.save(layer, tmp_path / "net", [paddle.static.InputSpec([None, 4], name="features")])
    assert layer.training
    return layer.eval(), tmp_path / "net"


X = floats(6, 4, dtype="float32")


def test_plain_jax_runs_the_export(saved):
    layer, prefix = saved
    archive = np.load(f"{prefix}.stablehlo.npz")
    state = {
        name.removeprefix("state/"): archive[name] for name in archive if name.startswith("state/")
    }
    [output], _ = jax.export.deserialize(bytearray(archive["program"])).call(state, X)
    np.testing.assert_allclose(output, layer(paddle.to_tensor(X)).numpy(), atol=1e-6)


@pytest.mark.parametrize("removed", [".json", ".stablehlo.npz"])
def test_a_loaded_layer_has_the_original_gradients(saved, removed):
    layer, prefix = saved
    prefix.with_suffix(removed).unlink()
    loaded = paddle.jit.load(prefix).train()
    for each in (layer, loaded):
        each(paddle.to_tensor(X)).square().sum().backward()
    for parameter in layer.parameters():
        np.testing.assert_allclose(
            loaded.state_dict()[parameter.name].grad, parameter.grad, atol=1e-5
        )


@pytest.mark.parametrize("suffix", [".json", ".pdiparams", ".stablehlo.npz"])
def test_a_cut_file_is_named(saved, suffix):
    file = saved[1].with_suffix(suffix)
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(ValueError, match=f"{file.name} is cut short"):
        paddle.jit.load(saved[1])


def test_every_unknown_operator_is_listed(saved):
    file = saved[1].with_suffix(".json")
    file.write_text(file.read_text().replace("1.tanh", "1.odd").replace("1.matmul", "1.odder"))
    with pytest.raises(NotImplementedError, match="odd, odder"):
        paddle.jit.load(saved[1])


def test_ops_outside_the_table_warn_and_leave_no_stale_files(saved):
    prefix = saved[1]
    with pytest.warns(UserWarning, match="no operator is known for i0"):
        paddle.jit.save(lambda x: x.i0(), prefix, [paddle.static.InputSpec([None, 4])])
    assert [each.name for each in prefix.parent.iterdir()] == ["net.stablehlo.npz"]
    np.testing.assert_allclose(paddle.jit.load(prefix)(paddle.to_tensor(X)), np.i0(X), rtol=1e-5)


def test_a_bad_index_is_raised_from_an_export(tmp_path):
    paddle.jit.save(
        nn.Embedding(3, 2), tmp_path / "net", [paddle.static.InputSpec([None], "int64")]
    )
    with pytest.raises(ValueError, match="7"):
        paddle.jit.load(tmp_path / "net")(paddle.to_tensor([1, 7]))


def test_the_predictor_serves_through_handles(saved):
    layer, prefix = saved
    config = paddle.inference.Config(f"{prefix}.json", f"{prefix}.pdiparams")
    config.switch_ir_optim(True)
    predictor = paddle.inference.create_predictor(config)
    assert predictor.get_input_names() == ["features"]
    predictor.get_input_handle("features").copy_from_cpu(X)
    predictor.run()
    output = predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()
    np.testing.assert_allclose(output, layer(paddle.to_tensor(X)).numpy(), atol=1e-6)
    with pytest.raises(ValueError, match="features"):
        predictor.run([paddle.ones([2, 5])])


def test_a_static_program_is_exported_without_its_training(tmp_path):
    static = paddle.static
    with static_mode():
        x = static.data("x", [None, 4])
        y = static.nn.fc(F.dropout(x), 2)
        paddle.optimizer.SGD(0.1).minimize(y.mean())
        executor = static.Executor()
        executor.run(static.default_startup_program())
        [expected] = executor.run(static.default_main_program().clone(for_test=True), {"x": X}, [y])
        static.save_inference_model(tmp_path / "net", [x], [y], executor)
        with static.scope_guard(static.Scope()):
            program, feeds, fetches = static.load_inference_model(tmp_path / "net", executor)
            np.testing.assert_allclose(
                executor.run(program, {feeds[0]: X}, fetches)[0], expected, atol=1e-6
            )
