"""Distances as layers."""

from .. import functional as F
from .wrapping import function_layer

PairwiseDistance = function_layer("PairwiseDistance", F.pairwise_distance, inputs=2, prefix="")
CosineSimilarity = function_layer("CosineSimilarity", F.cosine_similarity, inputs=2)
