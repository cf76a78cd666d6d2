"""Models that Paddle 2.6.2 wrote; see tools/write_pdmodels.py."""

import contextlib
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from harness import static_mode

import paddle_jax as paddle
from paddle_jax import inference, nn
from paddle_jax.exchange.formats import interpreter_for
from paddle_jax.framework.program_messages import MESSAGES, AttrType

ARCHIVE = Path(__file__).with_name("pdmodels.zip")
NAMES = sorted({each.partition("/")[0] for each in zipfile.ZipFile(ARCHIVE).namelist()})


@pytest.fixture
def models(tmp_path):
    shutil.unpack_archive(ARCHIVE, tmp_path)
    return tmp_path


def check(folder, run):
    cases = np.load(folder / "cases.npz")
    for at in (0, 1):
        wanted = [cases[name] for name in sorted(cases) if name.startswith(f"output_{at}")]
        found = paddle.utils.flatten(run(cases[f"input_{at}"]))
        for value, expected in zip(found, wanted, strict=True):
            np.testing.assert_allclose(np.asarray(value), expected, 1e-4, 1e-5, strict=True)


def calling(layer):
    return paddle.no_grad()(lambda x: layer(paddle.to_tensor(x)))


def serving(config):
    predictor = inference.create_predictor(config)
    return lambda x: predictor.run([paddle.to_tensor(x)])


@contextlib.contextmanager
def edited(folder):
    file = folder / "inference.pdmodel"
    program = MESSAGES["ProgramDesc"].FromString(file.read_bytes())
    yield {each.type: each for block in program.blocks for each in block.ops}
    file.write_bytes(program.SerializeToString())


@pytest.mark.parametrize("name", NAMES)
def test_a_layer_gives_paddles_outputs(models, name):
    check(models / name, calling(paddle.jit.load(models / name / "inference")))


@pytest.mark.parametrize("name", NAMES)
def test_a_program_gives_paddles_outputs(models, name):
    with static_mode(), paddle.static.scope_guard(paddle.static.Scope()):
        executor = paddle.static.Executor()
        program, [feed], fetches = paddle.static.load_inference_model(models / name, executor)
        check(models / name, lambda x: executor.run(program, {feed: x}, fetches))


@pytest.mark.filterwarnings("ignore:.*StableHLO")
@pytest.mark.parametrize("name", sorted(set(NAMES) - {"CellLoop", "TwoStage"}))
def test_paddle_3_runs_it_once_it_is_saved_again(real_paddle, models, name):
    paddle.jit.save(paddle.jit.load(models / name), models / "again")
    layer = real_paddle.jit.load(str(models / "again"))
    check(models / name, real_paddle.no_grad()(lambda x: layer(real_paddle.to_tensor(x))))


def test_a_tensor_array_in_a_loop_is_refused_in_an_export(models):
    with pytest.raises(NotImplementedError, match="tensor array"):
        paddle.jit.save(paddle.jit.load(models / "CellLoop"), models / "again")


def test_compiled_it_gives_the_same(models, always_compiled):
    check(models / "Residual", calling(paddle.jit.load(models / "Residual")))


def test_the_predictor_takes_files_a_folder_or_buffers(models):
    folder = models / "TextFinder"
    files = [folder / "inference.pdmodel", folder / "inference.pdiparams"]
    program, parameters = (each.read_bytes() for each in files)
    from_memory = inference.Config()
    from_memory.set_model_buffer(program, len(program), parameters, len(parameters))
    for config in (inference.Config(*files), inference.Config(folder), from_memory):
        check(folder, serving(config))


def test_a_folder_of_paddle_1_has_a_file_for_each_parameter(models):
    folder, older = models / "Residual", models / "older"
    for name, tensor in paddle.load(folder / "inference").items():
        paddle.save(tensor, older / name, use_binary_format=True)
    shutil.copy(folder / "inference.pdmodel", older / "__model__")
    check(folder, calling(paddle.jit.load(older)))
    check(folder, serving(inference.Config(older)))


def test_it_takes_other_sizes_than_it_declares(models):
    file = models / "TextReader" / "inference.pdmodel"
    program = MESSAGES["ProgramDesc"].FromString(file.read_bytes())
    [declared] = [each for each in program.blocks[0].vars if each.name == "x"]
    declared.type.dense_tensor.tensor.dims[:] = [-1, 3, 32, 100]
    file.write_bytes(program.SerializeToString())
    check(file.parent, calling(paddle.jit.load(file.parent)))


def test_with_a_new_head_it_trains_all_but_its_statistics(models):
    trunk = paddle.jit.load(models / "Residual")
    net, before = nn.Sequential(trunk, nn.Linear(3, 2)), paddle.load(models / "Residual")
    optimizer = paddle.optimizer.Adam(0.1, parameters=net.parameters())
    net(paddle.rand([2, 3, 8, 8])).square().sum().backward()
    optimizer.step()
    kept = {name for name, each in trunk.state_dict().items() if each.equal_all(before[name])}
    assert kept == {name for name in before if name.endswith((".w_1", ".w_2"))}


def test_every_obstacle_is_named_at_load(models):
    with edited(models / "Mobile") as ops:
        ops["relu6"].type, ops["swish"].type = "odd", "odder"
        ops["conv2d"].attrs.add(name="fuse_activation", type=AttrType.STRING, s="relu")
        ops["prelu"].inputs.add(parameter="Extra", arguments=["x"])
    named = "conv2d with fuse_activation=relu, odd, odder, prelu with the input Extra"
    with pytest.raises(NotImplementedError, match=named):
        paddle.jit.load(models / "Mobile")


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n", b"\n\x92\x04\x08\x00", b"text\n" * 9])
def test_a_foreign_file_is_named(models, content):
    (models / "Yolo" / "inference.pdmodel").write_bytes(content)
    with pytest.raises(ValueError, match=r"inference\.pdmodel is cut short, or is not"):
        paddle.jit.load(models / "Yolo")


def test_the_parameters_of_another_model_are_refused(models):
    config = inference.Config(
        models / "Yolo/inference.pdmodel", models / "UNet/inference.pdiparams"
    )
    with pytest.raises(ValueError, match="another program"):
        inference.create_predictor(config)


def damaged(content, count):
    random = np.random.default_rng(0)
    for _ in range(count):
        changed = bytearray(content)
        for at in random.integers(len(content), size=random.integers(1, 4)):
            changed[at] = random.choice([0, 1, 2, 8, 127, 255, changed[at] ^ 1, changed[at] ^ 8])
        yield bytes(changed[: random.integers(len(content))] if random.random() < 0.1 else changed)


def test_a_damaged_program_loads_or_gets_a_clear_error(models):
    refused = 0
    for program in damaged((models / "Branching" / "inference.pdmodel").read_bytes(), 1500):
        try:
            interpreter_for(program, "the file")
        except (ValueError, NotImplementedError) as error:
            assert "the file" in str(error)
            refused += 1
    assert 500 < refused < 1500


def test_damaged_parameters_load_or_get_a_clear_error(models):
    folder, refused = models / "Branching", 0
    program = (folder / "inference.pdmodel").read_bytes()
    for parameters in damaged((folder / "inference.pdiparams").read_bytes(), 300):
        config = inference.Config()
        config.set_model_buffer(program, len(program), parameters, len(parameters))
        try:
            inference.create_predictor(config)
        except ValueError as error:
            assert "the buffer" in str(error)
            refused += 1
    assert 50 < refused < 300


def test_an_export_beside_it_keeps_its_files_and_takes_its_place(models):
    prefix, spec = models / "Residual" / "inference", [paddle.static.InputSpec([None])]
    with pytest.warns(UserWarning, match="i0"):
        paddle.jit.save(lambda x: x.i0(), prefix, spec)
    assert paddle.jit.load(prefix)(paddle.zeros([1])).item() == pytest.approx(1)
    files = prefix.with_suffix(".pdmodel"), prefix.with_suffix(".pdiparams")
    check(prefix.parent, serving(inference.Config(*files)))
