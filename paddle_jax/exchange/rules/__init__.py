"""For each kernel that Paddle's operators can express, how."""

from . import algebra, control, detection, elementwise, indexing, losses, network, structure
from .registry import RULES
