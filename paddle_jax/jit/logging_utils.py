"""How much the conversion of control flow says about its work."""

from __future__ import annotations

import ast
import logging
import os
import sys
from typing import Any

from .._core.base.errors import require
from .._core.base.namespace import export

VERBOSITY_ENV_NAME, CODE_LEVEL_ENV_NAME = "TRANSLATOR_VERBOSITY", "TRANSLATOR_CODE_LEVEL"
LOG_AllTransformer = 100


class TranslatorLogger:
    """All instances share their settings. A level of None is read from the environment."""

    logger_name = "paddle_jax.jit"
    logger = logging.getLogger(logger_name)
    _shared: dict[str, Any] = {}
    verbosity_level = transformed_code_level = None
    need_to_echo_log_to_stdout = need_to_echo_code_to_stdout = False

    def __init__(self) -> None:
        self.__dict__ = self._shared

    def say(self, message: str, to_stdout: bool, level: int = logging.INFO) -> None:
        self.logger.setLevel(logging.INFO)
        self.logger.log(level, message)
        if to_stdout or not (self.logger.hasHandlers() or level > logging.INFO):
            print(message, file=sys.stdout if to_stdout else sys.stderr)


translator_logger = _TRANSLATOR_LOGGER = TranslatorLogger()


def _checked(level: int | None) -> int | None:
    require(isinstance(level, int | None), f"a level is an integer, got {level!r}", TypeError)
    return level


def _level(name: str, variable: str) -> int:
    level = getattr(translator_logger, name)
    return int(os.environ.get(variable, -1)) if level is None else level


@export
def set_verbosity(level: int = 0, also_to_stdout: bool = False) -> None:
    """With a level above 0, log the name of each function that is converted."""
    vars(translator_logger).update(
        verbosity_level=_checked(level), need_to_echo_log_to_stdout=also_to_stdout
    )


@export
def set_code_level(level: int = 100, also_to_stdout: bool = False) -> None:
    """With a level above 0, log the converted source of each function."""
    vars(translator_logger).update(
        transformed_code_level=_checked(level), need_to_echo_code_to_stdout=also_to_stdout
    )


def get_verbosity() -> int:
    return _level("verbosity_level", VERBOSITY_ENV_NAME)


def get_code_level() -> int:
    return _level("transformed_code_level", CODE_LEVEL_ENV_NAME)


def _say(severity: int, needed: int, msg: str, args: tuple[Any, ...]) -> None:
    if get_verbosity() >= needed:
        echo = translator_logger.need_to_echo_log_to_stdout
        translator_logger.say(msg % args if args else msg, echo, severity)


def log(level: int, msg: str, *args: Any) -> None:
    _say(logging.INFO, level, f"(Level {level}) {msg}", args)


def warn(msg: str, *args: Any) -> None:
    _say(logging.WARNING, 0, msg, args)


def error(msg: str, *args: Any) -> None:
    _say(logging.ERROR, -1, msg, args)


def log_transformed_code(level: int, ast_node: ast.AST, transformer_name: str) -> None:
    if get_code_level() >= level:
        message = f"After {transformer_name}, the code is:\n{ast.unparse(ast_node)}"
        translator_logger.say(message, translator_logger.need_to_echo_code_to_stdout)
