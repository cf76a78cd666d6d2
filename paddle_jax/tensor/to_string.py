"""Printing tensors."""
