"""Loggers that print, as Paddle's tools and tests ask for them."""

from __future__ import annotations

import logging
import sys
from pathlib import Path


def get_logger(name: str, level: int, fmt: str | None = None) -> logging.Logger:
    logger, handler = logging.getLogger(name), logging.StreamHandler()
    handler.setFormatter(logging.Formatter(fmt, "%a %b %d %H:%M:%S"))
    logger.setLevel(level)
    logger.handlers, logger.propagate = [handler], False
    return logger


def setup_logger(
    output: str | None = None, name: str = "hapi", log_level: int = logging.INFO
) -> logging.Logger:
    """A logger to standard output, and to `output`: a .txt or .log file, or a folder for one."""
    logger = get_logger(name, log_level)
    logger.handlers = [logging.StreamHandler(sys.stdout)]
    if output is not None:
        path = Path(output) if output.endswith((".txt", ".log")) else Path(output, "log.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        logger.addHandler(logging.FileHandler(path, encoding="utf-8"))
    return logger
