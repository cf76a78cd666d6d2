"""Layers that rearrange images."""
