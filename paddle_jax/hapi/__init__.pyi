# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import callbacks as callbacks
from . import model as model
from . import model_summary as model_summary
from . import progressbar as progressbar
from paddle_jax.hapi.model import Model as Model
from paddle_jax.hapi.model_summary import flops as flops
from paddle_jax.hapi.model_summary import summary as summary
