"""Forcing one way of running, and checking that it was really taken."""

import contextlib
import math
from unittest import mock

from paddle_jax._core.backends.launcher import Launcher
from paddle_jax._core.backends.tiers import Heat, compiling, setting
from paddle_jax._core.deferred import choice, recording

ONLY_IN_XLA = {
    "digamma_grad",
    "eig",
    "eig_grad",
    "incomplete_gamma",
    "incomplete_gamma_grad",
    "polygamma",
    "polygamma_grad",
    "standard_gamma",
}
"""The kernels that use a primitive which the interpreter lacks; docs/compiling.md names them."""


@contextlib.contextmanager
def _calls(method):
    """Yield a list that collects the op of every call of a Launcher's method."""
    ops, original = [], getattr(Launcher, method)

    def watched(launcher, *arguments):
        ops.append(launcher.op)
        return original(launcher, *arguments)

    with mock.patch.object(Launcher, method, watched):
        yield ops


def _names(ops):
    return {op.name for op in ops if not op.traits.host or op.traits.differentiable}


@contextlib.contextmanager
def wholly_in_xla():
    with _calls("_below_xla") as below:
        yield
    assert not below, f"{_names(below)} ran below XLA"


@contextlib.contextmanager
def soon_hot():
    """Whatever has come twice is compiled."""
    is_hot = lambda heat: heat.calls >= 2 and setting.compile == "auto"  # noqa: E731
    with mock.patch.object(Heat, "is_hot", is_hot):
        yield


@contextlib.contextmanager
def _in_xla():
    with compiling("always"), _calls("_in_xla") as started, wholly_in_xla():
        yield started


@contextlib.contextmanager
def op_by_op():
    """Each op of the block is compiled by XLA, on its own."""
    with _in_xla() as started:
        yield
    assert not _names(started) & {"deferred", "graph"}, "ops ran together"


@contextlib.contextmanager
def recorded():
    """The ops that the block defers run as executables, however many its line has compiled."""
    fall_back = AssertionError("a recording ran op by op")
    with (
        mock.patch.object(choice, "WARN_AFTER", math.inf),
        mock.patch.object(recording.Recording, "_run_step", side_effect=fall_back),
        _in_xla() as started,
    ):
        yield
    names = {op.name for op in started if not op.traits.host}
    assert not names or "deferred" in names, "no op was deferred"


@contextlib.contextmanager
def as_a_graph():
    """Around `Executor.run`: the Program's ops run as compiled segments."""
    with _in_xla() as started:
        yield
    names = {op.name for op in started if not op.traits.host}
    assert not names or "graph" in names, "no graph ran"


@contextlib.contextmanager
def below_xla():
    """Ops run in the lowest tier that can take them. Yield a set, which ends up with the names of
    those that still needed XLA. They must be in `ONLY_IN_XLA`."""
    names = set()
    with compiling("never"), _calls("_in_xla") as started:
        yield names
    names |= _names(started)
    assert names <= ONLY_IN_XLA, f"only XLA can run {names - ONLY_IN_XLA}"


@contextlib.contextmanager
def interpreted():
    """Like `below_xla`, but without the NumPy forms of ops that can be traced."""
    in_numpy = Launcher._in_numpy

    def for_host_ops(launcher, case, values):
        return in_numpy(launcher, case, values) if launcher.op.traits.host else None

    with mock.patch.object(Launcher, "_in_numpy", for_host_ops), below_xla() as names:
        yield names


@contextlib.contextmanager
def untraced():
    """Every op of the block runs as a NumPy form, or from one trace for all shapes."""
    with below_xla() as compiled, _calls("_interpreted") as traced:
        yield
    assert not compiled | _names(traced), f"no NumPy form ran {compiled | _names(traced)}"
