"""NumPy forms of the activations that meet large arrays: few passes, over blocks that stay in the
cache."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.authoring.args import axis_index
from ..._core.backends.forms import Form
from ..._core.backends.threads import blocks, in_parallel
from . import formulas
from .namespaces import NUMPY

ELEMENTS_PER_BLOCK = 1 << 17
_SHORT_ROW = 24
_FEW_ELEMENTS = 1 << 10
_BITS = {4: np.int32, 8: np.int64}
Write = Callable[..., Any]
"""From (out, x) or (out, x, dy), and any attributes. It fills `out`."""


def _in_blocks(write: Write, *arrays: Any, **attrs: Any) -> Any:
    """What `write` gives for arrays of one shape, which are cut along their first axis."""
    out = np.empty(arrays[0].shape, arrays[0].dtype)
    if out.size <= ELEMENTS_PER_BLOCK:
        write(out, *arrays, **attrs)
    else:
        in_parallel(
            lambda part: write(out[part], *[each[part] for each in arrays], **attrs),
            blocks(len(out), ELEMENTS_PER_BLOCK * len(out) // out.size),
        )
    return out


def _of_elements(forward: Write, backward: Write) -> Form:
    return Form(
        lambda x, **attrs: _in_blocks(forward, x.ravel(), **attrs).reshape(x.shape),
        lambda _, dy, x, **attrs: [_in_blocks(backward, x.ravel(), dy.ravel(), **attrs)],
    )


def _keep(out: Any, dy: Any, kept: Any) -> None:
    """`where(kept, dy, 0)` without a branch. A product of floats would turn inf into NaN."""
    bits = _BITS[out.itemsize]
    np.multiply(dy.view(bits), kept, out=out.view(bits))


def _not_beyond(x: Any, low: float, high: float) -> Any:
    """True for NaN too, as in the kernels."""
    return ~((x <= low) | (x >= high))


def _line(out: Any, x: Any, slope: float, offset: float) -> Any:
    return np.add(np.multiply(x, float(slope), out=out), float(offset), out=out)


def _hardsigmoid_gradient(out: Any, x: Any, dy: Any, *, slope: float, offset: float) -> None:
    _keep(out, dy, _not_beyond(_line(out, x, slope, offset), 0, 1))
    out *= float(slope)


def _hardswish(out: Any, x: Any) -> None:
    np.add(x, 3, out=out).clip(0, 6, out=out)
    out /= 6
    out *= x


def _hardswish_gradient(out: Any, x: Any, dy: Any) -> None:
    _line(out, x.clip(-3, 3, out=out), 1 / 3, 0.5)
    out += (x <= -3) * np.float32(0.5)
    out -= (x >= 3) * np.float32(0.5)
    out *= dy


def _inverse_sigmoid(out: Any, x: Any) -> Any:
    return np.add(np.exp(np.negative(x, out=out), out=out), 1, out=out)


def _swish_gradient(out: Any, x: Any, dy: Any) -> None:
    share = 1 / _inverse_sigmoid(out, x)
    np.subtract(1, share, out=out)
    out *= x
    out += 1
    out *= share
    out *= dy


def _relu(out: Any, x: Any) -> None:
    """`clip` is the quicker for each element, and `maximum` for each call."""
    x.clip(0, np.inf, out=out) if x.size > _FEW_ELEMENTS else np.maximum(x, 0, out=out)


RELU = _of_elements(_relu, lambda out, x, dy: _keep(out, dy, x > 0))
RELU6 = _of_elements(
    lambda out, x: x.clip(0, 6, out=out), lambda out, x, dy: _keep(out, dy, _not_beyond(x, 0, 6))
)
HARDSIGMOID = _of_elements(
    lambda out, x, **line: _line(out, x, **line).clip(0, 1, out=out), _hardsigmoid_gradient
)
HARDSWISH = _of_elements(_hardswish, _hardswish_gradient)
SWISH = _of_elements(
    lambda out, x: np.divide(x, _inverse_sigmoid(out, x), out=out), _swish_gradient
)


def along_axis(function: Callable[..., Any], axis: int, *arrays: Any) -> Any:
    """`function` of arrays of one shape, seen as [before, axis, after]. It keeps that shape."""
    shape = arrays[0].shape
    axis = axis_index(axis, len(shape))
    folded = math.prod(shape[:axis]), shape[axis], -1
    if arrays[0].size <= _FEW_ELEMENTS:
        return function(*[each.reshape(folded) for each in arrays]).reshape(shape)

    def write(out: Any, *parts: Any) -> None:
        out[...] = function(*map(_for_reducing, parts))

    return _in_blocks(write, *[each.reshape(folded) for each in arrays]).reshape(shape)


def _for_reducing(x: Any) -> Any:
    """NumPy pays for each run of contiguous elements, so short runs go the other way in memory."""
    return np.asfortranarray(x) if x.size <= _SHORT_ROW * len(x) and len(x) > _SHORT_ROW else x


def softmax_pullback(y: Any, dy: Any, axes: tuple[int, ...]) -> Any:
    return y * (dy - NUMPY.sum(y * dy, axes))


def _softmax(x: Any) -> Any:
    return formulas.softmax(NUMPY, x, (1,))


def _of_rows(forward: Callable[[Any], Any], backward: Callable[[Any, Any], Any]) -> Form:
    return Form(
        lambda x, *, axis: along_axis(forward, axis, x),
        lambda _, dy, x, *, axis: [along_axis(backward, axis, x, dy)],
    )


SOFTMAX = _of_rows(_softmax, lambda x, dy: softmax_pullback(_softmax(x), dy, (1,)))
LOG_SOFTMAX = _of_rows(
    lambda x: formulas.log_softmax(NUMPY, x, (1,)),
    lambda x, dy: dy - _softmax(x) * NUMPY.sum(dy, (1,)),
)
