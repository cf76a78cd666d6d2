"""Image classifiers, with the layer names of Paddle's checkpoints."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .alexnet import *
from .densenet import *
from .googlenet import *
from .inceptionv3 import *
from .lenet import *
from .mobilenetv1 import *
from .mobilenetv2 import *
from .mobilenetv3 import *
from .resnet import *
from .shufflenetv2 import *
from .squeezenet import *
from .vgg import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
