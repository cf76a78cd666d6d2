# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from collections.abc import Callable
from collections.abc import Sequence
from paddle_jax._core.authoring.args import Name
from paddle_jax._core.base.hints import Hint
from paddle_jax._core.engine.tensor import Tensor
from typing import Any
from typing import overload

from . import classification as classification
from . import elementwise as elementwise
from . import hierarchical as hierarchical
from . import margin as margin
from . import reduction as reduction
from . import sequence as sequence
from paddle_jax.nn.functional.loss.sequence import edit_distance as edit_distance
from paddle_jax.nn.functional.loss.classification import npair_loss as npair_loss

@overload
def adaptive_log_softmax_with_loss(input: Tensor, label: Tensor, head_weight: Tensor, tail_weights: Sequence[Sequence[Tensor]], cutoffs: Sequence[int], head_bias: Tensor | None = None, name: Name = None) -> tuple[Tensor, Tensor]:
    """Each label's log-probability under a softmax with clusters of rare classes, and the loss."""
@overload
def adaptive_log_softmax_with_loss(input: Tensor, *, target: Tensor, head_weight: Tensor, tail_weights: Sequence[Sequence[Tensor]], cutoffs: Sequence[int], head_bias: Tensor | None = None, name: Name = None) -> tuple[Tensor, Tensor]: ...
@overload
def binary_cross_entropy(input: Tensor, label: Tensor, weight: Tensor | None = None, reduction: str = 'mean', name: Name = None) -> Tensor:
    """The cross-entropy of probabilities with labels between 0 and 1."""
@overload
def binary_cross_entropy(input: Tensor, *, target: Tensor, weight: Tensor | None = None, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def binary_cross_entropy_with_logits(logit: Tensor, label: Tensor, weight: Tensor | None = None, reduction: str = 'mean', pos_weight: Tensor | None = None, name: Name = None) -> Tensor:
    """`binary_cross_entropy` of `sigmoid(logit)`, without overflow."""
@overload
def binary_cross_entropy_with_logits(logit: Tensor, *, target: Tensor, weight: Tensor | None = None, reduction: str = 'mean', pos_weight: Tensor | None = None, name: Name = None) -> Tensor: ...
@overload
def cosine_embedding_loss(input1: Tensor, input2: Tensor, label: Tensor, margin: float = 0, reduction: str = 'mean', name: Name = None) -> Tensor:
    """1 - cosine where the label is 1, and max(0, cosine - margin) where it is -1."""
@overload
def cosine_embedding_loss(input1: Tensor, input2: Tensor, *, target: Tensor, margin: float = 0, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def cross_entropy(input: Tensor, label: Tensor, weight: Tensor | None = None, ignore_index: int = -100, reduction: str = 'mean', soft_label: bool = False, axis: int = -1, use_softmax: bool = True, label_smoothing: float = 0.0, name: Name = None, *, dim: int = -1, dims: int = -1) -> Tensor:
    """The cross-entropy of scores with classes or, with `soft_label`, with distributions."""
@overload
def cross_entropy(input: Tensor, *, target: Tensor, weight: Tensor | None = None, ignore_index: int = -100, reduction: str = 'mean', soft_label: bool = False, axis: int = -1, use_softmax: bool = True, label_smoothing: float = 0.0, name: Name = None, dim: int = -1, dims: int = -1) -> Tensor: ...
@overload
def ctc_loss(log_probs: Tensor, labels: Tensor, input_lengths: Tensor, label_lengths: Tensor, blank: int = 0, reduction: str = 'mean', norm_by_times: bool = False, zero_infinity: bool = False) -> Tensor:
    """Connectionist temporal classification, of scores that are [time, batch, classes]."""
@overload
def ctc_loss(log_probs: Tensor, *, targets: Tensor, input_lengths: Tensor, target_lengths: Tensor, blank: int = 0, reduction: str = 'mean', norm_by_times: bool = False, zero_infinity: bool = False) -> Tensor: ...
@overload
def dice_loss(input: Tensor, label: Tensor, epsilon: float = 1e-05, name: Name = None, *, eps: float = 1e-05) -> Tensor:
    """One minus the overlap of probabilities with labels, whose last axis has size 1."""
@overload
def dice_loss(input: Tensor, *, target: Tensor, epsilon: float = 1e-05, name: Name = None, eps: float = 1e-05) -> Tensor: ...
@overload
def gaussian_nll_loss(input: Tensor, label: Tensor, variance: Tensor, full: bool = False, epsilon: float = 1e-06, reduction: str = 'mean', name: Name = None, *, eps: float = 1e-06) -> Tensor:
    """Minus the normal log-likelihood. `full` adds the constant term."""
@overload
def gaussian_nll_loss(input: Tensor, *, target: Tensor, var: Tensor, full: bool = False, epsilon: float = 1e-06, reduction: str = 'mean', name: Name = None, eps: float = 1e-06) -> Tensor: ...
@overload
def hinge_embedding_loss(input: Tensor, label: Tensor, margin: float = 1.0, reduction: str = 'mean', name: Name = None) -> Tensor:
    """`input` where the label is 1, and max(0, margin - input) where it is -1."""
@overload
def hinge_embedding_loss(input: Tensor, *, target: Tensor, margin: float = 1.0, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def hsigmoid_loss(input: Tensor, label: Tensor, num_classes: int, weight: Tensor, bias: Tensor | None = None, path_table: Tensor | None = None, path_code: Tensor | None = None, is_sparse: Hint[bool] = False, name: Name = None) -> Tensor:
    """Binary losses along each label's path in a tree: a complete one, or that of the tables."""
@overload
def hsigmoid_loss(input: Tensor, *, target: Tensor, num_classes: int, weight: Tensor, bias: Tensor | None = None, path_table: Tensor | None = None, path_code: Tensor | None = None, is_sparse: Hint[bool] = False, name: Name = None) -> Tensor: ...
@overload
def kl_div(input: Tensor, label: Tensor, reduction: str = 'mean', log_target: bool = False, name: Name = None) -> Tensor:
    """The Kullback-Leibler divergence of log-probabilities `input` from `label`."""
@overload
def kl_div(input: Tensor, *, target: Tensor, reduction: str = 'mean', log_target: bool = False, name: Name = None) -> Tensor: ...
@overload
def l1_loss(input: Tensor, label: Tensor, reduction: str = 'mean', name: Name = None) -> Tensor:
    """The absolute error."""
@overload
def l1_loss(input: Tensor, *, target: Tensor, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def log_loss(input: Tensor, label: Tensor, epsilon: float = 0.0001, name: Name = None, *, eps: float = 0.0001) -> Tensor:
    """The unreduced binary cross-entropy, with `epsilon` inside the logarithms."""
@overload
def log_loss(input: Tensor, *, target: Tensor, epsilon: float = 0.0001, name: Name = None, eps: float = 0.0001) -> Tensor: ...
@overload
def margin_cross_entropy(logits: Tensor, label: Tensor, margin1: float = 1.0, margin2: float = 0.5, margin3: float = 0.0, scale: float = 64.0, group: Any = None, return_softmax: bool = False, reduction: str | None = 'mean') -> Any:
    """ArcFace: the label's cosine becomes cos(margin1 * angle + margin2) - margin3."""
@overload
def margin_cross_entropy(logits: Tensor, *, target: Tensor, margin1: float = 1.0, margin2: float = 0.5, margin3: float = 0.0, scale: float = 64.0, group: Any = None, return_softmax: bool = False, reduction: str | None = 'mean') -> Any: ...
@overload
def margin_ranking_loss(input: Tensor, other: Tensor, label: Tensor, margin: float = 0.0, reduction: str = 'mean', name: Name = None) -> Tensor:
    """max(0, margin - label * (input - other))."""
@overload
def margin_ranking_loss(*, input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0.0, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def mse_loss(input: Tensor, label: Tensor, reduction: str = 'mean', name: Name = None) -> Tensor:
    """The squared error."""
@overload
def mse_loss(input: Tensor, *, target: Tensor, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def multi_label_margin_loss(input: Tensor, label: Tensor, reduction: str = 'mean', name: Name = None) -> Tensor:
    """The hinge loss of each other class against each label. A row of labels ends at -1."""
@overload
def multi_label_margin_loss(input: Tensor, *, target: Tensor, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def multi_label_soft_margin_loss(input: Tensor, label: Tensor, weight: Tensor | None = None, reduction: str = 'mean', name: Name = None) -> Tensor:
    """Binary cross-entropy of logits, averaged over the classes."""
@overload
def multi_label_soft_margin_loss(input: Tensor, *, target: Tensor, weight: Tensor | None = None, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def multi_margin_loss(input: Tensor, label: Tensor, p: int = 1, margin: float = 1.0, weight: Tensor | None = None, reduction: str = 'mean', name: Name = None) -> Tensor:
    """The hinge loss of each other class against the label's, averaged over the classes."""
@overload
def multi_margin_loss(input: Tensor, *, target: Tensor, p: int = 1, margin: float = 1.0, weight: Tensor | None = None, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def nll_loss(input: Tensor, label: Tensor, weight: Tensor | None = None, ignore_index: int = -100, reduction: str = 'mean', name: Name = None) -> Tensor:
    """Minus the log-probability of each label. The classes are on axis 1."""
@overload
def nll_loss(input: Tensor, *, target: Tensor, weight: Tensor | None = None, ignore_index: int = -100, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def poisson_nll_loss(input: Tensor, label: Tensor, log_input: bool = True, full: bool = False, epsilon: float = 1e-08, reduction: str = 'mean', name: Name = None, *, eps: float = 1e-08) -> Tensor:
    """Minus the Poisson log-likelihood. `full` adds Stirling's term for the label's factorial."""
@overload
def poisson_nll_loss(input: Tensor, *, target: Tensor, log_input: bool = True, full: bool = False, epsilon: float = 1e-08, reduction: str = 'mean', name: Name = None, eps: float = 1e-08) -> Tensor: ...
@overload
def rnnt_loss(input: Tensor, label: Tensor, input_lengths: Tensor, label_lengths: Tensor, blank: int = 0, fastemit_lambda: float = 0.001, reduction: str = 'mean', name: Name = None) -> Tensor:
    """The transducer loss, of scores that are [batch, time, labels + 1, classes]."""
@overload
def rnnt_loss(input: Tensor, *, target: Tensor, input_lengths: Tensor, label_lengths: Tensor, blank: int = 0, fastemit_lambda: float = 0.001, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def sigmoid_focal_loss(logit: Tensor, label: Tensor, normalizer: Tensor | None = None, alpha: float = 0.25, gamma: float = 2.0, reduction: str = 'sum', name: Name = None) -> Tensor:
    """Binary cross-entropy, scaled down where the prediction is good already."""
@overload
def sigmoid_focal_loss(logit: Tensor, *, target: Tensor, normalizer: Tensor | None = None, alpha: float = 0.25, gamma: float = 2.0, reduction: str = 'sum', name: Name = None) -> Tensor: ...
@overload
def smooth_l1_loss(input: Tensor, label: Tensor, reduction: str = 'mean', delta: float = 1.0, is_huber: bool = True, name: Name = None, *, beta: float | None = None) -> Tensor:
    """Huber's loss: squared within `delta`, then linear. Unless `is_huber`, divided by `delta`."""
@overload
def smooth_l1_loss(input: Tensor, *, target: Tensor, reduction: str = 'mean', delta: float = 1.0, is_huber: bool = True, name: Name = None, beta: float | None = None) -> Tensor: ...
@overload
def soft_margin_loss(input: Tensor, label: Tensor, reduction: str = 'mean', name: Name = None) -> Tensor:
    """log(1 + exp(-label * input)), for labels of 1 and -1."""
@overload
def soft_margin_loss(input: Tensor, *, target: Tensor, reduction: str = 'mean', name: Name = None) -> Tensor: ...
@overload
def softmax_with_cross_entropy(logits: Tensor, label: Tensor, soft_label: bool = False, ignore_index: int = -100, numeric_stable_mode: Hint[bool] = True, return_softmax: bool = False, axis: int = -1, *, dim: int = -1, dims: int = -1) -> Any:
    """The unreduced `cross_entropy`, which keeps the class axis."""
@overload
def softmax_with_cross_entropy(logits: Tensor, *, target: Tensor, soft_label: bool = False, ignore_index: int = -100, numeric_stable_mode: Hint[bool] = True, return_softmax: bool = False, axis: int = -1, dim: int = -1, dims: int = -1) -> Any: ...
@overload
def square_error_cost(input: Tensor, label: Tensor) -> Tensor:
    """(input - label) ** 2."""
@overload
def square_error_cost(input: Tensor, *, target: Tensor) -> Tensor: ...
@overload
def triplet_margin_loss(input: Tensor, positive: Tensor, negative: Tensor, margin: float = 1.0, p: float = 2, epsilon: float = 1e-06, swap: bool = False, reduction: str = 'mean', name: Name = None, *, eps: float = 1e-06) -> Tensor:
    """`triplet_margin_with_distance_loss` with a p-norm."""
@overload
def triplet_margin_loss(*, anchor: Tensor, positive: Tensor, negative: Tensor, margin: float = 1.0, p: float = 2, epsilon: float = 1e-06, swap: bool = False, reduction: str = 'mean', name: Name = None, eps: float = 1e-06) -> Tensor: ...
@overload
def triplet_margin_with_distance_loss(input: Tensor, positive: Tensor, negative: Tensor, distance_function: Callable[[Tensor, Tensor], Tensor] | None = None, margin: float = 1.0, swap: bool = False, reduction: str = 'mean', name: Name = None) -> Tensor:
    """max(0, d(input, positive) - d(input, negative) + margin)."""
@overload
def triplet_margin_with_distance_loss(*, anchor: Tensor, positive: Tensor, negative: Tensor, distance_function: Callable[[Tensor, Tensor], Tensor] | None = None, margin: float = 1.0, swap: bool = False, reduction: str = 'mean', name: Name = None) -> Tensor: ...
