#!/usr/bin/env python3
"""What it costs to record the code of a repository of 50,000 files, beside `git status`.

The figure for benchbook is its whole process: one stored sample of `true`.
"""
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import BENCHBOOK, Project  # noqa: E402

ROUNDS = 30
COMMANDS = {
    "git status": ["git", "status"],
    "benchbook": [BENCHBOOK, "run", "-n", "1", "-w", "0", "--", "true"],
}


def compare(project, title):
    times = {name: [] for name in COMMANDS}
    for _ in range(ROUNDS):
        for name in random.sample(list(COMMANDS), len(COMMANDS)):
            started = time.perf_counter()
            project.call(*COMMANDS[name])
            times[name].append(time.perf_counter() - started)
    git, ours = (statistics.median(times[name]) * 1000 for name in COMMANDS)
    print(f"{title}: git status {git:.0f} ms, benchbook {ours:.0f} ms, {ours / git:.2f} times")


def main():
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder, "project"), Path(folder, "home"))
        project.git("init", "-q")
        project.git("config", "gc.auto", "0")
        for number in range(50_000):
            project.write(f"{number // 2500}/{number // 100}/{number}.c", f"int x{number};\n")
        time.sleep(1)  # git rereads files that are as new as its index
        project.commit("Start")
        project.git("gc", "-q")
        compare(project, "clean")
        project.write("0/0/0.c", "int edited;\n")
        project.write("new.c", "int added;\n")
        compare(project, "one edit and one new file")


if __name__ == "__main__":
    main()
