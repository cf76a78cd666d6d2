"""Exported models: Paddle's .json and .pdiparams, and StableHLO. See docs/formats.md."""
