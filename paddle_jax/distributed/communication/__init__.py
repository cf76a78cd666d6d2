"""Collectives, and messages between two ranks."""

from ..._core.base.namespace import export_submodules, inner_paths
from . import stream
from .collectives import *
from .group import *
from .messages import *

inner_paths(__name__, "reduce", ".collectives")

export_submodules(__name__)
