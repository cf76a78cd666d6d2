"""How to make a parameter: its name, first value and treatment by optimizers."""

from __future__ import annotations

from typing import Any

from .._core.base.errors import require
from ..regularizer import WeightDecayRegularizer


class ParamAttr:
    def __init__(
        self,
        name: str | None = None,
        initializer: Any = None,
        learning_rate: float = 1.0,
        regularizer: Any = None,
        trainable: bool = True,
        do_model_average: bool = True,
        need_clip: bool = True,
    ) -> None:
        require(
            name is None or isinstance(name, str), f"name must be a str, got {name!r}", TypeError
        )
        require(name != "", "the name of a parameter cannot be empty")
        require(
            isinstance(learning_rate, int | float),
            f"learning_rate must be a number, got {learning_rate!r}",
            TypeError,
        )
        require(
            initializer is None or callable(initializer),
            f"{initializer!r} is not an initializer",
            TypeError,
        )
        self.name, self.initializer, self.learning_rate = name, initializer, learning_rate
        self.regularizer, self.trainable = regularizer, trainable
        self.do_model_average, self.need_clip = do_model_average, need_clip

    @staticmethod
    def _to_attr(arg: Any) -> Any:
        """A ParamAttr from a name, an initializer or a regularizer. False means no parameter."""
        if arg is None or arg is True:
            return ParamAttr()
        if arg is False or isinstance(arg, ParamAttr):
            return arg
        if isinstance(arg, list | tuple):
            return [ParamAttr._to_attr(each) for each in arg]
        if isinstance(arg, str):
            return ParamAttr(name=arg)
        if isinstance(arg, WeightDecayRegularizer):
            return ParamAttr(regularizer=arg)
        return ParamAttr(initializer=arg)
