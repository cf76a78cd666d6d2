# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from builtins import bool as _bool
from builtins import float as _float
from builtins import int as _int
from paddle_jax._core.authoring.args import Name
from paddle_jax._core.base.dtype import DType
from paddle_jax._core.engine.tensor import Tensor as _Tensor
from paddle_jax.framework.random import seed as _seed
from paddle_jax.nn.functional.activation import torch_softmax
from paddle_jax.tensor import bitwise_not as _bitwise_not
from paddle_jax.tensor import bitwise_not_ as _bitwise_not_
from paddle_jax.tensor import clip as _clip
from paddle_jax.tensor import clip_ as _clip_
from paddle_jax.tensor import concat as _concat
from paddle_jax.tensor import divide as _divide
from paddle_jax.tensor import divide_ as _divide_
from paddle_jax.tensor import equal as _equal
from paddle_jax.tensor import equal_ as _equal_
from paddle_jax.tensor import expand as _expand
from paddle_jax.tensor import flip as _flip
from paddle_jax.tensor import greater_equal as _greater_equal
from paddle_jax.tensor import greater_equal_ as _greater_equal_
from paddle_jax.tensor import greater_than as _greater_than
from paddle_jax.tensor import greater_than_ as _greater_than_
from paddle_jax.tensor import inverse as _inverse
from paddle_jax.tensor import less_equal as _less_equal
from paddle_jax.tensor import less_equal_ as _less_equal_
from paddle_jax.tensor import less_than as _less_than
from paddle_jax.tensor import less_than_ as _less_than_
from paddle_jax.tensor import multiply as _multiply
from paddle_jax.tensor import multiply_ as _multiply_
from paddle_jax.tensor import neg as _neg
from paddle_jax.tensor import neg_ as _neg_
from paddle_jax.tensor import not_equal as _not_equal
from paddle_jax.tensor import not_equal_ as _not_equal_
from paddle_jax.tensor import outer as _outer
from paddle_jax.tensor import randn as _randn
from paddle_jax.tensor import remainder as _remainder
from paddle_jax.tensor import remainder_ as _remainder_
from paddle_jax.tensor import subtract as _subtract
from paddle_jax.tensor import subtract_ as _subtract_
from paddle_jax.tensor import take_along_axis as _take_along_axis
from paddle_jax.tensor import transpose as _transpose
from paddle_jax.tensor import transpose_ as _transpose_
from paddle_jax.tensor import vstack as _vstack
from typing import Any
from typing import overload
import paddle_jax
import paddle_jax.base.core as paddle_jax_base_core
import paddle_jax.distribution as paddle_jax_distribution

from . import amp as amp
from . import audio as audio
from . import autograd as autograd
from . import base as base
from . import callbacks as callbacks
from . import common_ops_import as common_ops_import
from . import compat as compat
from . import cuda as cuda
from . import dataset as dataset
from . import decomposition as decomposition
from . import device as device
from . import distributed as distributed
from . import distribution as distribution
from . import fft as fft
from . import fluid as fluid
from . import framework as framework
from . import geometric as geometric
from . import hapi as hapi
from . import hub as hub
from . import incubate as incubate
from . import inference as inference
from . import interop as interop
from . import io as io
from . import jit as jit
from . import linalg as linalg
from . import metric as metric
from . import nn as nn
from . import onnx as onnx
from . import optimizer as optimizer
from . import pir as pir
from . import pir_utils as pir_utils
from . import port as port
from . import profiler as profiler
from . import quantization as quantization
from . import reader as reader
from . import regularizer as regularizer
from . import signal as signal
from . import sparse as sparse
from . import special as special
from . import static as static
from . import tensor as tensor
from . import text as text
from . import utils as utils
from . import version as version
from . import vision as vision
from paddle_jax._core.base.place import CPUPlace as CPUPlace
from paddle_jax._core.base.place import CUDAPinnedPlace as CUDAPinnedPlace
from paddle_jax._core.base.place import CUDAPlace as CUDAPlace
from paddle_jax._core.base.place import CustomPlace as CustomPlace
from paddle_jax.distributed.parallel import DataParallel as DataParallel
from paddle_jax.device.streams import Event as Event
from paddle_jax.framework.top_level import Generator as Generator
from paddle_jax.framework.parameter import LazyGuard as LazyGuard
from paddle_jax.framework.raw_memory import MmapStorage as MmapStorage
from paddle_jax.hapi.model import Model as Model
from paddle_jax.framework.param_attr import ParamAttr as ParamAttr
from paddle_jax._core.base.size import Size as Size
from paddle_jax.device.streams import Stream as Stream
from paddle_jax._core.engine.tensor import Tensor as Tensor
from paddle_jax._core.base.place import XPUPlace as XPUPlace
from paddle_jax.tensor import abs as abs
from paddle_jax.tensor import abs_ as abs_
from paddle_jax.tensor import acos as acos
from paddle_jax.tensor import acos_ as acos_
from paddle_jax.tensor import acosh as acosh
from paddle_jax.tensor import acosh_ as acosh_
from paddle_jax.nn.functional import adaptive_avg_pool1d as adaptive_avg_pool1d
from paddle_jax.tensor import add as add
from paddle_jax.tensor import add_ as add_
from paddle_jax.tensor.math.arithmetic import add_n as add_n
from paddle_jax.tensor import addmm as addmm
from paddle_jax.tensor import addmm_ as addmm_
from paddle_jax.tensor import all as all
from paddle_jax.tensor import allclose as allclose
from paddle_jax.tensor import amax as amax
from paddle_jax.tensor import amin as amin
from paddle_jax.tensor import angle as angle
from paddle_jax.tensor import any as any
from paddle_jax.tensor import arange as arange
from paddle_jax.tensor import argmax as argmax
from paddle_jax.tensor import argmin as argmin
from paddle_jax.tensor import argsort as argsort
from paddle_jax.tensor.search.selection import argwhere as argwhere
from paddle_jax.tensor.array import array_length as array_length
from paddle_jax.tensor.array import array_read as array_read
from paddle_jax.tensor import array_write as array_write
from paddle_jax.tensor import as_complex as as_complex
from paddle_jax.tensor import as_real as as_real
from paddle_jax.tensor import as_strided as as_strided
from paddle_jax.tensor.creation.from_data import as_tensor as as_tensor
from paddle_jax.tensor.creation.from_data import asarray as asarray
from paddle_jax.tensor import asin as asin
from paddle_jax.tensor import asin_ as asin_
from paddle_jax.tensor import asinh as asinh
from paddle_jax.tensor import asinh_ as asinh_
from paddle_jax.tensor import assign as assign
from paddle_jax.exchange.save_load import async_save as async_save
from paddle_jax.tensor import atan as atan
from paddle_jax.tensor import atan2 as atan2
from paddle_jax.tensor import atan_ as atan_
from paddle_jax.tensor import atanh as atanh
from paddle_jax.tensor import atanh_ as atanh_
from paddle_jax.tensor import atleast_1d as atleast_1d
from paddle_jax.tensor import atleast_2d as atleast_2d
from paddle_jax.tensor import atleast_3d as atleast_3d
from paddle_jax.amp.casting import autocast as autocast
from paddle_jax.tensor import baddbmm as baddbmm
from paddle_jax.tensor import baddbmm_ as baddbmm_
from paddle_jax.audio.functional import bartlett_window as bartlett_window
from paddle_jax.reader import batch as batch
from paddle_jax.tensor import bernoulli as bernoulli
from paddle_jax.tensor import bernoulli_ as bernoulli_
from paddle_jax.tensor import bincount as bincount
from paddle_jax.tensor.random.discrete import binomial as binomial
from paddle_jax.tensor import bitwise_and as bitwise_and
from paddle_jax.tensor import bitwise_and_ as bitwise_and_
from paddle_jax.tensor import bitwise_left_shift as bitwise_left_shift
from paddle_jax.tensor import bitwise_left_shift_ as bitwise_left_shift_
from paddle_jax.tensor import bitwise_not as bitwise_not
from paddle_jax.tensor import bitwise_not_ as bitwise_not_
from paddle_jax.tensor import bitwise_or as bitwise_or
from paddle_jax.tensor import bitwise_or_ as bitwise_or_
from paddle_jax.tensor import bitwise_right_shift as bitwise_right_shift
from paddle_jax.tensor import bitwise_right_shift_ as bitwise_right_shift_
from paddle_jax.tensor import bitwise_xor as bitwise_xor
from paddle_jax.tensor import bitwise_xor_ as bitwise_xor_
from paddle_jax.audio.functional import blackman_window as blackman_window
from paddle_jax.tensor.creation.matrices import block_diag as block_diag
from paddle_jax.tensor import bmm as bmm
from paddle_jax.tensor.attribute import broadcast_shape as broadcast_shape
from paddle_jax.tensor.attribute import broadcast_shapes as broadcast_shapes
from paddle_jax.tensor.manipulation.repeating import broadcast_tensors as broadcast_tensors
from paddle_jax.tensor import bucketize as bucketize
from paddle_jax.tensor import cartesian_prod as cartesian_prod
from paddle_jax.tensor import cast as cast
from paddle_jax.tensor import cast_ as cast_
from paddle_jax.tensor import cauchy_ as cauchy_
from paddle_jax.tensor import cdist as cdist
from paddle_jax.tensor import ceil as ceil
from paddle_jax.tensor import ceil_ as ceil_
from paddle_jax.tensor import check_shape as check_shape
from paddle_jax.tensor import cholesky as cholesky
from paddle_jax.tensor import cholesky_inverse as cholesky_inverse
from paddle_jax.tensor import cholesky_solve as cholesky_solve
from paddle_jax.tensor import chunk as chunk
from paddle_jax.exchange.save_load import clear_async_save_task_queue as clear_async_save_task_queue
from paddle_jax.tensor import clip as clip
from paddle_jax.tensor import clip_ as clip_
from paddle_jax.tensor import clone as clone
from paddle_jax.tensor import column_stack as column_stack
from paddle_jax.tensor import combinations as combinations
from paddle_jax.tensor import complex as complex
from paddle_jax.tensor import concat as concat
from paddle_jax.tensor import cond as cond
from paddle_jax.tensor import conj as conj
from paddle_jax.nn.functional import conv1d as conv1d
from paddle_jax.nn.functional import conv2d as conv2d
from paddle_jax.nn.functional import conv3d as conv3d
from paddle_jax.tensor import copysign as copysign
from paddle_jax.tensor import copysign_ as copysign_
from paddle_jax.tensor import corrcoef as corrcoef
from paddle_jax.tensor import cos as cos
from paddle_jax.tensor import cos_ as cos_
from paddle_jax.tensor import cosh as cosh
from paddle_jax.tensor import cosh_ as cosh_
from paddle_jax.tensor import count_nonzero as count_nonzero
from paddle_jax.tensor import cov as cov
from paddle_jax.tensor.array import create_array as create_array
from paddle_jax.framework.parameter import create_parameter as create_parameter
from paddle_jax.tensor.creation.from_data import create_tensor as create_tensor
from paddle_jax.tensor import crop as crop
from paddle_jax.tensor import cross as cross
from paddle_jax.tensor import cummax as cummax
from paddle_jax.tensor import cummin as cummin
from paddle_jax.tensor import cumprod as cumprod
from paddle_jax.tensor import cumprod_ as cumprod_
from paddle_jax.tensor import cumsum as cumsum
from paddle_jax.tensor import cumsum_ as cumsum_
from paddle_jax.tensor import cumulative_trapezoid as cumulative_trapezoid
from paddle_jax.static.input import data as data
from paddle_jax.tensor import deg2rad as deg2rad
from paddle_jax.tensor import det as det
from paddle_jax.device.selection import device_guard as device_guard
from paddle_jax.tensor import diag as diag
from paddle_jax.tensor.creation.matrices import diag_embed as diag_embed
from paddle_jax.tensor import diagflat as diagflat
from paddle_jax.tensor import diagonal as diagonal
from paddle_jax.tensor import diagonal_scatter as diagonal_scatter
from paddle_jax.tensor import diff as diff
from paddle_jax.tensor import digamma as digamma
from paddle_jax.tensor import digamma_ as digamma_
from paddle_jax.compat.proxy import disable_compat as disable_compat
from paddle_jax.framework.top_level import disable_signal_handler as disable_signal_handler
from paddle_jax.static.mode import disable_static as disable_static
from paddle_jax.tensor import dist as dist
from paddle_jax.tensor import divide as divide
from paddle_jax.tensor import divide_ as divide_
from paddle_jax.tensor import dot as dot
from paddle_jax.tensor import dsplit as dsplit
from paddle_jax.tensor import dstack as dstack
from paddle_jax.tensor import eig as eig
from paddle_jax.tensor import eigh as eigh
from paddle_jax.tensor import eigvals as eigvals
from paddle_jax.tensor import eigvalsh as eigvalsh
from paddle_jax.tensor.einsum import einsum as einsum
from paddle_jax.tensor import empty as empty
from paddle_jax.tensor import empty_like as empty_like
from paddle_jax.compat.proxy import enable_compat as enable_compat
from paddle_jax.autograd.grad_mode import enable_grad as enable_grad
from paddle_jax.static.mode import enable_static as enable_static
from paddle_jax.tensor import equal as equal
from paddle_jax.tensor import equal_ as equal_
from paddle_jax.tensor import equal_all as equal_all
from paddle_jax.tensor import erf as erf
from paddle_jax.tensor import erf_ as erf_
from paddle_jax.tensor import erfinv as erfinv
from paddle_jax.tensor import erfinv_ as erfinv_
from paddle_jax.tensor import exp as exp
from paddle_jax.tensor import exp_ as exp_
from paddle_jax.tensor import expand as expand
from paddle_jax.tensor import expand_as as expand_as
from paddle_jax.tensor import expm1 as expm1
from paddle_jax.tensor import expm1_ as expm1_
from paddle_jax.tensor import exponential_ as exponential_
from paddle_jax.tensor import eye as eye
from paddle_jax.tensor import fill_constant as fill_constant
from paddle_jax.tensor import fill_diagonal_tensor as fill_diagonal_tensor
from paddle_jax.tensor import fill_diagonal_tensor_ as fill_diagonal_tensor_
from paddle_jax.tensor import finfo as finfo
from paddle_jax.tensor import flatten as flatten
from paddle_jax.tensor import flatten_ as flatten_
from paddle_jax.tensor import flip as flip
from paddle_jax.tensor import floor as floor
from paddle_jax.tensor import floor_ as floor_
from paddle_jax.tensor import floor_divide as floor_divide
from paddle_jax.tensor import floor_divide_ as floor_divide_
from paddle_jax.hapi.model_summary import flops as flops
from paddle_jax.tensor import fmax as fmax
from paddle_jax.tensor import fmin as fmin
from paddle_jax.tensor import fp8_fp8_half_gemm_fused as fp8_fp8_half_gemm_fused
from paddle_jax.tensor import frac as frac
from paddle_jax.tensor import frac_ as frac_
from paddle_jax.tensor import frexp as frexp
from paddle_jax.utils.dlpack import from_dlpack as from_dlpack
from paddle_jax.tensor.creation.from_data import from_numpy as from_numpy
from paddle_jax.tensor import full as full
from paddle_jax.tensor import full_like as full_like
from paddle_jax.tensor import gammainc as gammainc
from paddle_jax.tensor import gammainc_ as gammainc_
from paddle_jax.tensor import gammaincc as gammaincc
from paddle_jax.tensor import gammaincc_ as gammaincc_
from paddle_jax.tensor import gammaln as gammaln
from paddle_jax.tensor import gammaln_ as gammaln_
from paddle_jax.tensor import gather as gather
from paddle_jax.tensor import gather_nd as gather_nd
from paddle_jax.tensor import gaussian as gaussian
from paddle_jax.tensor import gcd as gcd
from paddle_jax.tensor import gcd_ as gcd_
from paddle_jax.tensor import geometric_ as geometric_
from paddle_jax.amp.casting import get_autocast_cpu_dtype as get_autocast_cpu_dtype
from paddle_jax.amp.casting import get_autocast_dtype as get_autocast_dtype
from paddle_jax.amp.casting import get_autocast_gpu_dtype as get_autocast_gpu_dtype
from paddle_jax.framework.random import get_cuda_rng_state as get_cuda_rng_state
from paddle_jax.device.selection import get_cudnn_version as get_cudnn_version
from paddle_jax.device.selection import get_default_device as get_default_device
from paddle_jax._core.base.dtype import get_default_dtype as get_default_dtype
from paddle_jax.device.selection import get_device as get_device
from paddle_jax._core.base.flags import get_flags as get_flags
from paddle_jax.framework.random import get_rng_state as get_rng_state
from paddle_jax.autograd.backward_mode import grad as grad
from paddle_jax.tensor import greater_equal as greater_equal
from paddle_jax.tensor import greater_equal_ as greater_equal_
from paddle_jax.tensor import greater_than as greater_than
from paddle_jax.tensor import greater_than_ as greater_than_
from paddle_jax.nn.functional import group_norm as group_norm
from paddle_jax.audio.functional import hamming_window as hamming_window
from paddle_jax.audio.functional import hann_window as hann_window
from paddle_jax.tensor import heaviside as heaviside
from paddle_jax.tensor.stat.histograms import histogram as histogram
from paddle_jax.tensor.stat.histograms import histogram_bin_edges as histogram_bin_edges
from paddle_jax.tensor import histogramdd as histogramdd
from paddle_jax.tensor import householder_product as householder_product
from paddle_jax.tensor import hsplit as hsplit
from paddle_jax.tensor import hstack as hstack
from paddle_jax.tensor import hypot as hypot
from paddle_jax.tensor import hypot_ as hypot_
from paddle_jax.tensor import i0 as i0
from paddle_jax.tensor import i0_ as i0_
from paddle_jax.tensor import i0e as i0e
from paddle_jax.tensor import i1 as i1
from paddle_jax.tensor import i1e as i1e
from paddle_jax.tensor import iinfo as iinfo
from paddle_jax.tensor import imag as imag
from paddle_jax._core.engine.state import in_dynamic_mode as in_dynamic_mode
from paddle_jax.tensor import increment as increment
from paddle_jax.tensor import index_add as index_add
from paddle_jax.tensor import index_add_ as index_add_
from paddle_jax.tensor import index_copy as index_copy
from paddle_jax.tensor import index_copy_ as index_copy_
from paddle_jax.tensor import index_fill as index_fill
from paddle_jax.tensor import index_fill_ as index_fill_
from paddle_jax.tensor import index_put as index_put
from paddle_jax.tensor import index_put_ as index_put_
from paddle_jax.tensor import index_sample as index_sample
from paddle_jax.tensor import index_select as index_select
from paddle_jax.autograd.grad_mode import inference_mode as inference_mode
from paddle_jax.tensor import inner as inner
from paddle_jax.cli.alias import install as install
from paddle_jax.tensor import inverse as inverse
from paddle_jax.amp.casting import is_autocast_enabled as is_autocast_enabled
from paddle_jax.device.selection import is_compiled_with_cuda as is_compiled_with_cuda
from paddle_jax.device.selection import is_compiled_with_custom_device as is_compiled_with_custom_device
from paddle_jax.base import is_compiled_with_rocm as is_compiled_with_rocm
from paddle_jax.base import is_compiled_with_xpu as is_compiled_with_xpu
from paddle_jax.tensor import is_complex as is_complex
from paddle_jax.tensor import is_empty as is_empty
from paddle_jax.tensor import is_floating_point as is_floating_point
from paddle_jax.autograd.grad_mode import is_grad_enabled as is_grad_enabled
from paddle_jax.tensor import is_integer as is_integer
from paddle_jax.tensor import is_tensor as is_tensor
from paddle_jax.tensor import isclose as isclose
from paddle_jax.tensor import isfinite as isfinite
from paddle_jax.tensor import isin as isin
from paddle_jax.tensor import isinf as isinf
from paddle_jax.tensor import isnan as isnan
from paddle_jax.tensor import isneginf as isneginf
from paddle_jax.tensor import isposinf as isposinf
from paddle_jax.tensor import isreal as isreal
from paddle_jax.audio.functional import kaiser_window as kaiser_window
from paddle_jax.tensor import kron as kron
from paddle_jax.tensor import kthvalue as kthvalue
from paddle_jax.nn.functional import layer_norm as layer_norm
from paddle_jax.tensor import lcm as lcm
from paddle_jax.tensor import lcm_ as lcm_
from paddle_jax.tensor import ldexp as ldexp
from paddle_jax.tensor import ldexp_ as ldexp_
from paddle_jax.tensor import lerp as lerp
from paddle_jax.tensor import lerp_ as lerp_
from paddle_jax.tensor import less_equal as less_equal
from paddle_jax.tensor import less_equal_ as less_equal_
from paddle_jax.tensor import less_than as less_than
from paddle_jax.tensor import less_than_ as less_than_
from paddle_jax.tensor import lgamma as lgamma
from paddle_jax.tensor import lgamma_ as lgamma_
from paddle_jax.tensor import linspace as linspace
from paddle_jax.exchange.save_load import load as load
from paddle_jax.tensor import log as log
from paddle_jax.tensor import log10 as log10
from paddle_jax.tensor import log10_ as log10_
from paddle_jax.tensor import log1p as log1p
from paddle_jax.tensor import log1p_ as log1p_
from paddle_jax.tensor import log2 as log2
from paddle_jax.tensor import log2_ as log2_
from paddle_jax.tensor import log_ as log_
from paddle_jax.tensor import log_normal as log_normal
from paddle_jax.tensor import log_normal_ as log_normal_
from paddle_jax.tensor import logaddexp as logaddexp
from paddle_jax.tensor import logcumsumexp as logcumsumexp
from paddle_jax.tensor import logical_and as logical_and
from paddle_jax.tensor import logical_and_ as logical_and_
from paddle_jax.tensor import logical_not as logical_not
from paddle_jax.tensor import logical_not_ as logical_not_
from paddle_jax.tensor import logical_or as logical_or
from paddle_jax.tensor import logical_or_ as logical_or_
from paddle_jax.tensor import logical_xor as logical_xor
from paddle_jax.tensor import logical_xor_ as logical_xor_
from paddle_jax.tensor import logit as logit
from paddle_jax.tensor import logit_ as logit_
from paddle_jax.tensor.creation.ranges import logspace as logspace
from paddle_jax.tensor import logsumexp as logsumexp
from paddle_jax.tensor import lstsq as lstsq
from paddle_jax.tensor import lu as lu
from paddle_jax.tensor.linalg.solvers import lu_solve as lu_solve
from paddle_jax.tensor import lu_unpack as lu_unpack
from paddle_jax.tensor import masked_fill as masked_fill
from paddle_jax.tensor import masked_fill_ as masked_fill_
from paddle_jax.tensor import masked_scatter as masked_scatter
from paddle_jax.tensor import masked_scatter_ as masked_scatter_
from paddle_jax.tensor import masked_select as masked_select
from paddle_jax.tensor import matmul as matmul
from paddle_jax.tensor import matrix_exp as matrix_exp
from paddle_jax.tensor import matrix_norm as matrix_norm
from paddle_jax.tensor import matrix_power as matrix_power
from paddle_jax.tensor import matrix_rank as matrix_rank
from paddle_jax.tensor import matrix_transpose as matrix_transpose
from paddle_jax.tensor import max as max
from paddle_jax.tensor import maximum as maximum
from paddle_jax.tensor import mean as mean
from paddle_jax.tensor import median as median
from paddle_jax.tensor.creation.ranges import meshgrid as meshgrid
from paddle_jax.tensor import min as min
from paddle_jax.tensor import minimum as minimum
from paddle_jax.tensor import mm as mm
from paddle_jax.tensor import mode as mode
from paddle_jax.tensor import moveaxis as moveaxis
from paddle_jax.tensor import msort as msort
from paddle_jax.tensor import multi_dot as multi_dot
from paddle_jax.tensor import multigammaln as multigammaln
from paddle_jax.tensor import multigammaln_ as multigammaln_
from paddle_jax.tensor import multinomial as multinomial
from paddle_jax.tensor.search.selection import multiplex as multiplex
from paddle_jax.tensor import multiply as multiply
from paddle_jax.tensor import multiply_ as multiply_
from paddle_jax.tensor import mv as mv
from paddle_jax.tensor import nan_to_num as nan_to_num
from paddle_jax.tensor import nan_to_num_ as nan_to_num_
from paddle_jax.tensor import nanmean as nanmean
from paddle_jax.tensor import nanmedian as nanmedian
from paddle_jax.tensor import nanquantile as nanquantile
from paddle_jax.tensor import nansum as nansum
from paddle_jax.tensor.manipulation.parts import narrow as narrow
from paddle_jax.tensor import neg as neg
from paddle_jax.tensor import neg_ as neg_
from paddle_jax.tensor import nextafter as nextafter
from paddle_jax.autograd.grad_mode import no_grad as no_grad
from paddle_jax.tensor import nonzero as nonzero
from paddle_jax.tensor import norm as norm
from paddle_jax.tensor import normal as normal
from paddle_jax.tensor import normal_ as normal_
from paddle_jax.tensor import not_equal as not_equal
from paddle_jax.tensor import not_equal_ as not_equal_
from paddle_jax.tensor import numel as numel
from paddle_jax.tensor import ones as ones
from paddle_jax.tensor import ones_like as ones_like
from paddle_jax.tensor import ormqr as ormqr
from paddle_jax.tensor import outer as outer
from paddle_jax.tensor import pca_lowrank as pca_lowrank
from paddle_jax.nn.functional import pdist as pdist
from paddle_jax.tensor import permute as permute
from paddle_jax.tensor import pinv as pinv
from paddle_jax.tensor import poisson as poisson
from paddle_jax.tensor import polar as polar
from paddle_jax.tensor import polygamma as polygamma
from paddle_jax.tensor import polygamma_ as polygamma_
from paddle_jax.tensor import positive as positive
from paddle_jax.tensor import pow as pow
from paddle_jax.tensor import pow_ as pow_
from paddle_jax.tensor import prod as prod
from paddle_jax.tensor import put_along_axis as put_along_axis
from paddle_jax.tensor import put_along_axis_ as put_along_axis_
from paddle_jax.tensor import qr as qr
from paddle_jax.tensor import quantile as quantile
from paddle_jax.tensor import rad2deg as rad2deg
from paddle_jax.tensor import rand as rand
from paddle_jax.tensor.random.samplers import rand_like as rand_like
from paddle_jax.tensor import randint as randint
from paddle_jax.tensor import randint_like as randint_like
from paddle_jax.tensor import randn as randn
from paddle_jax.tensor import randn_like as randn_like
from paddle_jax.tensor import randperm as randperm
from paddle_jax.tensor import range as range
from paddle_jax.tensor.attribute import rank as rank
from paddle_jax.tensor.manipulation.shape import ravel as ravel
from paddle_jax.tensor import real as real
from paddle_jax.tensor import reciprocal as reciprocal
from paddle_jax.tensor import reciprocal_ as reciprocal_
from paddle_jax.tensor import reduce_as as reduce_as
from paddle_jax.tensor import remainder as remainder
from paddle_jax.tensor import remainder_ as remainder_
from paddle_jax.tensor import renorm as renorm
from paddle_jax.tensor import renorm_ as renorm_
from paddle_jax.tensor import repeat_interleave as repeat_interleave
from paddle_jax.tensor import reshape as reshape
from paddle_jax.tensor import reshape_ as reshape_
from paddle_jax.tensor import roll as roll
from paddle_jax.tensor import rot90 as rot90
from paddle_jax.tensor import round as round
from paddle_jax.tensor import round_ as round_
from paddle_jax.tensor import rsqrt as rsqrt
from paddle_jax.tensor import rsqrt_ as rsqrt_
from paddle_jax.exchange.save_load import save as save
from paddle_jax.tensor import scale as scale
from paddle_jax.tensor import scale_ as scale_
from paddle_jax.tensor import scatter as scatter
from paddle_jax.tensor import scatter_ as scatter_
from paddle_jax.tensor.manipulation.scattering import scatter_add as scatter_add
from paddle_jax.tensor import scatter_add_ as scatter_add_
from paddle_jax.tensor import scatter_nd as scatter_nd
from paddle_jax.tensor import scatter_nd_add as scatter_nd_add
from paddle_jax.tensor.manipulation.scattering import scatter_reduce as scatter_reduce
from paddle_jax.tensor import scatter_reduce_ as scatter_reduce_
from paddle_jax.tensor import searchsorted as searchsorted
from paddle_jax.framework.random import seed as seed
from paddle_jax.tensor import select_scatter as select_scatter
from paddle_jax.framework.random import set_cuda_rng_state as set_cuda_rng_state
from paddle_jax.device.selection import set_default_device as set_default_device
from paddle_jax._core.base.dtype import set_default_dtype as set_default_dtype
from paddle_jax.device.selection import set_device as set_device
from paddle_jax._core.base.flags import set_flags as set_flags
from paddle_jax.autograd.grad_mode import set_grad_enabled as set_grad_enabled
from paddle_jax.tensor.to_string import set_printoptions as set_printoptions
from paddle_jax.framework.random import set_rng_state as set_rng_state
from paddle_jax.tensor import sgn as sgn
from paddle_jax.tensor.manipulation.shape import shape as shape
from paddle_jax.tensor.manipulation.gathering import shard_index as shard_index
from paddle_jax.tensor import sigmoid as sigmoid
from paddle_jax.tensor import sigmoid_ as sigmoid_
from paddle_jax.tensor import sign as sign
from paddle_jax.tensor import sign_ as sign_
from paddle_jax.tensor import signbit as signbit
from paddle_jax.tensor import sin as sin
from paddle_jax.tensor import sin_ as sin_
from paddle_jax.tensor import sinc as sinc
from paddle_jax.tensor import sinc_ as sinc_
from paddle_jax.tensor import sinh as sinh
from paddle_jax.tensor import sinh_ as sinh_
from paddle_jax.tensor import slice as slice
from paddle_jax.tensor import slice_scatter as slice_scatter
from paddle_jax.tensor import slogdet as slogdet
from paddle_jax.tensor import solve as solve
from paddle_jax.tensor import sort as sort
from paddle_jax.tensor import split as split
from paddle_jax.tensor import sqrt as sqrt
from paddle_jax.tensor import sqrt_ as sqrt_
from paddle_jax.tensor import square as square
from paddle_jax.tensor import square_ as square_
from paddle_jax.tensor import squeeze as squeeze
from paddle_jax.tensor import squeeze_ as squeeze_
from paddle_jax.tensor import stack as stack
from paddle_jax.tensor import standard_gamma as standard_gamma
from paddle_jax.tensor import stanh as stanh
from paddle_jax.tensor import std as std
from paddle_jax.tensor import strided_slice as strided_slice
from paddle_jax.tensor import subtract as subtract
from paddle_jax.tensor import subtract_ as subtract_
from paddle_jax.tensor import sum as sum
from paddle_jax.hapi.model_summary import summary as summary
from paddle_jax.tensor import svd as svd
from paddle_jax.tensor import svd_lowrank as svd_lowrank
from paddle_jax.tensor import svdvals as svdvals
from paddle_jax.tensor.manipulation.shape import t as t
from paddle_jax.tensor import t_ as t_
from paddle_jax.tensor import take as take
from paddle_jax.tensor import take_along_axis as take_along_axis
from paddle_jax.tensor import tan as tan
from paddle_jax.tensor import tan_ as tan_
from paddle_jax.tensor import tanh as tanh
from paddle_jax.tensor import tanh_ as tanh_
from paddle_jax.tensor import tensor_array_to_tensor as tensor_array_to_tensor
from paddle_jax.tensor import tensor_split as tensor_split
from paddle_jax.tensor import tensordot as tensordot
from paddle_jax.tensor import tile as tile
from paddle_jax.utils.dlpack import to_dlpack as to_dlpack
from paddle_jax.tensor.creation.from_data import to_tensor as to_tensor
from paddle_jax.base.dygraph import to_variable as to_variable
from paddle_jax.tensor import tolist as tolist
from paddle_jax.tensor import top_p_sampling as top_p_sampling
from paddle_jax.tensor import topk as topk
from paddle_jax.tensor import trace as trace
from paddle_jax.tensor import transpose as transpose
from paddle_jax.tensor import transpose_ as transpose_
from paddle_jax.tensor import trapezoid as trapezoid
from paddle_jax.tensor import triangular_solve as triangular_solve
from paddle_jax.tensor import tril as tril
from paddle_jax.tensor import tril_ as tril_
from paddle_jax.tensor.creation.matrices import tril_indices as tril_indices
from paddle_jax.tensor import triu as triu
from paddle_jax.tensor import triu_ as triu_
from paddle_jax.tensor.creation.matrices import triu_indices as triu_indices
from paddle_jax.tensor import true_divide as true_divide
from paddle_jax.tensor import trunc as trunc
from paddle_jax.tensor import trunc_ as trunc_
from paddle_jax.tensor import unbind as unbind
from paddle_jax.tensor import unflatten as unflatten
from paddle_jax.tensor import unfold as unfold
from paddle_jax.tensor import uniform as uniform
from paddle_jax.tensor import uniform_ as uniform_
from paddle_jax.tensor import unique as unique
from paddle_jax.tensor import unique_consecutive as unique_consecutive
from paddle_jax.tensor import unsqueeze as unsqueeze
from paddle_jax.tensor import unsqueeze_ as unsqueeze_
from paddle_jax.tensor import unstack as unstack
from paddle_jax.compat.proxy import use_compat_guard as use_compat_guard
from paddle_jax.tensor import vander as vander
from paddle_jax.tensor import var as var
from paddle_jax.tensor import vecdot as vecdot
from paddle_jax.tensor import vector_norm as vector_norm
from paddle_jax.tensor import view as view
from paddle_jax.tensor import view_as as view_as
from paddle_jax.tensor.manipulation.strided import view_as_complex as view_as_complex
from paddle_jax.tensor.manipulation.strided import view_as_real as view_as_real
from paddle_jax.tensor import vsplit as vsplit
from paddle_jax.tensor import vstack as vstack
from paddle_jax.tensor import where as where
from paddle_jax.tensor import where_ as where_
from paddle_jax.tensor import zeros as zeros
from paddle_jax.tensor import zeros_like as zeros_like

BFloat16Tensor: Any
BoolTensor: Any
ByteTensor: Any
CharTensor: Any
DoubleTensor: Any
FloatTensor: Any
HalfTensor: Any
IntTensor: Any
LongTensor: Any
ShortTensor: Any
__version__: str
bfloat16: DType
bool: DType
cdouble: DType
cfloat: DType
complex128: DType
complex64: DType
double: DType
e: _float
float: DType
float16: DType
float32: DType
float64: DType
float8_e4m3fn: DType
float8_e5m2: DType
half: DType
inf: _float
int: DType
int16: DType
int32: DType
int64: DType
int8: DType
def is_compiled_with_cinn() -> Any:
    """Always False."""
def is_compiled_with_distribute() -> Any:
    """Always True."""
def is_compiled_with_ipu() -> Any:
    """Always False."""
def istft(x: _Tensor, n_fft: _int, hop_length: _int | None = None, win_length: _int | None = None, window: _Tensor | None = None, center: _bool = True, normalized: _bool = False, onesided: _bool = True, length: _int | None = None, return_complex: _bool = False, name: Name = None) -> _Tensor:
    """The signal whose `stft` is nearest to `x`."""
long: DType
nan: _float
newaxis: None
pi: _float
short: DType
def stft(x: _Tensor, n_fft: _int, hop_length: _int | None = None, win_length: _int | None = None, window: _Tensor | None = None, center: _bool = True, pad_mode: str = 'reflect', normalized: _bool = False, onesided: _bool | None = None, name: Name = None) -> _Tensor:
    """The spectra of windowed frames, as [..., frequencies, frames]."""
uint16: DType
uint32: DType
uint64: DType
uint8: DType
bitwise_invert = _bitwise_not
bitwise_invert_ = _bitwise_not_
broadcast_to = _expand
cat = _concat
clamp = _clip
clamp_ = _clip_
concatenate = _concat
core = paddle_jax_base_core
distributions = paddle_jax_distribution
div = _divide
div_ = _divide_
dtype = DType
eq = _equal
eq_ = _equal_
floor_mod = _remainder
floor_mod_ = _remainder_
ge = _greater_equal
ge_ = _greater_equal_
ger = _outer
greater = _greater_than
greater_ = _greater_than_
gt = _greater_than
gt_ = _greater_than_
inv = _inverse
le = _less_equal
le_ = _less_equal_
less = _less_than
less_ = _less_than_
lt = _less_than
lt_ = _less_than_
manual_seed = _seed
mod = _remainder
mod_ = _remainder_
mul = _multiply
mul_ = _multiply_
ne = _not_equal
ne_ = _not_equal_
negative = _neg
negative_ = _neg_
paddle = paddle_jax
reverse = _flip
row_stack = _vstack
softmax = torch_softmax
standard_normal = _randn
sub = _subtract
sub_ = _subtract_
swapaxes = _transpose
swapaxes_ = _transpose_
swapdims = _transpose
swapdims_ = _transpose_
take_along_dim = _take_along_axis
