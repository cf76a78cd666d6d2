"""What import-linter cannot see: imports by string, and those of a module's parent packages."""

import ast
import graphlib
import importlib.util
import re
import tomllib
from pathlib import Path

import grimp
import pytest

import paddle_jax
from paddle_jax._core.base.upward import UPWARD, from_above, supplied_to

PACKAGE = Path(paddle_jax.__file__).parent
SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    ): path.read_text("utf-8")
    for path in PACKAGE.rglob("*.py")
}
LOADERS = ("_core.base.namespace", "_core.base.upward", "_child.", "cli.", "compat.proxy")
"""Their job is to load modules by name, as is that of `utils.try_import`."""


def _named_by_string():
    """The modules that lazy attributes and inner paths lead to, but for a module's own parents."""
    for module, text in SOURCES.items():
        if not re.search(r"(lazy_attributes|inner_paths)\(\s*__name__,", text):
            continue
        for call in ast.walk(ast.parse(text)):
            if getattr(getattr(call, "func", None), "id", "") in ("lazy_attributes", "inner_paths"):
                searched = [each.value for each in call.keywords if each.arg == "search"]
                for node in ast.walk(call):
                    if isinstance(node, ast.Constant) and str(node.value).startswith("."):
                        home = importlib.util.resolve_name(node.value, module).rstrip(".")
                        if home != module and not (node in searched and module.startswith(home)):
                            yield module, home


def test_only_the_loaders_import_by_name():
    by_name = re.compile(
        r"""import_module\((?!"scipy)|__import__\(|sys\.modules(\.get\(|\[)f?["']"""
    )
    found = [
        module
        for module, text in SOURCES.items()
        if by_name.search(text) and not module.removeprefix("paddle_jax.").startswith(LOADERS)
    ]
    assert found == ["paddle_jax.utils.environment"]


def test_lazy_names_outside_the_table_come_from_below():
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    layers = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    depth = {name: at for at, layer in enumerate(layers) for name in layer.split(" | ")} | {"": -1}
    pairs = list(_named_by_string())
    assert ("paddle_jax.base", "paddle_jax.static") in pairs
    for pair in pairs:
        assert pair[1] in SOURCES, pair
        user, home = (f"{each}.".split(".")[1] for each in pair)
        assert user == home or depth[user] < depth[home], pair


def test_no_imports_form_a_circle_but_through_the_table():
    graph = grimp.build_graph("paddle_jax", exclude_type_checking_imports=True, cache_dir=None)
    needs = {
        module: set(graph.find_modules_directly_imported_by(module)) for module in graph.modules
    }
    for module, home in _named_by_string():
        needs[module].add(home)
    for module, imported in needs.items():
        parents = {each.rsplit(".", up)[0] for each in imported for up in range(each.count("."))}
        imported |= {each for each in parents if not f"{module}.".startswith(f"{each}.")}
    assert set(graphlib.TopologicalSorter(needs).static_order()) >= graph.modules


@pytest.mark.parametrize("user", UPWARD)
def test_each_row_of_the_table_is_used_and_can_be_loaded(user):
    module = f"paddle_jax.{user}"
    assert re.search(r"(from_above|forwarding|lazy_attributes)\(\s*__name__", SOURCES[module])
    assert all(from_above(module, name) is not None for name in supplied_to(module))


def test_a_name_outside_the_table_is_not_supplied():
    with pytest.raises(KeyError):
        from_above("paddle_jax.tensor.members", "Program")
