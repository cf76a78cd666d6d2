# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import distributions as distributions
from . import functions as functions
from . import nn as nn
from . import proxy as proxy
from paddle_jax.compat.functions import equal as equal
from paddle_jax.compat.functions import max as max
from paddle_jax.compat.functions import median as median
from paddle_jax.compat.functions import min as min
from paddle_jax.compat.functions import nanmedian as nanmedian
from paddle_jax.compat.functions import seed as seed
from paddle_jax.compat.functions import slogdet as slogdet
from paddle_jax.compat.functions import sort as sort
from paddle_jax.compat.functions import split as split
from paddle_jax.compat.functions import unique as unique
