"""Importable as top-level modules once `paddle_jax.install()` has run."""
