"""The help, the man page and the docs say what the binary does."""
import re
import shlex

import pytest

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CONSOLE_BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)


def commands(project):
    listing = project.bb("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def typed_lines(page):
    """What follows "$ " in the console blocks, with continuation lines and here-documents."""
    lines = iter("".join(CONSOLE_BLOCK.findall(page.read_text())).splitlines())
    for line in lines:
        if line.startswith("$ "):
            typed = [line[2:]]
            while typed[-1].endswith("\\"):
                typed.append(next(lines))
            here = re.search(r"(?<!<)<<-?\s*['\"]?(\w+)", "\n".join(typed))
            while here and typed[-1] != here[1]:
                typed.append(next(lines))
            yield "\n".join(typed)


@pytest.mark.once
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.exists() and any(typed_lines(page))],
    ids=lambda page: page.name,
)
def test_the_console_examples_succeed(repo, page):
    script = "".join(f"{line}\n[ $? = 0 ] || exit 1\n" for line in typed_lines(page))
    repo.call("bash", "-xc", script)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_is_current(folder):
    current = folder.bb("manual", "--format", "markdown").stdout
    stored = (ROOT / "docs/commands.md").read_text()
    assert stored == current, "run: build/benchbook manual -o docs/commands.md"


def test_every_command_has_help_with_examples_that_parse(folder):
    assert {"run", "hypothesis", "report"} <= set(commands(folder))
    for command in commands(folder):
        text = folder.bb(command, "--help").stdout
        assert text == folder.bb("help", command).stdout
        examples = re.findall(
            r"^ +[^#\n]*?benchbook ([^|<>;&)\n]*)", text.split("Examples:")[1], re.M
        )
        assert examples, command
        for example in examples:
            if example.count("'") % 2 == 0 and example.count('"') % 2 == 0:
                folder.bb("--help", *shlex.split(example))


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
