"""Deterministic transforms. Each returns the kind of image that it was given."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array
from PIL import Image, ImageEnhance, ImageOps

from paddle_jax._core.authoring.args import one_of
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.namespace import export
from paddle_jax._core.engine.kernel import kernel
from paddle_jax._core.engine.tensor import Tensor

from ...tensor.creation import from_data
from . import pixels

_RESAMPLING = {"nearest": 0, "lanczos": 1, "bilinear": 2, "bicubic": 3, "box": 4, "hamming": 5}


def _is_pil(img: Any) -> bool:
    require(
        _is_pil_image(img) or _is_tensor_image(img) or _is_numpy_image(img),
        f"an image is a PIL image, a Tensor or an array of 2 or 3 dimensions, not {type(img)}",
        TypeError,
    )
    return _is_pil_image(img)


def _is_pil_image(img: Any) -> bool:
    return isinstance(img, Image.Image)


def _is_numpy_image(img: Any) -> bool:
    return isinstance(img, np.ndarray) and img.ndim in (2, 3)


def _is_tensor_image(img: Any) -> bool:
    return isinstance(img, Tensor)


def image_size(img: Any) -> tuple[int, int]:
    """Height and width."""
    if _is_pil(img):
        return img.height, img.width
    height, width = img.shape[-2:] if isinstance(img, Tensor) else img.shape[:2]
    return height, width


@kernel(name="image_transform")
def _on_tensor(x: Array, *operands: Array, function: Any, settings: tuple[Any, ...]) -> Array:
    return jnp.moveaxis(function(jnp, jnp.moveaxis(x, -3, -1), *operands, *settings), -1, -3)


def _run(function: Any, img: Any, *settings: Any, operand: Any = None) -> Any:
    operands = () if operand is None else (operand,)
    if isinstance(img, Tensor):
        require(
            img.ndim in (3, 4),
            f"an image tensor has 3 or 4 dimensions, got {img.shape}",
            RuntimeError,
        )
        return _on_tensor(img, *operands, function=function, settings=settings)
    result = function(np, np.atleast_3d(img), *operands, *settings)
    return result[..., 0] if img.ndim == 2 and result.shape[-1] == 1 else result


def pair(size: Any) -> tuple[Any, ...]:
    return (size, size) if isinstance(size, numbers.Number) else tuple(size)


@export
def to_tensor(pic: Any, data_format: str = "CHW") -> Tensor:
    """The image as a Tensor; 8-bit values are scaled to [0, 1]."""
    one_of(data_format, ("CHW", "HWC"), "data_format")
    if isinstance(pic, Tensor):
        return pic if data_format == "CHW" else pic.transpose([1, 2, 0])
    if _is_pil(pic) and pic.mode == "1":
        pic = pic.convert("L")
    array = np.atleast_3d(np.asarray(pic))
    if array.dtype == np.uint8:
        array = array.astype(np.float32) / 255
    return from_data.to_tensor(array.transpose(2, 0, 1) if data_format == "CHW" else array)


@export
def resize(img: Any, size: Any, interpolation: str = "bilinear") -> Any:
    """Resize to (height, width), or scale the shorter side to one number."""
    height, width = image_size(img)
    if isinstance(size, int):
        size = (
            (int(size * height / width), size)
            if width < height
            else (size, int(size * width / height))
        )
    require(
        isinstance(size, Sequence) and len(size) == 2,
        f"size is an int or a pair, not {size}",
        TypeError,
    )
    if _is_pil(img):
        return img.resize(
            tuple(size)[::-1], _RESAMPLING[one_of(interpolation, _RESAMPLING, "interpolation")]
        )
    one_of(interpolation, ("nearest", "bilinear", "bicubic", "area", "lanczos"), "interpolation")
    return _run(pixels.resized, img, tuple(size), interpolation)


@export
def pad(img: Any, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> Any:
    """Pad all sides, (left and right, top and bottom), or (left, top, right, bottom)."""
    require(
        isinstance(padding, numbers.Number | list | tuple),
        "padding is a number or a sequence",
        TypeError,
    )
    sides = pair(padding)
    require(len(sides) in (2, 4), f"padding takes 1, 2 or 4 numbers, got {padding}")
    sides *= 4 // len(sides)
    one_of(padding_mode, ("constant", "edge", "reflect", "symmetric"), "padding_mode")
    if not _is_pil(img):
        return _run(pixels.padded, img, sides, fill, padding_mode)
    if padding_mode == "constant":
        return ImageOps.expand(img, sides, fill)
    result = Image.fromarray(pad(np.asarray(img), sides, fill, padding_mode))
    if img.mode == "P":
        result.putpalette(img.getpalette())
    return result


@export
def crop(img: Any, top: int, left: int, height: int, width: int) -> Any:
    if _is_pil(img):
        return img.crop((left, top, left + width, top + height))
    window = slice(top, top + height), slice(left, left + width)
    return img[(..., *window)] if isinstance(img, Tensor) else img[window]


@export
def center_crop(img: Any, output_size: Any) -> Any:
    (height, width), (rows, columns) = image_size(img), map(int, pair(output_size))
    return crop(img, round((height - rows) / 2), round((width - columns) / 2), rows, columns)


@export
def hflip(img: Any) -> Any:
    if _is_pil(img):
        return ImageOps.mirror(img)
    return img.flip([-1]) if isinstance(img, Tensor) else img[:, ::-1].copy()


@export
def vflip(img: Any) -> Any:
    if _is_pil(img):
        return ImageOps.flip(img)
    return img.flip([-2]) if isinstance(img, Tensor) else img[::-1].copy()


def _enhanced(img: Any, factor: float, enhancer: Any, toward: str) -> Any:
    require(factor >= 0, f"the factor cannot be negative, got {factor}")
    return (
        enhancer(img).enhance(factor)
        if _is_pil(img)
        else _run(pixels.blend, img, toward, operand=float(factor))
    )


@export
def adjust_brightness(img: Any, brightness_factor: float) -> Any:
    return _enhanced(img, brightness_factor, ImageEnhance.Brightness, "black")


@export
def adjust_contrast(img: Any, contrast_factor: float) -> Any:
    return _enhanced(img, contrast_factor, ImageEnhance.Contrast, "mean")


def adjust_saturation(img: Any, saturation_factor: float) -> Any:
    return _enhanced(img, saturation_factor, ImageEnhance.Color, "gray")


@export
def adjust_hue(img: Any, hue_factor: float) -> Any:
    """Turn the hue by a fraction of the colour circle, between -0.5 and 0.5."""
    require(-0.5 <= hue_factor <= 0.5, f"hue_factor is in [-0.5, 0.5], got {hue_factor}")
    if not _is_pil(img):
        return _run(pixels.turn_hue, img, operand=float(hue_factor))
    if img.mode in ("L", "1", "I", "F"):
        return img
    hue, *rest = img.convert("HSV").split()
    turned = hue.point(lambda value: (value + int(hue_factor * 255)) % 256)
    return Image.merge("HSV", (turned, *rest)).convert(img.mode)


@export
def to_grayscale(img: Any, num_output_channels: int = 1) -> Any:
    one_of(num_output_channels, (1, 3), "num_output_channels")
    if _is_pil(img):
        return img.convert("L").convert("L" if num_output_channels == 1 else "RGB")
    return _run(pixels.gray, img, num_output_channels)


def _warp(img: Any, matrix: Any, size: tuple[int, int], interpolation: str, fill: Any) -> Any:
    one_of(interpolation, ("nearest", "bilinear", "bicubic"), "interpolation")
    if not _is_pil(img):
        return _run(pixels.warped, img, size, interpolation, fill or 0, operand=matrix)
    method, count = (
        (Image.Transform.PERSPECTIVE, 8) if matrix[2, :2].any() else (Image.Transform.AFFINE, 6)
    )
    return img.transform(
        size[::-1],
        method,
        matrix.ravel()[:count].tolist(),
        _RESAMPLING[interpolation],
        fillcolor=fill,
    )


def _shift(x: float, y: float) -> Any:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def _turn(degrees: float, scale: float = 1) -> Any:
    cos, sin = scale * math.cos(math.radians(degrees)), scale * math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


@export
def affine(
    img: Any,
    angle: float,
    translate: Sequence[float],
    scale: float,
    shear: Any,
    interpolation: str = "nearest",
    fill: Any = 0,
    center: Any = None,
) -> Any:
    """Shear, scale and turn clockwise about the centre, then translate. Angles are in degrees."""
    height, width = image_size(img)
    require(isinstance(angle, numbers.Real), "angle is a number", TypeError)
    require(isinstance(translate, list | tuple), "translate is a list or a tuple", TypeError)
    require(
        center is None or isinstance(center, list | tuple), "center is a list or a tuple", TypeError
    )
    require(len(translate) == 2 and scale > 0, "affine takes two translations and a positive scale")
    angles = np.broadcast_to((shear, 0) if isinstance(shear, numbers.Number) else shear, 2)  # type: ignore[arg-type]
    along_x, along_y = np.tan(np.radians(angles))
    sheared = np.array([[1, -along_x, 0], [-along_y, 1 + along_x * along_y, 0], [0, 0, 1]])
    x, y = center or (width / 2, height / 2)
    forward = (
        _shift(x + translate[0], y + translate[1]) @ _turn(angle, scale) @ sheared @ _shift(-x, -y)
    )
    return _warp(img, np.linalg.inv(forward), (height, width), interpolation, fill)


@export
def rotate(
    img: Any,
    angle: float,
    interpolation: str = "nearest",
    expand: bool = False,
    center: Any = None,
    fill: Any = 0,
) -> Any:
    """Turn counter-clockwise. With `expand` the image grows to hold the result."""
    fill = tuple(fill) if isinstance(fill, list) else fill
    if _is_pil(img):
        fill = (fill,) * len(img.getbands()) if isinstance(fill, int) else fill
        return img.rotate(
            angle, _RESAMPLING[interpolation], expand, center and tuple(center), fillcolor=fill
        )
    height, width = image_size(img)
    x, y = center or (width / 2, height / 2)
    matrix = _shift(x, y) @ _turn(angle) @ _shift(-x, -y)
    if expand:
        corners = (np.linalg.inv(matrix) @ [[0, width, width, 0], [0, 0, height, height], [1] * 4])[
            :2
        ].round(9)
        extent = (np.ceil(corners.max(1)) - np.floor(corners.min(1))).astype(int)
        matrix = matrix @ _shift(*(corners.mean(1) - extent / 2))
        width, height = extent.tolist()
    return _warp(img, matrix, (height, width), interpolation, fill)


@export
def perspective(
    img: Any, startpoints: Any, endpoints: Any, interpolation: str = "nearest", fill: Any = 0
) -> Any:
    """Move four corners, given as (x, y), from `startpoints` to `endpoints`."""
    rows = [
        row
        for (u, v), (x, y) in zip(startpoints, endpoints, strict=True)
        for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
    ]
    solution = np.linalg.lstsq(np.array(rows, float), np.ravel(startpoints))[0]
    return _warp(img, np.append(solution, 1).reshape(3, 3), image_size(img), interpolation, fill)


@export
def normalize(img: Any, mean: Any, std: Any, data_format: str = "CHW", to_rgb: bool = False) -> Any:
    """`(img - mean) / std` by channel. A PIL image becomes an array."""
    shape = (
        (-1, 1, 1) if one_of(data_format, ("CHW", "HWC"), "data_format") == "CHW" else (1, 1, -1)
    )
    mean, std = (np.asarray(each, np.float32).reshape(shape) for each in (mean, std))
    if isinstance(img, Tensor):
        return (img - from_data.to_tensor(mean)) / from_data.to_tensor(std)
    array = np.asarray(img, np.float32) if _is_pil(img) else img
    return ((array[..., ::-1] if to_rgb else array) - mean) / std


@export
def erase(img: Any, i: int, j: int, h: int, w: int, v: Any, inplace: bool = False) -> Any:
    """Fill the region of height `h` and width `w` at row `i`, column `j` with `v`."""
    if _is_pil(img):
        return Image.fromarray(erase(np.array(img, np.uint8), i, j, h, w, v, True))
    if isinstance(img, Tensor):
        img = img if inplace else img.clone()
        img[..., i : i + h, j : j + w] = v
    else:
        img = img if inplace else img.copy()
        img[i : i + h, j : j + w] = v
    return img
