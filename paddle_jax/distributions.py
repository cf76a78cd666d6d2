"""PyTorch's name for `paddle.distribution`."""

import sys

from . import distribution

sys.modules[__name__] = distribution
sys.modules.update(
    {
        name.replace(distribution.__name__, __name__): module
        for name, module in list(sys.modules.items())
        if name.startswith(f"{distribution.__name__}.")
    }
)
