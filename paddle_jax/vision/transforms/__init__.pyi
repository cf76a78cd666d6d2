# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import base as base
from . import color as color
from . import functional as functional
from . import geometry as geometry
from . import pixels as pixels
from paddle_jax.vision.transforms.base import BaseTransform as BaseTransform
from paddle_jax.vision.transforms.color import BrightnessTransform as BrightnessTransform
from paddle_jax.vision.transforms.geometry import CenterCrop as CenterCrop
from paddle_jax.vision.transforms.color import ColorJitter as ColorJitter
from paddle_jax.vision.transforms.base import Compose as Compose
from paddle_jax.vision.transforms.color import ContrastTransform as ContrastTransform
from paddle_jax.vision.transforms.color import Grayscale as Grayscale
from paddle_jax.vision.transforms.color import HueTransform as HueTransform
from paddle_jax.vision.transforms.base import Normalize as Normalize
from paddle_jax.vision.transforms.geometry import Pad as Pad
from paddle_jax.vision.transforms.geometry import RandomAffine as RandomAffine
from paddle_jax.vision.transforms.geometry import RandomCrop as RandomCrop
from paddle_jax.vision.transforms.color import RandomErasing as RandomErasing
from paddle_jax.vision.transforms.geometry import RandomHorizontalFlip as RandomHorizontalFlip
from paddle_jax.vision.transforms.geometry import RandomPerspective as RandomPerspective
from paddle_jax.vision.transforms.geometry import RandomResizedCrop as RandomResizedCrop
from paddle_jax.vision.transforms.geometry import RandomRotation as RandomRotation
from paddle_jax.vision.transforms.geometry import RandomVerticalFlip as RandomVerticalFlip
from paddle_jax.vision.transforms.geometry import Resize as Resize
from paddle_jax.vision.transforms.color import SaturationTransform as SaturationTransform
from paddle_jax.vision.transforms.base import ToTensor as ToTensor
from paddle_jax.vision.transforms.base import Transpose as Transpose
from paddle_jax.vision.transforms.functional import adjust_brightness as adjust_brightness
from paddle_jax.vision.transforms.functional import adjust_contrast as adjust_contrast
from paddle_jax.vision.transforms.functional import adjust_hue as adjust_hue
from paddle_jax.vision.transforms.functional import affine as affine
from paddle_jax.vision.transforms.functional import center_crop as center_crop
from paddle_jax.vision.transforms.functional import crop as crop
from paddle_jax.vision.transforms.functional import erase as erase
from paddle_jax.vision.transforms.functional import hflip as hflip
from paddle_jax.vision.transforms.functional import normalize as normalize
from paddle_jax.vision.transforms.functional import pad as pad
from paddle_jax.vision.transforms.functional import perspective as perspective
from paddle_jax.vision.transforms.functional import resize as resize
from paddle_jax.vision.transforms.functional import rotate as rotate
from paddle_jax.vision.transforms.functional import to_grayscale as to_grayscale
from paddle_jax.vision.transforms.functional import to_tensor as to_tensor
from paddle_jax.vision.transforms.functional import vflip as vflip
