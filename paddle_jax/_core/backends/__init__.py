"""Running a function of arrays: on which device, and in NumPy, the interpreter or XLA."""
