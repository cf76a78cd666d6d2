"""Seeded programs of views, copies, writes and `backward()`, against a model in NumPy.

The model shares memory as NumPy does, and carries derivatives forward beside each value.
"""

import contextlib
import dataclasses
import random

import numpy as np
import pytest

import paddle_jax as paddle
from paddle_jax._core.backends.tiers import compiling

SHAPE, LEAVES = (2, 3), 2
SIZE = 6


@dataclasses.dataclass
class Model:
    value: np.ndarray
    slope: np.ndarray
    """The derivative by every element of every leaf, along one more axis."""
    taped: bool = True
    """Writes through it are differentiated. Otherwise they change values alone."""

    def view(self, take):
        return Model(take(self.value), take(self.slope), self.taped)

    def copy(self):
        return Model(self.value.copy(), self.slope.copy())


def constant(value):
    return Model(value, np.zeros((*value.shape, LEAVES * SIZE)))


def product(x, y):
    return Model(x.value * y.value, x.slope * y.value[..., None] + y.slope * x.value[..., None])


INDICES = {"-1:": np.s_[-1:], "::-1": np.s_[::-1], ":, 1:": np.s_[:, 1:], ":, ::2": np.s_[:, ::2]}
# Each takes the models of x, of y (which has x's shape) and an index. An op that saves a tensor
# gets a clone, so that no later write is an error.
NEW = {
    "{x}[{i}]": lambda x, y, i: x.view(lambda a: a[i]),
    "{x}[{i}][None][0]": lambda x, y, i: x.view(lambda a: a[i]),
    "{x}.T": lambda x, y, i: x.view(lambda a: a.swapaxes(0, 1)),
    "{x}.unbind()[-1].unsqueeze(0)": lambda x, y, i: x.view(lambda a: a[-1:]),
    "{x}.detach()": lambda x, y, i: Model(x.value, np.zeros_like(x.slope), False),
    "{x}.clone()": lambda x, y, i: x.copy(),
    "{x}.chunk({x}.shape[0])[-1]": lambda x, y, i: x.view(lambda a: a[-1:]).copy(),
    "{x}.unstack()[0][None]": lambda x, y, i: x.view(lambda a: a[:1]).copy(),
    "F.dropout({x}, training=False)": lambda x, y, i: x.copy(),
    "{x} * 0.5": lambda x, y, i: Model(x.value * 0.5, x.slope * 0.5),
    "{x}.clone() * {y}.clone()": lambda x, y, i: product(x, y),
}
WRITES = {
    "{x}[{i}] = 0.5": lambda x, y, i: (i, Model(0.5, 0.0)),
    "{x}[{i}] = {y}[{i}].clone()": lambda x, y, i: (i, y.view(lambda a: a[i]).copy()),
    "{x}[{i}] *= -2": lambda x, y, i: (i, Model(x.value[i] * -2, x.slope[i] * -2)),
    "{x}.add_({y}.clone())": lambda x, y, i: (..., Model(x.value + y.value, x.slope + y.slope)),
    "{x}.scale_(0.5)": lambda x, y, i: (..., Model(x.value * 0.5, x.slope * 0.5)),
}


def grow(seed):
    """The lines of a program, the models of its tensors, and the gradients of its leaves."""
    rng, lines, models = random.Random(seed), [], {}
    for number in range(LEAVES + 1):
        model = constant(np.reshape([rng.uniform(-1, 1) for _ in range(SIZE)], SHAPE))
        if is_leaf := number < LEAVES:
            model.slope[...] = np.eye(SIZE, LEAVES * SIZE, number * SIZE).reshape(*SHAPE, -1)
        models[f"v{number}"], model.taped = model, not is_leaf
        given = f"{model.value.tolist()}, 'float64', stop_gradient={not is_leaf}"
        lines.append(f"v{number} = paddle.to_tensor({given})")
    gradient = np.zeros(LEAVES * SIZE)
    for count in range(16, -1, -1):
        x = rng.choice([*models, *list(models)[-3:]])
        shape = models[x].value.shape
        y = rng.choice([name for name, each in models.items() if each.value.shape == shape])
        i = rng.choice([text for text, at in INDICES.items() if models[x].value[at].size > 0])
        operands, kind = (models[x], models[y], INDICES[i]), rng.random()
        if models[x].value[INDICES[i]].shape == shape and i != "::-1":
            i, operands = "::-1", (*operands[:2], INDICES["::-1"])  # Taking all gives a twin.
        if kind < 0.1 or not count:
            line = " + ".join(f"{name}.clone().square().sum()" for name in models)
            line = f"({line}).backward(retain_graph=True)"
            gradient += sum(product(each, each).slope.sum((0, 1)) for each in models.values())
        elif kind < 0.17 and x != y:
            line = "{x}.data = {y}.detach()"
            models[x] = Model(models[y].value, models[x].slope.copy(), False)
        elif kind < 0.55:
            line = rng.choice(list(NEW))
            models[new := f"v{len(models)}"] = NEW[line](*operands)
            line = f"{new} = {line}"
        else:
            line = rng.choice(list(WRITES))
            at, written = WRITES[line](*operands)
            models[x].value[at] = written.value
            if models[x].taped:
                models[x].slope[at] = written.slope
            else:
                line = f"with paddle.no_grad(): {line}"
        lines.append(line.format(x=x, y=y, i=i))
    return lines, models, gradient.reshape(LEAVES, *SHAPE)


@pytest.mark.parametrize(
    ("mode", "when", "seeds"),
    [
        (contextlib.nullcontext, "auto", range(100)),
        (paddle.jit.fuse, "auto", range(100)),
        (paddle.jit.fuse, "always", range(100, 105)),
    ],
)
def test_programs_agree_with_the_model(mode, when, seeds):
    for seed in seeds:
        lines, models, gradients = grow(seed)
        source, tensors = "\n".join(lines), {}
        with compiling(when), mode():
            exec(source, {"paddle": paddle, "F": paddle.nn.functional}, tensors)
        for name, model in models.items():
            np.testing.assert_allclose(tensors[name], model.value, err_msg=f"{name} of\n{source}")
        found = [tensors[f"v{number}"].grad.numpy() for number in range(LEAVES)]
        np.testing.assert_allclose(found, gradients, atol=1e-9, err_msg=f"gradients of\n{source}")
