"""Tensor arrays."""
