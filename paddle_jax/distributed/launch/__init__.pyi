# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import main as main
from paddle_jax.distributed.launch.main import launch as launch
