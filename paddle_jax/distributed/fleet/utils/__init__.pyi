# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import hybrid_parallel_util as hybrid_parallel_util
from . import recomputation as recomputation
from . import sequence_parallel_utils as sequence_parallel_utils
from . import timer_helper as timer_helper
from paddle_jax.distributed.fleet.utils.recomputation import recompute as recompute
