"""The environment of each rank of a job."""

from __future__ import annotations

import glob
import os
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._core.base.errors import require
from .._core.base.ranks import CONNECT_VARIABLE

_GOOGLE = "0x1ae0"
_TPU_GRIDS = {
    (4, 2): ("2,1,1", "1,2,1"),
    (4, 4): ("2,2,1", "1,1,1"),
    (8, 2): ("1,2,1", "2,2,1"),
    (8, 8): ("4,2,1", "1,1,1"),
}
"""By the numbers of chips and processes: the grid of processes, and that of each one's chips."""


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def tpu_chips() -> int:
    """How many this host has, without starting JAX."""
    return len(glob.glob("/dev/accel[0-9]*") or _vfio_tpus())


def _vfio_tpus() -> list[Path]:
    """Newer ones are PCI devices of Google's that the VFIO driver holds."""
    vendors = Path("/sys/bus/pci/drivers/vfio-pci").glob("*/vendor")
    return [each for each in vendors if each.read_text().strip() == _GOOGLE]


def _tpu_variables(rank: int, size: int, first_port: int) -> dict[str, str]:
    """What libtpu reads to give each process of one host chips of its own."""
    chips = tpu_chips()
    if not chips or size == 1 or os.environ.get("JAX_PLATFORMS") == "cpu":
        return {}
    require(
        (chips, size) in _TPU_GRIDS,
        f"{chips} TPU chips cannot be shared among {size} processes",
        ValueError,
    )
    share, (processes, own) = chips // size, _TPU_GRIDS[chips, size]
    return {
        "CLOUD_TPU_TASK_ID": str(rank),
        "TPU_PROCESS_BOUNDS": processes,
        "TPU_CHIPS_PER_PROCESS_BOUNDS": own,
        "TPU_PROCESS_ADDRESSES": ",".join(f"localhost:{first_port + e}" for e in range(size)),
        "TPU_PROCESS_PORT": str(first_port + rank),
        "TPU_VISIBLE_CHIPS": ",".join(map(str, range(rank * share, (rank + 1) * share))),
        "ALLOW_MULTIPLE_LIBTPU_LOAD": "1",
    }


def rank_variables(
    master: str, node: int, nodes: int, local_rank: int, devices: Sequence[str | None]
) -> dict[str, str]:
    """Paddle's variables. `devices` has an entry for each process of a node."""
    rank, size = node * len(devices) + local_rank, nodes * len(devices)
    host, _, port = master.rpartition(":")
    endpoints = [f"{host}:{int(port) + each}" for each in range(size)]
    variables: dict[str, Any] = {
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
        "JAX_LOCAL_DEVICE_IDS": devices[local_rank],
    }
    if devices[local_rank] is not None and devices.count(devices[local_rank]) > 1:
        # JAX would take three quarters of the GPU's memory for each.
        name = "XLA_PYTHON_CLIENT_PREALLOCATE"
        variables[name] = os.environ.get(name, "false")
    elif devices[local_rank] is None and nodes == 1:
        variables |= _tpu_variables(local_rank, len(devices), int(port) + size)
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
    return [str(each % gpus) if gpus else None for each in range(count or gpus or 1)]


def set_proxies_aside() -> None:
    """The ranks meet through gRPC, which obeys them. As in Paddle, they stay as NAME_original."""
    for name in os.environ.keys() & {"http_proxy", "https_proxy"}:
        os.environ[f"{name}_original"] = os.environ.pop(name)
