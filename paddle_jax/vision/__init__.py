"""Models, transforms, operators and datasets for images."""

from .._core.base.namespace import export_submodules, lazy_attributes
from .image import *

__getattr__ = lazy_attributes(
    __name__,
    {
        ".datasets": """Cifar10 Cifar100 DatasetFolder FashionMNIST Flowers ImageFolder MNIST
            VOC2012""",
        ".transforms": """BaseTransform CenterCrop ColorJitter Compose Grayscale Normalize Pad
            RandomCrop RandomHorizontalFlip RandomResizedCrop RandomRotation RandomVerticalFlip
            Resize ToTensor Transpose""",
    },
    search=".models",
)

export_submodules(__name__)
