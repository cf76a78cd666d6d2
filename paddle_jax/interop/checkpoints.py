"""Checkpoints of pytrees through Orbax. It needs the `orbax` extra."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import jax
import orbax.checkpoint as ocp

from .arrays import to_jax


def save_checkpoint(path: str | os.PathLike[str], tree: Any) -> None:
    """Write a pytree of arrays or Tensors to a new folder, atomically."""
    with jax.enable_x64(True), ocp.StandardCheckpointer() as checkpointer:
        checkpointer.save(Path(path).resolve(), to_jax(tree))


def load_checkpoint(path: str | os.PathLike[str], like: Any = None) -> Any:
    """The arrays, in the structure and shardings of the pytree `like` if that is given."""
    with jax.enable_x64(True), ocp.StandardCheckpointer() as checkpointer:
        return checkpointer.restore(Path(path).resolve(), to_jax(like))
