"""What libraries still import from Paddle's first data package. Use `paddle.io` for data."""

from .._core.base.namespace import lazy_attributes

__getattr__ = lazy_attributes(__name__)
