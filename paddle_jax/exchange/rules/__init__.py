"""For each kernel that Paddle's operators can express, how."""

from . import control, elementwise, losses, network, structure
from .registry import RULES
