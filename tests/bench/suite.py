"""A Google Benchmark suite of 10 cases, with 10% more work planted in one. TRIALS shortens it."""
import json
import os
import shutil
import statistics
import time

from scipy import stats

from bench import ROOT, alternate, duration

TRIALS = int(os.environ.get("TRIALS", 10))
PLANTED = "walk/3"
BUILD = "g++ -O2 -DPERCENT=$(cat percent) suite.cc -o suite -lbenchmark"
# Repetitions as short as ours: with the default of half a second, a trial takes two minutes.
PEER = ["--benchmark_repetitions=10", "--benchmark_min_time=0.01", "--benchmark_format=json"]


def repetitions(bench, program):
    times = {}
    for row in json.loads(bench.call(program, *PEER).stdout)["benchmarks"]:
        if row["run_type"] == "iteration":
            times.setdefault(row["name"], []).append(row["real_time"])
    return times


def measure(bench):
    shutil.copy(ROOT / "tests/bench/suite.cc", bench.path)
    bench.write(".gitignore", "/suite\n")
    programs = [bench.home / "old", bench.home / "new"]
    for percent, program in zip((100, 110), programs):
        bench.write("percent", str(percent))
        bench.commit(f"Do {percent}% of the work")
        bench.call("sh", "-c", BUILD)
        shutil.move(bench.path / "suite", program)
    command = ("suite", "--against", "HEAD~", "--harness", "auto", "--build", BUILD)
    bench.bb("run", *command, "-n", 1, "--", "./suite")  # builds both sides

    def ours():
        cases = bench.json("run", *command)["comparison"]["cases"]
        return {c["name"]: c["verdict"] for c in cases if c["verdict"] in ("faster", "slower")}

    def theirs():
        old, new = (repetitions(bench, program) for program in programs)
        slower = {name: statistics.median(new[name]) > statistics.median(old[name]) for name in old}
        changed = [name for name in old if stats.mannwhitneyu(old[name], new[name]).pvalue < 0.05]
        return {name: "slower" if slower[name] else "faster" for name in changed}

    def timed(trial):
        started = time.perf_counter()
        return trial(), time.perf_counter() - started

    results = alternate(TRIALS, ours=lambda: timed(ours), theirs=lambda: timed(theirs))
    peer = "10 repetitions a side, one after the other, U test"
    for name, who in (("ours", "benchbook"), ("theirs", peer)):
        verdicts, seconds = zip(*results[name])
        found = sum(changed.get(PLANTED) == "slower" for changed in verdicts)
        clean = sum(set(changed) <= {PLANTED} for changed in verdicts)
        median, most = statistics.median(seconds), max(seconds)
        enough = (f"at least {0.9 * TRIALS:g}", 0.9 * TRIALS)
        for what, measured, target, met in (
            ("time", f"{duration(median)}, at most {duration(most)}", "20 s", median <= 20),
            ("10% found", f"{found} of {TRIALS}", enough[0], found >= enough[1]),
            ("no false alarm", f"{clean} of {TRIALS}", enough[0], clean >= enough[1]),
        ):
            judged = (target, met) if name == "ours" else ()
            bench.row(f"A suite of 10 cases, {what}: {who}", measured, *judged)
