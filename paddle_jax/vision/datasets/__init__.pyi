# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import folder as folder
from . import published as published
from paddle_jax.vision.datasets.published import Cifar10 as Cifar10
from paddle_jax.vision.datasets.published import Cifar100 as Cifar100
from paddle_jax.vision.datasets.folder import DatasetFolder as DatasetFolder
from paddle_jax.vision.datasets.published import FashionMNIST as FashionMNIST
from paddle_jax.vision.datasets.published import Flowers as Flowers
from paddle_jax.vision.datasets.folder import ImageFolder as ImageFolder
from paddle_jax.vision.datasets.published import MNIST as MNIST
from paddle_jax.vision.datasets.published import VOC2012 as VOC2012
