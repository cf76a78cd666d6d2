"""The base class that `@api` and `@method` attach Tensor's methods to.

Type checkers read its stub, which tools/write_stubs.py derives from those declarations.
"""


class TensorMethods:
    pass
