import re
import runpy

import pytest
from harness import ROOT, run_on_jax

PAGES = [
    each
    for each in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
    if "```python" in each.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_code_of_a_page_runs(page, tmp_path):
    (tmp_path / "page.py").write_text(
        "\n".join(re.findall(r"(?s)```python\n(.*?)```", page.read_text()))
    )
    assert run_on_jax("page.py", cwd=tmp_path, JAX_NUM_CPU_DEVICES="4").returncode == 0


def test_the_coverage_page_is_current(real_paddle):
    assert (
        runpy.run_path(ROOT / "tools" / "write_coverage.py")["page"]()
        == (ROOT / "docs" / "coverage.md").read_text()
    )
