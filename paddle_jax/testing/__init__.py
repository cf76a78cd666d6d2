"""The pytest plugin, and the helper modules that Paddle's unit tests import."""
