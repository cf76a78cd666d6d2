"""Generated names."""

from .._core.base.names import UniqueNameGenerator, generate, guard, switch

__all__ = ["UniqueNameGenerator", "generate", "guard", "switch"]


class DygraphParameterNameChecker:
    """Tells whether it has been given a name before. Parameters here may share their names."""

    def __init__(self) -> None:
        self._name_set: set[str] = set()

    def __call__(self, name: str) -> bool:
        is_known = name in self._name_set
        self._name_set.add(name)
        return is_known


dygraph_parameter_name_checker = DygraphParameterNameChecker()
