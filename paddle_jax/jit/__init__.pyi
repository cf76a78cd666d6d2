# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import api as api
from . import concrete as concrete
from . import conversion as conversion
from . import function_spec as function_spec
from . import logging_utils as logging_utils
from . import marker as marker
from . import recording as recording
from . import sot as sot
from . import sources as sources
from paddle_jax.exchange.translated_layer import TranslatedLayer as TranslatedLayer
from paddle_jax.jit.api import enable_to_static as enable_to_static
from paddle_jax._core.deferred.recorder import fuse as fuse
from paddle_jax.jit.api import ignore_module as ignore_module
from paddle_jax.exchange.translated_layer import load as load
from paddle_jax.jit.api import not_to_static as not_to_static
from paddle_jax._core.base.compilations import report as report
from paddle_jax.exchange.saving import save as save
from paddle_jax.jit.logging_utils import set_code_level as set_code_level
from paddle_jax.jit.logging_utils import set_verbosity as set_verbosity
from paddle_jax.jit.api import to_static as to_static
