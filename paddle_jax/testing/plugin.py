"""`pytest --paddle-jax`: run Paddle's tests on JAX."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest

from .._core.backends.tiers import CHOICES
from .._core.base.dtype import default_dtype, set_default_dtype
from .._core.base.late_faults import raise_late_faults
from .._core.base.place import current_place, set_current_place
from .._core.engine.state import in_dynamic_mode, state
from ..cli import alias, compile_setting
from ..cli.main import choose_device
from .report import Report


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("paddle-jax")
    group.addoption(
        "--paddle-jax", action="store_true", help="make `import paddle` give paddle_jax"
    )
    group.addoption(
        "--paddle-jax-device", metavar="DEVICE", help="cpu, gpu or tpu, with :N for a number"
    )
    group.addoption(
        "--paddle-jax-compile",
        choices=CHOICES,
        help="when ops on a CPU go to XLA; default with --paddle-jax: always",
    )
    group.addoption(
        "--paddle-jax-report",
        type=Path,
        metavar="FILE",
        help="write each test's outcome, and the counts by operator, as JSON",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    options = early_config.known_args_namespace
    if options.paddle_jax or alias.inherited():
        alias.install()
    if options.paddle_jax or options.paddle_jax_compile:
        compile_setting.choose(options.paddle_jax_compile or compile_setting.for_tests())
    if options.paddle_jax_device:
        try:
            choose_device(options.paddle_jax_device)
        except ValueError as error:
            raise pytest.UsageError(str(error)) from None


def pytest_configure(config: pytest.Config) -> None:
    path = config.getoption("paddle_jax_report")
    if config.getoption("paddle_jax"):
        config.pluginmanager.register(_Session())
    if (config.getoption("paddle_jax") or path) and not hasattr(config, "workerinput"):
        config.pluginmanager.register(Report(path and path.absolute()))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Any:
    """A fault that the test did not wait for is its own, not the next test's."""
    try:
        return (yield)
    finally:
        raise_late_faults()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Any:
    """The operator travels with the report, so it reaches the main process from a worker too."""
    owner = getattr(item, "instance", None)
    report = yield
    if isinstance(operator := getattr(owner, "op_type", None), str):
        report.operator = operator
    return report


class _Session:
    """Gives each file the global state that a process of its own would have."""

    def __init__(self) -> None:
        self._fresh = self._settings()
        self._after_import: dict[Path, Any] = {}
        self._running: Path | None = None

    @staticmethod
    def _settings() -> tuple[Any, ...]:
        return in_dynamic_mode(), state.grad_enabled, default_dtype(), current_place()

    @staticmethod
    def _restore(dynamic: bool, grad_enabled: bool, dtype: Any, place: Any) -> None:
        from ..static.program import Program, default_main_program, switch_programs

        switch_programs(Program(), Program())
        state.mode, state.grad_enabled = None if dynamic else default_main_program(), grad_enabled
        set_default_dtype(dtype)
        set_current_place(place)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        if not isinstance(collector, pytest.Module):
            return (yield)
        self._restore(*self._fresh)
        report = yield
        self._after_import[collector.path] = self._settings()
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if item.path != self._running:
            self._running = item.path
            self._restore(*self._after_import.get(item.path, self._fresh))
