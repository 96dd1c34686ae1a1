"""Every example in the help, the docs and the README is run as it is written."""
import re
import shutil

import pytest

from harness import FIXTURES, ROOT, Project
from manual import PAGES, blocks, commands

pytestmark = pytest.mark.once

TIME = r"[\d.]+ (ns|µs|ms|s)"
FACTOR = r"[\d.]+×"
RUN = rf"^r\d+  \S+ .*\n(.*\n)*?  case .*(median|speedup).*\n  \S.* {TIME}"
# What each command prints, whatever the figures are.
SHAPES = {
    "amdahl": rf"Share of time +[\d.]+%(.*\n)+.*Limit +{FACTOR}",
    "baseline": r"\br\d+\b",
    "check": r"\ABenchmark check (passed|failed)",
    "compare": rf"^before .*\nafter .*\n(.*\n)*?  case .* speedup .*\n  \S.* {TIME} .*{FACTOR}",
    "conclude": r"\Ae\d+  (kept|discarded): .+\nOutcome: ",
    "diff": r"\Adiff --git (.*\n)+@@ ",
    "doctor": rf"^  monotonic +{TIME}",
    "forget": r"\br\d+\b",
    "goal": r"^(Goal .+: |Removed the goal )",
    "help": r"^Examples:",
    "history": r"\A\S+: .+ over .*\w{7}\.\.\w{7} \(\d+ commits, \d+ measured\)",
    "status": r"^Next",
    "hypothesis": r"\Ae\d+  recorded.*\nBefore: ",
    "import": rf"{RUN}|: added \d+ run",
    "inputs": r"^  \S+ .*\d",
    "log": r"\A  id +when .*\n  [ren]\d+ +\d{4}-\d\d-\d\d ",
    "mean": r"^  arithmetic +\d.*\n  geometric +\d.*\n  harmonic +\d",
    "note": r"\An\d+  noted",
    "profile": r" self .* (function|text)\n +[\d.]+% |The change in instructions"
    r"| share +calls .*\n +[\d.]+% |^A timeline of \d+ span",
    "pull": r"\A\S+: (added \d+ |nothing)",
    "push": r"\A\S+: (sent \d+ |nothing new)",
    "repeat": r"^e\d+ measured .* This replication ",
    "report": rf"^  Baseline +{TIME}",
    "run": rf"{RUN}|\A\S+  \d+ sides(.*\n)+?  r\d+ .* {TIME}(.*\n)+(Best|No winner): ",
    "save": r"\ASaved .+ to benchbook.json",
    "show": rf"{RUN}|\Ae\d+  ",
    "summary": r"Benchbook-Experiment\W+[0-9a-f]{8}$",
    "versus": rf"\A\d+ commands, interleaved(.*\n)+?  r\d+ .* {TIME}",
    "watch": r"\Ar\d+  \S+  from a live system.*\n  metric +n +mean .*\n  \w+ +\d",
}
# What -o writes, by the end of the file's name.
FILE_SHAPES = {
    "csv": r"\A(\w+,)+\w+\r?\n.*,\d+,",
    "fish": r"^complete ",
    "html": r"\A<!DOCTYPE html>(.*\n)+</html>\n\Z",
    "json": r'\A{\n  "version": 1,(.*\n)+}\n\Z',
    "jsonl": r'\A{"type":"benchbook-export"(.*\n)+{"type":"end".*\n\Z',
    "md": r"^\|.*\|\n\|[-: |]+\|\n",
}


def type_line(project, line):
    """Runs the line. If it ends in benchbook, checks the shape of what comes out."""
    done = project.call("bash", "-o", "pipefail", "-c", f"exec </dev/null; {line}", status=None)
    judged = done.returncode == 1 and line.startswith("benchbook check")
    assert done.returncode == 0 or judged, f"{line}\n{done.stderr}"
    ours = re.match(r"benchbook (\w+)", re.sub(r"'[^']*'", "", line).split(" | ")[-1])
    file = re.search(r" -o (\S+\.(\w+))", line.split(" -- ")[0])
    if ours and file:
        written = project.read(file[1].replace("~", str(project.home)))
        assert re.search(FILE_SHAPES[file[2]], written, re.MULTILINE), f"{line}\n{written[:999]}"
    elif ours:
        assert re.search(SHAPES[ours[1]], done.stdout, re.MULTILINE), f"{line}\n{done.stdout}"
    return done.stdout


def typed_lines(page):
    """What follows "$ " in the console blocks, with continuation lines and here-documents."""
    lines = iter("".join(blocks(page, "console")).splitlines())
    for line in lines:
        if line.startswith("$ "):
            typed = [line[2:]]
            while typed[-1].endswith("\\"):
                typed.append(next(lines))
            here = re.search(r"(?<!<)<<-?\s*['\"]?(\w+)", "\n".join(typed))
            while here and typed[-1] != here[1]:
                typed.append(next(lines))
            yield "\n".join(typed)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(typed_lines(page))], ids=lambda page: page.name
)
def test_the_console_examples_print_what_they_should(repo, page):
    for line in typed_lines(page):
        type_line(repo, line)


def write_words(project):
    """The program of the examples. Its editor makes it four times as fast."""
    source = "#include <unistd.h>\nint main(void) { return usleep(40000); }\n"
    project.write("words.c", source)
    project.write("Makefile", "words: words.c\n")
    project.write(".gitignore", "words\n")
    for name in ("small.txt", "big.txt", "a.txt", "b.txt", "data.txt", "corpus/all.txt"):
        project.write(name, "x\n")
    project.env["EDITOR"] = "sed -i s/40000/10000/"
    project.commit("Count words")


def outline(text):
    """Each line's words, without the figures and the verdicts."""
    figure = rf"{TIME}|\S*\d\S*|faster|slower|same|confirmed|partial|refuted|inconclusive|less|more"
    return [re.sub(figure, "", line).split() for line in text.splitlines()]


def test_the_readmes_loop_runs_and_prints_what_the_readme_shows(repo):
    write_words(repo)
    readme = ROOT / "README.md"
    (loop,) = [block for block in blocks(readme, "sh") if "benchbook hypothesis" in block]
    printed = [type_line(repo, line) for line in loop.splitlines()]
    (second_run,) = [text for text in printed if "interleaved" in text]
    shown = outline(blocks(readme, "text")[0])
    assert outline(second_run)[: len(shown)] == shown
    assert "hashing removes it" in repo.read("report.html")


def write_other_tools_output(project):
    for name in ("results.json", "old.json", "new.json"):
        shutil.copy(FIXTURES / "formats/hyperfine/v1.20-basic.json", project.path / name)
    project.write("times.csv", "old,new\n4.1,2.0\n4.3,2.1\n")
    project.write("stacks", "main;parse 60\nmain;print 40\n")
    for name in ("shard-1.jsonl", "shard-2.jsonl"):
        project.bb("run", "shard", "-n1", "--notebook", f"../{name}.db", "--", "true")
        project.bb("export", "--notebook", f"../{name}.db", "-o", name)
    # Stand-ins for programs that the tests do not otherwise need.
    project.script("../home/bin/go", "echo 'BenchmarkDecode-8 100 1200 ns/op'")
    project.script("../home/bin/rg", 'exec grep "$@"')
    project.script("../home/bin/zstd", 'exec gzip "$@"')
    project.script("../home/bin/xz", 'exec gzip "$@"')
    project.write("../home/.config/fish/completions/.keep", "")


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    """All that the help's examples name: r1 to r7, e1 to e3, the files, a profile and a goal."""
    place = tmp_path_factory.mktemp("workplace")
    project = Project(place / "project", place / "home")
    project.git("init", "-q", "-b", "main")
    write_words(project)
    write_other_tools_output(project)
    project.commit("Add results")
    project.git("clone", "-q", "--bare", ".", "../origin.git")
    project.git("remote", "add", "origin", "../origin.git")
    project.bb("inputs", "texts", "small.txt")
    options = ["--build", "make", "--input", "big.txt", "-n", "6"]
    project.bb("run", "words", *options, "--", "./words", "{input}")
    project.bb("goal", "3x")
    for wait in (30000, 20000, 10000):
        project.bb("hypothesis", "A hash table helps")
        project.write("words.c", re.sub(r"\d{5}", str(wait), project.read("words.c")))
        project.bb("run", "-n", "6")
        if wait > 10000:
            project.bb("conclude", "--discard")
    project.bb("profile", "--from", "stacks")
    return place


# What an example takes for granted that the workplace cannot be for all of them.
FIRST = {
    "benchbook hypothesis": "benchbook conclude --discard",
    "benchbook history": "git tag v1.4 HEAD~1 && benchbook history -n 8",
    "benchbook forget --undo r7": "benchbook forget r7",
    "benchbook diff e2 | git apply": "sed -i s/10000/30000/ words.c",
    # Without -N perf makes a hard link to libc, which then looks changed to other tests' builds.
    "perf script": "perf record -qN -o perf.data -e cpu-clock -- sh -c 'seq 3000000 >/dev/null'",
}


def test_the_helps_examples_print_what_they_should(workplace, folder, tmp_path):
    failures = []
    for command in commands(folder):
        section = folder.bb("help", command).stdout.split("Examples:\n")[1]
        for number, line in enumerate(re.findall(r"^  ([^#].*)", section, re.MULTILINE)):
            place = shutil.copytree(workplace, tmp_path / f"{command}{number}", symlinks=True)
            project = Project(place / "project", place / "home")
            project.env["PATH"] = f"{project.home}/bin:{project.env['PATH']}"
            for start, step in FIRST.items():
                if line.startswith(start):
                    project.call("sh", "-ec", step)
            try:
                type_line(project, line)
            except AssertionError as failure:
                failures.append(str(failure))
    assert not failures, "\n\n".join(failures)
