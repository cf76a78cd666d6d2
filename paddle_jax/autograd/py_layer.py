"""Operations whose backward pass is written by the user."""

from __future__ import annotations

import itertools
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .._core.base.dtype import BY_NUMPY, INEXACT
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.base.spec import Spec, spec_of
from .._core.engine.basics import cast_to
from .._core.engine.node import Node
from .._core.engine.op import Mask
from .._core.engine.state import in_dynamic_mode, state, tracking
from .._core.engine.tensor import Edge, Tensor, wrap
from .._core.engine.writes import check_writable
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


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _group(value: Any) -> list[Tensor]:
    items = value if _is_sequence(value) else [value]
    return [each for each in items if isinstance(each, Tensor)]


def _with_tensors(value: Any, tensors: Iterator[Tensor]) -> Any:
    """A Tensor, or a list or tuple with some, with the next `tensors` in their places."""
    if isinstance(value, Tensor):
        return next(tensors)
    if not _is_sequence(value):
        return value
    return _rebuilt(value, [next(tensors) if isinstance(each, Tensor) else each for each in value])


def _rebuilt(like: Any, items: list[Any]) -> Any:
    return like._make(items) if hasattr(like, "_make") else type(like)(items)


def _move(tensor: Tensor, edge: Edge | None) -> None:
    """Give the tensor another place on the tape. As in Paddle, its aliases keep theirs."""
    tensor._sync()
    tensor._set_edge(edge)
    if tensor._storage is not None and tensor._view is None and not tensor._detached:
        tensor._storage.edge = edge


class _PyLayerNode(Node):
    def __init__(self, layer: Any, context: PyLayerContext, given: list[Any]) -> None:
        inputs = [each for value in given for each in _group(value)]
        super().__init__([None if each.stop_gradient else each._live for each in inputs])
        self.name, self.layer, self.context = layer.__name__, layer, context
        self.specs = [[spec_of(each._value) for each in _group(value)] for value in given]
        self.takes_list_first = _is_sequence(given[0]) if given else False
        self.versions = {id(each): each.inplace_version for each in inputs}
        self.outputs: list[Spec | list[Spec]] = []
        self.made: dict[int, tuple[weakref.ref[Tensor], weakref.ref[Edge]]] = {}
        """By output, what `forward` made and its edge: weakly, as the context may have saved it."""

    def attach(self, outputs: list[Tensor], inputs: list[Tensor]) -> list[Tensor]:
        """The outputs, with this node as the source of their gradients."""
        plain = set(map(id, self.context.non_differentiable))
        # A tensor that is returned twice gets its whole gradient in the last place.
        chosen = {
            each: index
            for index, each in enumerate(outputs)
            if each.dtype.is_inexact and id(each) not in plain
        }
        taped: Sequence[Tensor] = [
            self._taped(each, Edge(self, index)) for each, index in chosen.items()
        ]
        if isinstance(state.mode, Block) and chosen:
            wanted = self.wanted()

            def backward(*seeds: Tensor) -> Sequence[Tensor | None]:
                return self.backward(dict(zip(chosen.values(), seeds, strict=True)), wanted)

            taped = with_gradient(taped, list(itertools.compress(inputs, wanted)), backward)
        found = dict(zip(chosen, taped, strict=True))
        found |= {x: x.detach() for x in outputs if x not in found and not x.stop_gradient}
        return [found.get(each, each) for each in outputs]

    def _taped(self, output: Tensor, edge: Edge) -> Tensor:
        """An input that is returned stays the same tensor, unless it is a leaf."""
        if not in_dynamic_mode() or any(output is x for x in self.context.not_inplace_tensors):
            return wrap(output._current(), edge)
        if id(output) not in self.versions:
            if output.stop_gradient:
                self.made[edge.index] = weakref.ref(output), weakref.ref(edge)
        elif not output.is_leaf:
            _move(output, edge)
            return output
        elif output.inplace_version != self.versions[id(output)]:
            check_writable(output)
        return wrap(output._current(), edge)

    def _tape_saved_outputs(self) -> None:
        """Let a gradient of the gradient pass through the outputs that `backward` reads."""
        for index, (made, edge) in self.made.items():
            if (output := made()) is not None and output.stop_gradient:
                _move(output, edge() or Edge(self, index))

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
            seed(each) if isinstance(each, Spec) else list(map(seed, each)) for each in self.outputs
        ]
        if state.grad_enabled:
            self._tape_saved_outputs()
        flat = self._flattened(self.layer.backward(self.context, *seeds))
        return [self._checked(*pair) for pair in itertools.compress(flat, wanted)]

    def _flattened(self, results: Any) -> list[tuple[Any, Spec]]:
        """Each input's gradient and Spec. Those that stop gradients may be left off the end."""
        edges = iter(self.edges)
        needed = [[next(edges) is not None for _ in specs] for specs in self.specs]
        if not _is_sequence(results) or (
            isinstance(results, list)
            and self.takes_list_first
            and not any(map(_is_sequence, results))
            and not any(map(any, needed[1:]))
        ):
            results = [results]
        require(
            len(results) <= len(needed) and not any(map(any, needed[len(results) :])),
            f"{self.name}.backward returned {len(results)} gradients for {len(needed)} inputs "
            "that are Tensors or lists of them",
        )
        flat: list[tuple[Any, Spec]] = []
        for result, specs, needs in itertools.zip_longest(results, self.specs, needed):
            group = result if _is_sequence(result) else [result]
            require(
                result is None or not any(needs[len(group) :]),
                f"{self.name}.backward returned {len(group)} gradients for a list of {len(specs)}",
            )
            flat += itertools.zip_longest(group[: len(specs)], specs)
        return flat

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
        inputs = [value for value in given if _group(value)]
        context.needs_input_grad = tuple(
            any(not each.stop_gradient for each in _group(value)) for value in given
        )
        node = _PyLayerNode(cls, context, inputs)
        with tracking(False):
            result = cls.forward(context, *args, **kwargs)
        if not (state.grad_enabled and any(context.needs_input_grad)):
            return result
        returned = result if _is_sequence(result) else [result]
        for value in returned:
            if specs := [spec_of(each._value) for each in _group(value)]:
                node.outputs.append(specs if _is_sequence(value) else specs[0])
        require(node.outputs, f"{cls.__name__}.forward must return at least one Tensor")
        taped = iter(
            node.attach(
                [each for value in returned for each in _group(value)],
                [each for value in inputs for each in _group(value)],
            )
        )
        outputs = [_with_tensors(value, taped) for value in returned]
        return _rebuilt(result, outputs) if _is_sequence(result) else outputs[0]


Function = PyLayer
vars()["__all__"].append("Function")


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a `backward` that is not to be differentiated again."""
    return no_grad()(backward)
