"""The inner names that Paddle's own tests import do what those tests rely on."""

import importlib
import inspect

import pytest

import paddle_jax as paddle
from paddle_jax.base import core, framework, wrapped_decorator
from paddle_jax.testing.helpers import op_test
from paddle_jax.utils import environments

framework_pb2 = paddle.base.proto.framework_pb2
NAME = "PADDLE_JAX_TEST_VARIABLE"


@pytest.mark.parametrize(
    ("kind", "default", "value", "text"),
    [
        ("Boolean", False, True, "true"),
        ("Integer", 3, -4, "-4"),
        ("String", "a", "b c", "b c"),
        ("StringList", ["a"], ["b", "c"], "b,c"),
    ],
)
def test_a_typed_environment_variable(kind, default, value, text, monkeypatch):
    monkeypatch.setattr(environments.os, "environ", seen := {})
    variable = getattr(environments, f"{kind}EnvironmentVariable")(NAME, default)
    with environments.EnvironmentVariableGuard(variable, value):
        assert (variable.get(), seen) == (value, {NAME: text})
    assert variable.get() == default
    with pytest.raises(AssertionError, match=NAME):
        variable.set(1.5)


def test_a_boolean_variable_refuses_other_text(monkeypatch):
    monkeypatch.setenv(NAME, "perhaps")
    with pytest.raises(ValueError, match="perhaps"):
        environments.BooleanEnvironmentVariable(NAME, True).get()


@pytest.mark.parametrize(
    ("sot", "options", "runs"), [(True, {}, 2), (False, {}, 1), (False, {"full_graph": False}, 2)]
)
def test_without_sot_a_function_is_a_whole_graph_by_default(sot, options, runs):
    seen = []
    with paddle.jit.api.sot_mode_guard(sot):
        double = paddle.jit.to_static(lambda x: (seen.append(1), x * 2)[1], **options)
    assert [double(paddle.ones([1])).item() for _ in range(2)] == [2, 2]
    assert len(seen) == runs


def test_the_program_translator_is_the_switch_of_to_static():
    translator = paddle.jit.api.ProgramTranslator()
    is_dynamic = paddle.jit.to_static(lambda: paddle.in_dynamic_mode(), full_graph=True)
    translator.enable(False)
    try:
        assert not translator.enable_to_static and is_dynamic()
    finally:
        translator.enable(True)
    assert translator.enable_to_static and not is_dynamic()


def test_the_guard_of_the_tracer_chooses_the_mode():
    tracer = framework._dygraph_tracer()
    with framework._dygraph_guard(None):
        assert not paddle.in_dynamic_mode()
        with framework._dygraph_guard(tracer):
            assert paddle.in_dynamic_mode()
        assert not paddle.in_dynamic_mode()
    assert paddle.in_dynamic_mode()


def test_a_wrapped_decorator_keeps_the_signature():
    @wrapped_decorator.wrap_decorator(lambda inner: lambda *args: -inner(*args))
    def add(a, b=2):
        return a + b

    assert add(1) == -3 and str(inspect.signature(add)) == "(a, b=2)"


def schema(message):
    fields = {
        (
            each.number,
            each.name,
            each.type,
            (each.is_repeated, each.is_required, str(each.default_value)),
            getattr(each.message_type or each.enum_type, "full_name", None),
        )
        for each in message.fields
    }
    enums = {(each.name, each.number) for enum in message.enum_types for each in enum.values}
    return fields, enums, {each.name: schema(each) for each in message.nested_types}


@pytest.mark.usefixtures("real_paddle")
def test_the_messages_of_programs_are_paddles():
    theirs = importlib.import_module("paddle.base.proto.framework_pb2")
    for name, message in theirs.DESCRIPTOR.message_types_by_name.items():
        assert schema(getattr(framework_pb2, name).DESCRIPTOR) == schema(message)
    assert all(getattr(framework_pb2, name) == number for name, number in theirs.AttrType.items())


def test_operators_are_described_but_do_not_run_on_a_scope():
    protos = {
        each.type: each for each in map(framework_pb2.OpProto.FromString, core.get_all_op_protos())
    }
    tanh = protos["tanh"]
    assert [each.name for each in (*tanh.inputs, *tanh.outputs)] == ["X", "Out"]
    with pytest.raises(NotImplementedError, match="running tanh on a Scope"):
        core.Operator.create(framework_pb2.OpDesc(type="tanh").SerializeToString())


def test_the_check_of_an_outputs_dtype():
    op_test.check_out_dtype(paddle.sum, [([2, 3],)], ["float32", "float64"], axis=1)
    with pytest.raises(ValueError, match="int64 for float32"):
        op_test.check_out_dtype(paddle.argmax, [([2, 3],)], ["float32"])


@pytest.mark.parametrize("full_graph", [False, True])
def test_a_whole_graph_in_eval_mode_gives_no_gradients(full_graph):
    double = paddle.jit.to_static(lambda x: x * 2, full_graph=full_graph)
    x = paddle.to_tensor(1.0, stop_gradient=False)
    double.eval()
    assert double(x).item() == 2 and double(x).stop_gradient == full_graph
    double.train()
    assert paddle.grad(double(x), x)[0].item() == 2


def test_a_layers_method_follows_the_layers_mode():
    layer = paddle.jit.to_static(paddle.nn.ReLU())
    layer.forward.train()
    with pytest.raises(RuntimeError, match="eval"):
        layer.forward.eval()


def test_to_static_on_a_classmethod_is_refused():
    with pytest.raises(NotImplementedError, match="classmethod"):
        paddle.jit.to_static(lambda cls: cls).__get__(paddle.nn.ReLU, type)


def test_the_source_of_a_function_has_no_comment_lines():
    def double(x):
        # A remark.
        return x * 2

    found = paddle.jit.dy2static.utils.func_to_source_code(double)
    assert found == "def double(x):\n\n    return x * 2\n"
