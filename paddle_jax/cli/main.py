"""`paddle-jax`: run a script or a module with `import paddle` giving paddle_jax."""

from __future__ import annotations

import argparse
import atexit
import contextlib
import importlib
import importlib.metadata
import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType, TracebackType

import jax

from .._core.backends.tiers import CHOICES
from .._core.base.compilations import report
from .._core.base.errors import is_own
from .._core.base.late_faults import raise_late_faults
from .._core.base.machine import present_as_gpu
from .._core.base.place import DEVICE_VARIABLE, set_current_place
from .._core.base.ranks import failing_at_once
from .._core.deferred.recorder import fuse
from ..version import full_version
from . import compile_cache, compile_setting
from .alias import install
from .allocator import reuse_memory

_PACKAGE = str(Path(__file__).parent.parent)


class _ShowVersion(argparse.Action):
    """Looks the version up only when it is asked for: that reads the installed packages."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        ours = importlib.metadata.version("paddle-jax")
        print(f"paddle-jax {ours} (Paddle {full_version}, JAX {jax.__version__})")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="paddle-jax",
        usage="paddle-jax [OPTIONS] (SCRIPT | -m MODULE | -c CODE) [ARGS ...]",
        description="Run PaddlePaddle code, unmodified, on JAX.",
        epilog="Other commands, each with --help: scan, compare, port, obstacles and info.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the versions")
    parser.add_argument("--device", help="cpu, gpu or tpu, with :N for a number; default: JAX's")
    parser.add_argument(
        "--as-gpu", action="store_true", help="present the default device as gpu:0 of a CUDA build"
    )
    parser.add_argument(
        "--compile",
        choices=CHOICES,
        help="when ops on a CPU go to XLA; default: auto, once they are hot",
    )
    parser.add_argument("--fuse", action="store_true", help="compile eager code a step at a time")
    parser.add_argument(
        "--no-compile-cache", action="store_true", help="keep no compiled code on disk"
    )
    parser.add_argument(
        "--report",
        action="store_true",
        help="at the end, list compilations and graph breaks by line",
    )
    parser.add_argument("-m", dest="module", nargs=argparse.REMAINDER, help="run a module")
    parser.add_argument("-c", dest="code", nargs=argparse.REMAINDER, help="run a string")
    parser.add_argument("script", nargs=argparse.REMAINDER, help="a script and its arguments")
    return parser


def choose_device(device: str) -> None:
    """Make `device` the current place, here and in child processes."""
    set_current_place(device)
    os.environ[DEVICE_VARIABLE] = device


def _run_command(name: str, argv: Sequence[str]) -> int:
    command = importlib.import_module(f".{name}", __package__)
    parser = argparse.ArgumentParser(prog=f"paddle-jax {name}")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(parser=parser)
    command.configure(parser)
    return int(command.run(parser.parse_args(argv)))


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] in ("scan", "compare", "port", "obstacles", "info"):
        return _run_command(argv[0], argv[1:])
    parser = _parser()
    options = parser.parse_args(argv)
    program = [*(options.module or options.code or []), *options.script]
    if not program:
        parser.error("give a script, -m MODULE or -c CODE")
    if not (options.module or options.code or Path(program[0]).exists()):
        parser.error(f"cannot open {program[0]}: no such file")
    reuse_memory()
    if options.as_gpu:
        present_as_gpu()
    if options.device:
        try:
            choose_device(options.device)
        except ValueError as error:
            parser.error(str(error))
    if options.compile:
        compile_setting.choose(options.compile)
    if options.no_compile_cache:
        compile_cache.disable()
    if options.report:
        atexit.register(lambda: print(report(), file=sys.stderr))
    is_script = not (options.module or options.code)
    sys.path[0] = str(Path(program[0]).resolve().parent) if is_script else os.getcwd()
    install()
    sys.argv = list(program)
    sys.excepthook = _show_users_frames
    with failing_at_once(), fuse() if options.fuse else contextlib.nullcontext():
        if options.module:
            runpy.run_module(program[0], run_name="__main__", alter_sys=True)
        elif options.code:
            sys.argv[0] = "-c"
            _run_as_main(program[0], "<string>")
        elif program[0].endswith(".py"):
            # `to_static` reads the source again, perhaps from another working directory.
            path = os.path.abspath(program[0])
            _run_as_main(Path(path).read_bytes(), path, __file__=path)
        else:
            runpy.run_path(os.path.abspath(program[0]), run_name="__main__")
    raise_late_faults()
    return 0


def _run_as_main(source: str | bytes, file: str, **names: str) -> None:
    """Unlike runpy, it leaves `sys.argv[0]` as the user typed it."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(names)
    exec(compile(source, file, "exec", dont_inherit=True), vars(module))


def _show_users_frames(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Print a traceback without the runner's frames; one of our own errors ends at its caller."""
    frames = []
    while trace is not None:
        frames.append(trace)
        trace = trace.tb_next
    files = [frame.tb_frame.f_code.co_filename for frame in frames]
    start = files.index(__file__) if __file__ in files else 0
    users = [
        position
        for position, file in enumerate(files)
        if position >= start and not file.startswith((_PACKAGE, "<frozen"))
    ]
    if users:
        if is_own(error):
            frames[users[-1]].tb_next = None
        error = error.with_traceback(frames[users[0]])
    sys.__excepthook__(kind, error, error.__traceback__)
