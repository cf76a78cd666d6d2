"""Operations whose backward pass is written by the user."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Sequence
from typing import Any

from .._core.base.dtype import BY_NUMPY, INEXACT
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.base.spec import Spec, spec_of
from .._core.engine.basics import cast_to
from .._core.engine.edge import Edge
from .._core.engine.node import Node
from .._core.engine.op import Mask
from .._core.engine.state import state, tracking
from .._core.engine.tensor import Tensor, wrap
from .._core.graph.block import Block, with_gradient
from ..tensor.creation.filled import zeros
from .grad_mode import no_grad


class _Hooks(threading.local):
    pair: tuple[Callable[[Any], Any], Callable[[Any], Any]] | None = None


_hooks = _Hooks()


@export
class saved_tensors_hooks:
    """In the block, what a PyLayer saves goes through `pack_hook`, and back by `unpack_hook`."""

    def __init__(self, pack_hook: Callable[[Any], Any], unpack_hook: Callable[[Any], Any]) -> None:
        self.pack_hook, self.unpack_hook = pack_hook, unpack_hook

    def __enter__(self) -> None:
        self._before, _hooks.pair = _hooks.pair, (self.pack_hook, self.unpack_hook)

    def __exit__(self, *_: object) -> None:
        _hooks.pair = self._before


@export
class PyLayerContext:
    """What `forward` hands to `backward`."""

    container: Any = ()
    non_differentiable: tuple[Tensor, ...] = ()
    not_inplace_tensors: tuple[Tensor, ...] = ()
    materialize_grads = True
    grad_in_dtype_consistent = True
    needs_input_grad: tuple[bool, ...] = ()
    _unpack: Callable[[Any], Any] | None = None

    def save_for_backward(self, *tensors: Any) -> None:
        self.container = tensors
        if _hooks.pair is not None:
            pack, self._unpack = _hooks.pair
            self.container = tuple(map(pack, tensors))

    def saved_tensor(self) -> tuple[Any, ...]:
        return self.container if self._unpack is None else tuple(map(self._unpack, self.container))

    saved_tensors = property(saved_tensor)

    def mark_not_inplace(self, *args: Tensor) -> None:
        """An input that `forward` returns is to be copied, not overwritten."""
        self.not_inplace_tensors = args

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self.non_differentiable = args

    def set_materialize_grads(self, value: bool) -> None:
        """Whether an unused output's gradient is zeros, rather than None."""
        self.materialize_grads = value

    def set_grad_in_dtype_consistent(self, flag: bool) -> None:
        """Whether gradients are cast to the dtypes of the outputs."""
        self.grad_in_dtype_consistent = flag


def _group(value: Any) -> list[Tensor]:
    items = value if isinstance(value, list | tuple) else [value]
    return [each for each in items if isinstance(each, Tensor)]


class _PyLayerNode(Node):
    def __init__(self, layer: Any, context: PyLayerContext, inputs: list[list[Tensor]]) -> None:
        super().__init__(
            [None if each.stop_gradient else each._live for group in inputs for each in group]
        )
        self.name, self.layer, self.context = layer.__name__, layer, context
        self.specs = [[spec_of(each._value) for each in group] for group in inputs]
        self.outputs: list[Spec | list[Spec]] = []

    def attach(self, outputs: list[Tensor], inputs: list[Tensor]) -> list[Tensor]:
        """The outputs, with this node as the source of their gradients."""
        plain = set(map(id, self.context.non_differentiable))
        chosen = [
            index
            for index, each in enumerate(outputs)
            if each.dtype.is_inexact and id(each) not in plain
        ]
        taped: Sequence[Tensor] = [
            wrap(outputs[index]._current(), Edge(self, index)) for index in chosen
        ]
        if isinstance(state.mode, Block) and chosen:
            wanted = self.wanted()
            taped = with_gradient(
                taped,
                list(itertools.compress(inputs, wanted)),
                lambda *seeds: self.backward(dict(zip(chosen, seeds, strict=True)), wanted),
            )
        return list((dict(enumerate(outputs)) | dict(zip(chosen, taped, strict=True))).values())

    def _seed(self, grad: Tensor | None, spec: Spec) -> Tensor | None:
        if grad is None:
            return (
                zeros(spec.shape, BY_NUMPY[spec.dtype]) if self.context.materialize_grads else None
            )
        return (
            cast_to(grad, BY_NUMPY[spec.dtype]) if self.context.grad_in_dtype_consistent else grad
        )

    def backward(self, grads: dict[int, Tensor], wanted: Mask) -> Sequence[Tensor | None]:
        counter = itertools.count()

        def seed(spec: Spec) -> Tensor | None:
            return self._seed(grads.get(next(counter)), spec)

        seeds = [
            seed(each) if isinstance(each, Spec) else tuple(map(seed, each))
            for each in self.outputs
        ]
        results = self.layer.backward(self.context, *seeds)
        results = results if isinstance(results, list | tuple) else [results]
        require(
            len(results) == len(self.specs),
            f"{self.name}.backward returned {len(results)} gradients for {len(self.specs)} "
            "Tensor inputs",
        )
        flat = []  # type: ignore[var-annotated]
        for result, specs in zip(results, self.specs, strict=True):
            group = result if isinstance(result, list | tuple) else [result] * len(specs)
            flat += zip(group, specs, strict=True)
        return [self._checked(*pair) for pair in itertools.compress(flat, wanted)]

    def _checked(self, grad: Any, spec: Spec) -> Tensor | None:
        if grad is None:
            return None
        require(
            isinstance(grad, Tensor),
            f"{self.name}.backward returned {type(grad).__name__} for a gradient",
        )
        require(
            grad.size == spec.size or -1 in spec.shape,
            f"{self.name}.backward returned shape {grad.shape} for an input of {spec}",
        )
        return cast_to(grad, BY_NUMPY[spec.dtype]) if spec.dtype in INEXACT else grad

    def release(self) -> None:
        super().release()
        del self.context


@export
class PyLayer:
    """Subclass it with static `forward(ctx, ...)` and `backward(ctx, ...)`, and call `apply`."""

    @staticmethod
    def forward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a PyLayer must define forward")

    @staticmethod
    def backward(ctx: Any, *args: Any) -> Any:
        raise NotImplementedError("a PyLayer must define backward")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        context = PyLayerContext()
        given = [*args, *kwargs.values()]
        inputs = [group for group in map(_group, given) if group]
        context.needs_input_grad = tuple(
            any(not each.stop_gradient for each in _group(value)) for value in given
        )
        node = _PyLayerNode(cls, context, inputs)
        with tracking(False):
            result = cls.forward(context, *args, **kwargs)
        if not (state.grad_enabled and any(context.needs_input_grad)):
            return result
        returned = result if isinstance(result, list | tuple) else [result]
        for value in returned:
            if specs := [spec_of(each._value) for each in _group(value)]:
                node.outputs.append(specs if isinstance(value, list | tuple) else specs[0])
        require(node.outputs, f"{cls.__name__}.forward must return at least one Tensor")
        taped = iter(
            node.attach(
                [each for value in returned for each in _group(value)],
                [each for group in inputs for each in group],
            )
        )

        def replaced(value: Any) -> Any:
            return next(taped) if isinstance(value, Tensor) else value

        outputs = [
            type(value)(map(replaced, value))
            if isinstance(value, list | tuple)
            else replaced(value)
            for value in returned
        ]
        return (
            tuple(outputs) if isinstance(result, list | tuple) and len(outputs) > 1 else outputs[0]
        )


Function = PyLayer
vars()["__all__"].append("Function")


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a `backward` that is not to be differentiated again."""
    return no_grad()(backward)
