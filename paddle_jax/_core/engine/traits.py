"""What the core may know about an op, besides its function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..backends.forms import Form

Autocast = Literal[
    "low", "float32", "float32_always", "follow", "follow_first", "layer_norm", "never"
]


@dataclass(frozen=True, slots=True)
class Traits:
    host: bool = False
    """It runs outside `jax.jit`, on values, so its shapes may depend on them."""
    effect: bool = False
    """It runs every time and in order, even if nothing uses its result."""
    composite: bool = False
    """It only calls other ops."""

    differentiable: bool = True
    saves: Literal["inputs", "output"] | None = None
    """What Paddle's backward pass reads: overwriting that is an error."""
    scales_by: tuple[int, ...] = ()
    """If one of these operands is a number, Paddle runs `scale` instead, which saves nothing."""
    residuals: bool = False
    """The forward pass is too costly for the pullback to repeat."""

    autocast: Autocast = "follow"
    """Under `auto_cast` it runs in 16 bits ("low"), in float32 (at level O2 too, if "always"), or
    in its operands' widest dtype. "follow_first" looks at the first operand alone, and
    "layer_norm" is that at level O2 and "float32" otherwise."""

    shape_only: bool = False
    """The result depends on the shape of its operand alone; the function returns NumPy data."""
    infer: Callable[..., Any] | None = None
    """Output Specs from operand Specs and attributes, where sizes of -1 defeat tracing."""
    like: tuple[int, ...] | None = None
    """The operands whose Specs the outputs have, where that is known without tracing."""
    results: Sequence[Any] | None = None
    """Graph variables whose shapes and dtypes the outputs have."""
    on_sizes: Callable[..., Any] | Literal["moves_first", "moves_all"] | None = None
    """How it treats the symbolic sizes of an export: a function of object arrays, or that it
    only rearranges the elements of its first operand, or of all."""

    in_numpy: Form | None = None
    """Spares the op a trace at each new shape, for as long as it is not worth compiling."""
    elementwise: bool = False
    """Its operands broadcast, and it treats each element alike whatever the shapes. So one trace
    serves all shapes below XLA, and its gradients too."""
    xla_only: bool = False
    """It is compiled at once: it has been found hot already."""

    for_test: Any = None
    """The Kernel that takes its place in a Program cloned for testing."""
    skippable: Any = None
    """For an op whose outputs replace its last operands: the Kernel that takes a flag first, and
    on that flag returns those operands as they are."""

    donated: tuple[int, ...] = ()
    """The operands whose memory the outputs may take."""
    across: Callable[[Any, Sequence[Any]], Any] | None = None
    """For an op that communicates: how to launch it, or a graph with it, on a group of ranks."""
