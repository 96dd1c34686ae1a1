#!/usr/bin/env python3
"""Does each method recover a known 70/20/10 split, and does Amdahl's law predict a real gain?

Usage: [BENCHBOOK=build/benchbook] tests/bench/amdahl.py
"""
import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BENCHBOOK = Path(os.environ.get("BENCHBOOK", ROOT / "build" / "benchbook")).resolve()


def benchbook(folder, command, *words):
    argv = [BENCHBOOK, command, "--json", "--notebook", "notebook.db", *words]
    env = {**os.environ, "XDG_STATE_HOME": folder}
    done = subprocess.run(argv, cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def print_split(method, rows, key, names):
    shares = {row["name"]: row[key] for row in rows}
    print(f"{method:10}", *(f"{shares[name]:7.1%}" for name in names))


def main(folder):
    source = ROOT / "tests" / "fixtures" / "split.c"
    subprocess.run(["cc", "-O2", f"-I{ROOT}/contrib", source, "-o", f"{folder}/split"], check=True)
    print(f"{'designed':10}", *(f"{share:7.1%}" for share in (0.7, 0.2, 0.1)))
    benchbook(folder, "run", "-n", "5", "--", "./split", "1000000")
    regions = benchbook(folder, "show")["regions"]
    print_split("stopwatch", regions, "share", ["solving", "parsing", "printing"])
    for profiler in "perf", "callgrind":
        functions = benchbook(folder, "profile", "--with", profiler)["functions"]
        print_split(profiler, functions, "inclusive", ["solve", "parse", "print"])

    projected = benchbook(folder, "amdahl", "--part", "solve:3")["overall"]
    versus = benchbook(folder, "versus", "-n", "20", "./split 300000 1", "./split 300000 3")
    measured = versus["comparisons"][0]
    print(f"3x in solve: 1.875x by design, {projected:.3f}x projected from the profile,")
    print("{speedup:.3f}x measured ({low:.3f}-{high:.3f})".format(**measured))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
