"""The operator table in the form that Paddle's test helpers ask for when they are imported."""

from __future__ import annotations

import functools
from typing import Any

from .._core.base.errors import require, unsupported
from .._core.base.hints import Hint
from ..framework.program_messages import MESSAGES
from ..operators import LEGACY


def get_all_op_protos() -> list[bytes]:
    """Each operator type, with the names of its inputs and outputs, as a serialized OpProto."""

    def slots(names: Any) -> list[dict[str, str]]:
        return [{"name": each, "comment": ""} for each in names]

    return [
        MESSAGES["OpProto"](
            type=name,
            comment="",
            inputs=slots(each for each in legacy.inputs if each[0].isupper() and "@" not in each),
            outputs=slots(legacy.outputs),
        ).SerializeToString()
        for name, legacy in LEGACY.items()
    ]


def get_op_extra_attrs(op_type: Hint[str]) -> dict[str, Any]:
    """Such attributes choose among Paddle's C++ kernels, so no operator has any."""
    return {}


def get_all_op_names() -> list[str]:
    return list(LEGACY)


class OpProtoHolder:
    def __init__(self) -> None:
        protos = map(MESSAGES["OpProto"].FromString, get_all_op_protos())
        self.op_proto_map = {each.type: each for each in protos}

    @classmethod
    @functools.cache
    def instance(cls) -> OpProtoHolder:
        return cls()

    def has_op_proto(self, type: str) -> bool:
        return type in self.op_proto_map

    def get_op_proto(self, type: str) -> Any:
        require(self.has_op_proto(type), f"there is no operator of the type {type!r}", ValueError)
        return self.op_proto_map[type]


class Operator:
    @staticmethod
    def create(description: bytes) -> Any:
        name = MESSAGES["OpDesc"].FromString(description).type
        raise unsupported(f"running {name} on a Scope")
