"""Running a function of arrays: on which device, and in NumPy or in XLA."""
