"""Numbers as the attributes of operators."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._core.authoring.args import as_number


class Scalar:
    def __init__(self, number: Any) -> None:
        self._number = number.value() if isinstance(number, Scalar) else as_number(number)

    def value(self) -> Any:
        return self._number

    def __eq__(self, other: object) -> bool:
        return bool(self._number == (other.value() if isinstance(other, Scalar) else other))

    def __hash__(self) -> int:
        return hash(self._number)


wrap_as_scalar = Scalar


def wrap_as_scalars(array: Iterable[Any]) -> list[Scalar]:
    return list(map(Scalar, array))


def extract_plain_list(array: Iterable[Scalar]) -> list[Any]:
    return [each.value() for each in array]
