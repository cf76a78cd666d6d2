"""Containers of a graph's values. Tensors hash by identity here, so Python's own serve."""

ValueDict, ValueSet = dict, set
