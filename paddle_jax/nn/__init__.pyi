# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax.nn.layer import AdaptiveAvgPool1D as _AdaptiveAvgPool1D
from paddle_jax.nn.layer import AdaptiveAvgPool2D as _AdaptiveAvgPool2D
from paddle_jax.nn.layer import AdaptiveAvgPool3D as _AdaptiveAvgPool3D
from paddle_jax.nn.layer import AdaptiveMaxPool1D as _AdaptiveMaxPool1D
from paddle_jax.nn.layer import AdaptiveMaxPool2D as _AdaptiveMaxPool2D
from paddle_jax.nn.layer import AdaptiveMaxPool3D as _AdaptiveMaxPool3D
from paddle_jax.nn.layer import AvgPool1D as _AvgPool1D
from paddle_jax.nn.layer import AvgPool2D as _AvgPool2D
from paddle_jax.nn.layer import AvgPool3D as _AvgPool3D
from paddle_jax.nn.layer import CircularPad1D as _CircularPad1D
from paddle_jax.nn.layer import CircularPad2D as _CircularPad2D
from paddle_jax.nn.layer import CircularPad3D as _CircularPad3D
from paddle_jax.nn.layer import ConstantPad1D as _ConstantPad1D
from paddle_jax.nn.layer import ConstantPad2D as _ConstantPad2D
from paddle_jax.nn.layer import ConstantPad3D as _ConstantPad3D
from paddle_jax.nn.layer import Conv1D as _Conv1D
from paddle_jax.nn.layer import Conv1DTranspose as _Conv1DTranspose
from paddle_jax.nn.layer import Conv2D as _Conv2D
from paddle_jax.nn.layer import Conv2DTranspose as _Conv2DTranspose
from paddle_jax.nn.layer import Conv3D as _Conv3D
from paddle_jax.nn.layer import Conv3DTranspose as _Conv3DTranspose
from paddle_jax.nn.layer import Dropout2D as _Dropout2D
from paddle_jax.nn.layer import Dropout3D as _Dropout3D
from paddle_jax.nn.layer import FractionalMaxPool2D as _FractionalMaxPool2D
from paddle_jax.nn.layer import FractionalMaxPool3D as _FractionalMaxPool3D
from paddle_jax.nn.layer import LPPool1D as _LPPool1D
from paddle_jax.nn.layer import LPPool2D as _LPPool2D
from paddle_jax.nn.layer import MaxPool1D as _MaxPool1D
from paddle_jax.nn.layer import MaxPool2D as _MaxPool2D
from paddle_jax.nn.layer import MaxPool3D as _MaxPool3D
from paddle_jax.nn.layer import MaxUnPool1D as _MaxUnPool1D
from paddle_jax.nn.layer import MaxUnPool2D as _MaxUnPool2D
from paddle_jax.nn.layer import MaxUnPool3D as _MaxUnPool3D
from paddle_jax.nn.layer import Pad1D as _Pad1D
from paddle_jax.nn.layer import Pad2D as _Pad2D
from paddle_jax.nn.layer import Pad3D as _Pad3D
from paddle_jax.nn.layer import ReflectionPad1D as _ReflectionPad1D
from paddle_jax.nn.layer import ReflectionPad2D as _ReflectionPad2D
from paddle_jax.nn.layer import ReflectionPad3D as _ReflectionPad3D
from paddle_jax.nn.layer import ReplicationPad1D as _ReplicationPad1D
from paddle_jax.nn.layer import ReplicationPad2D as _ReplicationPad2D
from paddle_jax.nn.layer import ReplicationPad3D as _ReplicationPad3D
from paddle_jax.nn.layer import Silu as _Silu
from paddle_jax.nn.layer import SmoothL1Loss as _SmoothL1Loss
from paddle_jax.nn.layer import UpsamplingBilinear2D as _UpsamplingBilinear2D
from paddle_jax.nn.layer import UpsamplingNearest2D as _UpsamplingNearest2D
from paddle_jax.nn.layer import ZeroPad1D as _ZeroPad1D
from paddle_jax.nn.layer import ZeroPad2D as _ZeroPad2D
from paddle_jax.nn.layer import ZeroPad3D as _ZeroPad3D
from paddle_jax.nn.layer.activation import Softmax2D as _Softmax2D
from paddle_jax.nn.layer.container import LayerDict as _LayerDict
from paddle_jax.nn.layer.container import LayerList as _LayerList
from paddle_jax.nn.layer.layers import Layer as _Layer
from paddle_jax.nn.layer.norm import BatchNorm1D as _BatchNorm1D
from paddle_jax.nn.layer.norm import BatchNorm2D as _BatchNorm2D
from paddle_jax.nn.layer.norm import BatchNorm3D as _BatchNorm3D
from paddle_jax.nn.layer.norm import InstanceNorm1D as _InstanceNorm1D
from paddle_jax.nn.layer.norm import InstanceNorm2D as _InstanceNorm2D
from paddle_jax.nn.layer.norm import InstanceNorm3D as _InstanceNorm3D

from . import clip as clip
from . import decode as decode
from . import functional as functional
from . import init as init
from . import initializer as initializer
from . import layer as layer
from . import quant as quant
from . import utils as utils
from paddle_jax.nn.layer import AdaptiveAvgPool1D as AdaptiveAvgPool1D
from paddle_jax.nn.layer import AdaptiveAvgPool2D as AdaptiveAvgPool2D
from paddle_jax.nn.layer import AdaptiveAvgPool3D as AdaptiveAvgPool3D
from paddle_jax.nn.layer.loss import AdaptiveLogSoftmaxWithLoss as AdaptiveLogSoftmaxWithLoss
from paddle_jax.nn.layer import AdaptiveMaxPool1D as AdaptiveMaxPool1D
from paddle_jax.nn.layer import AdaptiveMaxPool2D as AdaptiveMaxPool2D
from paddle_jax.nn.layer import AdaptiveMaxPool3D as AdaptiveMaxPool3D
from paddle_jax.nn.layer import AlphaDropout as AlphaDropout
from paddle_jax.nn.layer import AvgPool1D as AvgPool1D
from paddle_jax.nn.layer import AvgPool2D as AvgPool2D
from paddle_jax.nn.layer import AvgPool3D as AvgPool3D
from paddle_jax.nn.layer import BCELoss as BCELoss
from paddle_jax.nn.layer import BCEWithLogitsLoss as BCEWithLogitsLoss
from paddle_jax.nn.layer.norm import BatchNorm as BatchNorm
from paddle_jax.nn.layer.norm import BatchNorm1D as BatchNorm1D
from paddle_jax.nn.layer.norm import BatchNorm2D as BatchNorm2D
from paddle_jax.nn.layer.norm import BatchNorm3D as BatchNorm3D
from paddle_jax.nn.decode import BeamSearchDecoder as BeamSearchDecoder
from paddle_jax.nn.layer.rnn import BiRNN as BiRNN
from paddle_jax.nn.layer.common import Bilinear as Bilinear
from paddle_jax.nn.layer import CELU as CELU
from paddle_jax.nn.layer import CTCLoss as CTCLoss
from paddle_jax.nn.layer import ChannelShuffle as ChannelShuffle
from paddle_jax.nn.layer import CircularPad1D as CircularPad1D
from paddle_jax.nn.layer import CircularPad2D as CircularPad2D
from paddle_jax.nn.layer import CircularPad3D as CircularPad3D
from paddle_jax.nn.clip import ClipGradByGlobalNorm as ClipGradByGlobalNorm
from paddle_jax.nn.clip import ClipGradByNorm as ClipGradByNorm
from paddle_jax.nn.clip import ClipGradByValue as ClipGradByValue
from paddle_jax.nn.layer import ConstantPad1D as ConstantPad1D
from paddle_jax.nn.layer import ConstantPad2D as ConstantPad2D
from paddle_jax.nn.layer import ConstantPad3D as ConstantPad3D
from paddle_jax.nn.layer import Conv1D as Conv1D
from paddle_jax.nn.layer import Conv1DTranspose as Conv1DTranspose
from paddle_jax.nn.layer import Conv2D as Conv2D
from paddle_jax.nn.layer import Conv2DTranspose as Conv2DTranspose
from paddle_jax.nn.layer import Conv3D as Conv3D
from paddle_jax.nn.layer import Conv3DTranspose as Conv3DTranspose
from paddle_jax.nn.layer import CosineEmbeddingLoss as CosineEmbeddingLoss
from paddle_jax.nn.layer import CosineSimilarity as CosineSimilarity
from paddle_jax.nn.layer import CrossEntropyLoss as CrossEntropyLoss
from paddle_jax.nn.layer import Dropout as Dropout
from paddle_jax.nn.layer import Dropout2D as Dropout2D
from paddle_jax.nn.layer import Dropout3D as Dropout3D
from paddle_jax.nn.layer import ELU as ELU
from paddle_jax.nn.layer.common import Embedding as Embedding
from paddle_jax.nn.layer import FeatureAlphaDropout as FeatureAlphaDropout
from paddle_jax.nn.layer import Flatten as Flatten
from paddle_jax.nn.layer import Fold as Fold
from paddle_jax.nn.layer import FractionalMaxPool2D as FractionalMaxPool2D
from paddle_jax.nn.layer import FractionalMaxPool3D as FractionalMaxPool3D
from paddle_jax.nn.layer import GELU as GELU
from paddle_jax.nn.layer import GLU as GLU
from paddle_jax.nn.layer.rnn import GRU as GRU
from paddle_jax.nn.layer.rnn_cells import GRUCell as GRUCell
from paddle_jax.nn.layer import GaussianNLLLoss as GaussianNLLLoss
from paddle_jax.nn.layer.norm import GroupNorm as GroupNorm
from paddle_jax.nn.layer.loss import HSigmoidLoss as HSigmoidLoss
from paddle_jax.nn.layer import Hardshrink as Hardshrink
from paddle_jax.nn.layer import Hardsigmoid as Hardsigmoid
from paddle_jax.nn.layer import Hardswish as Hardswish
from paddle_jax.nn.layer import Hardtanh as Hardtanh
from paddle_jax.nn.layer import HingeEmbeddingLoss as HingeEmbeddingLoss
from paddle_jax.nn.layer.common import Identity as Identity
from paddle_jax.nn.layer.norm import InstanceNorm1D as InstanceNorm1D
from paddle_jax.nn.layer.norm import InstanceNorm2D as InstanceNorm2D
from paddle_jax.nn.layer.norm import InstanceNorm3D as InstanceNorm3D
from paddle_jax.nn.layer import KLDivLoss as KLDivLoss
from paddle_jax.nn.layer import L1Loss as L1Loss
from paddle_jax.nn.layer import LPPool1D as LPPool1D
from paddle_jax.nn.layer import LPPool2D as LPPool2D
from paddle_jax.nn.layer.rnn import LSTM as LSTM
from paddle_jax.nn.layer.rnn_cells import LSTMCell as LSTMCell
from paddle_jax.nn.layer.layers import Layer as Layer
from paddle_jax.nn.layer.container import LayerDict as LayerDict
from paddle_jax.nn.layer.container import LayerList as LayerList
from paddle_jax.nn.layer.norm import LayerNorm as LayerNorm
from paddle_jax.nn.layer import LeakyReLU as LeakyReLU
from paddle_jax.nn.layer.common import Linear as Linear
from paddle_jax.nn.layer import LocalResponseNorm as LocalResponseNorm
from paddle_jax.nn.layer import LogSigmoid as LogSigmoid
from paddle_jax.nn.layer import LogSoftmax as LogSoftmax
from paddle_jax.nn.layer import MSELoss as MSELoss
from paddle_jax.nn.layer import MarginRankingLoss as MarginRankingLoss
from paddle_jax.nn.layer import MaxPool1D as MaxPool1D
from paddle_jax.nn.layer import MaxPool2D as MaxPool2D
from paddle_jax.nn.layer import MaxPool3D as MaxPool3D
from paddle_jax.nn.layer import MaxUnPool1D as MaxUnPool1D
from paddle_jax.nn.layer import MaxUnPool2D as MaxUnPool2D
from paddle_jax.nn.layer import MaxUnPool3D as MaxUnPool3D
from paddle_jax.nn.layer import Maxout as Maxout
from paddle_jax.nn.layer import Mish as Mish
from paddle_jax.nn.layer.transformer import MultiHeadAttention as MultiHeadAttention
from paddle_jax.nn.layer import MultiLabelMarginLoss as MultiLabelMarginLoss
from paddle_jax.nn.layer import MultiLabelSoftMarginLoss as MultiLabelSoftMarginLoss
from paddle_jax.nn.layer import MultiMarginLoss as MultiMarginLoss
from paddle_jax.nn.layer import NLLLoss as NLLLoss
from paddle_jax.nn.layer.activation import PReLU as PReLU
from paddle_jax.nn.layer import Pad1D as Pad1D
from paddle_jax.nn.layer import Pad2D as Pad2D
from paddle_jax.nn.layer import Pad3D as Pad3D
from paddle_jax.nn.layer import PairwiseDistance as PairwiseDistance
from paddle_jax.framework.parameter import Parameter as Parameter
from paddle_jax.nn.layer.container import ParameterDict as ParameterDict
from paddle_jax.nn.layer.container import ParameterList as ParameterList
from paddle_jax.nn.layer import PixelShuffle as PixelShuffle
from paddle_jax.nn.layer import PixelUnshuffle as PixelUnshuffle
from paddle_jax.nn.layer import PoissonNLLLoss as PoissonNLLLoss
from paddle_jax.nn.layer.rnn import RNN as RNN
from paddle_jax.nn.layer.rnn_cells import RNNCellBase as RNNCellBase
from paddle_jax.nn.layer import RNNTLoss as RNNTLoss
from paddle_jax.nn.layer import RReLU as RReLU
from paddle_jax.nn.layer import ReLU as ReLU
from paddle_jax.nn.layer import ReLU6 as ReLU6
from paddle_jax.nn.layer import ReflectionPad1D as ReflectionPad1D
from paddle_jax.nn.layer import ReflectionPad2D as ReflectionPad2D
from paddle_jax.nn.layer import ReflectionPad3D as ReflectionPad3D
from paddle_jax.nn.layer import ReplicationPad1D as ReplicationPad1D
from paddle_jax.nn.layer import ReplicationPad2D as ReplicationPad2D
from paddle_jax.nn.layer import ReplicationPad3D as ReplicationPad3D
from paddle_jax.nn.layer import SELU as SELU
from paddle_jax.nn.layer.container import Sequential as Sequential
from paddle_jax.nn.layer import Sigmoid as Sigmoid
from paddle_jax.nn.layer import Silu as Silu
from paddle_jax.nn.layer.rnn import SimpleRNN as SimpleRNN
from paddle_jax.nn.layer.rnn_cells import SimpleRNNCell as SimpleRNNCell
from paddle_jax.nn.layer import SmoothL1Loss as SmoothL1Loss
from paddle_jax.nn.layer import SoftMarginLoss as SoftMarginLoss
from paddle_jax.nn.layer import Softmax as Softmax
from paddle_jax.nn.layer.activation import Softmax2D as Softmax2D
from paddle_jax.nn.layer import Softplus as Softplus
from paddle_jax.nn.layer import Softshrink as Softshrink
from paddle_jax.nn.layer import Softsign as Softsign
from paddle_jax.nn.layer.norm import SpectralNorm as SpectralNorm
from paddle_jax.nn.layer import Swish as Swish
from paddle_jax.nn.layer.norm import SyncBatchNorm as SyncBatchNorm
from paddle_jax.nn.layer import Tanh as Tanh
from paddle_jax.nn.layer import Tanhshrink as Tanhshrink
from paddle_jax.nn.layer import ThresholdedReLU as ThresholdedReLU
from paddle_jax.nn.layer.transformer import Transformer as Transformer
from paddle_jax.nn.layer.transformer import TransformerDecoder as TransformerDecoder
from paddle_jax.nn.layer.transformer import TransformerDecoderLayer as TransformerDecoderLayer
from paddle_jax.nn.layer.transformer import TransformerEncoder as TransformerEncoder
from paddle_jax.nn.layer.transformer import TransformerEncoderLayer as TransformerEncoderLayer
from paddle_jax.nn.layer import TripletMarginLoss as TripletMarginLoss
from paddle_jax.nn.layer import TripletMarginWithDistanceLoss as TripletMarginWithDistanceLoss
from paddle_jax.nn.layer import Unflatten as Unflatten
from paddle_jax.nn.layer import Unfold as Unfold
from paddle_jax.nn.layer import Upsample as Upsample
from paddle_jax.nn.layer import UpsamplingBilinear2D as UpsamplingBilinear2D
from paddle_jax.nn.layer import UpsamplingNearest2D as UpsamplingNearest2D
from paddle_jax.nn.layer import ZeroPad1D as ZeroPad1D
from paddle_jax.nn.layer import ZeroPad2D as ZeroPad2D
from paddle_jax.nn.layer import ZeroPad3D as ZeroPad3D
from paddle_jax.nn.decode import dynamic_decode as dynamic_decode

AdaptiveAvgPool1d = _AdaptiveAvgPool1D
AdaptiveAvgPool2d = _AdaptiveAvgPool2D
AdaptiveAvgPool3d = _AdaptiveAvgPool3D
AdaptiveMaxPool1d = _AdaptiveMaxPool1D
AdaptiveMaxPool2d = _AdaptiveMaxPool2D
AdaptiveMaxPool3d = _AdaptiveMaxPool3D
AvgPool1d = _AvgPool1D
AvgPool2d = _AvgPool2D
AvgPool3d = _AvgPool3D
BatchNorm1d = _BatchNorm1D
BatchNorm2d = _BatchNorm2D
BatchNorm3d = _BatchNorm3D
CircularPad1d = _CircularPad1D
CircularPad2d = _CircularPad2D
CircularPad3d = _CircularPad3D
ConstantPad1d = _ConstantPad1D
ConstantPad2d = _ConstantPad2D
ConstantPad3d = _ConstantPad3D
Conv1d = _Conv1D
Conv1dTranspose = _Conv1DTranspose
Conv2d = _Conv2D
Conv2dTranspose = _Conv2DTranspose
Conv3d = _Conv3D
Conv3dTranspose = _Conv3DTranspose
ConvTranspose1d = _Conv1DTranspose
ConvTranspose2d = _Conv2DTranspose
ConvTranspose3d = _Conv3DTranspose
Dropout2d = _Dropout2D
Dropout3d = _Dropout3D
FractionalMaxPool2d = _FractionalMaxPool2D
FractionalMaxPool3d = _FractionalMaxPool3D
HuberLoss = _SmoothL1Loss
InstanceNorm1d = _InstanceNorm1D
InstanceNorm2d = _InstanceNorm2D
InstanceNorm3d = _InstanceNorm3D
LPPool1d = _LPPool1D
LPPool2d = _LPPool2D
MaxPool1d = _MaxPool1D
MaxPool2d = _MaxPool2D
MaxPool3d = _MaxPool3D
MaxUnPool1d = _MaxUnPool1D
MaxUnPool2d = _MaxUnPool2D
MaxUnPool3d = _MaxUnPool3D
MaxUnpool1d = _MaxUnPool1D
MaxUnpool2d = _MaxUnPool2D
MaxUnpool3d = _MaxUnPool3D
Module = _Layer
ModuleDict = _LayerDict
ModuleList = _LayerList
Pad1d = _Pad1D
Pad2d = _Pad2D
Pad3d = _Pad3D
ReflectionPad1d = _ReflectionPad1D
ReflectionPad2d = _ReflectionPad2D
ReflectionPad3d = _ReflectionPad3D
ReplicationPad1d = _ReplicationPad1D
ReplicationPad2d = _ReplicationPad2D
ReplicationPad3d = _ReplicationPad3D
SiLU = _Silu
Softmax2d = _Softmax2D
UpsamplingBilinear2d = _UpsamplingBilinear2D
UpsamplingNearest2d = _UpsamplingNearest2D
ZeroPad1d = _ZeroPad1D
ZeroPad2d = _ZeroPad2D
ZeroPad3d = _ZeroPad3D
