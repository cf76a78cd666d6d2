"""Layers whose weights are split among processes."""

from . import mpu
