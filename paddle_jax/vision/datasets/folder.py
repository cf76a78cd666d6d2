"""Datasets of the image files under a folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PIL import Image

from ..._core.base.errors import require
from ..._core.base.namespace import export
from ...io.dataloader.dataset import Dataset
from ..image import get_image_backend

IMG_EXTENSIONS = (".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp")


def default_loader(path: str) -> Any:
    with Image.open(path) as image:
        rgb = image.convert("RGB")
    return np.array(rgb) if get_image_backend() == "cv2" else rgb


class _Files(Dataset[Any]):
    def __init__(
        self,
        root: str,
        loader: Callable[[str], Any] | None = None,
        extensions: Sequence[str] | None = None,
        transform: Callable[[Any], Any] | None = None,
        is_valid_file: Callable[[str], bool] | None = None,
    ) -> None:
        self.root, self.loader, self.transform = (
            os.path.expanduser(root),
            loader or default_loader,
            transform,
        )
        self.extensions = tuple(each.lower() for each in extensions or IMG_EXTENSIONS)
        self._wanted = is_valid_file or (lambda path: path.lower().endswith(self.extensions))
        self.samples = self._find()
        require(
            self.samples,
            f"Found 0 files under {root}; the extensions are {', '.join(self.extensions)}",
            RuntimeError,
        )

    def _find(self) -> list[Any]:
        return self._under(self.root)

    def _under(self, folder: str) -> list[str]:
        return list(
            filter(
                self._wanted,
                (
                    os.path.join(parent, name)
                    for parent, _, files in sorted(os.walk(folder, followlinks=True))
                    for name in sorted(files)
                ),
            )
        )

    def _load(self, path: str) -> Any:
        return self.loader(path) if self.transform is None else self.transform(self.loader(path))

    def __len__(self) -> int:
        return len(self.samples)


@export
class ImageFolder(_Files):
    """Every image under `root`, without labels."""

    def __getitem__(self, index: int) -> list[Any]:
        return [self._load(self.samples[index])]


@export
class DatasetFolder(_Files):
    """Images labelled by the subfolder of `root` that they are in."""

    def _find(self) -> list[Any]:
        self.classes = sorted(each.name for each in os.scandir(self.root) if each.is_dir())
        self.class_to_idx = {name: label for label, name in enumerate(self.classes)}
        samples = [
            (path, label)
            for name, label in self.class_to_idx.items()
            for path in self._under(os.path.join(self.root, name))
        ]
        self.targets = [label for _, label in samples]
        return samples

    def __getitem__(self, index: int) -> tuple[Any, int]:
        path, label = self.samples[index]
        return self._load(path), label
