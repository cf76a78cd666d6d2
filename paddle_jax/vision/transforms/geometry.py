"""Transforms that move pixels. They draw from Python's and NumPy's generators as Paddle does."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from paddle_jax._core.base.errors import require
from paddle_jax._core.base.namespace import export

from . import functional
from .base import BaseTransform, Keys
from .functional import image_size, pair


def _range(value: Any, argument: str, lengths: tuple[int, ...] = (2,)) -> Any:
    if isinstance(value, int | float):
        require(value >= 0, f"{argument}, as one number, cannot be negative")
        return -value, value
    require(len(value) in lengths, f"{argument} is a number or a range, not {value}")
    return value


@export
class Resize(BaseTransform):
    def __init__(self, size: Any, interpolation: str = "bilinear", keys: Keys = None) -> None:
        super().__init__(keys)
        require(
            isinstance(size, int) or len(size) == 2,
            f"size is an int or a pair, not {size}",
            AssertionError,
        )
        self.size, self.interpolation = size, interpolation

    def _apply_image(self, image: Any) -> Any:
        return functional.resize(image, self.size, self.interpolation)


@export
class RandomResizedCrop(BaseTransform):
    """Crop a random share of the area, at a random aspect ratio, and resize it."""

    def __init__(
        self,
        size: Any,
        scale: Sequence[float] = (0.08, 1.0),
        ratio: Sequence[float] = (3 / 4, 4 / 3),
        interpolation: str = "bilinear",
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        require(
            scale[0] <= scale[1] and ratio[0] <= ratio[1],
            "scale and ratio are (min, max)",
            AssertionError,
        )
        self.size, self.scale, self.ratio, self.interpolation = (
            pair(size),
            scale,
            ratio,
            interpolation,
        )

    def _window(self, height: int, width: int) -> tuple[int, int, int, int]:
        for _ in range(10):
            area = np.random.uniform(*self.scale) * height * width  # type: ignore[call-overload]
            aspect = math.exp(np.random.uniform(*np.log(self.ratio)))
            rows, columns = round(math.sqrt(area / aspect)), round(math.sqrt(area * aspect))
            if 0 < columns <= width and 0 < rows <= height:
                return (
                    random.randint(0, height - rows),
                    random.randint(0, width - columns),
                    rows,
                    columns,
                )
        rows, columns = (
            min(height, round(width / min(self.ratio))),
            min(width, round(height * max(self.ratio))),
        )
        return (height - rows) // 2, (width - columns) // 2, rows, columns

    def _apply_image(self, image: Any) -> Any:
        return functional.resize(
            functional.crop(image, *self._window(*image_size(image))), self.size, self.interpolation
        )


@export
class CenterCrop(BaseTransform):
    def __init__(self, size: Any, keys: Keys = None) -> None:
        super().__init__(keys)
        self.size = pair(size)

    def _apply_image(self, image: Any) -> Any:
        return functional.center_crop(image, self.size)


class _RandomFlip(BaseTransform):
    flip: Any

    def __init__(self, prob: float = 0.5, keys: Keys = None) -> None:
        super().__init__(keys)
        require(0 <= prob <= 1, f"prob lies in [0, 1], got {prob}", AssertionError)
        self.prob = prob

    def _apply_image(self, image: Any) -> Any:
        return self.flip(image) if random.random() < self.prob else image


@export
class RandomHorizontalFlip(_RandomFlip):
    flip = staticmethod(functional.hflip)


@export
class RandomVerticalFlip(_RandomFlip):
    flip = staticmethod(functional.vflip)


@export
class Pad(BaseTransform):
    def __init__(
        self, padding: Any, fill: Any = 0, padding_mode: str = "constant", keys: Keys = None
    ) -> None:
        super().__init__(keys)
        require(len(pair(padding)) in (2, 4), f"padding takes 1, 2 or 4 numbers, got {padding}")
        self.padding, self.fill, self.padding_mode = padding, fill, padding_mode

    def _apply_image(self, image: Any) -> Any:
        return functional.pad(image, self.padding, self.fill, self.padding_mode)


@export
class RandomCrop(BaseTransform):
    def __init__(
        self,
        size: Any,
        padding: Any = None,
        pad_if_needed: bool = False,
        fill: Any = 0,
        padding_mode: str = "constant",
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.size, self.padding, self.pad_if_needed, self.fill, self.padding_mode = (
            pair(size),
            padding,
            pad_if_needed,
            fill,
            padding_mode,
        )

    def _apply_image(self, image: Any) -> Any:
        if self.padding is not None:
            image = functional.pad(image, self.padding, self.fill, self.padding_mode)
        (height, width), (rows, columns) = image_size(image), self.size
        if self.pad_if_needed:
            image = functional.pad(
                image,
                (max(columns - width, 0), max(rows - height, 0)),
                self.fill,
                self.padding_mode,
            )
            height, width = image_size(image)
        require(
            rows <= height and columns <= width,
            f"cannot crop {self.size} from an image of {(height, width)}",
        )
        if (height, width) == (rows, columns):
            return image
        return functional.crop(
            image,
            random.randint(0, height - rows),
            random.randint(0, width - columns),
            rows,
            columns,
        )


@export
class RandomAffine(BaseTransform):
    def __init__(
        self,
        degrees: Any,
        translate: Any = None,
        scale: Any = None,
        shear: Any = None,
        interpolation: str = "nearest",
        fill: Any = 0,
        center: Any = None,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        require(
            translate is None or all(0 <= each <= 1 for each in translate),
            "translate lies in [0, 1]",
        )
        require(scale is None or min(scale) > 0, "scale must be positive")
        self.degrees, self.shear = (
            _range(degrees, "degrees"),
            None if shear is None else _range(shear, "shear", (2, 4)),
        )
        self.translate, self.scale, self.interpolation, self.fill, self.center = (
            translate,
            scale,
            interpolation,
            fill,
            center,
        )

    def _apply_image(self, image: Any) -> Any:
        angle, shift, shear = random.uniform(*self.degrees), [0, 0], [0.0, 0.0]
        if self.translate is not None:
            shift = [
                int(random.uniform(-share * size, share * size))
                for share, size in zip(self.translate, image_size(image)[::-1], strict=True)
            ]
        scale = 1.0 if self.scale is None else random.uniform(*self.scale)
        for axis, limits in enumerate(np.reshape(self.shear or (), (-1, 2))):
            shear[axis] = random.uniform(*limits)
        return functional.affine(
            image, angle, shift, scale, shear, self.interpolation, self.fill, self.center
        )


@export
class RandomRotation(BaseTransform):
    def __init__(
        self,
        degrees: Any,
        interpolation: str = "nearest",
        expand: bool = False,
        center: Any = None,
        fill: Any = 0,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.degrees, self.interpolation, self.expand, self.center, self.fill = (
            _range(degrees, "degrees"),
            interpolation,
            expand,
            center,
            fill,
        )

    def _apply_image(self, image: Any) -> Any:
        return functional.rotate(
            image,
            random.uniform(*self.degrees),
            self.interpolation,
            self.expand,
            self.center,
            self.fill,
        )


@export
class RandomPerspective(BaseTransform):
    def __init__(
        self,
        prob: float = 0.5,
        distortion_scale: float = 0.5,
        interpolation: str = "nearest",
        fill: Any = 0,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        require(
            0 <= prob <= 1 and 0 <= distortion_scale <= 1,
            "prob and distortion_scale lie in [0, 1]",
            AssertionError,
        )
        self.prob, self.distortion_scale, self.interpolation, self.fill = (
            prob,
            distortion_scale,
            interpolation,
            fill,
        )

    def get_params(self, width: int, height: int, distortion_scale: float) -> tuple[Any, Any]:
        """The image's corners, and where they move to."""

        def moved_inward(at: int, size: int) -> int:
            reach = int(distortion_scale * (size // 2)) + 1
            return int(random.uniform(size - reach, size) if at else random.uniform(0, reach))

        corners = [[0, 0], [width - 1, 0], [width - 1, height - 1], [0, height - 1]]
        return corners, [[moved_inward(x, width), moved_inward(y, height)] for x, y in corners]

    def _apply_image(self, image: Any) -> Any:
        if random.random() >= self.prob:
            return image
        height, width = image_size(image)
        return functional.perspective(
            image,
            *self.get_params(width, height, self.distortion_scale),
            self.interpolation,
            self.fill,
        )
