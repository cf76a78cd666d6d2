"""The environment of each rank of a job."""

from __future__ import annotations

import glob
import os
import socket
from collections.abc import Sequence

from .._core.base.errors import require
from .._core.base.ranks import CONNECT_VARIABLE


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def rank_variables(
    master: str, node: int, nodes: int, local_rank: int, devices: Sequence[str | None]
) -> dict[str, str]:
    """Paddle's variables. `devices` has an entry for each process of a node."""
    rank, size = node * len(devices) + local_rank, nodes * len(devices)
    host, _, port = master.rpartition(":")
    endpoints = [f"{host}:{int(port) + each}" for each in range(size)]
    variables = {
        CONNECT_VARIABLE: 1,
        "PADDLE_MASTER": master,
        "PADDLE_TRAINER_ID": rank,
        "PADDLE_GLOBAL_RANK": rank,
        "PADDLE_TRAINERS_NUM": size,
        "PADDLE_GLOBAL_SIZE": size,
        "PADDLE_LOCAL_RANK": local_rank,
        "PADDLE_RANK_IN_NODE": local_rank,
        "PADDLE_LOCAL_SIZE": len(devices),
        "PADDLE_NNODES": nodes,
        "PADDLE_CURRENT_ENDPOINT": endpoints[rank],
        "PADDLE_TRAINER_ENDPOINTS": ",".join(endpoints),
        "FLAGS_selected_gpus": devices[local_rank],
    }
    return {name: str(value) for name, value in variables.items() if value is not None}


def local_devices(listed: str | None, count: int | None) -> list[str | None]:
    """The device of each process: those listed, or as many as asked for, or every NVIDIA GPU.

    `listed` has the machine's numbers, and the result has positions among the visible devices.
    """
    setting = os.environ.get("CUDA_VISIBLE_DEVICES", "all")
    visible = None if setting == "all" else setting.replace(",", " ").split()
    if listed:
        wanted = listed.replace(",", " ").split()
        hidden = [each for each in wanted if visible is not None and each not in visible]
        require(
            not hidden, f"CUDA_VISIBLE_DEVICES={setting} hides the devices {hidden}", ValueError
        )
        return [each if visible is None else str(visible.index(each)) for each in wanted]
    # Asking JAX would make this process take the GPUs' memory.
    gpus = len(glob.glob("/dev/nvidia[0-9]*") if visible is None else visible)
    return [str(each) if gpus else None for each in range(count or gpus or 1)]


def set_proxies_aside() -> None:
    """The ranks meet through gRPC, which obeys them. As in Paddle, they stay as NAME_original."""
    for name in os.environ.keys() & {"http_proxy", "https_proxy"}:
        os.environ[f"{name}_original"] = os.environ.pop(name)
