"""Recording ops as Python runs, and running them together."""
