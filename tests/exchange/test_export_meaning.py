"""An export computes what the layer did, with Paddle's inputs and outputs."""

import json

import jax
import numpy as np
import pytest

import paddle_jax as paddle
from paddle_jax import inference, nn
from paddle_jax.static import InputSpec


def summing(inputs, outputs=1):
    return nn.Linear(inputs, outputs, nn.initializer.Constant(1.0))


def reloaded(layer, prefix, spec=None, **options):
    paddle.jit.save(layer, prefix, spec, **options)
    return paddle.jit.load(prefix)


def input_names(prefix):
    return inference.create_predictor(inference.Config(prefix)).get_input_names()


class Ledger(nn.Layer):
    def forward(self, item, rest):
        margin = item["price"] - item["cost"]
        return {"margin": margin, "all": [{"z": margin * 2, "b": rest[0]}, None]}


def ledger_spec():
    return [{key: InputSpec([None]) for key in ("price", "unused", "cost")}, [InputSpec([1])]]


def numbers(*values):
    return [paddle.to_tensor([float(each)]) for each in values]


def test_hooks_are_converted_and_kept(tmp_path):
    def per_row(layer, inputs, output):
        return output / inputs[0].shape[0] if output.sum() > 0 else output

    net = summing(2)
    net.register_forward_pre_hook(lambda layer, inputs: (inputs[0] - 1,))
    net.register_forward_post_hook(per_row)
    loaded = reloaded(net, tmp_path / "net", [InputSpec([None, 2])])
    assert loaded(paddle.full([4, 2], 3.0)).tolist() == [[1]] * 4
    assert loaded(paddle.zeros([2, 2])).tolist() == [[-2]] * 2


def test_dicts_are_sorted_by_key_at_every_depth(tmp_path):
    loaded = reloaded(Ledger(), tmp_path / "net", ledger_spec())
    assert input_names(tmp_path / "net") == ["cost", "price", "unused", "rest_0"]
    assert [each.item() for each in loaded(*numbers(3, 10, 0, 5))] == [5, 14, 7]


def test_a_shorter_spec_keeps_the_inputs_that_it_names_or_those_in_use(tmp_path):
    named = {key: InputSpec([None], name=key) for key in ("price", "unused", "cost")}
    rest = [InputSpec([1], name="rest")]
    net = paddle.jit.to_static(Ledger(), [named, rest], full_graph=True)
    for spec in ([{}], [named["price"], named["cost"], rest]):
        paddle.jit.save(net, tmp_path / "net", spec)
        assert input_names(tmp_path / "net") == ["cost", "price", "rest"]
    with pytest.raises(ValueError, match="not among the inputs"):
        paddle.jit.save(net, tmp_path / "net", [named["price"]])


def test_output_spec_chooses_outputs(tmp_path):
    net = paddle.jit.to_static(Ledger(), ledger_spec(), full_graph=True)
    loaded = reloaded(net, tmp_path / "net", output_spec=[net.forward.outputs[-1], 0])
    assert [each.item() for each in loaded(*numbers(3, 10, 0, 5))] == [7, 5]
    with pytest.raises(ValueError, match="3 outputs"):
        paddle.jit.save(net, tmp_path / "net", output_spec=[3])


def test_a_pruned_program_lists_the_feeds_in_use():
    forward = paddle.jit.to_static(Ledger(), ledger_spec(), full_graph=True).forward

    def feeds(program):
        ops = program._prune(forward.outputs[-1:]).global_block().ops
        return [op.attrs()["name"] for op in ops if op.name() == "pd_op.data"]

    assert feeds(forward.main_program) == ["price", "cost"]
    assert feeds(forward.main_program.clone()) == []  # PaddleDetection relies on this.


def test_containers_that_a_loop_makes_itself_may_change(tmp_path):
    def totals(x):
        found = []
        for row in x:
            parts, named = [], {"rows": []}
            for factor in (1, 2):
                parts.append(row * factor)
                named["rows"].append(row)
            found.append(paddle.add_n(parts + named["rows"]))
        return paddle.stack(found)

    def counted(x):
        seen = {}
        for row in x:
            alias = seen
            alias["last"] = row
        return x

    with pytest.warns(UserWarning, match="StableHLO"):
        loaded = reloaded(totals, tmp_path / "net", [InputSpec([None, 1])])
    assert loaded(paddle.to_tensor([[1.0], [2.0]])).tolist() == [[5], [10]]
    with pytest.raises(RuntimeError, match="Changing a dict"):
        paddle.jit.save(counted, tmp_path / "net", [InputSpec([None, 1])])


def test_stacking_a_list_of_different_lengths_fails_in_a_whole_graph():
    @paddle.jit.to_static(full_graph=True)
    def positives(x, count):
        found = []
        for at in range(count):
            found.append(x[at][x[at] > 0])
        return paddle.stack(found)

    x = paddle.to_tensor([[1.0, 2, -1], [3, -1, 4], [5, -1, -1], [6, 7, 8]])
    assert positives(x, paddle.to_tensor(2)).tolist() == [[1, 2], [3, 4]]
    with pytest.raises(ValueError, match="differ in a size"):
        positives(x, paddle.to_tensor(4))


def test_an_empty_batch_goes_through(tmp_path, in_both_tiers):
    loaded = reloaded(summing(2, 3), tmp_path / "net", [InputSpec([None, 2])])
    assert loaded(paddle.zeros([0, 2])).shape == [0, 3]


def test_a_loaded_trunk_and_a_new_head_train_and_export(real_paddle, tmp_path):
    with paddle.utils.unique_name.guard():
        paddle.jit.save(summing(2, 3), tmp_path / "trunk", [InputSpec([None, 2])])
    with paddle.utils.unique_name.guard():
        net = nn.Sequential(paddle.jit.load(tmp_path / "trunk"), summing(3))
    optimizer = paddle.optimizer.Adam(0.125, parameters=net.parameters())
    net(paddle.ones([1, 2])).sum().backward()
    optimizer.step()
    paddle.jit.save(net, tmp_path / "net", [InputSpec([None, 2])])
    result = real_paddle.jit.load(str(tmp_path / "net"))(real_paddle.ones([1, 2]))
    assert result.item() == pytest.approx(3 * 0.875 * (2 * 0.875 - 0.125) - 0.125, 1e-4)


def test_moments_saved_under_the_names_in_the_file_still_load(tmp_path):
    original = summing(2)
    loaded = reloaded(original, tmp_path / "net", [InputSpec([None, 2])])
    optimizers = [paddle.optimizer.Adam(parameters=e.parameters()) for e in (original, loaded)]
    for net in (original, loaded):
        net(paddle.ones([1, 2])).sum().backward()
    optimizers[0].step()
    optimizers[1].set_state_dict(optimizers[0].state_dict())
    optimizers[1].step()
    name = loaded.state_dict()[original.bias.name].name
    assert optimizers[1].state_dict()[f"{name}_moment1_0"].item() == pytest.approx(0.19)


@pytest.fixture
def expired(tmp_path):
    """An export whose StableHLO has an op that this JAX does not know."""
    paddle.jit.save(summing(2), tmp_path / "net", [InputSpec([None, 2])])
    entries = dict(np.load(tmp_path / "net.stablehlo.npz"))
    program = entries["program"].tobytes().replace(b"dot_general_v", b"dot_retired_v")
    np.savez(tmp_path / "net.stablehlo.npz", **entries | {"program": np.frombuffer(program, "u1")})
    assert json.loads(entries["manifest"].item())["jax"] == jax.__version__
    return tmp_path / "net"


def test_an_export_outlives_its_stablehlo(expired, in_both_tiers):
    assert paddle.jit.load(expired)(paddle.ones([1, 2])).item() == 2
    expired.with_suffix(".json").unlink()
    with pytest.raises(ValueError, match=f"net.stablehlo.npz, which JAX {jax.__version__} wrote"):
        paddle.jit.load(expired)
