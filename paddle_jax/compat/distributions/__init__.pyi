# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import categorical as categorical
from paddle_jax.compat.distributions.categorical import Categorical as Categorical
