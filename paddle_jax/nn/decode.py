"""Beam search."""

from __future__ import annotations

import collections
import contextlib
import itertools
from typing import Any

import jax
import numpy as np

from .. import tensor as ops
from .._core.base.dtype import float32
from .._core.base.errors import require, unimplemented
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.engine.convert import from_host
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from . import functional as F
from .layer.rnn import select_rows

_NEVER = -1e9


@export
class BeamSearchDecoder:
    """Keeps the `beam_size` likeliest continuations of a cell.

    Its states are [batch, beam, ...].
    """

    OutputWrapper = collections.namedtuple(
        "OutputWrapper", ["scores", "predicted_ids", "parent_ids"]
    )
    StateWrapper = collections.namedtuple(
        "StateWrapper", ["cell_states", "log_probs", "finished", "lengths"]
    )
    tracks_own_finished = True

    def __init__(
        self,
        cell: Any,
        start_token: int,
        end_token: int,
        beam_size: int,
        embedding_fn: Any = None,
        output_fn: Any = None,
    ) -> None:
        self.cell, self.embedding_fn, self.output_fn = cell, embedding_fn, output_fn
        self.start_token, self.end_token, self.beam_size = start_token, end_token, beam_size

    @staticmethod
    def tile_beam_merge_with_batch(x: Tensor, beam_size: int) -> Tensor:
        """Each sample repeated for every beam."""
        return ops.repeat_interleave(x, beam_size, 0)

    def _split_batch_beams(self, x: Tensor) -> Tensor:
        return x.unflatten(0, [-1, self.beam_size])

    def _merge_batch_beams(self, x: Tensor) -> Tensor:
        return x.flatten(0, 1)

    def _embedded(self, ids: Tensor) -> Any:
        return self.embedding_fn(ids) if self.embedding_fn else ids

    def initialize(self, initial_cell_states: Any) -> tuple[Any, Any, Tensor]:
        """The first inputs, states and finished flags."""
        states = jax.tree.map(
            lambda x: self._split_batch_beams(self.tile_beam_merge_with_batch(x, self.beam_size)),
            initial_cell_states,
        )
        ids = ops.full(
            [ops.shape(jax.tree.leaves(states)[0])[0], self.beam_size], self.start_token, "int64"
        )
        log_probs = ops.zeros_like(ids, "float32") + from_host(
            [0.0] + [_NEVER] * (self.beam_size - 1), float32
        )
        finished = ops.zeros_like(ids, "bool")
        return (
            self._embedded(ids),
            self.StateWrapper(states, log_probs, finished, ops.zeros_like(ids)),
            finished,
        )

    def step(
        self, time: Hint[Any], inputs: Any, states: Any, **kwargs: Any
    ) -> tuple[Any, Any, Any, Tensor]:
        """The outputs, the next states and inputs, and the finished flags."""
        merged = jax.tree.map(self._merge_batch_beams, (inputs, states.cell_states))
        logits, cell_states = jax.tree.map(
            self._split_batch_beams, tuple(self.cell(*merged, **kwargs))
        )
        logits = self.output_fn(logits) if self.output_fn else logits
        words = logits.shape[-1]
        only_end = from_host(np.where(np.arange(words) == self.end_token, 0, _NEVER), logits.dtype)
        totals = ops.where(
            states.finished.unsqueeze(-1), only_end, F.log_softmax(logits)
        ) + states.log_probs.unsqueeze(-1)
        scores, best = ops.topk(totals.flatten(1), self.beam_size)
        parents, ids = best // words, best % words
        rows = ops.arange(ops.shape(best)[0]).unsqueeze(1)
        cell_states, finished, lengths = jax.tree.map(
            lambda x: x[rows, parents], (cell_states, states.finished, states.lengths)
        )
        after = self.StateWrapper(
            cell_states,
            scores,
            finished | (ids == self.end_token),
            lengths + (~finished).astype("int64"),
        )
        return self.OutputWrapper(scores, ids, parents), after, self._embedded(ids), after.finished

    def finalize(
        self, outputs: Any, final_states: Any, sequence_lengths: Hint[Any]
    ) -> tuple[Tensor, Any]:
        return F.gather_tree(outputs.predicted_ids, outputs.parent_ids), final_states


@export
def dynamic_decode(
    decoder: Any,
    inits: Any = None,
    max_step_num: int | None = None,
    output_time_major: bool = False,
    impute_finished: bool = False,
    is_test: Hint[bool] = False,
    return_length: bool = False,
    **kwargs: Any,
) -> tuple[Any, ...]:
    """Step a decoder until every sequence has finished, or step `max_step_num` is done."""
    require(
        in_dynamic_mode() or max_step_num is not None,
        "in a graph, dynamic_decode needs max_step_num, and takes that many steps",
        unimplemented,
    )
    inputs, states, finished = decoder.initialize(inits)
    lengths, steps = ops.zeros_like(finished, "int64"), []
    for time in itertools.count() if max_step_num is None else range(max_step_num + 1):
        output, new_states, inputs, now_finished = decoder.step(
            ops.full([1], time, "int64"), inputs, states, **kwargs
        )
        if getattr(decoder, "tracks_own_finished", False):
            states, finished, lengths = (
                new_states,
                now_finished,
                getattr(new_states, "lengths", lengths),
            )
        else:
            states = select_rows(~finished, new_states, states) if impute_finished else new_states
            lengths, finished = lengths + (~finished).astype("int64"), finished | now_finished
        steps.append(output)
        if in_dynamic_mode() and finished.all():
            break
    outputs = jax.tree.map(lambda *each: ops.stack(each), *steps)
    with contextlib.suppress(NotImplementedError):
        outputs, states = decoder.finalize(outputs, states, lengths)
    if not output_time_major:
        outputs = jax.tree.map(lambda x: x.swapaxes(0, 1), outputs)
    return (outputs, states, lengths) if return_length else (outputs, states)
