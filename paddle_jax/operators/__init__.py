"""Paddle's raw operators, by their C++ names.

One table serves `_C_ops`, `_legacy_C_ops`, `OpTest`, and the programs in exported models.
"""

from . import (
    creation,
    detection,
    elementwise,
    graphs,
    losses,
    network,
    rearranging,
    reductions,
    signals,
    training,
)
from .table import LEGACY, OPERATORS, Legacy, Operator
