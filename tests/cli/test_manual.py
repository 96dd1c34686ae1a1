"""The help, the man page and the docs say what the binary does."""
import re

import pytest

from harness import ROOT
from manual import PAGES, commands, dead_links


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert dead_links(page) == []


def test_the_command_reference_is_current(folder):
    current = folder.bb("manual", "--format", "markdown").stdout
    stored = (ROOT / "docs/commands.md").read_text()
    assert stored == current, "run: build/benchbook manual -o docs/commands.md"


def test_every_command_has_help_with_examples(folder):
    assert {"run", "hypothesis", "report"} <= set(commands(folder))
    for command in commands(folder):
        text = folder.bb(command, "--help").stdout
        assert text == folder.bb("help", command).stdout
        assert f"benchbook {command}" in text.split("Examples:")[1]


def test_the_man_page_is_clean_and_has_every_option(folder):
    folder.bb("manual", "-o", "benchbook.1")
    done = folder.call("man", "--warnings", "-l", "benchbook.1", env={"MANWIDTH": "200"})
    assert done.stderr == ""
    for command in commands(folder):
        assert f"benchbook {command}" in done.stdout
        for option in re.findall(r"--[a-z-]+", folder.bb("help", command).stdout):
            assert option in done.stdout


def test_every_warning_code_is_documented():
    call = re.compile(r'(?:warnings_add|doc_warn)\((?:[^";]|\n)*?"([a-z-]+)"')
    sources = [path for folder in ["cli", "db", "lib"] for path in (ROOT / folder).rglob("*.c")]
    used = {code for path in sources for code in call.findall(path.read_text())}
    documented = set(re.findall(r"`([a-z-]+)`", (ROOT / "docs/json.md").read_text()))
    assert "noisy" in used and used - documented == set()
