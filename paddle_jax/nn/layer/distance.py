"""Distance layers."""
