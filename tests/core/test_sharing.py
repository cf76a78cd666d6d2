"""What shares values or gradients with what. Each row holds in real Paddle too."""

import numpy as np
import pytest

import paddle_jax


@pytest.fixture(params=["ours", "real"])
def paddle(request):
    return paddle_jax if request.param == "ours" else request.getfixturevalue("real_paddle")


def names(paddle):
    def leaf(*values):
        return paddle.to_tensor(list(values or (1.0, 2.0)), stop_gradient=False)

    return {"paddle": paddle, "F": paddle.nn.functional, "T": paddle.to_tensor, "leaf": leaf}


RELATIONS = {
    "itself": """x.reshape([2,2]) x.unflatten(0,[2]) x.rot90(0) x.astype('float32') x.contiguous()
        F.dropout(x,0.0) F.dropout(x,axis=0,training=False) F.alpha_dropout(x,training=False)
        x.to(paddle.float32) x.cpu() v.T v.t() s.expand([]) paddle.atleast_2d(x)""",
    "twin": "x[:] x[...] x[:9,-2:] x[::1] s[()]",
    "view": """x[0] x[1:] x[None] x.T x.reshape([-1,2]) x.flatten(1) x.squeeze() x.unbind()[0]
        x.tensor_split([1])[0] x.tensor_split([])[0] x.split_with_sizes([1,1])[0] x.narrow(0,0,2)
        x.diagonal() x.data paddle.einsum('ij->ij',x) paddle.Tensor(x) s.unsqueeze(0) s.view([])""",
    "copy": """x.split(1)[0] x.split([1,1])[0] x.chunk(2)[0] x.unstack()[0] x.tensor_split(2)[0]
        x.hsplit(2)[0] F.dropout(x,training=False) x.to('float32') x.cast('float32') x[[0]] x*1
        x.expand([2,2]) paddle.asarray(x) paddle.einsum('ij->ji',x) s.reshape([1]) s.flatten()
        paddle.atleast_1d(s)""",
}


@pytest.mark.parametrize(
    ("code", "expected"), [(code, kind) for kind, row in RELATIONS.items() for code in row.split()]
)
def test_an_op_gives_its_input_a_view_or_a_copy(paddle, code, expected):
    name, shape = next(
        (name, shape)
        for name, shape in [("s", []), ("v", [2]), ("x", [2, 2])]
        if name == "x" or code.startswith((f"{name}.", f"{name}[")) or f"({name})" in code
    )
    source = paddle.to_tensor(np.ones(shape, "float32"), stop_gradient=False)
    result = eval(code, names(paddle) | {name: source})
    result.detach().zero_()
    if result is source:
        found = "itself"
    elif source.numpy().all():
        found = "copy"
    else:
        found = "twin" if result.is_leaf and not result.stop_gradient else "view"
    assert found == expected


SCRIPTS = {
    # Twins are one tensor on the tape.
    "x = T([1.0]); x[:].stop_gradient = False; r = x.stop_gradient": False,
    "x = leaf(); s = x[:]; s.register_hook(lambda g: -g); x.sum().backward(); r = s.grad": [-1, -1],
    "x = leaf(); s = x[:]; x.detach_(); r = s.stop_gradient": False,
    "x = T([1.0]); s = x[:]; x.data = T([5.0]); r = s": [1],
    # `.data` and a Parameter share the memory that they are given.
    "x, s = T([1.0]), T([[1.0, 2.0]]); x.data = s.T; s[0, 1] = 9; r = x": [[1], [9]],
    "x = T([1.0]); old = x.data; x.data = T([5.0]); r = old": [1],
    "x = T([1.0]); w = paddle.nn.Parameter(x); x[0] = 3; r = w": [3],
    # A tensor, its `detach()` and its `[:]` change shape and dtype together. Other views do not.
    "x = T([0]); r = x.detach(); x.exp_(); r = r.dtype == x.dtype == paddle.float32": True,
    "x = T([1.0]); x.data.unsqueeze_(0); x[:][0, 0] = 2; r = x": [[2]],
    "x = T([[1.0, 2.0]]); x[:].transpose_([1, 0]); r = x": [[1], [2]],
    "x = T([1.0]); paddle.assign(T([2.0, 3.0]), x.detach()); r = x": [2, 3],
    "x = T([1.0]); x.reshape([-1]).unsqueeze_(0); r = x": [1],
    "x = T([1.0, 2.0, 3.0])[::2]; r = x.detach(); x.contiguous().zero_()": [0, 0],
    # `stop_gradient` counts as it stood in the forward pass.
    "x = leaf(); y = x * 2; x.stop_gradient = True; y.sum().backward(); r = x.grad": [2, 2],
    "x = leaf(); y = x * 2; x.stop_gradient = True; [r] = paddle.grad(y, x)": [2, 2],
    "x = T([1.0]); y = x * leaf(); x.stop_gradient = False; y.backward(); r = x.grad": None,
    "x = T([1.0]); paddle.no_grad()(x.__setitem__)(..., leaf(2.0)); r = x.stop_gradient": False,
    # A gradient is added to in place, unless it was cleared.
    "x = leaf(1.0); (-x).backward(); r = x.grad; (-x).backward()": [-2],
    "x = leaf(1.0); (-x).backward(); r = x.grad; x.clear_grad(); (-x).backward()": [0],
    "x = leaf(1.0); (-x).backward(); r = x.grad; x.grad = T([5.0])": [5],
    "x = leaf(1.0); (-x).backward(); x.clear_grad(); x.grad.detach()[0] = 5; (-x).backward()"
    "; r = x.grad": [-1],
    # A constant that is assigned to a tensor leaves its history.
    "x = leaf(1.0); y = x * 2; paddle.assign(T([5.0]), y); y.backward(); r = x.grad": [2],
    "x = leaf(1.0); y = x * 2; paddle.log(T([1.0]), out=y); y.backward(); r = x.grad": [2],
    # `paddle.grad` keeps clear of a freed part of the tape that it does not need.
    "x, y = leaf(3.0), leaf(2.0).square(); y.backward(); [r] = paddle.grad(x * y, x)": [4],
    # Scaling by a number saves nothing.
    "x = leaf(); y = x * 1; y[1:] *= 2; y[:1] /= 4; y.sum().backward(); r = x.grad": [0.25, 2],
    # These save their output, or nothing.
    "x = leaf(); y = x * 1; z = F.relu6(y); y.zero_(); z.backward(); r = x.grad": [1, 1],
    # A retained gradient is a hook among the others.
    "y = -leaf(1.0); y.retain_grads(); y.register_hook(paddle.neg); y.backward(); r = y.grad": [1],
    "y = -leaf(1.0); y.register_hook(paddle.neg); y.retain_grads(); y.backward(); r = y.grad": [-1],
    "y = leaf(1.0) * 2; y.retain_grads(); y.backward(None, True); y.backward(); r = y.grad": [1],
    "y = leaf(1.0) * 2; y.retain_grads(); y.scale_(3.0); y.backward(); r = y.grad": [3],
    "x = leaf(1.0); y = x * 2; y.retain_grads(); paddle.grad(y * 3, x); r = y.grad": [3],
    "x = leaf(1.0); x.register_hook(lambda g: -g); [r] = paddle.grad(x * 3, x)": [3],
    # Empty axes on both sides cancel out.
    "r = paddle.zeros([0, 2, 4]).reshape([0, -1]).shape": [0, 8],
    "r = paddle.zeros([3, 0, 4]).reshape([-1, 0, 2]).shape": [6, 0, 2],
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script_gives_paddles_answer(paddle, script):
    exec(script, found := names(paddle))
    assert (found["r"].tolist() if hasattr(found["r"], "tolist") else found["r"]) == SCRIPTS[script]


@pytest.mark.parametrize(
    "script",
    [
        "y = leaf() * 1; z = 2 / y; y.scale_(2.0); z.backward()",
        "y = leaf() * 1; z = y * y; y.scale_(2.0); z.backward()",
        "x, s = leaf(), T([3.0, 4.0]); x.data = s; y = x * x; s.scale_(2.0); y.backward()",
    ],
)
def test_overwriting_what_a_gradient_needs_is_an_error(paddle, script):
    with pytest.raises(RuntimeError, match="inplace"):
        exec(script, names(paddle))


def test_hooks_run_breadth_first_and_a_leafs_at_once(paddle):
    order, leaf = [], names(paddle)["leaf"]
    a, b = leaf(), leaf()
    first, second = a * 2, a * 3
    total = first + second
    for name, each in {"a": a, "b": b, "first": first, "second": second, "total": total}.items():
        each.register_hook(lambda _, name=name: order.append(name))
    (total * b).sum().backward()
    assert order == ["b", "total", "first", "second", "a"]


def test_a_whole_graph_reads_and_writes_a_tensor_that_has_views():
    total = paddle_jax.zeros([2])
    first = total[:1]

    @paddle_jax.jit.to_static(full_graph=True)
    def add(x):
        total.add_(x)
        return x + first

    total[0] = 1
    add(paddle_jax.ones([2]))
    assert (total.tolist(), first.tolist()) == ([2, 1], [2])


def test_a_whole_graph_accumulates_gradients_on_every_run():
    weight = paddle_jax.nn.Parameter(paddle_jax.ones([1]))
    step = paddle_jax.jit.to_static(lambda x: (weight * x).backward(), full_graph=True)
    for count in 1, 2:
        step(paddle_jax.ones([1]))
        assert weight.grad.item() == count
    weight.clear_grad()
    step(paddle_jax.ones([1]))
    weight.sum().backward()
    assert weight.grad.item() == 2
