"""This process's place in a job, from the variables that the launcher sets."""

from __future__ import annotations

import os


def world_rank() -> int:
    return int(os.environ.get("PADDLE_TRAINER_ID", "0"))


def world_size() -> int:
    return int(os.environ.get("PADDLE_TRAINERS_NUM", "1"))
