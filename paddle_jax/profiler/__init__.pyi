# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from typing import Any

from . import profiler as profiler
from . import statistic_helper as statistic_helper
from paddle_jax.profiler.profiler import Profiler as Profiler
from paddle_jax.profiler.profiler import RecordEvent as RecordEvent
from paddle_jax.profiler.profiler import export_chrome_tracing as export_chrome_tracing
from paddle_jax.profiler.profiler import export_protobuf as export_protobuf
from paddle_jax.profiler.profiler import make_scheduler as make_scheduler

ProfilerState: Any
ProfilerTarget: Any
SortedKeys: Any
