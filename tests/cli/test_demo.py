import re

import pytest

from harness import BENCHBOOK, ROOT


@pytest.mark.once
def test_the_demo_confirms_refutes_catches_a_wrong_answer_and_reports(folder):
    done = folder.call(ROOT / "contrib/demo", "report.html", env={"BENCHBOOK": BENCHBOOK})
    story, report = done.stdout.split("$ benchbook report\n")
    assert story.index("region") < story.index("--part count") < story.index("e1 confirmed")
    assert "e2 refuted" in story
    assert not re.search("e3 (confirmed|partial)", story) and "[output-changed]" in done.stderr
    assert max(map(len, report.splitlines())) <= 100
    assert "<svg" in folder.read("report.html")
