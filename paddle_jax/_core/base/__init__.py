"""Plain values and process settings. Nothing here knows an op or a Tensor."""
