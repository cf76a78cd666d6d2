"""Decoding of tag sequences."""

from __future__ import annotations

import jax
import jax.numpy as jnp
from jax import Array, lax

from paddle_jax import nn

from ._core.authoring.api import api
from ._core.authoring.args import Name
from ._core.base.namespace import export
from ._core.engine.kernel import kernel
from ._core.engine.tensor import Tensor


@kernel(differentiable=False)
def _viterbi_decode(
    potentials: Array, transitions: Array, lengths: Array, *, bounded: bool
) -> tuple[Array, Array]:
    steps, tags = jnp.arange(1, potentials.shape[1]), jnp.arange(potentials.shape[2])

    def decode(emissions: Array, length: Array) -> tuple[Array, Array]:
        def advance(best: Array, step: Array) -> tuple[Array, Array]:
            options = best[:, None] + transitions
            return jnp.where(step < length, options.max(0) + emissions[step], best), jnp.where(
                step < length, options.argmax(0), tags
            )

        best, sources = lax.scan(advance, emissions[0] + (transitions[-1] if bounded else 0), steps)
        best += transitions[-2] if bounded else 0
        first, later = lax.scan(
            lambda tag, source: (source[tag], tag), best.argmax(), sources, reverse=True
        )
        return best.max(), jnp.append(first, jnp.where(steps < length, later, 0))

    return jax.vmap(decode)(potentials, lengths)


@api
def viterbi_decode(
    potentials: Tensor,
    transition_params: Tensor,
    lengths: Tensor,
    include_bos_eos_tag: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """The best score and path of each sequence. The last two tags may mean stop and start."""
    scores, paths = _viterbi_decode(
        potentials, transition_params, lengths, bounded=include_bos_eos_tag
    )
    return scores, paths[:, : lengths.max()]


@export
class ViterbiDecoder(nn.Layer):
    def __init__(
        self, transitions: Tensor, include_bos_eos_tag: bool = True, name: Name = None
    ) -> None:
        super().__init__()
        self.transitions, self.include_bos_eos_tag = transitions, include_bos_eos_tag

    def forward(self, potentials: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        return viterbi_decode(potentials, self.transitions, lengths, self.include_bos_eos_tag)
