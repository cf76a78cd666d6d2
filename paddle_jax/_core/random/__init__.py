"""Paddle's random stream, and keys."""
