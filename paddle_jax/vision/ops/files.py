"""Image files as tensors."""

from __future__ import annotations

import io
from typing import Any

import numpy as np
from PIL import Image

from paddle_jax._core.authoring.api import api
from paddle_jax._core.authoring.args import Name, one_of
from paddle_jax._core.base.spec import Spec
from paddle_jax._core.engine.convert import from_host
from paddle_jax._core.engine.kernel import host_kernel
from paddle_jax._core.engine.tensor import Tensor


@api
def read_file(filename: str, name: Name = None) -> Tensor:
    """The bytes of a file, as uint8."""
    return from_host(np.fromfile(filename, np.uint8))


@host_kernel(lambda x, mode: Spec((-1, -1, -1), x.dtype))
def _decode_jpeg(x: Any, *, mode: str | None) -> Any:
    with Image.open(io.BytesIO(x.tobytes()), formats=["JPEG"]) as image:
        return np.atleast_3d(image.convert(mode)).transpose(2, 0, 1)  # type: ignore[call-overload]


@api
def decode_jpeg(x: Tensor, mode: str = "unchanged", name: Name = None) -> Tensor:
    """A CHW image from the bytes of a JPEG file."""
    modes = {"unchanged": None, "gray": "L", "rgb": "RGB"}
    return _decode_jpeg(x, mode=modes[one_of(mode, modes, "mode")])
