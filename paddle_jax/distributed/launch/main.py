"""The launcher: it starts this node's ranks, and stops them all when one fails."""

from __future__ import annotations

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from ..job import free_address, local_devices, rank_variables, set_proxies_aside

GRACE_SECONDS = 5


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="paddle.distributed.launch",
        description="Run a script as several ranks.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--nproc_per_node", type=int, help="processes on this node; default: one for each GPU"
    )
    parser.add_argument("--devices", "--gpus", help="this node's devices, such as 0,1")
    parser.add_argument("--nnodes", type=int, default=1, help="the number of nodes")
    parser.add_argument("--rank", type=int, help="this node's number, from 0")
    parser.add_argument("--master", help="HOST:PORT on node 0, at which the ranks meet")
    parser.add_argument("--log_dir", type=Path, default=Path("log"), help="where workerlog.N go")
    parser.add_argument("training_script")
    parser.add_argument("training_script_args", nargs=argparse.REMAINDER)
    return parser


def _stop(ranks: Sequence[subprocess.Popen[bytes]]) -> None:
    """End each rank, and whatever it has started."""
    for sent in (signal.SIGTERM, signal.SIGKILL):
        for rank in ranks:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(rank.pid, sent)
        deadline = time.monotonic() + GRACE_SECONDS
        while time.monotonic() < deadline and any(each.poll() is None for each in ranks):
            time.sleep(0.05)


def _watch(ranks: Sequence[subprocess.Popen[bytes]], first_log: Path) -> int | None:
    """Show the first rank's output until all have finished, or until one fails: which is it?"""
    with first_log.open("rb") as shown:
        while True:
            statuses = [each.poll() for each in ranks]
            sys.stdout.buffer.write(shown.read())
            sys.stdout.flush()
            if failed := [at for at, status in enumerate(statuses) if status]:
                # The others fail because they lose it, so prefer one that was killed.
                return min(
                    failed,
                    key=lambda at: (
                        statuses[at] != -signal.SIGKILL,
                        first_log.with_suffix(f".{at}").stat().st_mtime_ns,
                    ),
                )
            if None not in statuses:
                return None
            time.sleep(0.02)


def launch() -> None:
    """Run the job that `sys.argv` describes, and exit with its status."""
    parser = _parser()
    options = parser.parse_args()
    if options.nnodes > 1 and (options.master is None or options.rank not in range(options.nnodes)):
        parser.error("several nodes need --master HOST:PORT, and each its own --rank")
    try:
        devices = local_devices(options.devices, options.nproc_per_node)
    except ValueError as error:
        parser.error(str(error))
    master, node = options.master or free_address(), options.rank or 0
    set_proxies_aside()
    options.log_dir.mkdir(parents=True, exist_ok=True)
    logs = [options.log_dir / f"workerlog.{at}" for at in range(len(devices))]
    command = [
        sys.executable,
        "-u",
        "-m",
        "paddle_jax",
        options.training_script,
        *options.training_script_args,
    ]
    for stopping in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stopping, lambda number, _: sys.exit(128 + number))
    ranks = []
    try:
        for at, log in enumerate(logs):
            with log.open("wb") as output:
                ranks.append(
                    subprocess.Popen(
                        command,
                        env=os.environ | rank_variables(master, node, options.nnodes, at, devices),
                        stdout=output,
                        stderr=subprocess.STDOUT,
                        start_new_session=True,
                    )
                )
        failed = _watch(ranks, logs[0])
    finally:
        _stop(ranks)
    if failed is not None:
        status = ranks[failed].returncode
        how = (
            f"was killed by {signal.Signals(-status).name}"
            if status < 0
            else f"exited with status {status}"
        )
        last_lines = logs[failed].read_text(errors="replace").splitlines()[-40:]
        print(
            f"Rank {node * len(devices) + failed} {how}. The end of {logs[failed]}:",
            *last_lines,
            sep="\n",
            file=sys.stderr,
        )
        sys.exit(status if status > 0 else 128 - status)
