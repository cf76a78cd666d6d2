"""Evaluating jaxprs with NumPy: the tier for kernels that have no NumPy form."""
