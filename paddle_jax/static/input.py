"""The inputs of a graph."""

from __future__ import annotations

from collections.abc import Sequence

from .._core.dtype import DTypeLike, as_dtype
from .._core.namespace import export
from .._core.spec import Spec
from .._core.tensor import Tensor, wrap
from .program import default_main_program


@export
def data(name: str, shape: Sequence[int | None], dtype: DTypeLike | None = None) -> Tensor:
    """A placeholder that `Executor.run` feeds by name. None and -1 take any size."""
    sizes = tuple(-1 if size is None else int(size) for size in shape)
    program = default_main_program()
    program.feeds[name] = program.placeholder(Spec(sizes, as_dtype(dtype).np))
    tensor = wrap(program.feeds[name])
    tensor.name = name
    return tensor
