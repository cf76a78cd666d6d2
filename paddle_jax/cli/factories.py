"""Building a user's model from MODULE:FACTORY, under paddle_jax."""

from __future__ import annotations

import argparse
import os
import pkgutil
import sys
from typing import Any

from .. import nn
from .alias import install


def add_factory(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "factory",
        metavar="MODULE:FACTORY",
        help="returns (layer, inputs); an input is a Tensor, or a dict of them",
    )


def built(options: argparse.Namespace) -> tuple[nn.Layer, list[Any]]:
    install()
    sys.path.insert(0, os.getcwd())
    try:
        factory = pkgutil.resolve_name(options.factory)
    except (ValueError, ImportError, AttributeError) as error:
        options.parser.error(f"cannot find {options.factory}: {error}")
    made: Any = factory() if callable(factory) else None
    if not (isinstance(made, tuple | list) and len(made) == 2 and isinstance(made[0], nn.Layer)):
        options.parser.error(f"{options.factory} must be a function that returns (layer, inputs)")
    layer, inputs = made
    return layer, list(inputs) if isinstance(inputs, list | tuple) else [inputs]
