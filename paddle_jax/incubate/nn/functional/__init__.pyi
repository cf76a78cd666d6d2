# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax._core.authoring.args import Name
from paddle_jax._core.base.hints import Hint
from paddle_jax._core.engine.tensor import Tensor
from typing import Any
from typing import overload

from . import attention as attention
from . import dense as dense
from . import experts as experts
from paddle_jax.incubate.nn.functional.attention import blha_get_max_len as blha_get_max_len
from paddle_jax.incubate.nn.functional.experts import build_src_rank_and_local_expert_id as build_src_rank_and_local_expert_id
from paddle_jax.incubate.nn.functional.experts import cal_aux_loss as cal_aux_loss
from paddle_jax.incubate.nn.functional.dense import embedding_grad_add_to_ as embedding_grad_add_to_
from paddle_jax.incubate.nn.functional.experts import expand_modality_expert_id as expand_modality_expert_id
from paddle_jax.incubate.nn.functional.attention import fused_rotary_position_embedding as fused_rotary_position_embedding
from paddle_jax.incubate.nn.functional.dense import fused_swiglu_weighted_bwd as fused_swiglu_weighted_bwd
from paddle_jax.incubate.nn.functional.attention import variable_length_memory_efficient_attention as variable_length_memory_efficient_attention

block_multihead_attention: Any
@overload
def cross_entropy_with_softmax_bwd_w_downcast(label: Tensor, softmax: Tensor, loss_grad: Tensor, name: Name = None) -> Tensor:
    """The gradient of the logits, in bfloat16. The label -100 is ignored."""
@overload
def cross_entropy_with_softmax_bwd_w_downcast(*, target: Tensor, softmax: Tensor, loss_grad: Tensor, name: Name = None) -> Tensor: ...
def fast_ln(x: Tensor, scale: Tensor, bias: Tensor, epsilon: float = 1e-05, *, eps: float = 1e-05) -> tuple[Tensor, ...]:
    """The layer norm, the means, and the inverse standard deviations."""
def fast_rms_norm(x: Tensor, scale: Tensor, epsilon: float = 1e-05, *, eps: float = 1e-05) -> tuple[Tensor, ...]:
    """The RMS norm, and the inverse root mean squares."""
def fused_bias_act(x: Tensor, bias: Tensor | None = None, dequant_scales: Any = None, shift: Any = None, smooth: Any = None, act_method: str = 'gelu', compute_dtype: Hint[str] = 'default', quant_scale: float = -1, quant_round_type: Hint[int] = 0, quant_max_bound: Hint[float] = 0, quant_min_bound: Hint[float] = 0) -> Tensor:
    """activation(x + bias)."""
def fused_bias_dropout_residual_layer_norm(x: Tensor, residual: Tensor, bias: Any = None, ln_scale: Any = None, ln_bias: Any = None, dropout_rate: float = 0.5, ln_epsilon: float = 1e-05, training: bool = True, mode: str = 'upscale_in_train', name: Name = None) -> Tensor:
    """layer_norm(residual + dropout(x + bias))."""
def fused_dropout_add(x: Tensor, y: Tensor, p: float = 0.5, training: bool = True, mode: str = 'upscale_in_train', name: Name = None) -> Tensor:
    """dropout(x) + y."""
def fused_feedforward(x: Tensor, linear1_weight: Tensor, linear2_weight: Tensor, linear1_bias: Any = None, linear2_bias: Any = None, ln1_scale: Any = None, ln1_bias: Any = None, ln2_scale: Any = None, ln2_bias: Any = None, dropout1_rate: float = 0.5, dropout2_rate: float = 0.5, activation: str = 'relu', ln1_epsilon: float = 1e-05, ln2_epsilon: float = 1e-05, pre_layer_norm: bool = False, training: bool = True, mode: str = 'upscale_in_train', ring_id: int = -1, add_residual: bool = True, name: Name = None) -> Tensor:
    """The feed-forward half of a Transformer layer."""
@overload
def fused_layer_norm(x: Tensor, norm_weight: Any, norm_bias: Any, epsilon: float, residual_alpha: float = 1.0, begin_norm_axis: int = 1, bias: Any = None, residual: Any = None, quant_scale: float = -1, quant_round_type: Hint[int] = 0, quant_max_bound: Hint[float] = 0, quant_min_bound: Hint[float] = 0) -> tuple[Any, ...]:
    """The layer norm of x + bias + residual, that sum, and its means and variances."""
@overload
def fused_layer_norm(x: Tensor, norm_weight: Any, norm_bias: Any, *, eps: float, residual_alpha: float = 1.0, begin_norm_axis: int = 1, bias: Any = None, residual: Any = None, quant_scale: float = -1, quant_round_type: Hint[int] = 0, quant_max_bound: Hint[float] = 0, quant_min_bound: Hint[float] = 0) -> tuple[Any, ...]: ...
def fused_linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, transpose_weight: bool = False, name: Name = None) -> Tensor:
    """matmul(x, weight) + bias."""
def fused_linear_activation(x: Tensor, y: Tensor, bias: Tensor, trans_x: bool = False, trans_y: bool = False, activation: str | None = None) -> Tensor:
    """activation(matmul(x, y) + bias)."""
def fused_matmul_bias(x: Tensor, y: Tensor, bias: Tensor | None = None, transpose_x: bool = False, transpose_y: bool = False, name: Name = None) -> Tensor:
    """matmul(x, y) + bias."""
def fused_multi_head_attention(x: Tensor, qkv_weight: Tensor, linear_weight: Tensor, pre_layer_norm: bool = False, pre_ln_scale: Any = None, pre_ln_bias: Any = None, ln_scale: Any = None, ln_bias: Any = None, pre_ln_epsilon: float = 1e-05, qkv_bias: Any = None, linear_bias: Any = None, cache_kv: Any = None, attn_mask: Any = None, dropout_rate: float = 0.5, attn_dropout_rate: float = 0.5, ln_epsilon: float = 1e-05, training: bool = True, mode: str = 'upscale_in_train', ring_id: int = -1, add_residual: bool = True, num_heads: int = -1, transpose_qkv_wb: bool = False, name: Name = None) -> Any:
    """The self-attention half of a Transformer layer; with `cache_kv`, the longer cache too."""
def fused_multi_transformer(x: Tensor, ln_scales: Any, ln_biases: Any, qkv_weights: Any, qkv_biases: Any, linear_weights: Any, linear_biases: Any, ffn_ln_scales: Any, ffn_ln_biases: Any, ffn1_weights: Any, ffn1_biases: Any, ffn2_weights: Any, ffn2_biases: Any, pre_layer_norm: bool = True, epsilon: float = 1e-05, residual_alpha: float = 1.0, cache_kvs: Any = None, beam_offset: Any = None, pre_caches: Any = None, seq_lens: Any = None, rotary_embs: Any = None, time_step: Any = None, attn_mask: Any = None, dropout_rate: float = 0.0, rotary_emb_dims: Hint[int] = 0, activation: str = 'gelu', training: bool = False, mode: str = 'upscale_in_train', trans_qkvw: bool = True, ring_id: int = -1, norm_type: str = 'layernorm', use_neox_rotary_style: Hint[bool] = False, gqa_group_size: int = -1, name: Name = None, *, eps: float = 1e-05) -> Tensor:
    """A stack of Transformer layers, from a list of each weight."""
@overload
def fused_rms_norm(x: Tensor, norm_weight: Any, norm_bias: Any, epsilon: float, begin_norm_axis: int = 1, bias: Any = None, residual: Any = None, quant_scale: float = -1, quant_round_type: Hint[int] = 0, quant_max_bound: Hint[float] = 0, quant_min_bound: Hint[float] = 0) -> tuple[Any, ...]:
    """The RMS norm of x + bias + residual, and that sum."""
@overload
def fused_rms_norm(x: Tensor, norm_weight: Any, norm_bias: Any, *, eps: float, begin_norm_axis: int = 1, bias: Any = None, residual: Any = None, quant_scale: float = -1, quant_round_type: Hint[int] = 0, quant_max_bound: Hint[float] = 0, quant_min_bound: Hint[float] = 0) -> tuple[Any, ...]: ...
def fused_rms_norm_ext(x: Tensor, scale: Tensor, epsilon: float = 1e-05, name: Name = None, *, eps: float = 1e-05) -> tuple[Tensor, ...]:
    """The same as `fast_rms_norm`."""
def int_bincount(x: Tensor, low: int, high: int, dtype: Any = None, name: Name = None) -> Tensor:
    """How often each integer from `low` up to `high` occurs."""
def masked_multihead_attention(x: Tensor, cache_kv: Any = None, bias: Any = None, src_mask: Any = None, cum_offsets: Any = None, sequence_lengths: Any = None, rotary_tensor: Any = None, beam_cache_offset: Any = None, qkv_out_scale: Any = None, out_shift: Any = None, out_smooth: Any = None, seq_len: Hint[int] = 1, rotary_emb_dims: Hint[int] = 0, use_neox_rotary_style: Hint[bool] = False, compute_dtype: Hint[str] = 'default', out_scale: float = -1, quant_round_type: Hint[int] = 1, quant_max_bound: Hint[float] = 127.0, quant_min_bound: Hint[float] = -127.0) -> tuple[Any, ...]:
    """One decoding step: the new key and value are written to `cache_kv`, which `x` attends to."""
def moe_combine(x: Tensor, combine_weights: Tensor, scatter_index: Tensor, name: Name = None) -> Tensor:
    """For each token, the weighted sum of the rows of `x` that its choices went to."""
def moe_gate_dispatch(x: Tensor, gate_logits: Tensor, corr_bias: Any, k: int, capacity: int, use_pad: bool, name: Name = None) -> tuple[Tensor, ...]:
    """Send each token to its `k` best experts, first choices first, until they are full."""
moe_gate_dispatch_partial_nosoftmaxtopk: Any
def swiglu(x: Tensor, y: Tensor | None = None, name: Name = None, *, other: Tensor | None = None) -> Tensor:
    """`silu(x) * y`. Without `y`, they are the halves of the last axis."""
