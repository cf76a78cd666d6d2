"""Operators for detection and segmentation."""

from ..._core.base.namespace import export_submodules
from ..models.parts import ConvNormActivation
from .boxes import *
from .deformable import *
from .files import *
from .regions import *
from .suppression import *
from .yolo import *

export_submodules(__name__)
