"""How often does `check` fail a harmless branch, and how often does it catch a slower one?"""
import json
import random
import re
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from bench import Bench, duration

HARMLESS, PLANTED = 40, 20
NAMES = "hash crc sort sieve matrix gcd collatz chase logistic format".split()  # as in gate.c
# Longer code at the top then moves all the rest, by whole cache lines.
FLAGS = "-O2 -falign-functions=64 -fno-toplevel-reorder -static"
MAKEFILE = f"suite: suite.c\n\tcc {FLAGS} -o suite suite.c\n"


class Trial(NamedTuple):
    status: int
    cases: dict
    seconds: float


def change(source, lines, slower):
    """Code that no benchmark calls, ahead of theirs; and more repetitions for one of them.

    Starting the process costs about five repetitions, so five more than 45 add 10% to the time.
    """
    macros = {
        "USAGE": " ".join(f'puts("{line}");' for line in lines),
        "REPETITIONS": ", ".join("50" if name == slower else "45" for name in NAMES),
    }
    return re.sub(r"(#define (\w+)) .*", lambda found: f"{found[1]} {macros[found[2]]}", source)


def reworded(number):
    """As long as the base's, so that nothing in the program moves."""
    return [f"usage: suite {number:03}"]


def lengthened(number):
    return [f"line {line}" for line in range(number + 2)]


def trial(bench, number, usage_of, slower):
    """As in CI: a fresh clone, with no notebook and nothing built."""
    clone = Bench(bench.home / f"trial{number}")
    clone.git("fetch", "-q", bench.path, "main")
    clone.git("reset", "-q", "--hard", "FETCH_HEAD")
    clone.git("checkout", "-q", "-b", "change")
    clone.write("suite.c", change(clone.read("suite.c"), usage_of(number), slower))
    clone.commit("Change")
    started = time.perf_counter()
    done = clone.bb("check", "--all", "--against", "main...", "--json", status=None)
    seconds = time.perf_counter() - started
    assert done.stdout, done.stderr
    clone.call("make")
    assert (clone.path / "suite").read_bytes() != (bench.path / "suite").read_bytes()
    cases = {case["benchmark"]: case for case in json.loads(done.stdout)["cases"]}
    assert all(cases[name]["speedup"] for name in NAMES), f"not all measured: {done.stdout}"
    return Trial(done.returncode, cases, seconds)


def measure(bench, work, usage_of, **settings):
    suite = {
        name: {"command": ["./suite", str(i)], "build": "make", **settings}
        for i, name in enumerate(NAMES)
    }
    bench.write("benchbook.json", json.dumps({"version": 1, "benchmarks": suite}))
    bench.write("suite.c", Path(__file__).with_suffix(".c").read_text())
    bench.write("Makefile", MAKEFILE)
    bench.write(".gitignore", "/suite\n")
    bench.commit("Add the suite")
    bench.call("make")

    plan = [None] * HARMLESS + [NAMES[i % len(NAMES)] for i in range(PLANTED)]
    random.shuffle(plan)
    trials = [(slower, trial(bench, i, usage_of, slower)) for i, slower in enumerate(plan)]
    harmless = [one for slower, one in trials if not slower]
    planted = [(one, one.cases[slower]) for slower, one in trials if slower]

    failed = sum(one.status != 0 for one in harmless)
    bench.row(
        f"{work}: harmless changes failed", f"{failed} of {HARMLESS}", "at most 1", failed <= 1
    )
    caught = sum(one.status == 1 and case["result"] == "slower" for one, case in planted)
    bench.row(
        f"{work}: 10% slowdowns caught", f"{caught} of {PLANTED}", "at least 18", caught >= 18
    )
    size = statistics.median(1 / case["speedup"] - 1 for _, case in planted)
    bench.row(f"{work}: their median size, as measured", f"{size:.1%}")
    for kind, group in (("harmless", harmless), ("slower", [one for one, _ in planted])):
        undecided = sum(any(c["result"] == "undecided" for c in t.cases.values()) for t in group)
        bench.row(f"{work}: {kind} changes with an undecided case", f"{undecided} of {len(group)}")
    times = [one.seconds for _, one in trials]
    spread = f"{duration(statistics.median(times))} (longest {duration(max(times))})"
    bench.row(f"{work}: median time of a check, with both builds", spread)


def measure_in_place(bench):
    measure(bench, "Gate", reworded)


def measure_moved(bench):
    measure(bench, "Gate, code moved", lengthened)


def measure_moved_over_layouts(bench):
    measure(bench, "Gate, code moved, layouts", lengthened, layouts=True)
