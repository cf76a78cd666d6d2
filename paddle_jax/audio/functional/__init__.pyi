# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.base.hints import Hint
from paddle_jax._core.engine.tensor import Tensor
from typing import Any
from typing import overload

from . import functional as functional
from . import window as window
from paddle_jax.audio.functional.functional import compute_fbank_matrix as compute_fbank_matrix
from paddle_jax.audio.functional.functional import create_dct as create_dct
from paddle_jax.audio.functional.functional import fft_frequencies as fft_frequencies
from paddle_jax.audio.functional.window import get_window as get_window
from paddle_jax.audio.functional.functional import hz_to_mel as hz_to_mel
from paddle_jax.audio.functional.functional import mel_frequencies as mel_frequencies
from paddle_jax.audio.functional.functional import mel_to_hz as mel_to_hz
from paddle_jax.audio.functional.functional import power_to_db as power_to_db

def bartlett_window(window_length: int, periodic: bool = True, *, dtype: Any = 'float32', layout: Any = None, device: Any = None, pin_memory: Hint[bool] = False, requires_grad: bool = False, out: Any = None) -> Tensor:
    """The Bartlett window."""
def blackman_window(window_length: int, periodic: bool = True, *, dtype: Any = 'float32', layout: Any = None, device: Any = None, pin_memory: Hint[bool] = False, requires_grad: bool = False, out: Any = None) -> Tensor:
    """The Blackman window."""
def hamming_window(window_length: int, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46, *, dtype: Any = 'float32', layout: Any = None, device: Any = None, pin_memory: Hint[bool] = False, requires_grad: bool = False, out: Any = None) -> Tensor:
    """`alpha - beta * cos(...)`."""
def hann_window(window_length: int, periodic: bool = True, *, dtype: Any = 'float32', layout: Any = None, device: Any = None, pin_memory: Hint[bool] = False, requires_grad: bool = False, out: Any = None) -> Tensor:
    """The Hann window."""
def kaiser_window(window_length: int, periodic: bool = True, beta: float = 12.0, *, dtype: Any = 'float32', layout: Any = None, device: Any = None, pin_memory: Hint[bool] = False, requires_grad: bool = False, out: Any = None) -> Tensor:
    """The Kaiser window."""
