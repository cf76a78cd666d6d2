import importlib.metadata
import json
import os
import re
import sys
from pathlib import Path

import jax
import pytest
from harness import run_on_jax, run_python

from paddle_jax.cli import compile_cache
from paddle_jax.cli.main import main


def test_a_script_and_its_children_get_our_modules(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import subprocess, sys\nimport paddle.nn.functional as F\nprint(F.__name__, "
        "sys.argv[1:], flush=True)\n"
        "subprocess.run([sys.executable, '-c', 'import paddle; print(paddle.__name__)'])"
    )
    assert (
        run_on_jax(script, "--flag").stdout == "paddle_jax.nn.functional ['--flag']\npaddle_jax\n"
    )


def test_an_error_ends_at_the_users_line():
    shown = run_on_jax(
        "-c", "import paddle; paddle.ones([2]) @ paddle.ones([3])", check=False
    ).stderr
    assert "InvalidArgument" in shown
    assert "site-packages" not in shown


def test_an_absent_device_is_explained():
    assert "no device tpu" in run_on_jax("--device", "tpu", "-c", "pass", check=False).stderr


def test_scan_follows_aliases_through_files_and_notebooks(tmp_path, capsys):
    (tmp_path / "a.py").write_text(
        "import paddle.nn.functional as G\nfrom paddle import load as "
        "get\nG.relu(G.nonesuch(get('x')))\n"
    )
    (tmp_path / "b.py").write_text("def broken(:\n")
    cells = [
        ["%matplotlib inline\n", "import paddle as p"],
        ["!ls\n", "p.utils.cpp_extension.load()"],
    ]
    (tmp_path / "c.ipynb").write_text(
        json.dumps({"cells": [{"cell_type": "code", "source": each} for each in cells]})
    )
    assert main(["scan", str(tmp_path), "--json"]) == 1
    found = [
        (Path(each["file"]).name, each["line"], each["kind"], each["name"])
        for each in json.loads(capsys.readouterr().out)["findings"]
    ]
    assert found == [
        ("a.py", 2, "differs", "paddle.load"),
        ("a.py", 3, "differs", "paddle.load"),
        ("a.py", 3, "missing", "paddle.nn.functional.nonesuch"),
        ("b.py", 1, "unreadable", ""),
        ("c.ipynb", 2, "unsupported", "paddle.utils.cpp_extension.load"),
    ]


PLANTED = """
import paddle
from paddle import nn

class Odd(nn.Layer):
    def forward(self, x):
        return x * (1.01 if paddle.__name__ == "paddle_jax" else 1)

def good():
    return nn.Sequential(nn.Linear(4, 4), nn.Tanh(), nn.Linear(4, 2))

def bad():
    return nn.Sequential(nn.Linear(4, 4), Odd(), nn.Linear(4, 2))
"""


@pytest.mark.parametrize(
    ("factory", "expected"), [("good", None), ("bad", {"layer": "1", "in": "output"})]
)
def test_compare_names_a_planted_layer(
    real_paddle, factory, expected, tmp_path, monkeypatch, capsys
):
    (tmp_path / "planted.py").write_text(PLANTED)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JAX_ENABLE_COMPILATION_CACHE", "false")
    assert main(
        [
            "compare",
            f"planted:{factory}",
            "--paddle-python",
            sys.executable,
            "--input",
            "3,4",
            "--json",
        ]
    ) == bool(expected)
    assert json.loads(capsys.readouterr().out)["first_divergence"] == expected


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out.startswith(
        f"paddle-jax {importlib.metadata.version('paddle-jax')} "
    )


def test_info(capsys):
    assert main(["info", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["jax"] == jax.__version__


def test_the_compile_cache_drops_its_oldest_entries(tmp_path):
    for age in range(4):
        (tmp_path / f"{age}-cache").write_bytes(bytes(10))
        os.utime(tmp_path / f"{age}-cache", (1000 - age, 1000 - age))
    compile_cache.sweep(tmp_path, 25)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["0-cache", "1-cache"]


def test_the_plugin_resets_the_mode_and_lists_missing_apis(tmp_path):
    (tmp_path / "test_a.py").write_text(
        "import paddle\ndef test(): paddle.enable_static(); paddle.nonesuch()"
    )
    (tmp_path / "test_b.py").write_text(
        "import paddle\ndef test(): assert paddle.in_dynamic_mode()"
    )
    shown = run_python(
        "-m",
        "pytest",
        "--paddle-jax",
        "--paddle-jax-device",
        "cpu",
        "-n",
        1,
        cwd=tmp_path,
        check=False,
        JAX_ENABLE_COMPILATION_CACHE="false",
    ).stdout
    assert "1 failed, 1 passed" in shown
    assert re.search(r"lacks =+\n +1 paddle\.nonesuch", shown)


def test_scan_tells_a_notebooks_magics_from_python(tmp_path, capsys):
    cells = [
        "!pip install \\\n  paddlepaddle\nimport paddle\nfiles = !ls",
        "paddle.concat??\nif True:\n    %cd here",
        "rest = (7\n%paddle.absent)\n%timeit -n 3 paddle.lacking()",
    ]
    cells = [{"cell_type": "code", "source": each} for each in cells]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}))
    main(["scan", "--json", str(tmp_path)])
    found = [
        (each["line"], each["name"]) for each in json.loads(capsys.readouterr().out)["findings"]
    ]
    assert found == [(2, "paddle.absent"), (3, "paddle.lacking")]
