"""Operators that decode and score sequences of tags."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .. import tensor as ops
from .. import text
from .._core.authoring.args import one_of
from .._core.base.spec import Spec
from .._core.engine.kernel import host_kernel
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from ..nn.functional.loss.sequence import edit_distance as distance_of_batches
from .sequences import Lengths, padded, unpadded
from .table import op, public

public(text, "viterbi_decode: * Input Transition Length -> Scores Path")


def _batch(x: Tensor, given: Tensor | None, lengths: Lengths) -> tuple[Tensor, Tensor]:
    """Padded sequences and their lengths, from either way of storing them."""
    return padded(x, lengths) if given is None else (x, given.flatten())


@op("* Emission Transition Label Length Emission@LOD=lengths -> ViterbiPath")
def crf_decoding(
    emission: Tensor,
    transition: Tensor,
    label: Tensor | None = None,
    length: Tensor | None = None,
    *,
    lengths: Lengths = None,
) -> Tensor:
    """The first two rows of `transition` score the first and the last tag."""
    scores, sizes = _batch(emission, length, lengths)
    steps = ops.arange(scores.shape[1]).reshape([-1, 1])
    is_first, is_last = steps == 0, steps == sizes.reshape([-1, 1, 1]) - 1
    scores = scores + is_first.astype(scores.dtype) * transition[0]
    scores = scores + is_last.astype(scores.dtype) * transition[1]
    _, path = text.viterbi_decode(scores, transition[2:], sizes, False)
    if length is None:
        path = unpadded(path, lengths or [len(emission)]).unsqueeze(1)
        return path if label is None else (path == label).astype("int64")
    inside = F.sequence_mask(sizes, scores.shape[1])
    path = ops.concat([path, ops.zeros_like(inside)], 1)[:, : scores.shape[1]]
    return inside * (path if label is None else path == label.reshape(path.shape)).astype("int64")


@op("* Hyps Refs HypsLength RefsLength Hyps@LOD=hyps_lod Refs@LOD=refs_lod -> SequenceNum Out")
def edit_distance(
    hyps: Tensor,
    refs: Tensor,
    hypslength: Tensor | None = None,
    refslength: Tensor | None = None,
    normalized: bool = False,
    *,
    hyps_lod: Lengths = None,
    refs_lod: Lengths = None,
) -> tuple[Tensor, Tensor]:
    hyps, hypslength = _batch(hyps, hypslength, hyps_lod)
    refs, refslength = _batch(refs, refslength, refs_lod)
    distances, count = distance_of_batches(
        hyps.flatten(1), refs.flatten(1), normalized, None, hypslength, refslength
    )
    return count, distances


_SCHEMES = {"IOB": "BI", "IOE": "IE", "IOBES": "BIES", "plain": "I"}
"""The role of each tag of a type: it begins a chunk, is inside, ends it, or is one by itself."""


def _chunks(tags: Any, roles: str, types: int) -> Iterator[tuple[int, int, int]]:
    """The start, the end and the type of each chunk."""
    start, open_type = 0, types
    for at, tag in enumerate([*tags, types * len(roles)]):
        kind, role = tag // len(roles), roles[tag % len(roles)]
        if kind != open_type or role in "BS":
            if open_type != types:
                yield start, at, open_type
            start, open_type = at, kind
        if role in "ES" and open_type != types:
            yield start, at + 1, open_type
            open_type = types


@host_kernel(lambda *_, **__: Spec((3,), np.dtype(np.int64)))
def _chunk_counts(
    inference: Any, label: Any, sizes: Any, *, roles: str, types: int, excluded: tuple[int, ...]
) -> Any:
    found, wanted = (
        {
            (row, *chunk)
            for row, size in enumerate(sizes)
            for chunk in _chunks(tags[row, :size].ravel().tolist(), roles, types)
            if chunk[2] not in excluded
        }
        for tags in (inference, label)
    )
    return np.array([len(found), len(wanted), len(found & wanted)], np.int64)


@op(
    "* Inference Label SeqLength Label@LOD=lengths -> Precision Recall F1-Score NumInferChunks "
    "NumLabelChunks NumCorrectChunks"
)
def chunk_eval(
    inference: Tensor,
    label: Tensor,
    seq_length: Tensor | None = None,
    num_chunk_types: int = 1,
    chunk_scheme: str = "IOB",
    excluded_chunk_types: Sequence[int] = (),
    *,
    lengths: Lengths = None,
) -> tuple[Tensor, ...]:
    counts = _chunk_counts(
        _batch(inference, seq_length, lengths)[0],
        *_batch(label, seq_length, lengths),
        roles=_SCHEMES[one_of(chunk_scheme, _SCHEMES, "chunk_scheme")],
        types=num_chunk_types,
        excluded=tuple(excluded_chunk_types),
    )
    found, wanted, right = counts.astype("float32").chunk(3)
    ratios = (right / each.clip(min=0.5) for each in (found, wanted, (found + wanted) / 2))
    return *ratios, *counts.chunk(3)
