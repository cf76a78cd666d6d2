"""Tensor, Op, the dispatcher and the tape."""
