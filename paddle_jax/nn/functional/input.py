"""Embeddings and one-hot codes."""
