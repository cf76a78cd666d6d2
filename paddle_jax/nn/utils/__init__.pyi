# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import parameters as parameters
from . import reparametrization as reparametrization
from . import rnn as rnn
from paddle_jax.nn.utils.parameters import clip_grad_norm_ as clip_grad_norm_
from paddle_jax.nn.utils.parameters import clip_grad_value_ as clip_grad_value_
from paddle_jax.nn.utils.parameters import parameters_to_vector as parameters_to_vector
from paddle_jax.nn.utils.reparametrization import remove_weight_norm as remove_weight_norm
from paddle_jax.nn.utils.reparametrization import spectral_norm as spectral_norm
from paddle_jax.nn.utils.parameters import vector_to_parameters as vector_to_parameters
from paddle_jax.nn.utils.reparametrization import weight_norm as weight_norm
