"""Rearranging and sampling images."""
