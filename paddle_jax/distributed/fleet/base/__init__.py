"""How a job's ranks are arranged."""

from . import topology
