"""`pytest --paddle-jax`: run Paddle's tests on JAX."""

from __future__ import annotations

import pytest

from ..cli import alias


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("paddle-jax")
    group.addoption(
        "--paddle-jax", action="store_true", help="make `import paddle` give paddle_jax"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if early_config.known_args_namespace.paddle_jax or alias.inherited():
        alias.install()
