"""Reading image files."""

from __future__ import annotations

import types
from typing import Any

from PIL import Image

from .._core.authoring.args import one_of
from .._core.base.namespace import export
from ..utils.environment import try_import

_settings = types.SimpleNamespace(backend="pil")


@export
def set_image_backend(backend: str) -> None:
    """Choose what datasets give: Pillow images ("pil") or arrays ("cv2")."""
    _settings.backend = one_of(backend, ("pil", "cv2", "tensor"), "backend")


@export
def get_image_backend() -> str:
    return _settings.backend


@export
def image_load(path: str, backend: str | None = None) -> Any:
    """A Pillow image, or for "cv2" an array in BGR order."""
    if one_of(backend or get_image_backend(), ("pil", "cv2"), "backend") == "pil":
        return Image.open(path)
    return try_import("cv2").imread(path)
