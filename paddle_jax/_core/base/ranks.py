"""This process's place in a job, from the variables that the launcher sets."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import jax

CONNECT_VARIABLE = "PADDLE_JAX_CONNECT"
"""Set for a rank itself, and removed there, so that the processes it starts do not join."""


def world_rank() -> int:
    return int(os.environ.get("PADDLE_TRAINER_ID", "0"))


def world_size() -> int:
    return int(os.environ.get("PADDLE_TRAINERS_NUM", "1"))


def connect() -> None:
    """Join the other ranks. JAX allows this only before the first tensor is made."""
    if world_size() == 1 or jax.distributed.is_initialized():
        return
    master = os.environ.get("PADDLE_MASTER") or os.environ["PADDLE_TRAINER_ENDPOINTS"].split(",")[0]
    is_local = master.rpartition(":")[0] in ("127.0.0.1", "localhost")
    selected = os.environ.get("FLAGS_selected_gpus")  # noqa: SIM112
    jax.distributed.initialize(
        master,
        world_size(),
        world_rank(),
        int(selected) if selected else None,
        coordinator_bind_address=master if is_local else None,
    )
    if is_local:
        # JAX has no public way to keep Gloo off the host's outer interface.
        from jax._src import xla_bridge
        from jaxlib import _jax

        gloo = _jax.make_gloo_tcp_collectives(coordinator(), hostname="127.0.0.1")
        xla_bridge.register_backend_factory(
            "cpu", partial(xla_bridge.make_cpu_client, gloo), fail_quietly=False
        )


def coordinator() -> Any:
    """The client of JAX's coordination service, which has a key-value store."""
    from jax._src.distributed import global_state

    return global_state.client


def connect_if_launched() -> None:
    if os.environ.pop(CONNECT_VARIABLE, None):
        connect()


@contextlib.contextmanager
def failing_at_once() -> Iterator[None]:
    """If a rank fails in the block, it exits without waiting for the others, as JAX would."""
    try:
        yield
    except BaseException as error:
        status = error.code if isinstance(error, SystemExit) else 1
        if not status or not jax.distributed.is_initialized():
            raise
        if not isinstance(error, SystemExit):
            sys.excepthook(type(error), error, error.__traceback__)
        elif not isinstance(status, int):
            print(status, file=sys.stderr)
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status if isinstance(status, int) else 1)
