"""A function with the InputSpecs of its arguments."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._core.base.errors import require
from .._core.engine.tensor import Tensor
from ..static.input import InputSpec
from .recording import flatten, unflatten


class FunctionSpec:
    def __init__(
        self, function: Callable[..., Any], input_spec: Sequence[Any] | None = None
    ) -> None:
        require(
            input_spec is None or isinstance(input_spec, list | tuple),
            f"input_spec must be a list or a tuple, got {type(input_spec).__name__}",
            TypeError,
        )
        self.dygraph_function, self.input_spec = function, input_spec
        self.flat_input_spec = None if input_spec is None else flatten(tuple(input_spec))[0]

    @property
    def args_name(self) -> list[str]:
        return list(inspect.signature(self.dygraph_function).parameters)

    def unified_args_and_kwargs(
        self, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The call with its defaults, and with every argument by position that can be."""
        try:
            bound = inspect.signature(self.dygraph_function).bind(*args, **kwargs)
        except TypeError as error:
            raise ValueError(f"the arguments do not fit the function: {error}") from None
        bound.apply_defaults()
        return bound.args, bound.kwargs

    def args_to_input_spec(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, Any]:
        """The call, with `input_spec` for its first arguments and InputSpecs for other tensors."""
        given = tuple(self.input_spec or ())
        require(
            not (given and kwargs), "with input_spec, give all arguments by position", ValueError
        )
        require(len(given) <= len(args), f"input_spec describes {len(given)} arguments", ValueError)
        leaves, structure = flatten(((*given, *args[len(given) :]), dict(kwargs)))
        specs = (InputSpec.from_tensor(e) if isinstance(e, Tensor) else e for e in leaves)
        return unflatten(structure, specs)
