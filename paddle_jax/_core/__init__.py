"""The machinery under every op: Tensor, the dispatcher, the tape and the graph."""
