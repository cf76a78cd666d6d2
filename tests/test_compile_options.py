"""When ops compile, what the user is told of it, and where compiled code is kept."""

import json
import os
import sys
import time

import jax
import numpy as np
import pytest
from harness import run_on_jax, run_python

import paddle_jax as paddle
from paddle_jax._core.backends import tiers
from paddle_jax._core.base import compilations
from paddle_jax._core.engine.dispatch import apply
from paddle_jax._core.engine.op import Op
from paddle_jax.cli import compile_cache
from paddle_jax.cli.main import main
from paddle_jax.testing.helpers.op_test import OpTest

ENABLED = "jax_enable_compilation_cache"
FOLDER = "jax_compilation_cache_dir"
THRESHOLD = "jax_persistent_cache_min_compile_time_secs"


@pytest.fixture(autouse=True)
def nothing_chosen(monkeypatch, tmp_path):
    for name in (tiers.COMPILE_VARIABLE, ENABLED, FOLDER, THRESHOLD):
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setattr(tiers.setting, "compile", "auto")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def test_the_runners_options_reach_its_children(tmp_path):
    show = (
        "import jax, paddle; from paddle_jax._core.backends.tiers import setting; "
        f"print(setting.compile, jax.config.{ENABLED}, flush=True)"
    )
    code = f"{show}; import subprocess, sys; subprocess.run([sys.executable, '-c', {show!r}])"
    assert run_on_jax("--compile", "never", "-c", code).stdout == "never False\n" * 2
    assert not list(tmp_path.rglob("xla"))


def test_a_bad_choice_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["--compile", "often", "-c", "pass"])
    assert "invalid choice: 'often'" in capsys.readouterr().err


def test_info_shows_the_choice(capsys):
    with tiers.compiling("never"):
        main(["info", "--json"])
    assert json.loads(capsys.readouterr().out)["compile"] == "never"


@pytest.mark.parametrize(("chosen", "expected"), [("", "always"), ("auto", "auto")])
def test_op_test_compiles_during_its_checks(chosen, expected, monkeypatch):
    monkeypatch.setenv(tiers.COMPILE_VARIABLE, chosen)
    seen, test, x = set(), OpTest(), np.float64([1, 2])
    test.op_type, test.inputs, test.outputs = "twice", {"X": x}, {"Out": 2 * x}
    test.python_api = lambda x: seen.add(tiers.setting.compile) or paddle.add(x, x)
    test.check_output()
    test.check_grad(["X"], "Out")
    assert (seen, tiers.setting.compile) == ({expected}, "auto")


def test_the_plugin_compiles_always_and_keeps_the_code(tmp_path):
    (tmp_path / "test_a.py").write_text("import paddle\ndef test(): paddle.ones([2]).exp()")
    run_python("-m", "pytest", "--paddle-jax", cwd=tmp_path)
    assert list(tmp_path.rglob("paddle-jax/xla/*exp*-cache"))


@pytest.mark.parametrize(
    ("variables", "in_code", "folder", "threshold"),
    [
        ({}, {}, "xla", 0),
        ({}, {THRESHOLD: 5}, "xla", 5),
        ({}, {FOLDER: "mine"}, "mine", 1),
        ({}, {ENABLED: False}, "", 1),
        ({FOLDER: "mine"}, {}, "mine", 0),
        ({FOLDER: "mine", THRESHOLD: 1}, {}, "mine", 1),
    ],
)
def test_the_cache_keeps_the_users_settings(variables, in_code, folder, threshold, monkeypatch):
    config = {ENABLED: True, FOLDER: None, THRESHOLD: 1.0} | variables | in_code
    for name, value in variables.items():
        monkeypatch.setenv(name.upper(), str(value))
    monkeypatch.setattr(type(jax.config), "values", config)
    monkeypatch.setattr(jax.config, "update", config.__setitem__)
    compile_cache.enable()
    assert (os.path.basename(config[FOLDER] or ""), config[THRESHOLD]) == (folder, threshold)


def test_the_report_counts_what_we_compile_by_line():
    def plus_one(x):
        return apply(op, [x])

    compilations.tallies.clear()
    op, x = Op("plus_one", lambda x: x + 1), paddle.to_tensor([1.0, 2.0])
    plus_one(x)  # Below XLA.
    jax.jit(lambda x: x + 1)(1.0)
    with tiers.compiling("always"):
        plus_one(plus_one(x))
        with paddle.jit.fuse():
            plus_one(plus_one(x)).numpy()
        paddle.enable_static()
        with paddle.static.program_guard(program := paddle.static.Program()):
            y = plus_one(plus_one(paddle.static.data("x", [2])))
        paddle.static.Executor().run(program, {"x": x.numpy()}, [y])
    rows = [line.split() for line in paddle.jit.report().splitlines()[1:]]
    assert {(*row[:2], row[4]) for row in rows} == {
        ("0", "1", "return"),
        ("1", "0", "plus_one(plus_one(x)).numpy()"),
        ("1", "0", "paddle.static.Executor().run(program,"),
    }


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")
@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_slow_compilation_says_so_once_on_a_terminal(is_terminal, monkeypatch):
    def slow(x):
        time.sleep(0.4)
        meanwhile.append(shown())
        return x + 1

    def shown():
        try:
            return os.read(reader, 4096).decode()
        except BlockingIOError:
            return ""

    meanwhile, (reader, writer) = [], os.openpty() if is_terminal else os.pipe()
    os.set_blocking(reader, False)
    monkeypatch.setattr(compilations, "ANNOUNCE_AFTER_SECONDS", 0.01)
    monkeypatch.setattr(compilations, "_announcer", compilations._Announcer())
    x = paddle.to_tensor([1.0])
    with open(reader), open(writer, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        with tiers.compiling("always"):
            apply(Op("slow", slow), [x])
        jax.jit(slow)(1.0)
    ours, users = meanwhile
    assert users == "" and ours.count("\n") == is_terminal
    assert ("compiling slow for File" in ours and "apply(Op(" in ours) == is_terminal
