"""`pytest --paddle-jax`: run Paddle's tests on JAX."""

from __future__ import annotations

import collections
import re
from pathlib import Path
from typing import Any

import pytest

from .._core.backends.tiers import CHOICES
from .._core.base.dtype import default_dtype, set_default_dtype
from .._core.base.place import current_place, set_current_place
from .._core.engine.state import in_dynamic_mode, state
from ..cli import alias, compile_setting
from ..cli.main import choose_device

_MISSING = re.compile(
    r"(paddle[\w.]*) has no attribute '(\w+)' in paddle_jax|No module named '(paddle\.[\w.]+)'|"
    r"cannot import name '(\w+)' from '(paddle[\w.]*)'"
)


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
    if config.getoption("paddle_jax"):
        config.pluginmanager.register(_Session())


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

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        lacking: collections.Counter[str] = collections.Counter()
        for report in (
            *terminalreporter.stats.get("failed", ()),
            *terminalreporter.stats.get("error", ()),
        ):
            lacking.update(
                {
                    (module or f"{owner or source}.{name or imported}").replace(
                        "paddle_jax", "paddle"
                    )
                    for owner, name, module, imported, source in _MISSING.findall(
                        report.longreprtext
                    )
                }
            )
        if lacking:
            terminalreporter.section("APIs that paddle_jax lacks")
            for name, count in lacking.most_common():
                terminalreporter.line(f"{count:5} {name}")
