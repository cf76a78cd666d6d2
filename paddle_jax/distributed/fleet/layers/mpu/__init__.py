"""Tensor parallelism."""

from . import mp_ops
from .layers import *
from .random import *
