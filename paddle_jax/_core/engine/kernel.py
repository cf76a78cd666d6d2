"""Kernels: pure JAX functions that can be called on Tensors, and the registry of them."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any, overload

from ..base.dtype import DType
from .dispatch import apply
from .op import Op, Specs

OPS_PER_KERNEL = 512
_PLAIN = frozenset((int, str))
KERNELS: dict[str, Kernel] = {}
"""The kernels of the modules imported so far, by name. Exports and `auto_cast` go by names."""


class Kernel:
    """A pure JAX function, callable on Tensors in every mode. The keywords are its Traits.

    In a call, positional arguments are operands: Tensors, None, NumPy arrays or Python numbers.
    Keyword arguments are attributes: hashable, and part of the key of the compiled code.
    """

    def __init__(
        self, function: Callable[..., Any], name: str | None = None, **traits: Any
    ) -> None:
        self.function, self._given_traits = function, traits
        self.name = name or function.__name__.lstrip("_")
        self._ops: dict[Any, Op] = {}
        self._plain = self._make({})
        self.traits = self._plain.traits
        if KERNELS.setdefault(self.name, self) is not self:
            raise RuntimeError(f"there is a kernel named {self.name} already")

    def __call__(self, *operands: Any, **attrs: Any) -> Any:
        return apply(self.bind(attrs) if attrs else self._plain, operands)

    def bind(self, attrs: dict[str, Any]) -> Op:
        key = (*attrs, *map(_key, attrs.values()))
        op = self._ops.get(key)
        if op is None:
            op = self._make(attrs)
            if len(self._ops) >= OPS_PER_KERNEL:
                self._ops.pop(next(iter(self._ops)), None)
            if not op.late:
                self._ops[key] = op
        return op

    def _make(self, given: dict[str, Any]) -> Op:
        attrs = {
            key: each.np if isinstance(each, DType) else _frozen(each)
            for key, each in given.items()
        }
        op = Op(self.name, functools.partial(self.function, **attrs), attrs, **self._given_traits)
        op.kernel = self
        return op


def remembering(parse: Callable[..., Op]) -> Callable[..., Op]:
    """For a function from a call's settings to its Op: plain ones are parsed once."""
    parsed = functools.lru_cache(OPS_PER_KERNEL)(parse)

    def remembered(*settings: Any) -> Op:
        key = []
        for each in settings:
            is_sequence = type(each) is list or type(each) is tuple
            if not _PLAIN.issuperset(map(type, each if is_sequence else (each,))):
                return parse(*settings)
            key.append(tuple(each) if is_sequence else each)
        return parsed(*key)

    return remembered


def _key(attribute: Any) -> Any:
    """To Python, 1, 1.0 and True are equal, and so are 0.0 and -0.0. To a kernel they are not.

    A record, such as a NamedTuple, is not looked into: its fields have one type each.
    """
    kind = type(attribute)
    if kind is int or kind is str or attribute is None:
        return attribute
    if kind is tuple or isinstance(attribute, list):
        return tuple([each if type(each) is int else _key(each) for each in attribute])
    return kind, attribute, isinstance(attribute, float) and math.copysign(1, attribute)


def _frozen(attribute: Any) -> Any:
    is_plain = isinstance(attribute, list) or type(attribute) is tuple
    return tuple(map(_frozen, attribute)) if is_plain else attribute


@overload
def kernel(function: Callable[..., Any], /, **traits: Any) -> Kernel: ...
@overload
def kernel(**traits: Any) -> Callable[[Callable[..., Any]], Kernel]: ...
def kernel(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Make a Kernel. The keywords are `name` and the fields of Traits."""
    return functools.partial(Kernel, **traits) if function is None else Kernel(function, **traits)


def host_kernel(
    infer: Callable[..., Specs], *, differentiable: bool = False, **traits: Any
) -> Callable[[Callable[..., Any]], Kernel]:
    """Make a Kernel that runs on values, outside `jax.jit`; it splits a graph in two.

    It takes and returns NumPy arrays (JAX arrays if `differentiable`). `infer` takes Specs and the
    attributes, and gives the output Specs with -1 for sizes that depend on the data.
    """
    return kernel(host=True, infer=infer, differentiable=differentiable, **traits)
