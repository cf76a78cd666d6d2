"""Losses as layers."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Any

from ..._core.authoring.args import Name
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from .. import functional as F
from ..functional.loss.hierarchical import adaptive_log_probabilities
from .layers import Layer
from .wrapping import function_layer

_loss = functools.partial(function_layer, inputs=2, prefix="")

BCELoss = _loss("BCELoss", F.binary_cross_entropy)
BCEWithLogitsLoss = _loss("BCEWithLogitsLoss", F.binary_cross_entropy_with_logits)
CTCLoss = _loss(
    "CTCLoss", F.ctc_loss, "blank reduction zero_infinity", inputs=4, optional="norm_by_times"
)
CosineEmbeddingLoss = _loss("CosineEmbeddingLoss", F.cosine_embedding_loss, inputs=3)
CrossEntropyLoss = _loss("CrossEntropyLoss", F.cross_entropy)
GaussianNLLLoss = _loss("GaussianNLLLoss", F.gaussian_nll_loss, inputs=3)
HingeEmbeddingLoss = _loss("HingeEmbeddingLoss", F.hinge_embedding_loss)
KLDivLoss = _loss("KLDivLoss", F.kl_div, "reduction log_target")
L1Loss = _loss("L1Loss", F.l1_loss)
MSELoss = _loss("MSELoss", F.mse_loss, "reduction")
MarginRankingLoss = _loss("MarginRankingLoss", F.margin_ranking_loss, inputs=3)
MultiLabelMarginLoss = _loss("MultiLabelMarginLoss", F.multi_label_margin_loss)
MultiLabelSoftMarginLoss = _loss("MultiLabelSoftMarginLoss", F.multi_label_soft_margin_loss)
MultiMarginLoss = _loss("MultiMarginLoss", F.multi_margin_loss)
NLLLoss = _loss("NLLLoss", F.nll_loss, prefix="_")
PoissonNLLLoss = _loss("PoissonNLLLoss", F.poisson_nll_loss, prefix="_")
RNNTLoss = _loss("RNNTLoss", F.rnnt_loss, inputs=4)
SmoothL1Loss = _loss("SmoothL1Loss", F.smooth_l1_loss, also="HuberLoss")
SoftMarginLoss = _loss("SoftMarginLoss", F.soft_margin_loss)
TripletMarginLoss = _loss("TripletMarginLoss", F.triplet_margin_loss, inputs=3)
TripletMarginWithDistanceLoss = _loss(
    "TripletMarginWithDistanceLoss", F.triplet_margin_with_distance_loss, inputs=3
)


@export
class HSigmoidLoss(Layer):
    """`hsigmoid_loss`, with a weight for each inner node of the tree."""

    def __init__(
        self,
        feature_size: int,
        num_classes: int,
        weight_attr: Any = None,
        bias_attr: Any = None,
        is_custom: bool = False,
        is_sparse: Hint[bool] = False,
        name: Name = None,
    ) -> None:
        super().__init__()
        require(
            is_custom or num_classes >= 2,
            f"the default tree needs 2 or more classes, got {num_classes}",
        )
        self._num_classes, nodes = num_classes, num_classes - (not is_custom)
        self.weight = self.create_parameter([nodes, feature_size], weight_attr)
        self.bias = self.create_parameter([nodes, 1], bias_attr, is_bias=True)

    def forward(
        self,
        input: Tensor,
        label: Tensor,
        path_table: Tensor | None = None,
        path_code: Tensor | None = None,
    ) -> Tensor:
        return F.hsigmoid_loss(
            input, label, self._num_classes, self.weight, self.bias, path_table, path_code
        )


@export
class AdaptiveLogSoftmaxWithLoss(Layer):
    """A softmax whose rarer classes, past each cutoff, go through ever narrower projections."""

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        weight_attr: Any = None,
        bias_attr: Any = None,
        div_value: float = 4.0,
        head_bias: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__()
        self.in_features, self.n_classes, self.cutoffs = (
            in_features,
            n_classes,
            [*cutoffs, n_classes],
        )
        require(
            len(cutoffs)
            and all(int(b) == b > a for a, b in itertools.pairwise([0, *self.cutoffs])),
            f"cutoffs must be rising integers within (0, {n_classes}), got {cutoffs}",
        )
        self.shortlist_size, self.n_clusters = self.cutoffs[0], len(cutoffs)
        self.head_size = self.shortlist_size + self.n_clusters
        self.head_weight = self.create_parameter([in_features, self.head_size], weight_attr)
        self.head_bias = (
            self.create_parameter([self.head_size], bias_attr, is_bias=True) if head_bias else None
        )
        self.tail_weights = []
        for at, (start, end) in enumerate(itertools.pairwise(self.cutoffs)):
            width = int(in_features // div_value ** (at + 1))
            shapes = [in_features, width], [width, end - start]
            self.tail_weights.append(
                [
                    self.add_parameter(
                        f"tail_{at}_{part}", self.create_parameter(shape, weight_attr)
                    )
                    for part, shape in enumerate(shapes)
                ]
            )

    def forward(self, input: Tensor, label: Tensor) -> tuple[Tensor, Tensor]:
        return F.adaptive_log_softmax_with_loss(
            input, label, self.head_weight, self.tail_weights, self.cutoffs, self.head_bias
        )

    def log_prob(self, input: Tensor) -> Tensor:
        return adaptive_log_probabilities(
            input, self.head_weight, self.tail_weights, self.shortlist_size, self.head_bias
        )

    def predict(self, input: Tensor) -> Tensor:
        return self.log_prob(input).argmax(-1)
