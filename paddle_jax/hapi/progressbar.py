"""The progress bar that scripts borrow from `Model.fit`."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable
from typing import Any

import numpy as np
from tqdm import tqdm

from .._core.base.errors import require


class ProgressBar:
    """With `verbose` 1 it draws a bar, and with more it prints a line for each update."""

    def __init__(
        self,
        num: int | None = None,
        width: int = 30,
        verbose: int = 1,
        start: bool = True,
        file: Any = None,
        name: str = "step",
    ) -> None:
        require(num is None or num > 0, f"num must be None or positive, got {num}", TypeError)
        self._num, self._width, self._verbose, self.name = num, width, verbose, name
        self.file = file or sys.stdout
        self._started = time.monotonic() if start else None

    def start(self) -> None:
        self._started = time.monotonic()

    def update(self, current_num: int, values: Iterable[tuple[str, Any]] = ()) -> None:
        if not self._verbose:
            return
        shown = (f"{key}: {np.array2string(np.asarray(each), precision=4)}" for key, each in values)
        line = tqdm.format_meter(
            current_num,
            self._num,
            0 if self._started is None else time.monotonic() - self._started,
            bar_format="{unit} {n_fmt}/{total_fmt}"
            + f" [{{bar:{self._width}}}]" * (self._verbose == 1 and self._num is not None)
            + "{postfix} - {rate_inv_fmt}",
            unit=self.name,
            postfix=" - ".join(shown),
        )
        goes_on = self._verbose == 1 and current_num != self._num
        print(line, end="\r" if goes_on else "\n", file=self.file, flush=True)
