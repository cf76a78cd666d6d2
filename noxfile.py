"""`nox` runs what CI does. The other sessions run when they are named."""

import nox

nox.options.sessions = ["lint", "types", "layers", "tests", "onnx"]
nox.options.default_venv_backend = "uv|virtualenv"


@nox.session
def lint(session: nox.Session) -> None:
    session.install("ruff~=0.17.8")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")


@nox.session
def types(session: nox.Session) -> None:
    session.install("-e", ".[test]", "mypy~=2.5.0")
    session.run("python", "tools/write_stubs.py", "--check")
    session.run("mypy")
    session.run("mypy", "tests/typed")


@nox.session
def layers(session: nox.Session) -> None:
    session.install("-e", ".", "import-linter")
    session.run("lint-imports")


@nox.session
def tests(session: nox.Session) -> None:
    """With real Paddle installed, so that the tests that compare with it run too."""
    session.install("-e", ".[test,oracle]")
    quick = {
        # XLA's older code generator takes half as long over the many tiny graphs.
        "XLA_FLAGS": "--xla_backend_optimization_level=0 --xla_cpu_use_fusion_emitters=false",
        # uv writes no bytecode, and each test that starts Python would compile JAX's source.
        "PYTHONDONTWRITEBYTECODE": None,
    }
    session.run("pytest", "-n", "auto", "--dist", "worksteal", *session.posargs, env=quick)


@nox.session
def onnx(session: nox.Session) -> None:
    """Apart from the others, because the converter holds Orbax back."""
    session.install("-e", ".[onnx]", "hypothesis", "pytest")
    session.run("pytest", "tests/exchange/test_onnx.py")


@nox.session(python="3.12")
def newest(session: nox.Session) -> None:
    """The newest JAX, which needs a newer Python than the oldest that we support."""
    session.install("--upgrade", "-e", ".[test]")
    session.run("pytest", "-n", "auto", "--dist", "worksteal", *session.posargs)


@nox.session(python="3.11")
def oldest(session: nox.Session) -> None:
    """The oldest JAX that we support."""
    session.install("-e", ".[test]", "jax==0.10.1", "jaxlib==0.10.1")
    session.run("pytest", "-n", "auto", "--dist", "worksteal", *session.posargs)


@nox.session
def accelerator(session: nox.Session) -> None:
    """A report on the default device: `nox -s accelerator -- cuda`, or `cuda12`, `tpu`, `cpu`."""
    extra = (session.posargs or ["cuda"])[0]
    session.install("-e", ".[test]" if extra == "cpu" else f".[test,{extra}]")
    session.run("python", "benchmarks/accelerator.py")


@nox.session
def faults(session: nox.Session) -> None:
    """Whether the tests catch planted faults."""
    session.install("-e", ".[test,oracle]")
    session.run("python", "tools/plant_faults.py")


@nox.session
def docs(session: nox.Session) -> None:
    session.install("mkdocs")
    session.run("mkdocs", "build", "--strict")


@nox.session
def benchmarks(session: nox.Session) -> None:
    session.install("-e", ".[oracle]", "matplotlib", "torch")
    session.run("python", "benchmarks/run.py", *session.posargs)
