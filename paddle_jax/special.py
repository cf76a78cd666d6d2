"""Special functions, by PyTorch's names."""

from ._core.base.namespace import lazy_attributes
from .nn.functional.activation import torch_softmax as softmax
from .tensor import (
    digamma,
    erf,
    erfinv,
    expm1,
    gammainc,
    gammaincc,
    gammaln,
    i0,
    i0e,
    i1,
    i1e,
    log1p,
    logit,
    logsumexp,
    multigammaln,
    round,
    sinc,
)
from .tensor import sigmoid as expit

__all__ = [
    "digamma",
    "erf",
    "erfinv",
    "expit",
    "expm1",
    "gammainc",
    "gammaincc",
    "gammaln",
    "i0",
    "i0e",
    "i1",
    "i1e",
    "log1p",
    "logit",
    "logsumexp",
    "multigammaln",
    "round",
    "sinc",
    "softmax",
]
__getattr__ = lazy_attributes(__name__)
