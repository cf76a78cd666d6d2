"""Paddle's raw operators, by their C++ names.

One table serves `_C_ops`, `_legacy_C_ops`, `OpTest`, and the programs in exported models.
"""

from . import (
    creation,
    detection,
    elementwise,
    fused,
    graphs,
    lookups,
    loss_scaling,
    losses,
    network,
    pooling,
    quantizing,
    rarer_optimizers,
    rearranging,
    recurrent,
    reductions,
    sequences,
    signals,
    tagging,
    training,
)
from .table import LEGACY, OPERATORS, Legacy, Operator
