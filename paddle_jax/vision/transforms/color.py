"""Transforms that change the values of pixels and leave them in place."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from paddle_jax import tensor as ops
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.namespace import export
from paddle_jax._core.engine.convert import as_tensor
from paddle_jax._core.engine.tensor import Tensor

from . import functional
from .base import BaseTransform, Compose, Keys


class _Jitter(BaseTransform):
    adjust: Any
    centre, bounds = 1.0, (0.0, math.inf)

    def __init__(self, value: Any, keys: Keys = None) -> None:
        super().__init__(keys)
        if isinstance(value, int | float):
            require(value >= 0, f"a single value cannot be negative, got {value}")
            value = [max(self.centre - value, 0 if self.centre else -math.inf), self.centre + value]
        require(
            isinstance(value, list | tuple) and len(value) == 2,
            "value is a number or a pair",
            TypeError,
        )
        require(
            self.bounds[0] <= value[0] <= value[1] <= self.bounds[1],
            f"{value} is not a range within {self.bounds}",
        )
        self.value = None if value[0] == value[1] == self.centre else value

    def _apply_image(self, image: Any) -> Any:
        return image if self.value is None else self.adjust(image, random.uniform(*self.value))


@export
class BrightnessTransform(_Jitter):
    adjust = staticmethod(functional.adjust_brightness)


@export
class ContrastTransform(_Jitter):
    adjust = staticmethod(functional.adjust_contrast)


@export
class SaturationTransform(_Jitter):
    adjust = staticmethod(functional.adjust_saturation)


@export
class HueTransform(_Jitter):
    adjust = staticmethod(functional.adjust_hue)
    centre, bounds = 0.0, (-0.5, 0.5)


@export
class ColorJitter(BaseTransform):
    """Random brightness, contrast, saturation and hue, in a random order."""

    def __init__(
        self,
        brightness: Any = 0,
        contrast: Any = 0,
        saturation: Any = 0,
        hue: Any = 0,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.brightness, self.contrast, self.saturation, self.hue = (
            brightness,
            contrast,
            saturation,
            hue,
        )

    def _apply_image(self, image: Any) -> Any:
        kinds = BrightnessTransform, ContrastTransform, SaturationTransform, HueTransform
        values = self.brightness, self.contrast, self.saturation, self.hue
        steps = [
            kind(value) for kind, value in zip(kinds, values, strict=True) if value is not None
        ]
        random.shuffle(steps)
        return Compose(steps)(image)


@export
class Grayscale(BaseTransform):
    def __init__(self, num_output_channels: int = 1, keys: Keys = None) -> None:
        super().__init__(keys)
        self.num_output_channels = num_output_channels

    def _apply_image(self, image: Any) -> Any:
        return functional.to_grayscale(image, self.num_output_channels)


@export
class RandomErasing(BaseTransform):
    """Fill a random rectangle with `value`, or with noise if that is "random"."""

    def __init__(
        self,
        prob: float = 0.5,
        scale: Sequence[float] = (0.02, 0.33),
        ratio: Sequence[float] = (0.3, 3.3),
        value: Any = 0,
        inplace: bool = False,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        require(
            0 <= scale[0] <= scale[1] <= 1 and 0 <= ratio[0] <= ratio[1] and 0 <= prob <= 1,
            "prob and scale lie in [0, 1], and scale and ratio are ranges",
            AssertionError,
        )
        require(
            not isinstance(value, str) or value == "random",
            "the only text that value takes is 'random'",
        )
        self.prob, self.scale, self.ratio, self.value, self.inplace = (
            prob,
            scale,
            ratio,
            value,
            inplace,
        )

    def _apply_image(self, image: Any) -> Any:
        if random.random() >= self.prob:
            return image
        height, width = functional.image_size(image)
        is_tensor = isinstance(image, Tensor)
        for _ in range(10):
            area = np.random.uniform(*self.scale) * height * width  # type: ignore[call-overload]
            aspect = np.exp(np.random.uniform(*np.log(self.ratio)))
            rows, columns = round(math.sqrt(area * aspect)), round(math.sqrt(area / aspect))
            if rows >= height or columns >= width:
                continue
            if not isinstance(self.value, str):
                value: Any = np.reshape(self.value, (-1, 1, 1) if is_tensor else -1)
            elif is_tensor:
                value = ops.normal(shape=[image.shape[-3], rows, columns])
            else:
                value = np.random.normal(size=(rows, columns, *np.shape(image)[2:])) * 255
            top, left = (
                np.random.randint(0, height - rows + 1),
                np.random.randint(0, width - columns + 1),
            )
            return functional.erase(
                image,
                top,
                left,
                rows,
                columns,
                as_tensor(value).astype(image.dtype) if is_tensor else value,
                self.inplace,
            )
        return image
