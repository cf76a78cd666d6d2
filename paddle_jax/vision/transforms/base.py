"""The protocol of transforms, and those that change only an image's representation."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from paddle_jax._core.base.errors import require
from paddle_jax._core.base.namespace import export
from paddle_jax._core.engine.tensor import Tensor

from ..._core.base.hints import Hint
from . import functional

Keys = Sequence[str] | None


@export
class Compose:
    """Transforms applied one after another."""

    def __init__(self, transforms: Sequence[Callable[[Any], Any]]) -> None:
        self.transforms = transforms

    def __call__(self, data: Any) -> Any:
        for transform in self.transforms:
            data = transform(data)
        return data

    def __repr__(self) -> str:
        return "Compose(" + "".join(f"\n    {each}" for each in self.transforms) + "\n)"


@export
class BaseTransform:
    """Input number i goes to the method `_apply_<keys[i]>`; further inputs pass through."""

    def __init__(self, keys: Keys = None) -> None:
        keys = ("image",) if keys is None else keys
        require(isinstance(keys, Sequence), f"keys is a sequence, not {keys!r}")
        for key in keys:
            require(
                hasattr(self, f"_apply_{key}"),
                f"{key} is an unsupported data structure",
                NotImplementedError,
            )
        self.keys, self.params = keys, None

    def _get_params(self, inputs: Hint[Any]) -> Any:
        """What all inputs of one call share; it is kept as `self.params`."""

    def __call__(self, inputs: Any) -> Any:
        inputs = inputs if isinstance(inputs, tuple) else (inputs,)
        self.params = self._get_params(inputs)
        outputs = [
            getattr(self, f"_apply_{key}")(each)
            for key, each in zip(self.keys, inputs, strict=False)
        ]
        outputs += inputs[len(self.keys) :]
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _apply_image(self, image: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not transform this kind of input")

    _apply_boxes = _apply_mask = _apply_image


@export
class ToTensor(BaseTransform):
    def __init__(self, data_format: str = "CHW", keys: Keys = None) -> None:
        super().__init__(keys)
        self.data_format = data_format

    def _apply_image(self, image: Any) -> Any:
        return functional.to_tensor(image, self.data_format)


@export
class Transpose(BaseTransform):
    def __init__(self, order: Sequence[int] = (2, 0, 1), keys: Keys = None) -> None:
        super().__init__(keys)
        self.order = order

    def _apply_image(self, image: Any) -> Any:
        return (image if isinstance(image, Tensor) else np.atleast_3d(image)).transpose(self.order)


@export
class Normalize(BaseTransform):
    def __init__(
        self,
        mean: Any = 0.0,
        std: Any = 1.0,
        data_format: str = "CHW",
        to_rgb: bool = False,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.mean, self.std = (
            [each] * 3 if isinstance(each, numbers.Number) else each for each in (mean, std)
        )
        self.data_format, self.to_rgb = data_format, to_rgb

    def _apply_image(self, image: Any) -> Any:
        return functional.normalize(image, self.mean, self.std, self.data_format, self.to_rgb)
