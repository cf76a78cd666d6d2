# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import base as base
from . import config as config
from . import formulas as formulas
from . import layers as layers
from . import observers as observers
from . import quanters as quanters
from . import rewriting as rewriting
from paddle_jax.quantization.base import BaseObserver as BaseObserver
from paddle_jax.quantization.base import BaseQuanter as BaseQuanter
from paddle_jax.quantization.rewriting import PTQ as PTQ
from paddle_jax.quantization.rewriting import QAT as QAT
from paddle_jax.quantization.config import QuantConfig as QuantConfig
from paddle_jax.quantization.base import quanter as quanter
