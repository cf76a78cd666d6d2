"""Write the stubs that show editors the names which exist only at run time.

`python tools/write_stubs.py` writes them, and `--check` fails if they are out of date. There is one
for Tensor's members, and one for each public module that only gathers names. A module that defines
a function or a class gets none, because a stub would hide its code from mypy.
"""

from __future__ import annotations

import argparse
import ast
import builtins
import functools
import importlib
import importlib.util
import inspect
import keyword
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator
from inspect import Parameter
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import paddle_jax
from paddle_jax._core.authoring.api import Spellings
from paddle_jax._core.base import namespace
from paddle_jax._core.engine import methods

PACKAGE = Path(paddle_jax.__file__).parent
HEAD = """# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"
"""
TOOLING = ("cli", "testing", "operators", "exchange")
"""Subpackages that are not Paddle's. An editor loads them only for code that imports them."""
OPERAND_ALIASES = ("input", "other")
"""Nearly every function takes these keywords and few calls use them, so they get no overload."""
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
ANY, TENSOR = ("typing", "Any"), (paddle_jax.Tensor.__module__, "Tensor")


class Source(NamedTuple):
    """What a type checker finds at the top of a module."""

    imports: dict[str, tuple[str, str | None]]
    definitions: set[str]
    variables: set[str]


@functools.cache
def source_of(module: str) -> Source:
    found = Source({}, set(), set())
    body = ast.parse(inspect.getsource(sys.modules[module])).body
    guarded = [each for node in body if isinstance(node, ast.If) for each in node.body]
    for node in body + guarded:
        if isinstance(node, ast.Import):
            for each in node.names:
                top = each.name.partition(".")[0]
                found.imports[each.asname or top] = (each.name if each.asname else top, None)
        elif isinstance(node, ast.ImportFrom):
            relative = "." * node.level + (node.module or "")
            home = importlib.util.resolve_name(relative, sys.modules[module].__package__)
            found.imports.update(
                {each.asname or each.name: (home, each.name) for each in node.names}
            )
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.definitions.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            found.variables.update(
                each.id
                for each in ast.walk(node)
                if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
            )
    return found


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == paddle_jax.__name__


class Stub:
    """The text of one stub, with the imports that its annotations need."""

    def __init__(self, own_names: Iterable[str]) -> None:
        self.taken = set(own_names)
        self.imported: dict[tuple[str, str | None], str] = {}

    def refer(self, module: str, name: str | None) -> str:
        """A name in the stub for a module or its member, which no other name there hides."""
        if module == "builtins" and name not in self.taken:
            return str(name)
        if (module, name) not in self.imported:
            local = name or module.replace(".", "_")
            while local in self.taken:
                local = f"_{local}"
            self.taken.add(local)
            self.imported[module, name] = local
        return self.imported[module, name]

    def annotation(self, text: Any, module: str) -> str:
        """An annotation that was written in `module`."""
        if not isinstance(text, str):
            return self.refer(*ANY)
        tree, source = ast.parse(text, mode="eval"), source_of(module)
        for node in ast.walk(tree):
            if not isinstance(node, ast.Name):
                continue
            if source.imports.get(node.id) == ("jax", "Array"):
                node.id = self.refer(*TENSOR)  # A kernel that is public takes tensors.
            elif node.id in source.imports:
                node.id = self.refer(*source.imports[node.id])
            elif node.id in ("Tensor", "Any"):
                node.id = self.refer(*(TENSOR if node.id == "Tensor" else ANY))
            else:
                node.id = self.refer("builtins" if hasattr(builtins, node.id) else module, node.id)
        return ast.unparse(tree)

    def text(self, lines: list[str]) -> str:
        imports = sorted(
            (f"import {module}" if name is None else f"from {module} import {name}")
            + ("" if local == (name or module) else f" as {local}")
            for (module, name), local in self.imported.items()
        )
        return "\n".join([HEAD, *imports, "", *lines]).rstrip() + "\n"


class Written(str):
    """Text that `inspect.Signature` prints without quotes."""

    __repr__ = str.__str__


def default_of(value: Any) -> Any:
    if value is Parameter.empty:
        return value
    plain = value is None or (type(value) in (bool, int, float, str) and "inf" not in repr(value))
    return Written(repr(value) if plain else "...")


def forms(parameters: list[Parameter], spellings: Spellings | None) -> Iterator[list[Parameter]]:
    """The signature with its aliases, then one for each other way to call the function."""
    aliases, varargs, has_other_forms = spellings or Spellings({}, None, False)
    by_name = {each.name: each for each in parameters}
    usable = {
        spelling: by_name[meant]
        for spelling, meant in aliases.items()
        if meant in by_name
        and spelling not in by_name
        and not keyword.iskeyword(spelling)
        and (spelling != "tensors" or "Sequence" in str(by_name[meant].annotation))
    }
    optional = [
        meant.replace(name=spelling, kind=Parameter.KEYWORD_ONLY)
        for spelling, meant in usable.items()
        if meant.default is not Parameter.empty
    ]
    yield parameters + optional

    def by_keyword_from(start: int, rest: list[Parameter]) -> list[Parameter]:
        return rest[:start] + [
            each.replace(kind=Parameter.KEYWORD_ONLY) if each.kind in POSITIONAL else each
            for each in rest[start:]
            if each.kind != Parameter.VAR_POSITIONAL
        ]

    respelt: dict[str, list[str]] = {}
    for spelling, meant in usable.items():
        if meant.default is Parameter.empty and spelling not in OPERAND_ALIASES:
            respelt.setdefault(meant.name, []).append(spelling)
    for turn in range(max(map(len, respelt.values()), default=0)):
        names = {meant: each[turn % len(each)] for meant, each in respelt.items()}
        renamed = [each.replace(name=names.get(each.name, each.name)) for each in parameters]
        yield by_keyword_from(min(map(list(by_name).index, names)), renamed) + optional
    if varargs in by_name:
        at = list(by_name).index(varargs)
        spread = by_keyword_from(at, parameters)
        spread[at] = Parameter(varargs, Parameter.VAR_POSITIONAL, annotation="int | Tensor")
        yield spread + [each for each in optional if aliases[each.name] != varargs]
    if has_other_forms:
        yield [
            Parameter("args", Parameter.VAR_POSITIONAL),
            Parameter("kwargs", Parameter.VAR_KEYWORD),
        ]


def summary(member: Any) -> list[str]:
    first = (member.__doc__ or "").strip().partition("\n")[0].replace("\\", "\\\\")
    return [f'    """{first}{" " if first.endswith(chr(34)) else ""}"""'] if first else []


def definition(
    stub: Stub,
    name: str,
    function: Callable[..., Any],
    *,
    is_method: bool = False,
    annotated_like: Callable[..., Any] | None = None,
) -> list[str]:
    """The `def`s of a function. `annotated_like` lends it the types of parameters by name."""
    if hasattr(function, "forwards_to"):
        home, remote = function.forwards_to
        function = getattr(importlib.import_module(home), remote)
    model = annotated_like or function
    module = inspect.unwrap(model).__globals__["__name__"]
    parameters = list(inspect.signature(function).parameters.values())
    if is_method and parameters[0].kind in POSITIONAL:
        del parameters[0]
    hints = inspect.signature(model)
    parameters = [
        each.replace(annotation=hints.parameters.get(each.name, each).annotation)
        for each in parameters
    ]
    returns = stub.annotation("None" if name == "__init__" else hints.return_annotation, module)
    every = list(forms(parameters, getattr(function, "spellings", None)))
    lines = []
    for form in every:
        typed = [
            each.replace(
                annotation=Written(stub.annotation(each.annotation, module)),
                default=default_of(each.default),
            )
            for each in sorted(form, key=lambda each: each.kind)
        ]
        listed = str(inspect.Signature(typed))[1:-1]
        listed = ", ".join(filter(None, ["self" if is_method else "", listed]))
        doc = summary(function) if form is every[0] else []
        lines += [f"@{stub.refer('typing', 'overload')}"] * (len(every) > 1)
        lines += [f"def {name}({listed}) -> {returns}:{'' if doc else ' ...'}", *doc]
    return lines


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {each}" for each in lines]


def tensor_stub() -> str:
    class Blank: ...

    of_any_class = vars(Blank)
    members = {
        name: member
        for name, member in sorted(vars(methods.TensorMethods).items())
        if name not in of_any_class
    }
    stub, lines = Stub(members), []
    for name, member in members.items():
        if isinstance(member, property):
            getter = member.fget
            returns = stub.annotation(
                inspect.signature(getter).return_annotation,
                inspect.unwrap(getter).__globals__["__name__"],
            )
            doc = summary(member)
            lines += ["@property", f"def {name}(self) -> {returns}:{'' if doc else ' ...'}", *doc]
            if member.fset:
                lines += [f"@{name}.setter", *setter(stub, name, member.fset)]
        elif callable(member):
            lines += definition(stub, name, member, is_method=True)
        else:
            lines.append(f"{name}: {stub.refer('builtins', type(member).__name__)}")
    return stub.text(["class TensorMethods:", *indented(lines)])


def setter(stub: Stub, name: str, function: Callable[..., Any]) -> list[str]:
    _, value, *_ = inspect.signature(function).parameters.values()
    annotation = stub.annotation(value.annotation, function.__globals__["__name__"])
    return [f"def {name}(self, value: {annotation}) -> None: ..."]


def layer_class(stub: Stub, name: str, layer: type) -> list[str]:
    """A Layer that a factory made."""
    (base,) = layer.__bases__
    function = getattr(layer.__init__, "settings_of", None)
    body = [
        line
        for each in ("__init__", "forward")
        for line in definition(
            stub, each, getattr(layer, each), is_method=True, annotated_like=function
        )
    ]
    head = f"class {name}({stub.refer(base.__module__, base.__name__)}):"
    return [head, *summary(layer), *indented(body)]


def gathering_modules(module: ModuleType = paddle_jax) -> Iterator[ModuleType]:
    """The modules that get a stub: all packages and top-level modules that hold no code."""
    for child in submodules(module):
        if module is paddle_jax or Path(module.__path__[0], child).is_dir():
            loaded = importlib.import_module(name := f"{module.__name__}.{child}")
            if loaded.__name__ == name:  # Otherwise it stands for another module.
                yield from gathering_modules(loaded)
    # One that answers for a whole other package needs its `__getattr__` seen.
    is_open = searched_by(module).startswith("..")
    if not source_of(module.__name__).definitions and not is_open and exports(module):
        yield module


def searched_by(module: ModuleType) -> str:
    return getattr(vars(module).get("__getattr__"), "search", None) or ""


def submodules(module: ModuleType) -> list[str]:
    names = [each.name for each in pkgutil.iter_modules(vars(module).get("__path__", []))]
    return [
        name
        for name in names
        if not name.startswith("_") and not (module is paddle_jax and name in TOOLING)
    ]


def exports(module: ModuleType) -> dict[str, Any]:
    """The public names, but for submodules that have a file."""
    lazy = set(getattr(vars(module).get("__getattr__"), "homes", ()))
    if (search := searched_by(module)).startswith("."):
        lazy.update(importlib.import_module(search, module.__name__).__all__)
    values = {name: getattr(module, name) for name in {*vars(module), *lazy}}
    # An object's own name comes before its other names, which then refer to it.
    order = sorted(values, key=lambda name: (getattr(values[name], "__name__", name) != name, name))
    return {
        name: value
        for name, value in zip(order, map(values.get, order), strict=True)
        if (not name.startswith("_") or name in lazy or name == "__version__")
        and not (inspect.isfunction(value) and value.__module__ == namespace.__name__)
        and not (
            inspect.ismodule(value)
            and value.__name__ == f"{module.__name__}.{name}"
            and hasattr(value, "__file__")
        )
    }


def written_home(value: Any) -> tuple[str, str] | None:
    """The module and the name of the `def` or `class` that describes the value in full."""
    module, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
    if not isinstance(name, str) or getattr(sys.modules.get(str(module)), name, None) is not value:
        return None
    if not is_ours(module):
        return module, name
    spellings = getattr(value, "spellings", None) if inspect.isfunction(value) else None
    is_complete = not (spellings and (any(spellings) or hasattr(value, "__signature__")))
    return (module, name) if name in source_of(module).definitions and is_complete else None


def module_stub(module: ModuleType, homes: dict[int, tuple[str, str]]) -> str:
    """`homes` says where earlier stubs define an object, and gains the ones defined here."""
    values = exports(module)
    children = [name for name in submodules(module) if name not in values]
    stub = Stub([*values, *children])
    imports = [f"from . import {name} as {name}" for name in children]
    lines = []
    for name, value in values.items():
        home = homes.get(id(value)) or written_home(value)
        kind = type(value)
        if inspect.ismodule(value) and hasattr(value, "__file__"):
            lines.append(f"{name} = {stub.refer(value.__name__, None)}")
        elif home and home[0] == module.__name__:
            lines.append(f"{name} = {home[1]}")
        elif home and home[1] == name:
            imports.append(f"from {home[0]} import {name} as {name}")
        elif home:
            lines.append(f"{name} = {stub.refer(*home)}")
        elif isinstance(value, FunctionType | MethodType):
            lines += definition(stub, name, value)
            homes[id(value)] = module.__name__, name
        elif isinstance(value, type) and issubclass(value, paddle_jax.nn.Layer):
            lines += layer_class(stub, name, value)
            homes[id(value)] = module.__name__, name
        elif value is None:
            lines.append(f"{name}: None")
        elif kind in (bool, int, float, str) or (is_ours(kind.__module__) and written_home(kind)):
            lines.append(f"{name}: {stub.refer(kind.__module__, kind.__name__)}")
        else:
            lines.append(f"{name}: {stub.refer(*ANY)}")
    return stub.text([*imports, "", *lines])


def stubs() -> dict[Path, str]:
    modules = list(gathering_modules())
    # The tensor library first: its functions are at home there, whoever else exports them.
    modules.sort(key=lambda each: (each.__name__ != "paddle_jax.tensor", -each.__name__.count(".")))
    homes: dict[int, tuple[str, str]] = {}
    texts = {module: module_stub(module, homes) for module in modules} | {methods: tensor_stub()}
    return {Path(str(module.__file__)).with_suffix(".pyi"): text for module, text in texts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    check = parser.parse_args().check
    wanted = stubs()
    present = {path: path.read_text("utf-8") for path in PACKAGE.rglob("*.pyi")}
    stale = sorted(path for path in wanted | present if wanted.get(path) != present.get(path))
    if check and stale:
        listed = "".join(f"\n  {path.relative_to(PACKAGE.parent)}" for path in stale)
        sys.exit(f"Run `python tools/write_stubs.py`. These are out of date:{listed}")
    for path in stale:
        if path in wanted:
            path.write_text(wanted[path], "utf-8")
        else:
            path.unlink()


if __name__ == "__main__":
    main()
