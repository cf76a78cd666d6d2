"""`python -m paddle_jax -m paddle.distributed.launch`: start a script once for each device."""

from ..._core.base.namespace import make_callable
from .main import launch

make_callable(__name__, launch)
