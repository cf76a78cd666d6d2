"""Members of Tensor."""
