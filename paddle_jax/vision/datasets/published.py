"""MNIST, Fashion-MNIST, CIFAR, Oxford Flowers and Pascal VOC, in their published formats."""

from __future__ import annotations

import functools
import gzip
import importlib
import io
import os
import tarfile
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PIL import Image

from ..._core.authoring.args import one_of
from ..._core.base.dtype import default_dtype
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ...framework.safe_pickle import PlainUnpickler
from ...io.dataloader.dataset import Dataset
from ...utils.download import _decompress, dataset_file
from ..image import get_image_backend

Transform = Callable[[Any], Any] | None
_SERVER = "https://dataset.bj.bcebos.com"


class _Labelled(Dataset[Any]):
    labels: Any

    def _configure(
        self, mode: str, modes: Sequence[str], transform: Transform, backend: str | None
    ) -> None:
        self.mode, self.transform = one_of(mode.lower(), modes, "mode"), transform
        self.backend = one_of(backend or get_image_backend(), ("pil", "cv2"), "backend")

    def _present(self, image: Any) -> Any:
        """The Pillow image as the backend and the transform want it."""
        image = image if self.backend == "pil" else np.array(image)
        image = image if self.transform is None else self.transform(image)
        return image if self.backend == "pil" else image.astype(default_dtype().label)

    def __len__(self) -> int:
        return len(self.labels)


def _read_idx(path: str) -> np.ndarray[Any, Any]:
    with gzip.open(path) as file:
        data = file.read()
    require(data[:3] == b"\0\0\x08", f"{path} is not an IDX file of bytes")
    return np.frombuffer(data, np.uint8, offset=4 + 4 * data[3]).reshape(
        np.frombuffer(data, ">i4", data[3], 4)
    )


@export
class MNIST(_Labelled):
    NAME, URL_PREFIX = "mnist", f"{_SERVER}/mnist/"
    CHECKSUMS = {
        "train": ("f68b3c2dcbeaaa9fbdd348bbdeb94873", "d53e105ee54ea40749a09fcbcd1e9432"),
        "test": ("9fb629c4189551a2d022fa330f9573f3", "ec29112dd5afa0611ce80d1b7f02629c"),
    }

    def __init__(
        self,
        image_path: str | None = None,
        label_path: str | None = None,
        mode: str = "train",
        transform: Transform = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        self._configure(mode, ("train", "test"), transform, backend)
        prefix, (images, labels) = (
            self.URL_PREFIX + ("train" if self.mode == "train" else "t10k"),
            self.CHECKSUMS[self.mode],
        )
        self.image_path = dataset_file(
            image_path, f"{prefix}-images-idx3-ubyte.gz", images, self.NAME, download
        )
        self.label_path = dataset_file(
            label_path, f"{prefix}-labels-idx1-ubyte.gz", labels, self.NAME, download
        )
        self._pixels, self.labels = (
            _read_idx(self.image_path),
            _read_idx(self.label_path).astype(np.int64)[:, None],
        )

    @functools.cached_property
    def images(self) -> np.ndarray[Any, Any]:
        return self._pixels.reshape(len(self._pixels), -1).astype(np.float32)

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        pixels = self._pixels[idx]
        return self._present(
            Image.fromarray(pixels) if self.backend == "pil" else pixels.astype(np.float32)
        ), self.labels[idx]


@export
class FashionMNIST(MNIST):
    NAME, URL_PREFIX = "fashion-mnist", f"{_SERVER}/fashion_mnist/"
    CHECKSUMS = {
        "train": ("8d4fb7e6c68d591d4c3dfef9ec88bf0d", "25c81989df183df01b3e8a0aad5dffbe"),
        "test": ("bef4ecab320f06d8554ea6380940ec79", "bb300cfdad3c16e7a12a480ee83cd310"),
    }


@export
class Cifar10(_Labelled):
    data_url, data_md5 = (
        f"{_SERVER}/cifar/cifar-10-python.tar.gz",
        "c58f30108f718f92721af3b95e74349a",
    )
    _members, _labels = {"train": "data_batch", "test": "test_batch"}, "labels"

    def __init__(
        self,
        data_file: str | None = None,
        mode: str = "train",
        transform: Transform = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        self._configure(mode, ("train", "test"), transform, backend)
        self.data_file = dataset_file(data_file, self.data_url, self.data_md5, "cifar", download)
        with tarfile.open(self.data_file) as archive:
            chosen = sorted(
                name
                for name in archive.getnames()
                if os.path.basename(name).startswith(self._members[self.mode])
            )
            batches = [
                PlainUnpickler(archive.extractfile(name), encoding="latin1").load()  # type: ignore[arg-type]
                for name in chosen
            ]
        self.labels = [label for each in batches for label in each[self._labels]]
        self.data = list(
            zip((row for each in batches for row in each["data"]), self.labels, strict=True)
        )

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        pixels, label = self.data[idx]
        return self._present(
            Image.fromarray(pixels.reshape(3, 32, 32).transpose(1, 2, 0))
        ), np.array(label, np.int64)

    def __len__(self) -> int:
        return len(self.data)


@export
class Cifar100(Cifar10):
    data_url, data_md5 = (
        f"{_SERVER}/cifar/cifar-100-python.tar.gz",
        "eb9058c3a382ffc7106e4002c42a8d85",
    )
    _members, _labels = {"train": "train", "test": "test"}, "fine_labels"


@export
class Flowers(_Labelled):
    """As in Paddle, "train" is the published test split, which is the largest."""

    def __init__(
        self,
        data_file: str | None = None,
        label_file: str | None = None,
        setid_file: str | None = None,
        mode: str = "train",
        transform: Transform = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        splits = {"train": "tstid", "test": "trnid", "valid": "valid"}
        self._configure(mode, list(splits), transform, backend)
        files = (
            (data_file, "102flowers.tgz", "52808999861908f626f3c1f4e79d11fa"),
            (label_file, "imagelabels.mat", "e0620be6f572b9609742df49c70aed4d"),
            (setid_file, "setid.mat", "a5357ecc9cb78c4bef273ce3793fc85c"),
        )
        images, labels, sets = (
            dataset_file(
                path, f"http://paddlemodels.bj.bcebos.com/flowers/{name}", md5, "flowers", download
            )
            for path, name, md5 in files
        )
        read = importlib.import_module("scipy.io").loadmat
        self._folder, self.indexes = _decompress(images), read(sets)[splits[self.mode]][0]
        self.labels = read(labels)["labels"][0][self.indexes - 1].astype(np.int64)[:, None]

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        return self._present(
            Image.open(f"{self._folder}/image_{self.indexes[idx]:05d}.jpg")
        ), self.labels[idx]


@export
class VOC2012(_Labelled):
    """Images with their segmentation masks."""

    def __init__(
        self,
        data_file: str | None = None,
        mode: str = "train",
        transform: Transform = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        splits = {"train": "trainval", "test": "train", "valid": "val"}
        self._configure(mode, list(splits), transform, backend)
        self.data_file = dataset_file(
            data_file,
            f"{_SERVER}/voc/VOCtrainval_11-May-2012.tar",
            "6cd6e144f989b92b3379bac3b3de84fd",
            "voc2012",
            download,
        )
        with tarfile.open(self.data_file) as archive:
            self._members = {each.name.removeprefix("VOCdevkit/VOC2012/"): each for each in archive}
        self.labels = (
            self._read(f"ImageSets/Segmentation/{splits[self.mode]}.txt").read().decode().split()
        )

    def _read(self, name: str) -> io.BytesIO:
        with tarfile.open(self.data_file) as archive:
            return io.BytesIO(archive.extractfile(self._members[name]).read())  # type: ignore[union-attr]

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        mask = Image.open(self._read(f"SegmentationClass/{self.labels[idx]}.png"))
        return self._present(
            Image.open(self._read(f"JPEGImages/{self.labels[idx]}.jpg"))
        ), mask if self.backend == "pil" else np.array(mask, default_dtype().np)
