"""Window functions, from SciPy."""

from __future__ import annotations

from typing import Any

from scipy.signal import windows

from paddle_jax._core.authoring.api import api, declared
from paddle_jax._core.authoring.args import one_of
from paddle_jax._core.base.dtype import DTypeLike, as_dtype
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.namespace import export
from paddle_jax._core.engine.basics import moved
from paddle_jax._core.engine.convert import from_host
from paddle_jax._core.engine.tensor import Tensor

from ..._core.base.hints import Hint

_NAMES = """bartlett blackman bohman cosine exponential gaussian general_cosine
    general_gaussian general_hamming
    hamming hann kaiser nuttall taylor triang tukey""".split()


@export
def get_window(
    window: str | tuple[Any, ...],
    win_length: int,
    fftbins: bool = True,
    dtype: DTypeLike = "float64",
) -> Tensor:
    """A window by name, or by a tuple of its name and parameters; periodic if `fftbins`."""
    require(
        isinstance(window, str | tuple),
        f"a window is a name or a tuple, not {type(window).__name__}",
    )
    require(
        window not in ("gaussian", "exponential", "kaiser"),
        f"the {window} window needs parameters: pass a tuple",
    )
    name, *parameters = (window,) if isinstance(window, str) else window
    return from_host(
        getattr(windows, one_of(name, _NAMES, "window"))(win_length, *parameters, sym=not fftbins),
        as_dtype(dtype),
    )


def _made(
    window: Any,
    length: int,
    periodic: bool,
    dtype: Any,
    layout: Any,
    device: Any,
    requires_grad: bool,
) -> Tensor:
    require(layout in (None, "strided"), f"windows are strided, not {layout!r}", RuntimeError)
    result = moved(get_window(window, length, periodic, dtype or "float32"), device)
    result.stop_gradient = not requires_grad
    return result


def _plain(name: str) -> Any:
    def window(
        window_length: int,
        periodic: bool = True,
        *,
        dtype: Any = "float32",
        layout: Any = None,
        device: Any = None,
        pin_memory: Hint[bool] = False,
        requires_grad: bool = False,
    ) -> Tensor:
        return _made(name, window_length, periodic, dtype, layout, device, requires_grad)

    return declared(window, f"{name}_window", __name__, f"The {name.title()} window.", out=True)


bartlett_window, blackman_window, hann_window = map(_plain, ("bartlett", "blackman", "hann"))


@api(out=True)
def hamming_window(
    window_length: int,
    periodic: bool = True,
    alpha: float = 0.54,
    beta: float = 0.46,
    *,
    dtype: Any = "float32",
    layout: Any = None,
    device: Any = None,
    pin_memory: Hint[bool] = False,
    requires_grad: bool = False,
) -> Tensor:
    """`alpha - beta * cos(...)`."""
    return _made(
        ("general_cosine", [alpha, beta]),
        window_length,
        periodic,
        dtype,
        layout,
        device,
        requires_grad,
    )


@api(out=True)
def kaiser_window(
    window_length: int,
    periodic: bool = True,
    beta: float = 12.0,
    *,
    dtype: Any = "float32",
    layout: Any = None,
    device: Any = None,
    pin_memory: Hint[bool] = False,
    requires_grad: bool = False,
) -> Tensor:
    """The Kaiser window."""
    return _made(("kaiser", beta), window_length, periodic, dtype, layout, device, requires_grad)
