"""Arguments that few programs pass, and that change the result when they do."""

import numpy as np
import pytest
from harness import static_mode

import paddle_jax as paddle
from paddle_jax import _C_ops, nn, static
from paddle_jax import distributed as dist
from paddle_jax.common_ops_import import LayerHelper
from paddle_jax.testing.helpers import gradient_checker


def test_interp_method_outranks_the_operators_name():
    x = paddle.to_tensor([[[[0.0, 1.0]]]])
    found = _C_ops.bilinear_interp(x, None, None, None, "NCHW", -1, 1, 4, [], "nearest", False, 1)
    assert found.flatten().tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("p", [0.5, 1.0, 2.0])
def test_p_norms_epsilon_damps_its_gradient(p):
    values = np.float32([3, -4])
    x, length = paddle.to_tensor(values, stop_gradient=False), np.linalg.norm(values, p)
    y = _C_ops.p_norm(x, p, 0, 1.0, False, False)
    y.backward()
    slopes = np.sign(values) * np.abs(values) ** (p - 1) / (length ** (p - 1) + 1)
    np.testing.assert_allclose([y.item(), *x.grad.tolist()], [length, *slopes], 1e-5)


def test_a_seed_fixes_the_dropout_of_the_rnn_operator():
    x, state = paddle.ones([4, 2, 3]), [paddle.zeros([2, 2, 3])]
    weights = [paddle.full([3, 3], 0.1)] * 4 + [paddle.zeros([3])] * 4

    def run(seed):
        settings = 0.5, False, 3, 3, 2, "RNN_TANH", seed, False
        return _C_ops.rnn(x, state, weights, None, None, *settings)[0].tolist()

    assert run(5) == run(5) != run(6)
    assert run(0) != run(0)


def test_operators_refuse_what_they_cannot_honour():
    with pytest.raises(ValueError, match="output_size"):
        _C_ops.repeat_interleave(paddle.arange(2), 2, 0, 5)
    q = paddle.ones([1, 2, 1, 2])
    with pytest.raises(NotImplementedError, match="rng_name"):
        _C_ops.flash_attn(q, q, q, None, None, 0.5, False, False, False, "local_seed")


@pytest.mark.parametrize(("of_output", "of_op"), [(False, False), (True, False), (False, True)])
def test_layer_helper_stops_gradients(of_output, of_op):
    helper, x = LayerHelper("tanh"), paddle.to_tensor([1.0], stop_gradient=False)
    y = helper.create_variable_for_type_inference("float32", stop_gradient=of_output)
    helper.append_op("tanh", {"X": x}, {"Out": y}, stop_gradient=of_op)
    assert y.stop_gradient == (of_output or of_op)


def test_convert_to_list_takes_floats():
    assert paddle.utils.convert_to_list(0.5, 2, "scale", float) == [0.5, 0.5]
    with pytest.raises(ValueError, match="scale"):
        paddle.utils.convert_to_list([0.5], 2, "scale", float)


def test_return_list_chooses_what_a_loader_gives_a_program():
    samples = [(np.float32([1]), np.int64([2]))]
    with static_mode():
        feeds = [static.data("x", [-1, 1]), static.data("y", [-1, 1], "int64")]
        [fields] = paddle.io.DataLoader(samples, feeds, return_list=True)
        [[named]] = paddle.io.DataLoader(samples, feeds, return_list=False)
    assert [np.array(each).item() for each in fields] == [1, 2]
    assert list(named) == ["x", "y"]


def test_options_of_inference_models(tmp_path):
    with static_mode() as (program, _):
        x = static.data("x", [1])
        y, unused = x + 1, x * 3
        whole = static.normalize_program(program, [x], [y], skip_prune_program=True)
        assert static.Executor().run(whole, {"x": np.float32([2])}, [unused]) == [6]
        with pytest.raises(NotImplementedError, match="separate_parameters"):
            static.save_inference_model(tmp_path / "net", x, y, None, separate_parameters=True)
        with pytest.raises(ValueError, match="model_file'"):
            static.load_inference_model(str(tmp_path / "net"), None, model_file="net.json")


def test_input_keys_choose_and_order_the_fields_of_a_sharded_batch():
    batch = dict.fromkeys("abc", paddle.ones([2]))
    [found] = dist.shard_dataloader([batch], dist.ProcessMesh([0], ["dp"]), ["c", "a"])
    assert list(found) == ["c", "a"]


def test_the_strategy_of_a_distributed_optimizer_replaces_fleets():
    fleet, strategy = dist.fleet.Fleet().init(), dist.fleet.DistributedStrategy()
    strategy.find_unused_parameters = True
    fleet.distributed_optimizer(paddle.optimizer.SGD(0.1, nn.Linear(1, 1).parameters()), strategy)
    assert fleet._user_defined_strategy.find_unused_parameters


def test_a_topology_refuses_an_axis_that_it_lacks():
    topology = dist.fleet.CommunicateTopology(["data", "model"], [2, 2])
    assert topology.get_rank(data=1, model=0) == 2
    with pytest.raises(AssertionError, match="pipe"):
        topology.get_rank(data=1, model=0, pipe=1)


@pytest.mark.parametrize(("atol", "passes"), [(1e-5, False), (1e3, True)])
def test_the_gradient_checker_allows_atol(atol, passes):
    def wrong(inputs):
        return inputs[0] * inputs[0].detach()

    check = gradient_checker.double_grad_check_for_dygraph
    assert check(wrong, None, None, [np.ones(1)], atol=atol, raise_exception=False) == passes


def test_poisson_of_a_rate_that_is_not_positive_is_zero():
    assert paddle.poisson(paddle.to_tensor([-1.0, -100.0, 0.0, np.nan])).tolist() == [0] * 4


@pytest.mark.parametrize("kind", [nn.LayerDict, nn.ParameterDict])
def test_a_keyed_container_is_updated_only_from_pairs(kind):
    with pytest.raises(AssertionError, match="got int"):
        kind().update(1)


@pytest.mark.parametrize(("padding", "size"), [(0, 3), (1, 5)])
def test_a_deformable_convolution_takes_open_sizes(padding, size):
    feed = {
        "x": np.ones((1, 2, 5, 5), "float32"),
        "offset": np.zeros((1, 18, size, size), "float32"),
    }
    with static_mode() as (main, _):
        x, offset = (static.data(name, [-1, len(each[0]), -1, -1]) for name, each in feed.items())
        y = paddle.vision.ops.deform_conv2d(x, offset, paddle.ones([4, 2, 3, 3]), padding=padding)
        [found] = static.Executor().run(main, feed, [y])
    assert list(y.shape) == [-1, 4, -1, -1]
    assert found.shape == (1, 4, size, size) and found[0, 0, 1, 1] == 18
