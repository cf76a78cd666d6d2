"""`paddle.save` and `paddle.load`, under Paddle's inner path."""

from .._core.base.namespace import lazy_attributes
from .parameter import Parameter

EagerParamBase = Parameter  # PaddleNLP looks for it here.
__getattr__ = lazy_attributes(__name__)
