# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import backends as backends
from . import datasets as datasets
from . import features as features
from . import functional as functional
from paddle_jax.audio.backends import info as info
from paddle_jax.audio.backends import load as load
from paddle_jax.audio.backends import save as save
