"""Linear maps, padding and other everyday functions."""
