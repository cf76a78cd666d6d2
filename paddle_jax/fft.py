"""Discrete Fourier transforms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ._core.authoring.api import api, declared
from ._core.authoring.args import AxesLike, Name, as_axes, axis_index, one_of
from ._core.base.dtype import DTypeLike, as_dtype
from ._core.base.errors import require
from ._core.base.namespace import lazy_attributes
from ._core.base.place import PlaceLike
from ._core.engine.basics import floating
from ._core.engine.convert import from_host
from ._core.engine.kernel import kernel
from ._core.engine.tensor import Tensor
from .tensor.creation.from_data import placed

_OPPOSITE = {"backward": "forward", "forward": "backward", "ortho": "ortho"}


@kernel(name="fft")
def _transform(
    x: Array, *, kind: str, sizes: tuple[int, ...] | None, axes: tuple[int, ...], norm: str
) -> Array:
    if sizes is None:
        sizes = tuple(x.shape[axis] for axis in axes)
        if kind in ("irfft", "hfft"):
            sizes = (*sizes[:-1], 2 * (sizes[-1] - 1))
    require(min(sizes) > 0, f"a transform cannot have the lengths {list(sizes)}")
    if kind == "hfft":
        return _one_by_one("irfft", x.conj(), sizes, axes, _OPPOSITE[norm])
    if kind == "ihfft":
        return _one_by_one("rfft", x, sizes, axes, _OPPOSITE[norm]).conj()
    return _one_by_one(kind, x, sizes, axes, norm)


def _one_by_one(
    kind: str, x: Array, sizes: tuple[int, ...], axes: tuple[int, ...], norm: str
) -> Array:
    """XLA transforms at most three axes at once."""
    steps = [
        ("ifft" if kind[0] == "i" else "fft", *pair)
        for pair in zip(sizes[:-1], axes[:-1], strict=True)
    ]
    steps.insert(len(steps) if kind == "irfft" else 0, (kind, sizes[-1], axes[-1]))
    for name, size, axis in steps:
        x = getattr(jnp.fft, name)(x, size, axis, norm)
    return x


def _run(kind: str, x: Tensor, s: Any, axes: Any, norm: str | None) -> Tensor:
    require(
        not (x.dtype.is_complex and kind in ("rfft", "ihfft")),
        f"{kind} takes real values",
        TypeError,
    )
    for given, name in ((s, "s"), (axes, "axes")):
        valid = given is None or (
            isinstance(given, Sequence) and all(isinstance(each, int) for each in given)
        )
        require(valid, f"{name} must hold integers, got {given!r}")
    if axes is None:
        axes = range(-len(s), 0) if s is not None else range(x.ndim)
    require(s is None or len(s) == len(axes), f"the lengths {s} do not match the axes {axes}")
    axes = tuple(axis_index(axis, x.ndim) for axis in axes)
    return _transform(
        floating(x),
        kind=kind,
        sizes=s and tuple(s),
        axes=axes,
        norm=one_of(norm, _OPPOSITE, "norm"),
    )


def _family(kind: str, what: str) -> tuple[Callable[..., Tensor], ...]:
    def one(
        x: Tensor, n: int | None = None, axis: int = -1, norm: str = "backward", name: Name = None
    ) -> Tensor:
        return _run(kind, x, None if n is None else [n], [axis], norm)

    def two(
        x: Tensor,
        s: Sequence[int] | None = None,
        axes: Sequence[int] = (-2, -1),
        norm: str = "backward",
        name: Name = None,
    ) -> Tensor:
        valid = x.ndim >= 2 and all(
            each is None or (isinstance(each, Sequence) and len(each) == 2) for each in (s, axes)
        )
        require(valid, f"{kind}2 takes two axes and two lengths, got {axes} and {s} for {x.shape}")
        return _run(kind, x, s, axes, norm)

    def many(
        x: Tensor,
        s: Sequence[int] | None = None,
        axes: Sequence[int] | None = None,
        norm: str = "backward",
        name: Name = None,
    ) -> Tensor:
        return _run(kind, x, s, axes, norm)

    return (
        declared(one, kind, __name__, f"{what}, along one axis.", out=True),
        declared(
            two, f"{kind}2", __name__, f"{what}, along two axes.", out=True, alias={"dim": "axes"}
        ),
        declared(
            many, f"{kind}n", __name__, f"{what}, along any axes.", out=True, alias={"dim": "axes"}
        ),
    )


fft, fft2, fftn = _family("fft", "The Fourier transform")
ifft, ifft2, ifftn = _family("ifft", "The inverse Fourier transform")
rfft, rfft2, rfftn = _family("rfft", "Half the spectrum of real values")
irfft, irfft2, irfftn = _family("irfft", "Real values from half their spectrum")
hfft, hfft2, hfftn = _family("hfft", "The real spectrum of a Hermitian signal")
ihfft, ihfft2, ihfftn = _family("ihfft", "Half a Hermitian signal from its real spectrum")


@api(out=True)
def fftfreq(
    n: int,
    d: float = 1.0,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """The frequencies of `fft` for `n` samples that lie `d` apart."""
    require(n * d != 0, "neither n nor d can be 0")
    return placed(from_host(np.fft.fftfreq(n, d), as_dtype(dtype)), device, requires_grad)


@api(out=True)
def rfftfreq(
    n: int,
    d: float = 1.0,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """The frequencies of `rfft` for `n` samples that lie `d` apart."""
    require(n * d != 0, "neither n nor d can be 0")
    return placed(from_host(np.fft.rfftfreq(n, d), as_dtype(dtype)), device, requires_grad)


_fftshift = kernel(jnp.fft.fftshift, name="fftshift")
_ifftshift = kernel(jnp.fft.ifftshift, name="ifftshift")


@api(alias={"dim": "axes"})
def fftshift(x: Tensor, axes: AxesLike = None, name: Name = None) -> Tensor:
    """The spectrum with frequency zero in the middle."""
    return _fftshift(x, axes=as_axes(axes))


@api(alias={"dim": "axes"})
def ifftshift(x: Tensor, axes: AxesLike = None, name: Name = None) -> Tensor:
    """The inverse of `fftshift`."""
    return _ifftshift(x, axes=as_axes(axes))


__getattr__ = lazy_attributes(__name__)
