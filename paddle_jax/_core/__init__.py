"""The machinery under every op. docs/architecture.md has its layers."""

from .base.namespace import inner_paths

# Pickles name a class by its module's path, so the paths that releases have written stay valid.
inner_paths(__name__, "dtype", ".base.dtype")
inner_paths(__name__, "errors", ".base.errors")
inner_paths(__name__, "names", ".base.names")
inner_paths(__name__, "place", ".base.place")
inner_paths(__name__, "size", ".base.size")
inner_paths(__name__, "spec", ".base.spec")
inner_paths(__name__, "tensor", ".engine.tensor")
inner_paths(__name__, "generator", ".random.generator")
inner_paths(__name__, "stream", ".random.stream")
# So do the two that a released manual showed for adding an op.
inner_paths(__name__, "api", ".authoring.api")
inner_paths(__name__, "dispatch", ".engine.dispatch", ".engine.kernel")
