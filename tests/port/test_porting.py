import collections
import json
import textwrap

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from flax import nnx
from harness import run_python

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax.distributed.fleet.utils import recompute
from paddle_jax.nn import functional as F
from paddle_jax.port import templates
from paddle_jax.port.obstacles import BRANCH, SHAPE, VALUE, WRITE, obstacles


class Block(nn.Layer):
    """One residual step."""

    def __init__(self, width, gated, use_cache=False):
        super().__init__()
        self.linear = nn.Linear(width, 2 * width)
        self.norm = nn.BatchNorm1D(2 * width, 0.8)
        self.gate = nn.Linear(width, width) if gated else None
        self.use_cache = use_cache

    def forward(self, x):
        if self.use_cache:
            return x.numpy()
        # The halves are multiplied.
        first, second = self.norm(self.linear(x)).chunk(2, axis=-1)
        y = first * F.gelu(second)
        return x + (y if self.gate is None else y * F.sigmoid(self.gate(x)))


class Tied(nn.Layer):
    def __init__(self, width=4, depth=5):
        super().__init__()
        self.words = nn.Embedding(9, width, padding_idx=0)
        self.fixed = nn.Linear(width, width)
        self.fixed.weight.stop_gradient = True
        self.blocks = nn.LayerList([Block(width, i % 2 == 0) for i in range(depth)])
        self.again, self.table, self.unused = self.blocks[1], self.words.weight, nn.Linear(2, 2)
        self.register_buffer("offsets", paddle.rand([width]), persistable=False)

    def forward(self, batch):
        x = self.fixed(self.words(batch["ids"]).mean(1)) + self.offsets
        for block in self.blocks:
            x = block(x)
        x[:, 0] = 0
        return {"logits": paddle.matmul(self.again(x), self.table, transpose_y=True)}


@pytest.fixture(scope="module")
def tied(ported):
    return ported(lambda: (Tied(), [{"ids": paddle.randint(0, 9, [16, 3])}]))


def test_a_port_trains_as_its_original(tied):
    model, layer = tied.package.load(), tied.layer
    assert tied.outcome.failures == []
    assert tied.package.NAMES.keys() == layer.state_dict().keys()
    loss = lambda model: jnp.square(model(*tied.arrays)["logits"]).mean()  # noqa: E731
    grads = dict(nnx.to_flat_state(nnx.jit(nnx.grad(loss))(model)))
    layer(*tied.inputs)["logits"].square().mean().backward()
    state = dict(nnx.to_flat_state(nnx.state(model)))
    for key, tensor in layer.state_dict().items():
        path = tied.package.NAMES[key]
        np.testing.assert_allclose(state[path][...], tensor, atol=1e-5, err_msg=key)
        assert (path in grads) == (not tensor.stop_gradient), key
        if tensor.grad is not None:
            np.testing.assert_allclose(grads[path][...], tensor.grad, atol=1e-4, err_msg=key)


def test_the_source_keeps_names_loops_settings_and_comments(tied):
    for wanted in (
        "class Block(nnx.Module):",
        "One residual step.",
        "# The halves are multiplied.",
        "nnx.Linear(width, 2 * width, rngs=rngs)",
        "for i in range(depth)",
        "for block in self.blocks:",
    ):
        assert wanted in tied.source
    assert "use_cache" not in tied.source
    assert len(tied.package.model.Tied(6, 2, rngs=nnx.Rngs(0)).blocks) == 2


def test_a_port_needs_nothing_of_ours(tied):
    code = f"import sys; sys.modules['paddle_jax'] = None; import {tied.folder.name} as m; m.load()"
    assert run_python("-c", code, cwd=tied.folder.parent).returncode == 0


class Noisy(nn.Layer):
    def __init__(self):
        super().__init__()
        self.drop = nn.Dropout(0.5)

    def forward(self, x):
        return self.drop(x), F.dropout(x, 0.5, training=self.training)


def test_dropout_follows_the_mode_and_the_seed(ported):
    port = ported(lambda: (Noisy(), [paddle.ones([4, 64])]))
    run = nnx.jit(lambda model: jnp.stack(model(*port.arrays)))
    model = port.package.load()
    first, second, same, other = map(run, (model, model, port.package.load(), port.package.load(1)))
    assert set(np.unique(first)) == {0, 2}
    assert (first == same).all()
    assert all(
        (a != b).any()
        for each in (second, other, first[::-1])
        for a, b in zip(first, each, strict=True)
    )
    model.eval()
    assert (run(model) == 1).all()


class Switch(nn.Layer):
    def __init__(self):
        super().__init__()
        self.up, self.down = nn.Linear(3, 3), nn.Linear(3, 3)

    def forward(self, x):
        if x.sum() > 0:
            return self.up(x)
        return self.down(x).tanh()


def test_a_branch_that_the_inputs_do_not_take_is_ported_too(ported):
    port = ported(lambda: (Switch(), [paddle.ones([2, 3])]))
    got = nnx.jit(lambda model, x: model(x))(port.package.load(), -port.arrays[0])
    np.testing.assert_allclose(got, port.layer(-port.inputs[0]), atol=1e-6)


def activation(name):
    function = getattr(F, name)
    return lambda x: function(x)


Sizes = collections.namedtuple("Sizes", "stride scale")
AWKWARD = '"""\nraise SystemExit\n# \\'


class Habits(nn.Layer):
    """Quotes \"\"\" and a backslash \\"""

    def __init__(self, name, has_extra):
        super().__init__()
        self.act, self.sizes, self.table, self.label = (
            activation(name),
            Sizes(2, 3.0),
            None,
            AWKWARD + name,
        )
        self.add_sublayer("not a name'", nn.Linear(4, 4))
        self.parts = nn.LayerDict({AWKWARD: nn.Linear(4, 4), "a": nn.Linear(4, 4)})
        if has_extra:
            self.extra = nn.Linear(4, 4)

    def forward(self, x):
        if self.table is None:
            self.table = paddle.arange(x.shape[1], dtype="float32")
        for part in self.parts.values():
            x = part(x)
        if hasattr(self, "extra"):
            x = self.extra(x)
        rngs = self.act(getattr(self, "not a name'")(x)) + self.table
        return rngs * self.sizes.scale * len(self.label)


def test_closures_caches_and_awkward_names(ported):
    layer = nn.Sequential(Habits("relu", True), Habits("sigmoid", False))
    assert ported(lambda: (layer, [paddle.randn([3, 4])])).outcome.failures == []


class Shaped(nn.Layer):
    def __init__(self):
        super().__init__()
        self.raw, self.block = self.create_parameter([4]), Block(4, True)

    @property
    def positive(self):
        return F.softplus(self.raw)

    def forward(self, x):
        x = recompute(self.block, x * self.positive)
        return x.exp() if x.mean() < 0 else -x


def test_a_property_a_conditional_expression_and_recompute(ported):
    port = ported(lambda: (Shaped(), [paddle.randn([8, 4])]))
    assert port.outcome.failures == []
    grads = nnx.jit(nnx.grad(lambda model: model(*port.arrays).sum()))(port.package.load())
    port.layer(*port.inputs).sum().backward()
    np.testing.assert_allclose(grads.raw[...], port.layer.raw.grad, rtol=1e-3)


class Adapted(nn.Linear):
    def forward(self, x):
        return super().forward(x) * 2


def test_a_transformer_layer_with_a_replaced_part(ported):
    def build():
        layer = nn.TransformerDecoderLayer(4, 2, 8, 0.0)
        layer.self_attn.q_proj = Adapted(4, 4)
        return layer, [paddle.randn([2, 3, 4]), paddle.randn([2, 5, 4])]

    port = ported(build)
    assert port.outcome.failures == []
    assert "class Adapted(nnx.Linear)" in port.source


class Dynamic(nn.Layer):
    def __init__(self):
        super().__init__()
        self.register_buffer("mean", paddle.zeros([]))
        self.calls, self.history = 0, []
        self.scale = self.create_parameter([1])

    def forward(self, x):
        self.mean.set_value(x.mean())
        self.calls += 1
        self.history.append(x)
        top = x.max().item()
        if x.sum() > 1e6:
            x = paddle.unique(x)
        while x.abs().max() > 100:
            x = x / 2
        chosen = x[x > 0]
        return chosen, x.nonzero(), x.reshape(paddle.shape(x)) * top, int(x.min())


def line_of(text):
    lines = open(__file__).read().splitlines()  # noqa: SIM115
    return next(at for at, each in enumerate(lines, 1) if text in each)


def test_all_that_cannot_be_translated_is_listed_and_raises(ported):
    port = ported(lambda: (Dynamic(), [paddle.randn([2, 3])]))
    lines = {each.line for each in port.outcome.problems if each.file == __file__}
    assert lines >= set(map(line_of, ("calls += 1", ".item()", "unique(x)", "while x", "x[x > 0]")))
    assert port.outcome.failures
    with pytest.raises(NotImplementedError, match=r"not ported: test_porting\.py:\d+"):
        port.package.load()(*port.arrays)


def test_every_obstacle_to_jit_is_listed():
    found = obstacles(Dynamic(), [paddle.randn([2, 3])])
    assert {(each.code, each.kind) for each in found} == {
        ("self.calls", WRITE),
        ("self.history.append(x)", WRITE),
        ("x.max().item()", VALUE),
        ("x.sum() > 1000000.0", BRANCH),
        ("paddle.unique(x)", SHAPE),
        ("x.abs().max() > 100", BRANCH),
        ("x[x > 0]", SHAPE),
        ("x.nonzero()", SHAPE),
        ("int(x.min())", VALUE),
    }
    assert found[0].line == line_of("calls += 1")
    assert obstacles(Block(4, True), [paddle.randn([2, 4])]) == []


def test_the_first_layer_that_diverges_is_named(ported, monkeypatch):
    monkeypatch.setitem(templates.table(), "sigmoid", [("True", "jnp.tanh(x)")])
    build = lambda: (nn.Sequential(*(Block(4, i > 0) for i in range(3))), [paddle.randn([8, 4])])  # noqa: E731
    assert ported(build).outcome.failures == ["the first layer that diverges is 1 (Block)"]


def test_the_commands(tmp_path):
    source = """
        import paddle
        class Net(paddle.nn.Linear):
            def forward(self, x):
                y = super().forward(x)
                if y.mean() > 0:
                    y = -y
                return y
        def make():
            return Net(3, 2), paddle.ones([2, 3])
    """
    (tmp_path / "net.py").write_text(textwrap.dedent(source))
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "notes.txt").write_text("mine")

    def run(*arguments):
        return run_python("-m", "paddle_jax", *arguments, cwd=tmp_path, check=False)

    assert "add --force" in run("port", "net:make", "--out", "out").stderr
    assert "cannot find net:absent" in run("obstacles", "net:absent").stderr
    done = run("port", "net:make", "--out", "out", "--force")
    assert (done.returncode, done.stdout.count("the largest difference")) == (0, 3)
    assert (tmp_path / "out" / "notes.txt").read_text() == "mine"
    done = run("obstacles", "net:make", "--json")
    assert done.returncode == 1
    assert [each["line"] for each in json.loads(done.stdout)["obstacles"]] == [6]
    assert jax.tree.leaves(json.loads((tmp_path / "out" / "names.json").read_text())) == [
        "bias",
        "kernel",
    ]
