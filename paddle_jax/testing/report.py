"""What a run of Paddle's tests says about each operator, and which APIs it missed."""

from __future__ import annotations

import collections
import json
import re
from pathlib import Path
from typing import Any

import jax
import pytest

from .._core.base.files import replacing
from .._core.base.place import current_place

OUTCOMES = ("passed", "failed", "unsupported", "skipped")
NO_OPERATOR = "(other tests)"
MOST_ROWS = 25
_MISSING = re.compile(
    r"(paddle[\w.]*) has no attribute '(\w+)' in paddle_jax|No module named '(paddle\.[\w.]+)'|"
    r"cannot import name '(\w+)' from '(paddle[\w.]*)'"
)


def _reason(report: Any) -> str:
    """The error's own message. The traceback may quote handlers of other errors."""
    crash = getattr(report.longrepr, "reprcrash", None)
    return str(crash.message) if crash else report.longreprtext.rstrip().rpartition("\n")[2]


class Report:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._tests: dict[str, dict[str, str]] = {}
        self._lacking: collections.Counter[str] = collections.Counter()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.pytest_runtest_logreport(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        test = self._tests.setdefault(report.nodeid, {"operator": NO_OPERATOR, "outcome": "passed"})
        test["operator"] = getattr(report, "operator", "") or test["operator"]
        if report.skipped and test["outcome"] == "passed":
            test["outcome"] = "skipped"
        if report.failed and "reason" not in test:
            test["reason"] = reason = _reason(report)
            lacking = {
                (module or f"{owner or source}.{name or imported}").replace("paddle_jax", "paddle")
                for owner, name, module, imported, source in _MISSING.findall(reason)
            }
            self._lacking.update(lacking)
            is_refused = lacking or "paddle_jax does not support" in reason
            test["outcome"] = "unsupported" if is_refused else "failed"

    def _operators(self) -> dict[str, dict[str, int]]:
        counts: dict[str, dict[str, int]] = {}
        for test in self._tests.values():
            counts.setdefault(test["operator"], dict.fromkeys(OUTCOMES, 0))[test["outcome"]] += 1
        return dict(sorted(counts.items()))

    def _total(self) -> dict[str, int]:
        counts = collections.Counter(test["outcome"] for test in self._tests.values())
        return {outcome: counts[outcome] for outcome in OUTCOMES}

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._lacking:
            terminalreporter.section("APIs that paddle_jax lacks")
            for name, count in self._lacking.most_common():
                terminalreporter.line(f"{count:5} {name}")
        operators = self._operators()
        if operators.keys() - {NO_OPERATOR}:
            terminalreporter.section(f"operators on {current_place().device.device_kind}")
            for line in _table(operators, self._total()):
                terminalreporter.line(line)
        if self._path is not None:
            found = {
                "device": current_place().device.device_kind,
                "jax": jax.__version__,
                "total": self._total(),
                "operators": operators,
                "tests": self._tests,
            }
            with replacing(self._path) as draft:
                draft.write_text(json.dumps(found, indent=1), encoding="utf-8")


def _table(operators: dict[str, dict[str, int]], total: dict[str, int]) -> list[str]:
    """The operators with the most tests that do not pass, and one row for all the others."""
    faults = {name: each["failed"] + each["unsupported"] for name, each in operators.items()}
    worst = sorted(filter(faults.get, faults), key=lambda name: -faults[name])[:MOST_ROWS]
    rows: dict[str, Any] = {"operator": dict(zip(OUTCOMES, OUTCOMES, strict=True))}
    rows |= {name: operators[name] for name in worst}
    if rest := [each for name, each in operators.items() if name not in worst]:
        rows[f"({len(rest)} more)"] = {key: sum(each[key] for each in rest) for key in OUTCOMES}
    rows["total"] = total
    width = max(map(len, rows))
    return [
        name.ljust(width) + "".join(f"{row[key]:>13}" for key in OUTCOMES)
        for name, row in rows.items()
    ]
