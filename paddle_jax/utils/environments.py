"""Environment variables that hold typed values."""

from __future__ import annotations

import os
from typing import Any, Generic, TypeVar

from .._core.base.errors import require

T = TypeVar("T")
_TRUTH = dict.fromkeys("y yes t true on 1".split(), True)
_TRUTH |= dict.fromkeys("n no f false off 0".split(), False)


class EnvironmentVariable(Generic[T]):
    """A subclass says how its values are read from text and written as text."""

    _kind: type | None = None

    def __init__(self, name: str, default: T) -> None:
        self.name, self.default = name, default
        self._check(default)

    def get(self) -> T:
        return self.parse_from_string()

    def set(self, value: T) -> None:
        self._check(value)
        os.environ[self.name] = self.convert_to_string(value)

    def delete(self) -> None:
        del os.environ[self.name]

    def parse_from_string(self) -> T:
        return self._parse(os.environ[self.name]) if self.name in os.environ else self.default

    def convert_to_string(self, value: T) -> str:
        return str(value)

    def _parse(self, text: str) -> T:
        raise NotImplementedError(f"{type(self).__name__} cannot read {self.name}={text}")

    def _check(self, value: T) -> None:
        if self._kind is not None and type(value) is not self._kind:
            raise AssertionError(f"{self.name} takes a {self._kind.__name__}, got {value!r}")

    def __repr__(self) -> str:
        return f"Env({self.name}={self.get()!r})"


class StringEnvironmentVariable(EnvironmentVariable[str]):
    _kind = str

    def _parse(self, text: str) -> str:
        return text


class BooleanEnvironmentVariable(EnvironmentVariable[bool]):
    _kind = bool

    def _parse(self, text: str) -> bool:
        require(text.lower() in _TRUTH, f"{self.name} must be true or false, got {text!r}")
        return _TRUTH[text.lower()]

    def convert_to_string(self, value: bool) -> str:
        return "true" if value else "false"

    def __bool__(self) -> bool:
        raise ValueError(f"call get() for the value of {self.name}")


class IntegerEnvironmentVariable(EnvironmentVariable[int]):
    _kind = int

    def _parse(self, text: str) -> int:
        try:
            return int(text)
        except ValueError:  # As in Paddle.
            return self.default


class StringListEnvironmentVariable(EnvironmentVariable[list[str]]):
    _kind = list

    def _parse(self, text: str) -> list[str]:
        return text.split(",")

    def convert_to_string(self, value: list[str]) -> str:
        return ",".join(value)


class EnvironmentVariableGuard(Generic[T]):
    """Sets the variable at once, and gives it its old value at the end of the block."""

    def __init__(self, variable: EnvironmentVariable[T], value: T) -> None:
        self.variable, self.original_value = variable, variable.get()
        variable.set(value)

    def __enter__(self) -> EnvironmentVariableGuard[T]:
        return self

    def __exit__(self, *_: Any) -> None:
        self.variable.set(self.original_value)
