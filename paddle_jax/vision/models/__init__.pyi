# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from typing import Any
from typing import overload

from . import densenet as densenet
from . import inceptionv3 as inceptionv3
from . import lenet as lenet
from . import mobilenetv1 as mobilenetv1
from . import mobilenetv2 as mobilenetv2
from . import mobilenetv3 as mobilenetv3
from . import parts as parts
from . import resnet as resnet
from . import shufflenetv2 as shufflenetv2
from . import squeezenet as squeezenet
from . import vgg as vgg
from paddle_jax.vision.models.alexnet import AlexNet as AlexNet
from paddle_jax.vision.models.densenet import DenseNet as DenseNet
from paddle_jax.vision.models.googlenet import GoogLeNet as GoogLeNet
from paddle_jax.vision.models.inceptionv3 import InceptionV3 as InceptionV3
from paddle_jax.vision.models.lenet import LeNet as LeNet
from paddle_jax.vision.models.mobilenetv1 import MobileNetV1 as MobileNetV1
from paddle_jax.vision.models.mobilenetv2 import MobileNetV2 as MobileNetV2
from paddle_jax.vision.models.mobilenetv3 import MobileNetV3Large as MobileNetV3Large
from paddle_jax.vision.models.mobilenetv3 import MobileNetV3Small as MobileNetV3Small
from paddle_jax.vision.models.resnet import ResNet as ResNet
from paddle_jax.vision.models.shufflenetv2 import ShuffleNetV2 as ShuffleNetV2
from paddle_jax.vision.models.squeezenet import SqueezeNet as SqueezeNet
from paddle_jax.vision.models.vgg import VGG as VGG
from paddle_jax.vision.models.mobilenetv1 import mobilenet_v1 as mobilenet_v1
from paddle_jax.vision.models.mobilenetv2 import mobilenet_v2 as mobilenet_v2
from paddle_jax.vision.models.mobilenetv3 import mobilenet_v3_large as mobilenet_v3_large
from paddle_jax.vision.models.mobilenetv3 import mobilenet_v3_small as mobilenet_v3_small

def alexnet(pretrained: bool = False, **kwargs: Any) -> Any:
    """A AlexNet; `pretrained` downloads Paddle's ImageNet weights."""
def densenet121(pretrained: bool = False, **kwargs: Any) -> Any:
    """A DenseNet; `pretrained` downloads Paddle's ImageNet weights."""
def densenet161(pretrained: bool = False, **kwargs: Any) -> Any:
    """A DenseNet; `pretrained` downloads Paddle's ImageNet weights."""
def densenet169(pretrained: bool = False, **kwargs: Any) -> Any:
    """A DenseNet; `pretrained` downloads Paddle's ImageNet weights."""
def densenet201(pretrained: bool = False, **kwargs: Any) -> Any:
    """A DenseNet; `pretrained` downloads Paddle's ImageNet weights."""
def densenet264(pretrained: bool = False, **kwargs: Any) -> Any:
    """A DenseNet; `pretrained` downloads Paddle's ImageNet weights."""
def googlenet(pretrained: bool = False, **kwargs: Any) -> Any:
    """A GoogLeNet; `pretrained` downloads Paddle's ImageNet weights."""
def inception_v3(pretrained: bool = False, **kwargs: Any) -> Any:
    """A InceptionV3; `pretrained` downloads Paddle's ImageNet weights."""
def resnet101(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnet152(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnet18(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnet34(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnet50(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnext101_32x4d(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnext101_64x4d(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnext152_32x4d(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnext152_64x4d(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnext50_32x4d(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def resnext50_64x4d(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def shufflenet_v2_swish(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ShuffleNetV2; `pretrained` downloads Paddle's ImageNet weights."""
def shufflenet_v2_x0_25(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ShuffleNetV2; `pretrained` downloads Paddle's ImageNet weights."""
def shufflenet_v2_x0_33(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ShuffleNetV2; `pretrained` downloads Paddle's ImageNet weights."""
def shufflenet_v2_x0_5(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ShuffleNetV2; `pretrained` downloads Paddle's ImageNet weights."""
def shufflenet_v2_x1_0(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ShuffleNetV2; `pretrained` downloads Paddle's ImageNet weights."""
def shufflenet_v2_x1_5(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ShuffleNetV2; `pretrained` downloads Paddle's ImageNet weights."""
def shufflenet_v2_x2_0(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ShuffleNetV2; `pretrained` downloads Paddle's ImageNet weights."""
def squeezenet1_0(pretrained: bool = False, **kwargs: Any) -> Any:
    """A SqueezeNet; `pretrained` downloads Paddle's ImageNet weights."""
def squeezenet1_1(pretrained: bool = False, **kwargs: Any) -> Any:
    """A SqueezeNet; `pretrained` downloads Paddle's ImageNet weights."""
def vgg11(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> Any:
    """A VGG; `pretrained` downloads Paddle's ImageNet weights."""
def vgg13(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> Any:
    """A VGG; `pretrained` downloads Paddle's ImageNet weights."""
def vgg16(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> Any:
    """A VGG; `pretrained` downloads Paddle's ImageNet weights."""
def vgg19(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> Any:
    """A VGG; `pretrained` downloads Paddle's ImageNet weights."""
def wide_resnet101_2(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
def wide_resnet50_2(pretrained: bool = False, **kwargs: Any) -> Any:
    """A ResNet; `pretrained` downloads Paddle's ImageNet weights."""
