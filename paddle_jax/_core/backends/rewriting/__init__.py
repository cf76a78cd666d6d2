"""Rewriting a trace so that XLA's CPU backend runs it fast."""
