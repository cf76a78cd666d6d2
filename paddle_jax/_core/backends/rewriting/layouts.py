"""Values that keep the order of axes which they were computed in, until a reader needs another.

So a convolution's channels stay last through the activations, sums and slices after it, although
the model sees them first.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from jax import lax

from .storing import stored

Axes = tuple[int, ...]


class Laid:
    """An array that stands for a value of `shape`, whose axis `axes[i]` is the array's axis i.

    The value is constant along its other axes.
    """

    __slots__ = ("_copies", "array", "axes", "shape")

    def __init__(self, array: Any, axes: Iterable[int], shape: Sequence[int]) -> None:
        self.array, self.axes, self.shape = array, tuple(axes), tuple(shape)
        self._copies: dict[Axes, Any] = {}

    @classmethod
    def of(cls, array: Any) -> Laid:
        shape = getattr(array, "shape", ())
        return cls(array, range(len(shape)), shape)

    @property
    def sizes(self) -> Axes:
        return tuple(getattr(self.array, "shape", ()))

    @property
    def varying(self) -> Axes:
        """The axes that take memory, outermost first."""
        return tuple([axis for axis, size in zip(self.axes, self.sizes, strict=True) if size != 1])

    def order(self) -> Axes:
        """All the axes, in an order that takes no transposition."""
        order = list(self.varying)
        if order == sorted(order):
            return tuple(range(len(self.shape)))
        for axis in range(len(self.shape)):
            if axis not in order:
                order.insert(order.index(axis - 1) + 1 if axis else 0, axis)
        return tuple(order)

    def arranged(self, order: Iterable[int]) -> Any:
        """An array with these axes of the value. They must include those that vary."""
        order = tuple(order)
        shape = tuple([self.shape[axis] for axis in order])
        if order == self.axes and shape == self.sizes:
            return self.array
        if order not in self._copies:
            wanted = [axis for axis in order if axis in self.varying]
            x = self._transposed(wanted)
            if math.prod(shape) == np.size(x):
                self._copies[order] = lax.reshape(x, shape)
            else:
                self._copies[order] = lax.broadcast_in_dim(x, shape, list(map(order.index, wanted)))
        return self._copies[order]

    def plain(self) -> Any:
        return self.arranged(range(len(self.shape)))

    def _transposed(self, wanted: Sequence[int]) -> Any:
        varying = self.varying
        x = lax.reshape(self.array, [self.shape[axis] for axis in varying])
        if tuple(wanted) == varying:
            return x
        permutation = list(map(varying.index, wanted))
        if permutation[-1] == len(varying) - 1:
            return lax.transpose(x, permutation)
        # Fused with it, the arithmetic on either side would not be vectorised.
        return stored(lax.transpose(stored(x), permutation))

    def renamed(self, names: Sequence[int] | dict[int, int], shape: Sequence[int]) -> Laid:
        """The same array, for a value whose axis `names[i]` is this one's axis i."""
        return Laid(self.array, [names[axis] for axis in self.axes], shape)

    def reshaped(self, shape: Sequence[int]) -> Laid:
        """It moves no data, unless axes that are merged lie apart."""
        varying, parts = self.varying, {}
        for old, new in _groups(self.shape, shape):
            if any(axis in varying for axis in old):
                start = varying.index(old[0]) if old[0] in varying else len(varying)
                if varying[start : start + len(old)] != old:
                    return Laid.of(lax.reshape(self.plain(), shape))
                parts[start] = new
        axes = [axis for start in sorted(parts) for axis in parts[start]]
        return Laid(lax.reshape(self.array, [shape[axis] for axis in axes]), axes, shape)


def _groups(before: Sequence[int], after: Sequence[int]) -> list[tuple[Axes, Axes]]:
    """The shortest runs of axes that a reshape turns into each other, without those of size 1."""
    old, new = ([at for at, size in enumerate(each) if size != 1] for each in (before, after))
    found = []
    while old:
        left, right = [old.pop(0)], [new.pop(0)]
        while lead := math.prod(before[at] for at in left) - math.prod(after[at] for at in right):
            right.append(new.pop(0)) if lead > 0 else left.append(old.pop(0))
        found.append((tuple(left), tuple(right)))
    return found


def leader(values: Sequence[Laid]) -> Laid:
    """The value whose order the others should take. Of equals, one that a kernel has reordered."""
    votes: dict[Axes, int] = {}
    for each in values:
        votes[each.varying] = votes.get(each.varying, 0) + math.prod(each.sizes)
    return max(values, key=lambda e: (votes[e.varying], list(e.varying) != sorted(e.varying)))
