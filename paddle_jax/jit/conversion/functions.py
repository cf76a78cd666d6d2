"""Which functions are converted, and how one is rebuilt around its own globals and closure."""

from __future__ import annotations

import ast
import functools
import inspect
import itertools
import sys
import types
import weakref
from typing import Any

from ..._core.base.upward import from_above
from ..logging_utils import log, log_transformed_code
from .jumps import parsed
from .rewrite import RUNTIME, is_convertible, rewritten

ignored_packages = {"PIL", "jax", "numpy", "optax", "paddle_jax", "scipy", *sys.stdlib_module_names}
_codes: weakref.WeakKeyDictionary[types.CodeType, types.CodeType | None] = (
    weakref.WeakKeyDictionary()
)


def converted_syntax(code: types.CodeType) -> ast.FunctionDef | None:
    """The function's rewritten definition, if it has source that can be converted."""
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:
        return None
    if code.co_name == "<lambda>":
        definition = _lambda_definition(code)
    else:
        # Indented source is parsed as it is: dedenting would change multi-line strings.
        indented = lines[0][0].isspace()
        tree: Any = ast.increment_lineno(
            ast.parse("if 1:\n" * indented + "".join(lines)), first - 1 - indented
        )
        definition = tree.body[0].body[0] if indented else tree.body[0]
    if not isinstance(definition, ast.FunctionDef) or not is_convertible(definition):
        return None
    definition.decorator_list = []
    return ast.fix_missing_locations(rewritten(definition))


def _lambda_definition(code: types.CodeType) -> Any:
    tree = ast.parse("".join(inspect.findsource(code)[0]))
    found = [
        each
        for each in ast.walk(tree)
        if isinstance(each, ast.Lambda) and each.lineno == code.co_firstlineno
    ]
    if len(found) != 1:
        return None
    definition: Any = parsed("def _pj_lambda(): return", found[0])[0]
    definition.args, definition.body[0].value = found[0].args, found[0].body
    return definition


def _converted_code(code: types.CodeType) -> types.CodeType | None:
    definition = None if RUNTIME in code.co_freevars else converted_syntax(code)
    if definition is None:
        return None
    log(1, "converting %s", code.co_qualname)
    log_transformed_code(1, definition, f"converting {code.co_qualname}")
    return compiled_like(code, definition)


def compiled_like(code: types.CodeType, definition: ast.FunctionDef) -> types.CodeType:
    """The definition compiled in the scope of `code`, with RUNTIME as one more free name."""
    # The class mangles private names as the original's did; the function supplies free names.
    owners = [
        name
        for name, following in itertools.pairwise(code.co_qualname.split("."))
        if "<" not in name + following.replace("<lambda>", "")
    ]
    free = ", ".join([RUNTIME, *(name for name in code.co_freevars if name != "__class__")])
    shell: Any = parsed(
        f"def _pj_scope({free}):\n class {owners[-1] if owners else '_'}: pass", definition
    )[0]
    holder = shell.body[0]
    if holder.name not in code.co_freevars:
        shell.body.insert(0, parsed(f"global {holder.name}", definition)[0])
    holder.body = [definition]
    found = compile(ast.Module([shell], []), code.co_filename, "exec", dont_inherit=True)
    for name in ("_pj_scope", holder.name, definition.name):
        found = next(
            each
            for each in found.co_consts
            if isinstance(each, types.CodeType) and each.co_name == name
        )
    return found


def converted(function: Any) -> Any:
    """A function or method with its control flow converted; anything else as it is."""
    if isinstance(function, types.MethodType):
        return types.MethodType(converted(function.__func__), function.__self__)
    if isinstance(function, functools.partial):
        return functools.partial(converted(function.func), *function.args, **function.keywords)
    if not isinstance(function, types.FunctionType) or getattr(function, "_not_to_static", False):
        return function
    module, original = function.__globals__.get("__name__", ""), function.__code__
    if module in ignored_packages or module.partition(".")[0] in ignored_packages:
        return function
    if original not in _codes:
        _codes[original] = _converted_code(original)
    if (code := _codes[original]) is None:
        return function
    return with_code(function, code, from_above(__name__, "runtime"))


def with_code(function: Any, code: types.CodeType, runtime: Any) -> types.FunctionType:
    """A twin of the function that runs what `compiled_like` gave."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    cells[RUNTIME] = types.CellType(runtime)
    closure = tuple(cells.get(name) or types.CellType() for name in code.co_freevars)
    twin = types.FunctionType(
        code, function.__globals__, function.__name__, function.__defaults__, closure
    )
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin
