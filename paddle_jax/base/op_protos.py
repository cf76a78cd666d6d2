"""The operator table in the form that Paddle's test helpers ask for when they are imported."""

from __future__ import annotations

from typing import Any

from .._core.base.errors import unsupported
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
            inputs=slots(each for each in legacy.inputs if each[0].isupper()),
            outputs=slots(legacy.outputs),
        ).SerializeToString()
        for name, legacy in LEGACY.items()
    ]


def get_op_extra_attrs(op_type: Hint[str]) -> dict[str, Any]:
    """Such attributes choose among Paddle's C++ kernels, so no operator has any."""
    return {}


class Operator:
    @staticmethod
    def create(description: bytes) -> Any:
        name = MESSAGES["OpDesc"].FromString(description).type
        raise unsupported(f"running {name} on a Scope")
