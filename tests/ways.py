"""Forcing one way of running, and checking that it was really taken."""

import contextlib
import math
from unittest import mock

from paddle_jax._core.backends import tiering
from paddle_jax._core.deferred import choice, recording
from paddle_jax._core.engine.op import Op


@contextlib.contextmanager
def _launches():
    """Yield a list that collects every op that is started."""
    started, launch = [], Op.launch

    def watched(op, values):
        started.append(op)
        return launch(op, values)

    with mock.patch.object(Op, "launch", watched):
        yield started


def _compiled(started):
    return {op.name for op in started if not op.traits.host}


@contextlib.contextmanager
def op_by_op():
    """Each op of the block is compiled by XLA, on its own."""
    with _launches() as started:
        yield
    assert tiering.watch.launches <= 0, "ops ran in NumPy"
    assert not _compiled(started) & {"deferred", "graph"}, "ops ran together"


@contextlib.contextmanager
def recorded():
    """The ops that the block defers run as executables, however many its line has compiled."""
    fall_back = AssertionError("a recording ran op by op")
    with (
        mock.patch.object(choice, "WARN_AFTER", math.inf),
        mock.patch.object(recording.Recording, "_run_step", side_effect=fall_back),
        _launches() as started,
    ):
        yield
    assert not _compiled(started) or "deferred" in _compiled(started), "no op was deferred"


@contextlib.contextmanager
def as_a_graph():
    """Around `Executor.run`: the Program's ops run as compiled segments."""
    with _launches() as started:
        yield
    assert not _compiled(started) or "graph" in _compiled(started), "no graph ran"
