"""Computing in a forked child, which has none of XLA's threads.

The old client would wait for them for ever, and a new one aborts on the thread pools that all
clients share. So the child stays below XLA, and refuses what cannot.
"""

from __future__ import annotations

import contextlib
import os
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import jax
from jax._src import xla_bridge

from ..base.compilations import COMPILING, LOWERING
from ..base.hints import Hint
from ..base.place import CPUPlace, current, set_current_place
from ..base.residence import xla
from .tiers import setting

_SECONDS_FOR_A_LOCK = 60
_locks: list[weakref.ref[Any]] = []


class _Forking(threading.local):
    had_xla = False
    held: tuple[Any, ...] = ()


_forking = _Forking()


def lock() -> Any:
    """A reentrant lock that a fork waits for, so the child finds whole what it guards."""
    made = threading.RLock()
    _locks.append(weakref.ref(made, _locks.remove))
    return made


@contextlib.contextmanager
def without_warning() -> Iterator[None]:
    """Around a fork whose child does not touch XLA."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"os\.fork\(\) was called|.* use of fork\(\) may lead")
        yield


def divert_xla(instead: Callable[[str], NoReturn]) -> None:
    """In a forked child: call `instead`, with what was wanted, for any use of XLA by any code."""
    from jax._src.interpreters import pxla

    vars(xla)["refuse"] = instead
    # A new key for JAX's caches: what the parent compiled is lowered again, and so is noticed.
    jax.make_user_context(None).set_global(os.getpid())
    # JAX announces neither of these, and both may wait for a thread.
    vars(pxla)["batched_device_put"] = lambda *_, **__: instead("jax.device_put")
    jax.stages.Compiled.__call__ = lambda *_, **__: instead("compiled JAX code")  # type: ignore[method-assign]


def _refuse_to_compile(event: str, value: Hint[float], fun_name: Any = "", **_: Any) -> None:
    if event in (LOWERING, COMPILING):
        xla.refuse(str(fun_name))


class _NeverCompiling:
    """The setting, proof against the blocks that the fork was in and that restore it."""

    compile = property(lambda _: "never", lambda _, _when: None)


def _before() -> None:
    # The newest first: whoever holds a passing lock may need a lasting one.
    locks = [each for ref in _locks[::-1] if (each := ref()) is not None]
    _forking.held = tuple(each for each in locks if each.acquire(timeout=_SECONDS_FOR_A_LOCK))
    _forking.had_xla = not xla.is_lost and xla_bridge.backends_are_initialized()
    if _forking.had_xla:
        for array in _arrays_on_cpu():
            with contextlib.suppress(RuntimeError):  # Whoever reads it gets the error.
                array.block_until_ready()


def _arrays_on_cpu() -> list[Any]:
    try:
        return jax.live_arrays("cpu")
    except RuntimeError:  # JAX_PLATFORMS leaves the CPU out.
        return []


def _release() -> None:
    held, _forking.held = _forking.held, ()
    for each in held:
        each.release()


def _in_child() -> None:
    _release()
    vars(xla).pop("refuse", None)
    if _forking.had_xla:
        xla.is_lost = True
        setting.__class__ = _NeverCompiling  # type: ignore[assignment]
        jax.monitoring.register_scalar_listener(_refuse_to_compile)
        # An accelerator's memory is out of reach. The guard does not apply to CPUs.
        jax.config.update("jax_transfer_guard_device_to_host", "disallow_explicit")
        try:
            set_current_place("cpu")
        except ValueError:
            current.place, current.device = CPUPlace(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before, after_in_parent=_release, after_in_child=_in_child)
