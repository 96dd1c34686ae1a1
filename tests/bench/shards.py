"""What share of an uneven suite's work does each of 8 shards get?

Each case states its cost, and the shards' samples say which of them ran it. So nothing is timed.
"""
import json

from bench import ROOT, Bench

SHARDS, MOST, LOOPS = 8, 1.5, 40
# Milliseconds: scans that double, inputs of mixed sizes, and lone commands.
SUITE = {
    "scan": [2, 4, 8, 16, 32, 64, 128],
    "sort": [3, 6, 12, 24, 48, 96, 192],
    "parse": [5, 7, 9, 11, 14, 18, 25, 40, 70, 150],
    "pack": [10, 20, 35, 60, 110],
    **{f"tool{ms}": [ms] for ms in (2, 3, 5, 8, 15, 30, 80, 170)},
}
MEASURED = """SELECT name FROM samples JOIN cases USING (run_id, case_index)
    JOIN runs ON runs.id = run_id JOIN sessions ON sessions.id = session_id WHERE shard = ?"""


def report_split(bench, what, suite, times, cost_of):
    """The base has no benchmarks, so each case is measured once, on one side."""
    bench.write("benchbook.json", json.dumps({"benchmarks": {}}))
    bench.commit("No suite")
    entries = {name: {**entry, "times": times.get(name)} for name, entry in suite.items()}
    bench.write("benchbook.json", json.dumps({"benchmarks": entries}))
    clone = Bench(bench.home / bench.commit("Add the suite"))
    clone.git("fetch", "-q", bench.path, "main")
    clone.git("reset", "-q", "--hard", "FETCH_HEAD")
    work = []
    for index in range(1, SHARDS + 1):
        clone.bb("check", "--all", "--against", "HEAD~", "-n", 1, "--shard", f"{index}/{SHARDS}")
        work.append(sum(cost_of(name) for (name,) in clone.sql(MEASURED, index)))
    ratio = max(work) / sum(work) * SHARDS
    shares = " ".join(f"{each / sum(work):.1%}" for each in work)
    bench.row(
        f"Shards: {what}, {'with' if times else 'without'} times",
        f"{shares}; the largest is {ratio:.2f} of the mean",
        *([f"at most {MOST}", ratio <= MOST] if times else []),
    )
    return sum(work)


def measure(bench):
    suite = {name: {"command": "true {ms}", "param": {"ms": own}} for name, own in SUITE.items()}
    times = {name: {f"ms={ms}": f"{ms}ms" for ms in own} for name, own in SUITE.items()}
    for known in ({}, times):
        total = report_split(bench, "37 uneven cases", suite, known, lambda name: int(name[3:]))
        assert total == sum(map(sum, SUITE.values()))

    # A harness gives each quick case the same time, so their number is the work.
    names = [f"case{number}" for number in range(LOOPS)]
    loops = "".join(f'    BENCHBOOK_LOOP("{name}") {{}}\n' for name in names)
    header = '#define BENCHBOOK_LOOP_MS 1\n#include "benchbook.h"\n'
    bench.write("loops.c", f"{header}int main(void) {{\n{loops}}}\n")
    bench.write("benchbook.h", (ROOT / "contrib/benchbook.h").read_text())
    suite = {"loops": {"command": "./a.out", "build": "cc loops.c", "harness": "auto"}}
    for known in ({}, {"loops": dict.fromkeys(names, "1ns")}):
        total = report_split(bench, f"{LOOPS} cases of a harness", suite, known, lambda name: 1)
        assert total == LOOPS
