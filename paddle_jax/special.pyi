# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax.nn.functional.activation import torch_softmax
from paddle_jax.tensor import sigmoid

from paddle_jax.tensor import digamma as digamma
from paddle_jax.tensor import erf as erf
from paddle_jax.tensor import erfinv as erfinv
from paddle_jax.tensor import expm1 as expm1
from paddle_jax.tensor import gammainc as gammainc
from paddle_jax.tensor import gammaincc as gammaincc
from paddle_jax.tensor import gammaln as gammaln
from paddle_jax.tensor import i0 as i0
from paddle_jax.tensor import i0e as i0e
from paddle_jax.tensor import i1 as i1
from paddle_jax.tensor import i1e as i1e
from paddle_jax.tensor import log1p as log1p
from paddle_jax.tensor import logit as logit
from paddle_jax.tensor import logsumexp as logsumexp
from paddle_jax.tensor import multigammaln as multigammaln
from paddle_jax.tensor import round as round
from paddle_jax.tensor import sinc as sinc

expit = sigmoid
softmax = torch_softmax
