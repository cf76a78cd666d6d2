"""`pytest --paddle-jax` ends with its counts by operator, and writes them as JSON."""

import json
import subprocess
import sys

TESTS = """
import unittest
import numpy as np
import paddle
from op_test import OpTest

class TestRight(OpTest):
    def setUp(self):
        self.op_type, self.inputs, self.outputs = "abs", {"X": -np.ones(2)}, {"Out": np.ones(2)}
    def test(self):
        self.check_output()

class TestWrong(TestRight):
    def setUp(self):
        super().setUp()
        self.op_type = "sign"

class TestUnknown(TestRight):
    def setUp(self):
        super().setUp()
        self.op_type = "no_such_op"

def test_missing():
    paddle.no_such_function()

@unittest.skip("not here")
def test_skipped():
    pass
"""


def test_the_report_tells_failed_from_unsupported(tmp_path):
    (tmp_path / "test_ops.py").write_text(TESTS)
    (tmp_path / "test_broken.py").write_text("import paddle.no_such_module")
    options = "--paddle-jax --paddle-jax-report out/report.json --continue-on-collection-errors"
    command = [sys.executable, "-m", "pytest", "-q", *options.split()]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    assert report["total"] == {"passed": 1, "failed": 1, "unsupported": 3, "skipped": 1}
    assert report["operators"]["abs"]["passed"] == report["operators"]["sign"]["failed"] == 1
    assert "no_such_op" in report["tests"]["test_ops.py::TestUnknown::test"]["reason"]
    rows = [each.split() for each in said.splitlines()]
    assert ["no_such_op", "0", "0", "1", "0"] in rows
    assert ["total", "1", "1", "3", "1"] in rows
    assert ["1", "paddle.no_such_function"] in rows
