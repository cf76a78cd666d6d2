"""Every parameter in the source is read, or is marked as one that no result depends on.

The marks are the annotations `Hint[...]` and `Name`. A parameter that an interface imposes needs
none. That covers:

- a function whose body is `...` or only raises: an overload, a protocol, an abstract method;
- the methods that Python itself calls, such as `__exit__`;
- a method that overrides another, and one whose parameter an override reads;
- a lambda's parameters without defaults, since whoever calls it back chooses them;
- names that start with an underscore, where users cannot call the function.
"""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "paddle_jax"
FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
TAKE_ANY_KEYWORD = {
    "Identity.__init__",
    "PaddleCloudRoleMaker.__init__",
    "normalize_program",
    "save_inference_model",
    "serialize_persistables",
    "serialize_program",
}
"""These drop unknown keywords in Paddle too."""
TAKE_ANY_KEYWORD |= {"scan", "cond", "_Sliding.__init__"}  # JAX's hints to its compiler.


def parameters(function):
    given = function.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [each for each in every if each is not None]


def statements(function):
    return function.body if isinstance(function.body, list) else [function.body]


def uses(nodes, name, parent=ast.Module()):
    """For each place where the variable is read, the node around it."""
    for node in nodes:
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, FUNCTIONS) and name in [each.arg for each in parameters(node)]:
            children = [each for each in children if each not in statements(node)]
        elif isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load):
            yield parent
        elif isinstance(node, ast.AugAssign) and ast.unparse(node.target) == name:
            yield node
        if not is_discard(node):
            yield from uses(children, name, node)


def is_discard(node):
    """`x`, `_ = x` and `_ = x, y` only pretend to read."""
    is_dropped = isinstance(node, ast.Expr) or (
        isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "_"
    )
    return is_dropped and all(
        isinstance(each, ast.Name | ast.Tuple | ast.Load) for each in ast.walk(node.value)
    )


def is_read(function, name):
    """`locals()` passes every parameter on."""
    return any(any(uses(statements(function), each)) for each in (name, "locals"))


def only_picks_from(function, name):
    """Whether `**name` is asked for some keywords, and the others go unseen."""
    return all(
        isinstance(each, ast.Subscript | ast.Compare)
        or (isinstance(each, ast.Attribute) and each.attr in ("get", "pop"))
        for each in uses(statements(function), name)
    )


def is_declaration(function):
    """Whether the body is `...` or a `raise`. A body that is only a docstring does get called."""
    body = function.body[ast.get_docstring(function) is not None :]
    return len(body) == 1 and (isinstance(body[0], ast.Raise) or ast.unparse(body[0]) == "...")


def is_marked(parameter):
    text = ast.unparse(parameter.annotation) if parameter.annotation else ""
    return text == "Name" or text.startswith("Hint[")


def functions_in(node, owner=None, is_nested=False):
    """Each function, the class that it is a method of, and whether it is inside a function."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            yield child, None if isinstance(child, ast.Lambda) else owner, is_nested
            yield from functions_in(child, None, True)
        else:
            yield from functions_in(
                child, child if isinstance(child, ast.ClassDef) else owner, is_nested
            )


class Hierarchy:
    """The classes of the source. Bases are matched by name."""

    def __init__(self, trees):
        classes = [
            node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
        ]
        by_name = defaultdict(list)
        for each in classes:
            by_name[each.name].append(each)

        def lineage(cls, seen):
            seen.add(cls)
            for base in cls.bases:
                for each in by_name[ast.unparse(base).rpartition(".")[2]]:
                    if each not in seen:
                        lineage(each, seen)
            return seen

        self.lineages = {each: lineage(each, set()) for each in classes}

    def inherits(self, owner, method):
        return any(
            getattr(node, "name", None) == method or getattr(node, "id", None) == method
            for base in self.lineages[owner] - {owner}
            for member in base.body
            for node in getattr(member, "targets", [member])
        )

    def overrides_of(self, owner, method):
        return [
            member
            for cls, lineage in self.lineages.items()
            if cls is not owner and owner in lineage
            for member in cls.body
            if getattr(member, "name", None) == method
        ]


def is_imposed(function, parameter, owner, is_nested, hierarchy):
    name, given = parameter.arg, function.args
    if isinstance(function, ast.Lambda):
        positional = [*given.posonlyargs, *given.args]
        return name.startswith("_") or parameter in positional[: -len(given.defaults) or None]
    if is_declaration(function):
        return True
    if function.name == "__init__":
        return False
    if function.name == "__call__":
        return name.startswith("_") and owner is not None and owner.name.startswith("_")
    if function.name.endswith("__"):
        return True
    if name.startswith("_") and (is_nested or function.name.startswith("_")):
        return True
    return owner is not None and (
        hierarchy.inherits(owner, function.name)
        or any(is_read(each, name) for each in hierarchy.overrides_of(owner, function.name))
    )


def fault_of(function, parameter):
    name = parameter.arg
    if is_marked(parameter) and parameter is not function.args.kwarg:
        return "is marked, but read" if any(uses(statements(function), name)) else None
    if parameter is function.args.kwarg and only_picks_from(function, name):
        return "swallows keywords"
    return None if is_read(function, name) else "is never read"


def findings(sources):
    trees = {path: ast.parse(text) for path, text in sources.items()}
    hierarchy = Hierarchy(trees.values())
    for path, tree in trees.items():
        for function, owner, is_nested in functions_in(tree):
            label = ".".join(getattr(each, "name", "lambda") for each in (owner, function) if each)
            for parameter in parameters(function):
                fault = parameter.arg not in ("self", "cls") and fault_of(function, parameter)
                if not fault or (parameter is function.args.kwarg and label in TAKE_ANY_KEYWORD):
                    continue
                if is_read(function, parameter.arg) or not is_imposed(
                    function, parameter, owner, is_nested, hierarchy
                ):
                    yield f"{path}:{parameter.lineno}: {label}({parameter.arg}) {fault}"


def test_no_parameter_goes_unread():
    sources = {path.relative_to(SOURCE): path.read_text() for path in SOURCE.rglob("*.py")}
    found = sorted(findings(sources))
    assert not found, "\n".join(["Implement it, refuse it by name, or mark it as a Hint:", *found])


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("def f(x, axis): return x", "f(axis) is never read"),
        ("def f(axis): del axis", "f(axis) is never read"),
        ("def f(axis): _ = axis", "f(axis) is never read"),
        ("def f(axis): axis", "f(axis) is never read"),
        ("def f(axis): return lambda axis: axis", "f(axis) is never read"),
        ("def f(_axis): return 0", "f(_axis) is never read"),
        ("def f(axis): 'Does nothing.'", "f(axis) is never read"),
        ("f = lambda x, axis=0: x", "lambda(axis) is never read"),
        ("class A:\n def f(self, axis): return 0", "A.f(axis) is never read"),
        (
            "class A:\n def __init__(self): pass\nclass B(A):\n def __init__(self, axis): pass",
            "B.__init__(axis) is never read",
        ),
        ("def f(axis: Hint[int]): return axis", "f(axis) is marked, but read"),
        ("def f(name: Name): return name", "f(name) is marked, but read"),
        ("def f(**rest): return 0", "f(rest) swallows keywords"),
        ("def f(**_): return 0", "f(_) swallows keywords"),
        ("def f(**rest: Hint[int]): return 0", "f(rest) swallows keywords"),
        ("def f(**rest): return rest.get('axis')", "f(rest) swallows keywords"),
        ("def f(x, axis: Hint[int], name: Name, **rest): return g(x, **rest)", None),
        ("def f(axis): raise NotImplementedError", None),
        ("def _rule(x, **_): return x", None),
        ("class A:\n def __exit__(self, *error): pass", None),
        ("class A:\n def f(self, x): return x\nclass B(A):\n def f(self, x): return 0", None),
    ],
)
def test_the_lint_sees_each_way_of_ignoring_a_parameter(source, fault):
    found = [each.partition(": ")[2] for each in findings({"example.py": source})]
    assert found == ([fault] if fault else [])
