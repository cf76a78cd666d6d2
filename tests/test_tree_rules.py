"""Rules of Paddle that its own tests rely on: integer gradients, dtype errors, older helpers."""

import copy
import threading

import numpy as np
import pytest
from harness import case, floats, table

import paddle_jax as paddle
from paddle_jax import base, nn, static
from paddle_jax.incubate.nn import attn_bias
from paddle_jax.nn import functional as F
from paddle_jax.pir_utils import IrGuard
from paddle_jax.profiler import statistic_helper

test_values = table(
    case("x + paddle.assign(0.1), paddle.assign(np.ones(2))", x=floats(2)),
    case("paddle.isin(x, y, True), paddle.isin(x, y, True, True)", x=[1, 5, 1, 5], y=[5] * 20),
    case("paddle.nanmedian(x, 1, mode='min')", x=[[np.nan] * 2, [1.0, np.nan]], grad=False),
    case("F.interpolate(x, scale_factor=[5.399999999999999, 0.7])", x=floats(1, 1, 10, 10)),
    case("paddle.index_put(x, (n,), ~x[:2], True)", x=[True, False, False], n=[1, 0]),
)


def test_a_cast_to_float8_saturates():
    assert paddle.to_tensor([1e6, -1e6]).astype("float8_e4m3fn").tolist() == [448, -448]


@pytest.mark.parametrize(
    ("function", "wanted"),
    [
        (lambda x: x * 3, [[3, 3], [3, 3]]),
        (lambda x: (x * x).reshape([4]).sum(), [[2, 4], [6, 8]]),
        (lambda x: x.astype("float32") * 2.5, [[2, 2], [2, 2]]),
        (lambda x: (x * 2).fill_diagonal_(7), [[0, 2], [2, 0]]),
        (lambda x: paddle.concat([x, x[:1]]), [[2, 2], [1, 1]]),
        (lambda x: paddle.sparse.reshape(x.to_sparse_coo(2), [4]).values(), [[1, 1], [1, 1]]),
    ],
)
def test_integer_tensors_have_gradients_of_their_own_dtype(function, wanted):
    x = paddle.to_tensor([[1, 2], [3, 4]], "int32", stop_gradient=False)
    function(x).backward()
    assert (x.grad.dtype, x.grad.tolist()) == (paddle.int32, wanted)


def test_an_index_has_no_gradient():
    ids = paddle.to_tensor([0, 1], stop_gradient=False)
    F.embedding(ids, paddle.ones([2, 2])).backward()
    assert ids.grad is None


@pytest.mark.parametrize(
    ("function", "dtype"),
    [
        (lambda x: paddle.clip(x, 0, 1), "int8"),
        (lambda x: paddle.pow(x, 2), "int16"),
        (lambda x: paddle.inner(x=x, y=x), "int32"),
        (lambda x: paddle.arange(3, dtype=x.dtype), "int8"),
        (paddle.nanmean, "int32"),
        (paddle.real, "float32"),
    ],
)
def test_some_dtypes_are_refused_in_graphs_only(function, dtype):
    function(paddle.ones([2], dtype))
    with IrGuard(), pytest.raises(TypeError, match=f"cannot be {dtype}"):
        function(static.data("x", [2], dtype))


def test_some_dtypes_are_refused_everywhere():
    with pytest.raises(TypeError, match="sgn cannot be int64"):
        paddle.sgn(paddle.to_tensor([1]))


def test_a_loop_keeps_the_gradient_of_its_counter():
    with IrGuard():
        i = static.data("i", [1])
        i.stop_gradient, i.persistable = False, True

        def body(i, _):
            square = i * i
            return paddle.increment(i), square

        _, last = static.nn.while_loop(lambda i, _: i < 4, body, [i, paddle.zeros([1])])
        [(found, gradient)] = static.append_backward(last)
        assert found.is_same(i)
        assert static.Executor().run(feed={"i": np.float32([1])}, fetch_list=gradient) == [6]


def test_a_feed_of_another_shape_runs_only_through_elementwise_ops():
    with IrGuard():
        x, feed = static.data("x", [2, 1]), {"x": np.ones(3, np.float32)}
        with pytest.warns(UserWarning, match="is fed shape"):
            assert static.Executor().run(feed=feed, fetch_list=x + x)[0].tolist() == [2] * 3
        with pytest.raises(ValueError, match="fed shape"):
            static.Executor().run(feed=feed, fetch_list=x.flatten())


def test_random_ops_are_exported(tmp_path):
    def noisy(x):
        return (
            x + paddle.uniform([500], min=2, max=3),
            paddle.normal(5.0, 0.1, [500]),
            paddle.randint(3, 5, [500]),
            paddle.randperm(4),
        )

    paddle.jit.save(noisy, str(tmp_path / "noisy"), [static.InputSpec([1])])
    assert (tmp_path / "noisy.json").exists()
    loaded = paddle.jit.load(str(tmp_path / "noisy"))
    uniform, normal, integers, order = loaded(paddle.zeros([1]))
    assert 2 <= uniform.min() < 2.1 < 2.9 < uniform.max() < 3
    assert (normal.mean().item(), normal.std().item()) == pytest.approx((5, 0.1), abs=0.03)
    assert (set(integers.tolist()), sorted(order.tolist())) == ({3, 4}, [0, 1, 2, 3])
    assert not loaded(paddle.zeros([1]))[0].equal_all(uniform)


def test_a_whole_graph_casts_tensors_and_keeps_numpy_as_a_tensor():
    def convert(x):
        return int(x), complex(x, 1), x.numpy()[0] + 1

    with pytest.warns(UserWarning, match="gives the tensor itself"):
        found = paddle.jit.to_static(convert, full_graph=True)(paddle.to_tensor([1.5, 2.5]))
    assert [each.tolist() for each in found] == [[1, 2], [1.5 + 1j, 2.5 + 1j], 2.5]


def test_a_call_by_keywords_describes_the_export(tmp_path):
    net = paddle.jit.to_static(nn.Linear(2, 3))
    wanted = net(input=paddle.ones([1, 2]))
    paddle.jit.save(net, str(tmp_path / "net"))
    assert paddle.jit.load(str(tmp_path / "net"))(paddle.ones([1, 2])).allclose(wanted)


def test_the_inputs_of_a_concrete_program_are_named_after_their_places():
    def function(rows):
        return rows[0] + rows[1]["y"]

    spec = static.InputSpec([2])
    compiled = paddle.jit.to_static(function, [[spec, {"y": spec}]])
    assert [each.name for each in compiled.inputs] == ["rows_0", "y"]
    assert copy.deepcopy(compiled) is function


def test_readers_pass_errors_on_and_stop_when_abandoned():
    def broken():
        yield 1
        raise KeyError("lost")

    with pytest.raises(KeyError, match="lost"):
        list(paddle.reader.buffered(broken, 2)())
    before = set(threading.enumerate())
    samples = paddle.reader.buffered(lambda: range(100), 1)()
    assert next(samples) == 0
    samples.close()
    for each in set(threading.enumerate()) - before:
        each.join(10)
        assert not each.is_alive()


def test_readers_combine():
    two, three = (lambda: range(2)), (lambda: "abc")
    assert list(paddle.reader.chain(two, two)()) == [0, 1, 0, 1]
    assert list(paddle.reader.xmap_readers(str.upper, three, 2, 1)()) == ["A", "B", "C"]
    assert sorted(paddle.reader.multiprocess_reader([two, two])()) == [0, 0, 1, 1]
    assert list(paddle.reader.compose(two, three, check_alignment=False)()) == [(0, "a"), (1, "b")]
    with pytest.raises(paddle.reader.ComposeNotAligned):
        list(paddle.reader.compose(two, three)())
    loader = base.io.DataLoader.from_generator(capacity=2)
    loader.set_sample_generator(lambda: ((at, [at, at]) for at in range(5)), 2)
    assert [each[1].tolist() for each in loader()] == [[[0, 0], [1, 1]], [[2, 2], [3, 3]]]


def test_block_diagonal_masks_keep_sequences_apart():
    mask, packed = attn_bias.BlockDiagonalMask.from_tensor_list(
        [paddle.ones([1, 2, 4]), paddle.zeros([2, 1, 4])]
    )
    allowed = mask.make_causal().materialize([1, 4, 4]).isfinite().astype("int32")
    assert allowed.tolist() == [[[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]]
    assert [each.shape for each in mask.split(packed)] == [[1, 2, 4], [2, 1, 4]]


def test_every_leaf_layer_is_observed_and_converted():
    quantization = paddle.quantization
    observer = quantization.observers.AbsmaxObserver()
    ptq = quantization.PTQ(quantization.QuantConfig(observer, observer))
    model = ptq.quantize(nn.Sequential(nn.Linear(4, 4), nn.Tanh(), nn.quant.Stub()))
    x = paddle.to_tensor(floats(8, 4, dtype="float32"))
    wanted, converted = model(x), ptq.convert(model)
    kinds = [type(each).__name__ for each in converted.sublayers()]
    assert (kinds.count("LinearQuanter"), kinds.count("LinearDequanter")) == (3, 4)
    assert not converted(x).equal_all(wanted)
    assert converted(x).allclose(wanted, atol=0.05)


def test_tokens_go_to_their_experts_and_back():
    x, routes = (
        paddle.to_tensor([[1.0], [2.0], [3.0]]),
        paddle.to_tensor([[1, 0], [1, -1], [-1, 1]], "int32"),
    )
    chances = paddle.to_tensor([[0.75, 0.25], [0.5, 0.0], [0.0, 1.0]])
    rows, rowmap, weights, _ = F.moe_permute(x, None, routes, chances, 2, [1, 3], 2)
    assert rows.flatten().tolist() == [1, 0, 1, 2, 3, 0]
    total, restored = F.moe_unpermute(rows, rowmap, routes, weights, 3, 2, True, True)
    assert (total.flatten().tolist(), restored.tolist()) == ([1, 1, 3], chances.tolist())


def test_two_hops_of_sampling_follow_the_edges():
    row, colptr = paddle.to_tensor([1, 2, 3, 0]), paddle.to_tensor([0, 1, 2, 3, 4])
    sources, targets, nodes, start = paddle.incubate.graph_khop_sampler(
        row, colptr, paddle.to_tensor([2]), [-1, -1]
    )
    assert [nodes[each].flatten().tolist() for each in (sources, targets, start)] == [
        [3, 0],
        [2, 3],
        [2],
    ]


def test_ranges_agree_with_sets():
    random = np.random.default_rng(0)

    def points(ranges):
        return {at for start, end in ranges for at in range(start, end)}

    for _ in range(50):
        a, b = ([tuple(each) for each in np.sort(random.integers(0, 20, (3, 2)))] for _ in "ab")
        assert points(statistic_helper.intersection_ranges(a, b)) == points(a) & points(b)
        assert points(statistic_helper.subtract_ranges(a, b)) == points(a) - points(b)
        assert statistic_helper.sum_ranges(statistic_helper.merge_ranges(a, b)) == len(
            points(a + b)
        )


def test_a_capsule_that_comes_back_shares_its_tensor():
    x = paddle.zeros([2])
    paddle.from_dlpack(paddle.to_dlpack(x))[0] = 1
    assert x.tolist() == [1, 0]


def test_lazy_parameters_have_a_startup_program():
    with paddle.LazyGuard():
        layer = nn.Linear(1, 1, nn.initializer.Constant(2), False)
    static.Executor().run(layer._startup_program())
    assert layer(paddle.ones([1])).item() == 2


def test_a_sparse_tensor_is_copied_with_its_pattern():
    target, source = (paddle.to_tensor(each).to_sparse_coo(1) for each in ([1.0, 0], [0, 2.0]))
    assert target.copy_(source, True).to_dense().tolist() == [0, 2]


def test_a_group_that_is_shut_down_refuses_collectives():
    dist, x = paddle.distributed, paddle.ones([1])
    dist.all_reduce(x)
    dist.shutdown_process_group()
    try:
        with pytest.raises(RuntimeError, match="shut down"):
            dist.all_reduce(x)
    finally:
        dist.restart_process_group()
    dist.all_reduce(x)


def test_grad_frees_nothing():
    x = paddle.to_tensor([1.0], stop_gradient=False)
    y = (x * x).exp()
    first = paddle.grad(y, x, retain_graph=False)[0]
    y.backward()
    assert first.equal_all(x.grad)


@pytest.mark.parametrize("reduction", ["none", "sum", "mean"])
def test_a_loss_and_an_accuracy_are_exported(tmp_path, reduction):
    def scored(x, label):
        loss = F.cross_entropy(x, label, ignore_index=1, reduction=reduction)
        return loss, paddle.metric.accuracy(x, label, 2)

    given = paddle.to_tensor(floats(4, 3)), paddle.to_tensor([[0], [1], [2], [2]])
    specs = [static.InputSpec([None, 3], "float64"), static.InputSpec([None, 1], "int64")]
    paddle.jit.save(scored, str(tmp_path / "scored"), specs)
    (tmp_path / "scored.stablehlo.npz").unlink()
    found = paddle.jit.load(str(tmp_path / "scored"))(*given)
    for ours, wanted in zip(found, scored(*given), strict=True):
        np.testing.assert_allclose(ours, wanted, strict=True)


def test_the_translators_helpers_change_no_result():
    from paddle_jax.jit.sot.utils import strict_mode_guard

    from paddle_jax.jit.sot import psdb, symbolic_translate

    @strict_mode_guard(False)
    @psdb.check_no_breakgraph
    def first_above(x, limit):
        for each in (x * power for power in range(5)):
            psdb.breakgraph()
            if each > limit:
                return {"found": each}
        psdb.assert_true(False)

    assert symbolic_translate(first_above)(paddle.ones([]), 2)["found"] == 3
    with pytest.raises(AssertionError):
        symbolic_translate(first_above)(paddle.ones([]), 9)


def test_float8_levels_keep_three_bits_of_mantissa():
    quantize = nn.quant.format.LinearQuanter([448.0], bit_length=(4, 3))
    assert quantize(paddle.to_tensor([1.06, 100.0, 500.0])).tolist() == [1, 96, 448]


def test_a_hook_in_a_whole_graph_reaches_earlier_uses():
    def hooked(x):
        y = x + 4
        z = (y + x) ** 2
        y.register_hook(lambda grad: 3 * grad)
        x.register_hook(lambda grad: grad + 1)
        return z

    grads = []
    for function in (hooked, paddle.jit.to_static(hooked, full_graph=True)):
        x = paddle.to_tensor([2.0], stop_gradient=False)
        function(x).backward()
        grads.append(x.grad.item())
    assert grads == [65, 65]


def test_allclose_takes_booleans_in_a_graph():
    with IrGuard():
        x = static.data("x", [1], "bool")
        feed = {"x": np.array([True])}
        assert static.Executor().run(feed=feed, fetch_list=paddle.allclose(x, x)) == [True]


def test_a_quantized_model_loads_weights_that_were_saved_without_wrappers():
    quanter = paddle.quantization.quanters.FakeQuanterWithAbsMaxObserver()
    qat = paddle.quantization.QAT(paddle.quantization.QuantConfig(quanter, quanter))
    model = qat.quantize(nn.Sequential(nn.LayerNorm(2)))
    with pytest.warns(UserWarning, match="_observer"):
        _, unexpected = model.set_state_dict({"0.weight": paddle.full([2], 3.0)})
    assert (unexpected, model.state_dict()["0._observed.weight"].tolist()) == ([], [3, 3])
