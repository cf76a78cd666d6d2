"""Kinds of variables, and reading their values."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jax.numpy as jnp
import safetensors.flax
from flax import nnx


class Buffer(nnx.Variable):
    """State that is not a parameter."""


class Frozen(nnx.Variable):
    """A parameter that `nnx.grad` and optimizers leave alone."""


def table(shape: Sequence[int], dtype: Any = jnp.float32) -> Buffer:
    """Values that only the weights' file has. Until it is read, a float table is NaN."""
    return Buffer(jnp.full(shape, jnp.nan if jnp.issubdtype(dtype, jnp.inexact) else 0, dtype))


def frozen(module: Any, *names: str) -> Any:
    """The module, with these of its parameters frozen; by default, all of them."""
    for _, owner in list(nnx.iter_modules(module)):
        for name, value in list(vars(owner).items()):
            if isinstance(value, nnx.Param) and (not names or name in names):
                setattr(owner, name, Frozen(value[...]))
    return module


def load_weights(build: Callable[[nnx.Rngs], Any], file: Path, rngs: nnx.Rngs) -> Any:
    """The model that `build` makes, with the file's values in place of initial ones."""
    model = nnx.eval_shape(lambda: build(nnx.Rngs(0)))
    arrays = safetensors.flax.load_file(file)
    for path, variable in nnx.to_flat_state(nnx.state(model)):
        if isinstance(variable, nnx.RngKey):
            variable.set_value(rngs.dropout())
        elif isinstance(variable, nnx.RngCount):
            variable.set_value(jnp.zeros(variable.shape, variable.dtype))
        else:
            name = ".".join(map(str, path))
            if arrays[name].shape != variable.shape:
                raise ValueError(f"{name} is {variable.shape}, but {arrays[name].shape} in {file}")
            variable.set_value(arrays[name])
    return model
