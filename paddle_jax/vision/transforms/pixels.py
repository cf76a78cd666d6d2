"""Image arithmetic on channels-last data. `xp` is NumPy for arrays and jax.numpy for tensors."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

GRAY = (0.2989, 0.587, 0.114)


def peak(image: Any) -> float:
    return 255.0 if image.dtype == np.uint8 else 1.0


def _like(xp: Any, values: Any, image: Any) -> Any:
    if image.dtype.kind in "iu":
        limits = np.iinfo(image.dtype)
        values = xp.clip(xp.round(values), limits.min, limits.max)
    return values.astype(image.dtype)


def gray(xp: Any, image: Any, channels: int = 1) -> Any:
    if image.shape[-1] != 1:
        image = _like(xp, (image[..., :3] * np.float32(GRAY)).sum(-1, keepdims=True), image)  # type: ignore[arg-type]
    return xp.repeat(image, channels, -1)


def blend(xp: Any, image: Any, factor: Any, toward: str) -> Any:
    """Move away from black, from the mean gray or from each pixel's gray, by `factor`."""
    base = 0.0 if toward == "black" else gray(xp, image).astype("float32")
    if toward == "mean":
        base = xp.mean(base, (-3, -2), keepdims=True)
    return xp.clip(image.astype("float32") * factor + base * (1 - factor), 0, peak(image)).astype(
        image.dtype
    )


def turn_hue(xp: Any, image: Any, turn: Any) -> Any:
    if image.shape[-1] == 1:
        return image
    rgb = image.astype("float32")
    red, green, blue = rgb[..., 0:1], rgb[..., 1:2], rgb[..., 2:3]
    value = rgb.max(-1, keepdims=True)
    chroma = value - rgb.min(-1, keepdims=True)
    unit = xp.where(chroma == 0, 1, chroma)
    sector = xp.where(
        value == red,
        (green - blue) / unit,
        xp.where(value == green, 2 + (blue - red) / unit, 4 + (red - green) / unit),
    )
    phase = (np.float32([5, 3, 1]) + sector + 6 * turn) % 6  # type: ignore[arg-type]
    return _like(xp, value - chroma * xp.clip(xp.minimum(phase, 4 - phase), 0, 1), image)


def padded(xp: Any, image: Any, sides: tuple[int, ...], fill: Any, mode: str) -> Any:
    left, top, right, bottom = sides
    widths = [(0, 0)] * (image.ndim - 3) + [(top, bottom), (left, right), (0, 0)]
    if mode != "constant":
        return xp.pad(image, widths, mode)
    inside = xp.pad(xp.ones(image.shape, bool), widths)
    return xp.where(inside, xp.pad(image, widths), xp.asarray(fill).astype(image.dtype))


def _taps(source: int, target: int, method: str) -> tuple[Any, Any]:
    """For each output position, the positions that it reads and their weights, as in OpenCV."""
    ratio, at = source / target, np.arange(target)[:, None]
    if method == "nearest":
        return (at * ratio).astype(int), np.ones((target, 1))
    if method == "area":
        index = (at * ratio).astype(int) + np.arange(math.ceil(ratio) + 1)
        return index, np.clip(
            np.minimum(index + 1, (at + 1) * ratio) - np.maximum(index, at * ratio), 0, 1
        ) / ratio
    centre = (at + 0.5) * ratio - 0.5
    reach = {"bilinear": 1, "bicubic": 2, "lanczos": 4}[method]
    index = np.floor(centre).astype(int) + np.arange(1 - reach, reach + 1)
    weights = _weights(np, abs(index - centre), method)
    return index, weights / weights.sum(1, keepdims=True)


def _weights(xp: Any, gap: Any, method: str) -> Any:
    if method == "bilinear":
        return 1 - gap
    if method == "lanczos":
        return xp.sinc(gap) * xp.sinc(gap / 4)
    return xp.where(
        gap <= 1, (1.25 * gap - 2.25) * gap**2 + 1, -0.75 * (((gap - 5) * gap + 8) * gap - 4)
    )


def resized(xp: Any, image: Any, size: tuple[int, int], method: str) -> Any:
    values = image
    for axis, target in zip((-3, -2), size, strict=True):
        index, weights = _taps(image.shape[axis], target, method)
        index = index.clip(0, image.shape[axis] - 1)
        weights = weights.astype(np.result_type(image.dtype, np.float32)).reshape(
            *weights.shape, *[1] * (-axis - 1)
        )
        values = sum(
            xp.take(values, index[:, tap], axis) * weights[:, tap] for tap in range(index.shape[1])
        )
    return _like(xp, values, image)


def warped(xp: Any, image: Any, matrix: Any, size: tuple[int, int], method: str, fill: Any) -> Any:
    """`matrix` (3x3) maps the centres of output pixels to points of the image."""
    rows, columns = np.indices(size) + 0.5
    x, y, scale = (line[0] * columns + line[1] * rows + line[2] for line in matrix)
    x, y = x / scale - 0.5, y / scale - 0.5
    height, width = image.shape[-3:-1]

    def read(row: Any, column: Any) -> Any:
        inside = (row >= 0) & (row < height) & (column >= 0) & (column < width)
        found = image[
            ...,
            xp.clip(row, 0, height - 1).astype(int),
            xp.clip(column, 0, width - 1).astype(int),
            :,
        ]
        return xp.where(inside[..., None], found, xp.asarray(fill).astype(image.dtype))

    if method == "nearest":
        return read(xp.round(y), xp.round(x))
    steps = (0, 1) if method == "bilinear" else (-1, 0, 1, 2)
    corners = [(xp.floor(y) + down, xp.floor(x) + right) for down in steps for right in steps]
    return _like(
        xp,
        sum(
            read(row, column)
            * (_weights(xp, abs(row - y), method) * _weights(xp, abs(column - x), method))[
                ..., None
            ]
            for row, column in corners
        ),
        image,
    )
