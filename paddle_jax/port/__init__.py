"""Translating a model's source to Flax NNX, guided by a run of it. See docs/porting.md."""
