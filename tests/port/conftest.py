import importlib
import sys
import uuid

import jax.numpy as jnp
import pytest

import paddle_jax as paddle
from paddle_jax.port.porting import port
from paddle_jax.port.watching import mapped


class Ported:
    """A layer beside its port."""

    def __init__(self, folder, build):
        def noted():
            paddle.seed(0)
            self.layer, self.inputs = build()
            return self.layer, self.inputs

        self.folder = folder
        self.outcome = port(noted, folder)
        self.source = (folder / "model.py").read_text()
        self.package = importlib.import_module(folder.name)
        self.arrays = mapped(lambda each: jnp.asarray(each.numpy()), self.inputs)


@pytest.fixture(scope="session")
def ported(tmp_path_factory):
    sys.path.append(str(root := tmp_path_factory.mktemp("ports")))

    def run(build):
        folder = root / f"port_{uuid.uuid4().hex}"
        folder.mkdir()
        importlib.invalidate_caches()
        return Ported(folder, build)

    yield run
    sys.path.remove(str(root))
