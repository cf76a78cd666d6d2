# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.authoring.args import IntLike
from paddle_jax._core.authoring.args import Name
from paddle_jax._core.base.dtype import DTypeLike
from paddle_jax._core.base.hints import Hint
from paddle_jax._core.engine.tensor import Tensor
from typing import Any
from typing import overload

from . import activation as activation
from . import activation_forms as activation_forms
from . import adaptive_pooling as adaptive_pooling
from . import cells as cells
from . import common as common
from . import conv as conv
from . import conv_bands as conv_bands
from . import conv_columns as conv_columns
from . import conv_geometry as conv_geometry
from . import conv_lowering as conv_lowering
from . import conv_numpy as conv_numpy
from . import conv_products as conv_products
from . import decoding as decoding
from . import distance as distance
from . import experts as experts
from . import extension as extension
from . import flash_attention as flash_attention
from . import formulas as formulas
from . import input as input
from . import layout as layout
from . import long_attention as long_attention
from . import loss as loss
from . import maxima_numpy as maxima_numpy
from . import namespaces as namespaces
from . import norm as norm
from . import norm_numpy as norm_numpy
from . import pooling as pooling
from . import recurrence as recurrence
from . import recurrence_forms as recurrence_forms
from . import resize as resize
from . import row_sums as row_sums
from . import sdpa as sdpa
from . import separable_numpy as separable_numpy
from . import sparse_gradient as sparse_gradient
from . import vision as vision
from . import windows_numpy as windows_numpy
from paddle_jax.nn.functional.loss import adaptive_log_softmax_with_loss as adaptive_log_softmax_with_loss
from paddle_jax.nn.functional.loss import binary_cross_entropy as binary_cross_entropy
from paddle_jax.nn.functional.loss import binary_cross_entropy_with_logits as binary_cross_entropy_with_logits
from paddle_jax.nn.functional.loss import cosine_embedding_loss as cosine_embedding_loss
from paddle_jax.nn.functional.loss import cross_entropy as cross_entropy
from paddle_jax.nn.functional.loss import ctc_loss as ctc_loss
from paddle_jax.tensor.creation.matrices import diag_embed as diag_embed
from paddle_jax.nn.functional.loss import dice_loss as dice_loss
from paddle_jax.nn.functional.dropout import dropout1d as dropout1d
from paddle_jax.nn.functional.flash_attention import flash_attention_v3_varlen as flash_attention_v3_varlen
from paddle_jax.nn.functional.flash_attention import flash_attn_qkvpacked as flash_attn_qkvpacked
from paddle_jax.nn.functional.flash_attention import flash_attn_varlen_qkvpacked as flash_attn_varlen_qkvpacked
from paddle_jax.nn.functional.flash_attention import flashmask_attention as flashmask_attention
from paddle_jax.nn.functional.extension import gather_tree as gather_tree
from paddle_jax.nn.functional.loss import gaussian_nll_loss as gaussian_nll_loss
from paddle_jax.nn.functional.loss import hinge_embedding_loss as hinge_embedding_loss
from paddle_jax.nn.functional.loss import hsigmoid_loss as hsigmoid_loss
from paddle_jax.nn.functional.loss import kl_div as kl_div
from paddle_jax.nn.functional.loss import l1_loss as l1_loss
from paddle_jax.nn.functional.loss import log_loss as log_loss
from paddle_jax.nn.functional.loss import margin_cross_entropy as margin_cross_entropy
from paddle_jax.nn.functional.loss import margin_ranking_loss as margin_ranking_loss
from paddle_jax.nn.functional.experts import moe_permute as moe_permute
from paddle_jax.nn.functional.experts import moe_unpermute as moe_unpermute
from paddle_jax.nn.functional.loss import mse_loss as mse_loss
from paddle_jax.nn.functional.loss import multi_label_margin_loss as multi_label_margin_loss
from paddle_jax.nn.functional.loss import multi_label_soft_margin_loss as multi_label_soft_margin_loss
from paddle_jax.nn.functional.loss import multi_margin_loss as multi_margin_loss
from paddle_jax.nn.functional.loss import nll_loss as nll_loss
from paddle_jax.nn.functional.loss.classification import npair_loss as npair_loss
from paddle_jax.nn.functional.loss import poisson_nll_loss as poisson_nll_loss
from paddle_jax.nn.functional.norm import rms_norm as rms_norm
from paddle_jax.nn.functional.loss import rnnt_loss as rnnt_loss
from paddle_jax.nn.functional.sdpa import scaled_dot_product_attention as scaled_dot_product_attention
from paddle_jax.tensor import sigmoid as sigmoid
from paddle_jax.nn.functional.loss import sigmoid_focal_loss as sigmoid_focal_loss
from paddle_jax.nn.functional.loss import smooth_l1_loss as smooth_l1_loss
from paddle_jax.nn.functional.loss import soft_margin_loss as soft_margin_loss
from paddle_jax.nn.functional.loss import softmax_with_cross_entropy as softmax_with_cross_entropy
from paddle_jax.nn.functional.sdpa import sparse_attention as sparse_attention
from paddle_jax.nn.functional.loss import square_error_cost as square_error_cost
from paddle_jax.incubate.nn.functional import swiglu as swiglu
from paddle_jax.tensor import tanh as tanh
from paddle_jax.tensor import tanh_ as tanh_
from paddle_jax.nn.functional.loss import triplet_margin_loss as triplet_margin_loss
from paddle_jax.nn.functional.loss import triplet_margin_with_distance_loss as triplet_margin_with_distance_loss

def adaptive_avg_pool1d(x: Tensor, output_size: Any, name: Name = None) -> Tensor:
    """Means over windows that give `output_size`."""
def adaptive_avg_pool2d(x: Tensor, output_size: Any, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """Means over windows that give `output_size`. None keeps an axis as it is."""
def adaptive_avg_pool3d(x: Tensor, output_size: Any, data_format: str = 'NCDHW', name: Name = None) -> Tensor:
    """Means over windows that give `output_size`. None keeps an axis as it is."""
def adaptive_max_pool1d(x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None, *, return_indices: bool = False) -> Any:
    """Maxima over windows that give `output_size`."""
def adaptive_max_pool2d(x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None, *, return_indices: bool = False) -> Any:
    """Maxima over windows that give `output_size`."""
def adaptive_max_pool3d(x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None, *, return_indices: bool = False) -> Any:
    """Maxima over windows that give `output_size`."""
@overload
def affine_grid(theta: Tensor, out_shape: Any, align_corners: bool = True, name: Name = None) -> Tensor:
    """The grid with which `grid_sample` applies a batch of affine maps."""
@overload
def affine_grid(theta: Tensor, *, size: Any, align_corners: bool = True, name: Name = None) -> Tensor: ...
def alpha_dropout(x: Tensor, p: float = 0.5, training: bool = True, name: Name = None) -> Tensor:
    """Dropout that keeps the mean and the variance of `selu` activations."""
def avg_pool1d(x: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, exclusive: bool = True, ceil_mode: bool = False, name: Name = None) -> Tensor:
    """The mean of each window. `exclusive` leaves the padding out of the count."""
def avg_pool2d(x: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, ceil_mode: bool = False, exclusive: bool = True, divisor_override: float | None = None, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """The mean of each window. `exclusive` leaves the padding out of the count."""
def avg_pool3d(x: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, ceil_mode: bool = False, exclusive: bool = True, divisor_override: float | None = None, data_format: str = 'NCDHW', name: Name = None) -> Tensor:
    """The mean of each window. `exclusive` leaves the padding out of the count."""
def batch_norm(x: Tensor, running_mean: Tensor, running_var: Tensor, weight: Tensor | None = None, bias: Tensor | None = None, training: bool = False, momentum: float = 0.9, epsilon: float = 1e-05, data_format: str = 'NCHW', use_global_stats: bool | None = None, name: Name = None, *, eps: float = 1e-05) -> Tensor:
    """Normalise each channel. In training, `momentum` is the share that the old statistics keep."""
@overload
def bilinear(x1: Tensor, x2: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None) -> Tensor:
    """`x1 @ weight[k] @ x2 + bias[k]` for each output k."""
@overload
def bilinear(*, input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None) -> Tensor: ...
def celu(x: Tensor, alpha: float = 1.0, name: Any = None) -> Tensor:
    """x where it is positive, and `alpha * (exp(x / alpha) - 1)` elsewhere."""
def channel_shuffle(x: Tensor, groups: int, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """Interleave groups of channels."""
@overload
def class_center_sample(label: Tensor, num_classes: int, num_samples: int, group: Any = None) -> tuple[Tensor, Tensor]:
    """The labels as positions among sampled classes, and those: all in `label`, then others."""
@overload
def class_center_sample(*, target: Tensor, num_classes: int, num_samples: int, group: Any = None) -> tuple[Tensor, Tensor]: ...
def conv1d(x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int = 1, data_format: str = 'NCL', name: Name = None) -> Tensor:
    """Cross-correlation with a filter of shape [out, in / groups, *window]."""
def conv1d_transpose(x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Any = 1, padding: Any = 0, output_padding: Any = 0, groups: int = 1, dilation: Any = 1, output_size: Any = None, data_format: str = 'NCL', name: Name = None) -> Tensor:
    """The gradient of `conv1d` by its input. The filter is [in, out / groups, width]."""
def conv2d(x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int = 1, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """Cross-correlation with a filter of shape [out, in / groups, *window]."""
def conv2d_transpose(x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Any = 1, padding: Any = 0, output_padding: Any = 0, dilation: Any = 1, groups: int = 1, output_size: Any = None, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """The gradient of `conv2d` by its input. The filter is [in, out / groups, *window]."""
def conv3d(x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int = 1, data_format: str = 'NCDHW', name: Name = None) -> Tensor:
    """Cross-correlation with a filter of shape [out, in / groups, *window]."""
def conv3d_transpose(x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Any = 1, padding: Any = 0, output_padding: Any = 0, groups: int = 1, dilation: Any = 1, output_size: Any = None, data_format: str = 'NCDHW', name: Name = None) -> Tensor:
    """The gradient of `conv3d` by its input. The filter is [in, out / groups, *window]."""
def cosine_similarity(x1: Tensor, x2: Tensor, axis: int = 1, eps: float = 1e-08, *, dim: int = 1, dims: int = 1) -> Tensor:
    """The cosine of the angle between vectors along an axis."""
def dropout(x: Tensor, p: float = 0.5, axis: Any = None, training: bool = True, inplace: bool = False, mode: str = 'upscale_in_train', name: Name = None, *, dim: Any = None, dims: Any = None) -> Tensor:
    """Zero each element with probability `p`. With `axis`, the mask varies only along those."""
def dropout2d(x: Tensor, p: float = 0.5, training: bool = True, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """Zero whole channels of images."""
def dropout3d(x: Tensor, p: float = 0.5, training: bool = True, data_format: str = 'NCDHW', name: Name = None) -> Tensor:
    """Zero whole channels of volumes."""
def elu(x: Tensor, alpha: float = 1.0, name: Any = None) -> Tensor:
    """x where it is positive, and `alpha * (exp(x) - 1)` elsewhere."""
def elu_(x: Tensor, alpha: float = 1.0, name: Any = None) -> Tensor:
    """`elu`, written to its first argument."""
def embedding(x: Tensor, weight: Tensor, padding_idx: int | None = None, max_norm: float | None = None, norm_type: float = 2.0, sparse: bool = False, scale_grad_by_freq: bool = False, name: Name = None) -> Tensor:
    """The rows of `weight` for some ids."""
def feature_alpha_dropout(x: Tensor, p: float = 0.5, training: bool = True, name: Name = None) -> Tensor:
    """`alpha_dropout` of whole channels."""
@overload
def fold(x: Tensor, output_sizes: Any, kernel_sizes: Any, strides: Any = 1, paddings: Any = 0, dilations: Any = 1, name: Name = None, *, stride: Any = 1, padding: Any = 0, dilation: Any = 1) -> Tensor:
    """Add columns back into images; the transpose of `unfold`."""
@overload
def fold(x: Tensor, *, output_size: Any, kernel_size: Any, strides: Any = 1, paddings: Any = 0, dilations: Any = 1, name: Name = None, stride: Any = 1, padding: Any = 0, dilation: Any = 1) -> Tensor: ...
def fractional_max_pool2d(x: Tensor, output_size: Any, kernel_size: Any = None, random_u: float | None = None, return_mask: bool = False, name: Name = None, *, return_indices: bool = False) -> Any:
    """Maxima over pseudo-random windows that give `output_size`."""
def fractional_max_pool3d(x: Tensor, output_size: Any, kernel_size: Any = None, random_u: float | None = None, return_mask: bool = False, name: Name = None, *, return_indices: bool = False) -> Any:
    """Maxima over pseudo-random windows that give `output_size`."""
def gelu(x: Tensor, approximate: bool | str = False, name: Any = None) -> Tensor:
    """x times the normal distribution function of x, or its tanh approximation."""
def glu(x: Tensor, axis: int = -1, name: Any = None) -> Tensor:
    """The first half of an axis times the sigmoid of the second."""
def grid_sample(x: Tensor, grid: Tensor, mode: str = 'bilinear', padding_mode: str = 'zeros', align_corners: bool = True, name: Name = None) -> Tensor:
    """Images or volumes at the points (x, y[, z]) of a grid, which spans them from -1 to 1."""
@overload
def group_norm(x: Tensor, num_groups: int, epsilon: float = 1e-05, weight: Tensor | None = None, bias: Tensor | None = None, data_format: str = 'NCHW', name: Name = None, *, eps: float = 1e-05) -> Tensor:
    """Normalise each sample over groups of channels."""
@overload
def group_norm(*args: Any, **kwargs: Any) -> Tensor: ...
@overload
def gumbel_softmax(x: Tensor, temperature: float = 1.0, hard: bool = False, axis: int = -1, name: Name = None, *, dim: int = -1, dims: int = -1, tau: float = 1.0) -> Tensor:
    """A differentiable sample of a category. A `hard` one is one-hot, with the soft gradient."""
@overload
def gumbel_softmax(*, logits: Tensor, temperature: float = 1.0, hard: bool = False, axis: int = -1, name: Name = None, dim: int = -1, dims: int = -1, tau: float = 1.0) -> Tensor: ...
def hardshrink(x: Tensor, threshold: float = 0.5, name: Any = None, *, lambd: float = 0.5) -> Tensor:
    """x, or 0 where |x| is within the threshold."""
def hardsigmoid(x: Tensor, slope: float = 0.1666667, offset: float = 0.5, name: Any = None) -> Tensor:
    """`slope * x + offset` within [0, 1]."""
def hardswish(x: Tensor, name: Any = None) -> Tensor:
    """x * relu6(x + 3) / 6."""
def hardtanh(x: Tensor, min: float = -1.0, max: float = 1.0, name: Any = None, *, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    """x within [min, max]."""
def hardtanh_(x: Tensor, min: float = -1.0, max: float = 1.0, name: Any = None, *, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    """`hardtanh`, written to its first argument."""
def instance_norm(x: Tensor, running_mean: Hint[Tensor | None] = None, running_var: Hint[Tensor | None] = None, weight: Tensor | None = None, bias: Tensor | None = None, use_input_stats: Hint[bool] = True, momentum: Hint[float] = 0.9, eps: float = 1e-05, data_format: Hint[str] = 'NCHW', name: Name = None) -> Tensor:
    """Normalise each channel of each sample. As in Paddle, only the input's statistics are used."""
@overload
def interpolate(x: Tensor, size: Any = None, scale_factor: Any = None, mode: str = 'nearest', align_corners: bool = False, align_mode: int = 0, data_format: str | None = None, recompute_scale_factor: bool | None = None, antialias: bool = False, name: Name = None) -> Tensor:
    """Resize the spatial axes, to `size` or by `scale_factor`."""
@overload
def interpolate(*args: Any, **kwargs: Any) -> Tensor: ...
@overload
def label_smooth(label: Tensor, prior_dist: Tensor | None = None, epsilon: float = 0.1, name: Name = None, *, eps: float = 0.1) -> Tensor:
    """Mix one-hot labels with a prior, which is uniform by default."""
@overload
def label_smooth(*, target: Tensor, prior_dist: Tensor | None = None, epsilon: float = 0.1, name: Name = None, eps: float = 0.1) -> Tensor: ...
def layer_norm(x: Tensor, normalized_shape: Any, weight: Tensor | None = None, bias: Tensor | None = None, epsilon: float = 1e-05, name: Name = None, *, eps: float = 1e-05) -> Tensor:
    """Normalise over the last axes."""
def leaky_relu(x: Tensor, negative_slope: float = 0.01, name: Any = None) -> Tensor:
    """x where it is positive, and `negative_slope * x` elsewhere."""
def leaky_relu_(x: Tensor, negative_slope: float = 0.01, name: Any = None) -> Tensor:
    """`leaky_relu`, written to its first argument."""
def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None) -> Tensor:
    """`x @ weight + bias`. The weight is [in, out]."""
def local_response_norm(x: Tensor, size: int, alpha: float = 0.0001, beta: float = 0.75, k: float = 1.0, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """x / (k + alpha * mean of squares over `size` channels) ** beta."""
def log_sigmoid(x: Tensor, name: Any = None) -> Tensor:
    """log(sigmoid(x))."""
def log_softmax(x: Tensor, axis: int = -1, dtype: DTypeLike | None = None, name: Name = None, *, out: Any = None, dim: int = -1, dims: int = -1) -> Tensor:
    """log(softmax(x)), without overflow."""
def lp_pool1d(x: Tensor, norm_type: float, kernel_size: Any, stride: Any = None, padding: Any = 0, ceil_mode: bool = False, data_format: str = 'NCL', name: Name = None) -> Tensor:
    """`sum(x ** p) ** (1 / p)` over each window."""
def lp_pool2d(x: Tensor, norm_type: float, kernel_size: Any, stride: Any = None, padding: Any = 0, ceil_mode: bool = False, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """`sum(x ** p) ** (1 / p)` over each window."""
def max_pool1d(x: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, return_mask: bool = False, ceil_mode: bool = False, name: Name = None, *, return_indices: bool = False) -> Any:
    """The largest of each window and, with `return_mask`, its flat position in the input."""
def max_pool2d(x: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, return_mask: bool = False, ceil_mode: bool = False, data_format: str = 'NCHW', name: Name = None, *, return_indices: bool = False) -> Any:
    """The largest of each window and, with `return_mask`, its flat position in the input."""
def max_pool3d(x: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, return_mask: bool = False, ceil_mode: bool = False, data_format: str = 'NCDHW', name: Name = None, *, return_indices: bool = False) -> Any:
    """The largest of each window and, with `return_mask`, its flat position in the input."""
def max_unpool1d(x: Tensor, indices: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, data_format: str = 'NCL', output_size: Any = None, name: Name = None) -> Tensor:
    """Put pooled values back at their positions, among zeros."""
def max_unpool2d(x: Tensor, indices: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, data_format: str = 'NCHW', output_size: Any = None, name: Name = None) -> Tensor:
    """Put pooled values back at their positions, among zeros."""
def max_unpool3d(x: Tensor, indices: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, data_format: str = 'NCDHW', output_size: Any = None, name: Name = None) -> Tensor:
    """Put pooled values back at their positions, among zeros."""
def maxout(x: Tensor, groups: int, axis: int = 1, name: Any = None) -> Tensor:
    """The largest of each `groups` neighbouring channels."""
def mish(x: Tensor, name: Any = None) -> Tensor:
    """x * tanh(softplus(x))."""
def normalize(x: Tensor, p: float = 2, axis: int = 1, epsilon: float = 1e-12, out: Tensor | None = None, name: Name = None, *, dim: int = 1, dims: int = 1, eps: float = 1e-12) -> Tensor:
    """Vectors along an axis, divided by their p-norm."""
@overload
def one_hot(x: Tensor, num_classes: int = -1, name: Name = None) -> Tensor:
    """Classes as float32 rows with a single 1. -1 means one more than the largest class."""
@overload
def one_hot(*, tensor: Tensor, num_classes: int = -1, name: Name = None) -> Tensor: ...
def pad(x: Tensor, pad: Any, mode: str = 'constant', value: float = 0.0, data_format: str | None = None, pad_from_left_axis: bool = True, name: Name = None) -> Tensor:
    """Pad by (before, after) pairs, which start at the last spatial axis."""
@overload
def pairwise_distance(x: Tensor, y: Tensor, p: float = 2.0, epsilon: float = 1e-06, keepdim: bool = False, name: Name = None, *, keepdims: bool = False, eps: float = 1e-06) -> Tensor:
    """The p-norm of `x - y + epsilon` over the last axis."""
@overload
def pairwise_distance(*, x1: Tensor, x2: Tensor, p: float = 2.0, epsilon: float = 1e-06, keepdim: bool = False, name: Name = None, keepdims: bool = False, eps: float = 1e-06) -> Tensor: ...
def pdist(x: Tensor, p: float = 2.0, name: Name = None) -> Tensor:
    """The distance between each pair of rows."""
def pixel_shuffle(x: Tensor, upscale_factor: int, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """Spread channels over squares of pixels."""
def pixel_unshuffle(x: Tensor, downscale_factor: int, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """Gather squares of pixels into channels."""
def prelu(x: Tensor, weight: Tensor, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """A leaky ReLU with a learnt slope, shared or for each channel."""
def relu(x: Tensor, name: Any = None) -> Tensor:
    """max(x, 0)."""
def relu6(x: Tensor, name: Any = None) -> Tensor:
    """x within [0, 6]."""
def relu_(x: Tensor, name: Any = None) -> Tensor:
    """`relu`, written to its first argument."""
def rrelu(x: Tensor, lower: float = 0.125, upper: float = 0.3333333333333333, training: bool = True, name: Name = None) -> Tensor:
    """A leaky ReLU with random slopes in training, and their mean otherwise."""
def selu(x: Tensor, scale: float = 1.0507009873554805, alpha: float = 1.6732632423543772, name: Any = None) -> Tensor:
    """`scale * elu(x, alpha)`."""
def sequence_mask(x: Tensor, maxlen: IntLike | None = None, dtype: DTypeLike = 'int64', name: Name = None) -> Tensor:
    """For each length, that many ones followed by zeros."""
def silu(x: Tensor, inplace: bool = False, name: Name = None) -> Tensor:
    """x * sigmoid(x)."""
def softmax(x: Tensor, axis: int = -1, dtype: DTypeLike | None = None, name: Name = None, *, out: Any = None, dim: int = -1, dims: int = -1) -> Tensor:
    """exp(x), scaled to sum to 1 along an axis."""
def softmax_(x: Tensor, axis: int = -1, dtype: DTypeLike | None = None, name: Name = None, *, dim: int = -1, dims: int = -1) -> Tensor:
    """`softmax`, written to its first argument."""
def softplus(x: Tensor, beta: float = 1, threshold: float = 20, name: Any = None) -> Tensor:
    """log(1 + exp(beta * x)) / beta, or x where `beta * x` is above the threshold."""
def softshrink(x: Tensor, threshold: float = 0.5, name: Any = None, *, lambd: float = 0.5) -> Tensor:
    """x moved towards 0 by the threshold."""
def softsign(x: Tensor, name: Any = None) -> Tensor:
    """x / (1 + |x|)."""
def swish(x: Tensor, name: Any = None) -> Tensor:
    """x * sigmoid(x)."""
def tanhshrink(x: Tensor, name: Any = None) -> Tensor:
    """x - tanh(x)."""
def temporal_shift(x: Tensor, seg_num: int, shift_ratio: float = 0.25, name: Name = None, data_format: str = 'NCHW') -> Tensor:
    """Take some channels from the frame before, and as many from the frame after."""
def thresholded_relu(x: Tensor, threshold: float = 1.0, value: float = 0.0, name: Any = None) -> Tensor:
    """x where it is above the threshold, and `value` elsewhere."""
def thresholded_relu_(x: Tensor, threshold: float = 1.0, value: float = 0.0, name: Any = None) -> Tensor:
    """`thresholded_relu`, written to its first argument."""
@overload
def unfold(x: Tensor, kernel_sizes: Any, strides: Any = 1, paddings: Any = 0, dilations: Any = 1, name: Name = None, *, stride: Any = 1, padding: Any = 0, dilation: Any = 1) -> Tensor:
    """The windows of images as columns: [batch, channels * window, positions]."""
@overload
def unfold(x: Tensor, *, kernel_size: Any, strides: Any = 1, paddings: Any = 0, dilations: Any = 1, name: Name = None, stride: Any = 1, padding: Any = 0, dilation: Any = 1) -> Tensor: ...
def upsample(x: Tensor, size: Any = None, scale_factor: Any = None, mode: str = 'nearest', align_corners: bool = False, align_mode: int = 0, data_format: str | None = None, name: Name = None) -> Tensor:
    """`interpolate`."""
def zeropad2d(x: Tensor, padding: Any, data_format: str = 'NCHW', name: Name = None) -> Tensor:
    """Pad images with zeros: [left, right, top, bottom]."""
conv_transpose1d = conv1d_transpose
conv_transpose2d = conv2d_transpose
conv_transpose3d = conv3d_transpose
logsigmoid = log_sigmoid
