#!/usr/bin/env python3
"""`report` on 1,000 experiments with 200,000 samples, beside sqlite3 printing those samples.

Needs sqlite3 and GNU time. Usage: [BENCHBOOK=build/benchbook] tests/bench/report.py
"""
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import BENCHBOOK, Project  # noqa: E402
from history import History  # noqa: E402

EXPERIMENTS, SAMPLES, FILES, ROUNDS = 1000, 100, 200, 9


def make_commits(project):
    """One commit with every file, then one for each experiment. Returns (commit, tree) pairs."""
    stream = ""
    for number in range(EXPERIMENTS + 1):
        stream += "commit refs/heads/main\ncommitter T <t@example.org> 0 +0000\ndata 0\n"
        for file in [number % FILES] if number else range(FILES):
            text = f"int f{file} = {number};\n"
            stream += f"M 644 inline d{file % 10}/f{file}.c\ndata {len(text)}\n{text}\n"
    project.git("init", "-q", "-b", "main")
    project.git("fast-import", "--quiet", input=stream)
    return [line.split() for line in project.git("log", "--reverse", "--format=%H %T").splitlines()]


def make_notebook(project):
    rng = random.Random(1)

    def times(typical):
        return [round(typical * rng.lognormvariate(0, 0.03)) for _ in range(SAMPLES)]

    commits = make_commits(project)
    history, typical = History(project, 100), 100e6
    for _ in range(EXPERIMENTS):
        changed = typical * rng.lognormvariate(0.03, 0.04)
        decision = "keep" if changed < typical else "discard"
        history.step(times(typical), times(changed), decision, expect=1.05)
        typical = min(typical, changed)
    project.sql("UPDATE samples SET user_ns = wall_ns - 9000, sys_ns = 4000, max_rss_bytes = 2e6")
    states = project.sql("SELECT tree FROM runs GROUP BY tree ORDER BY min(id)")
    for (state,), (commit, tree) in zip(states, commits):
        update = "UPDATE runs SET git_commit = ?1, snapshot = ?1, tree = ?2 WHERE tree = ?3"
        project.sql(update, commit, tree, state)


def measure(project, argv):
    """Seconds and MiB."""
    start = time.perf_counter()
    done = project.call("sh", "-c", 'exec /usr/bin/time -f %M "$@" >/dev/null', "sh", *argv)
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def main(folder):
    project = Project(f"{folder}/project", f"{folder}/home")
    make_notebook(project)
    commands = {"sqlite3": ["sqlite3", project.notebook, "SELECT * FROM samples"]}
    commands |= {name: [BENCHBOOK, "report", "--format", name] for name in ("text", "json", "html")}
    results = {name: [] for name in commands}
    for _ in range(ROUNDS):
        for name in random.sample(list(commands), len(commands)):
            results[name].append(measure(project, commands[name]))
    reference = statistics.median(seconds for seconds, _ in results["sqlite3"])
    for name, rows in results.items():
        seconds, memory = map(statistics.median, zip(*rows))
        print(
            f"{name:8} {seconds:6.3f} s  {seconds / reference:5.2f} of sqlite3  {memory:5.1f} MiB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
