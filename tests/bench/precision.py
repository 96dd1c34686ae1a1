"""--time-slice: how soon it finds 2%, how often it errs, and whether it knows its limits.

The sliced trials are real sessions. Plain rounds and hyperfine's way are replayed on one series of
hyperfine's samples of the unchanged command, in which the 2% is planted by arithmetic.
"""
import contextlib
import json
import math
import os
import random
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy
from scipy import stats

from bench import HYPERFINE, duration
from harness import codes

PLANTED = 1.02
TRIALS = int(os.environ.get("TRIALS", 10))  # fewer give a rough look, and shorten the series too
SERIES_SECONDS = 6 * TRIALS
REPLAYS = 200
LOOKS = [10 << look for look in range(8)]
SLICED = ["--time-slice", "--no-output-check"]

LUA = """
for _ = 1, tonumber(arg[1]) do
  local words = {}
  for k = 1, 200 do words[k] = tostring(k * 7919 % 1009) end
  table.sort(words)
  table.concat(words)
end
"""

NEIGHBOUR = """
import os, random, sys, time
cpu, parent = int(sys.argv[1]), os.getppid()
os.sched_setaffinity(0, [cpu])
random.seed(cpu)
while os.getppid() == parent:
    until = time.monotonic() + random.uniform(0.02, 0.3)
    while time.monotonic() < until:
        pass
    time.sleep(random.uniform(0.02, 0.6))
"""


def gzip(bench, amount):
    words = random.Random(1)
    name = f"words-{amount}"
    bench.write(name, " ".join(str(words.randrange(5000)) for _ in range(amount * 100)))
    return f"gzip -c {name}"


def lua(bench, amount):
    bench.write("sort.lua", LUA)
    return f"lua5.4 sort.lua {amount}"


PROGRAMS = {"gzip": gzip, "Lua": lua}


def cpu_seconds(bench, words):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    bench.seconds(*words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def amount_for(bench, program, seconds, guess=1500):
    """The amount of work that takes this much CPU time at best; 2% of it is a whole number."""
    words = program(bench, guess).split()
    return 50 * math.ceil(guess * seconds / min(cpu_seconds(bench, words) for _ in range(5)) / 50)


@contextlib.contextmanager
def bursty_neighbours():
    """One on each CPU, so that none can be dodged."""
    argv = [sys.executable, "-c", NEIGHBOUR]
    neighbours = [subprocess.Popen([*argv, str(cpu)]) for cpu in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for neighbour in neighbours:
            neighbour.kill()
            neighbour.wait()


def seconds_to_find(bench, before, after):
    """Of a whole session; infinite if it ends in any other verdict."""
    started = time.perf_counter()
    report = bench.json("versus", *SLICED, "--threshold", "1%", "--budget", "20s", before, after)
    found = report["comparisons"][0]["verdict"] == "slower"
    return time.perf_counter() - started if found else math.inf


def record_series(bench, command):
    result = bench.home / "result.json"
    runs = int(SERIES_SECONDS / statistics.mean(bench.seconds(*command.split()) for _ in range(8)))
    argv = [HYPERFINE, "-N", "--output=pipe", "-r", str(runs), "--export-json", result, command]
    subprocess.run(argv, cwd=bench.path, check=True, capture_output=True)
    return numpy.array(json.loads(result.read_text())["results"][0]["times"])


def replay_plain_rounds(series, dice):
    """Deals the next two times to the sides at random, and looks as benchbook does."""
    times = series.take(dice.integers(len(series)) + numpy.arange(2 * LOOKS[-1]), mode="wrap")
    before, after = dice.permuted(times.reshape(-1, 2), axis=1).T
    differences = numpy.log(after * PLANTED / before)
    for rounds in LOOKS:
        if stats.wilcoxon(differences[:rounds], alternative="greater").pvalue < 0.025 / len(LOOKS):
            return times[: 2 * rounds].sum()
    return math.inf


def hyperfine_needs(series):
    """All runs of one command, then all of the other. Welch's t must pass the value that unchanged
    code passes 5 times in 100. Beyond an eighth of the series, too few stretches are distinct."""
    runs = 5
    while True:
        stretches = numpy.lib.stride_tricks.sliding_window_view(series, 2 * runs)
        before, after = stretches[:, :runs], stretches[:, runs:]
        unchanged, planted = (
            stats.ttest_ind(after * factor, before, axis=1, equal_var=False).statistic
            for factor in (1, PLANTED)
        )
        power = numpy.mean(planted > numpy.quantile(abs(unchanged), 0.95))
        seconds = duration(2 * runs * series.mean())
        if power >= 0.9:
            return f"{seconds} ({runs} runs a side)"
        if runs * 1.5 > len(series) / 8:
            return f"not reached: {power:.0%} found with {runs} runs a side ({seconds})"
        runs = int(runs * 1.5)


def nine_in_ten(seconds):
    return sorted(seconds)[math.ceil(0.9 * len(seconds)) - 1]


def spread(seconds):
    marks = (nine_in_ten(seconds), statistics.median(seconds))
    return "{} (median {})".format(*(duration(s) if s < math.inf else "never" for s in marks))


def measure_planted(bench, setting, neighbours):
    for name, program in PROGRAMS.items():
        amount = amount_for(bench, program, 0.11)
        pair = program(bench, amount), program(bench, round(amount * PLANTED))
        with neighbours():
            ours = [seconds_to_find(bench, *pair) for _ in range(TRIALS // 2)]
            series = record_series(bench, pair[0])
            ours += [seconds_to_find(bench, *pair) for _ in range(TRIALS - len(ours))]
        dice = numpy.random.default_rng(1)
        plain = [replay_plain_rounds(series, dice) for _ in range(REPLAYS)]
        work = f"2% in {name} of {duration(numpy.median(series))}, {setting}"
        found, time_needed = sum(map(math.isfinite, ours)), nine_in_ten(ours)
        bench.row(f"{work}: found", f"{found} of {TRIALS}", "9 of 10", found >= 0.9 * TRIALS)
        bench.row(f"{work}: 9 in 10 within", spread(ours), "10 s", time_needed <= 10)
        # Plain rounds that never get there have at least spent their last look.
        share = time_needed / min(nine_in_ten(plain), 2 * LOOKS[-1] * series.mean())
        measured = f"{share:.2f} of {spread(plain)}"
        bench.row(f"{work}: beside plain rounds", measured, "at most 0.2", share <= 0.2)
        bench.row(f"{work}: hyperfine's samples", hyperfine_needs(series))


def measure_unchanged(bench, setting, neighbours):
    comparisons = []
    for program in PROGRAMS.values():
        command = program(bench, amount_for(bench, program, 0.05))
        with neighbours():
            for _ in range(TRIALS * 10 // 4):
                report = bench.json("versus", *SLICED, "--budget", "3s", command, command)
                comparisons += report["comparisons"]
    wrong = sum(each["verdict"] in ("faster", "slower") for each in comparisons)
    plain = sum(not each["time_sliced"] for each in comparisons)
    measured = f"{wrong} of {len(comparisons)} ({plain} judged by plain rounds)"
    bench.row(f"False verdicts, {setting}", measured, "at most 5%", wrong * 20 <= len(comparisons))


def measure_quiet(bench):
    for measure in (measure_planted, measure_unchanged):
        measure(bench, "quiet", contextlib.nullcontext)


def measure_bursty(bench):
    for measure in (measure_planted, measure_unchanged):
        measure(bench, "bursty", bursty_neighbours)


def measure_distortion(bench):
    bench.call("cc", "-O2", Path(__file__).with_name("random_reads.c"), "-o", "reads")
    pairs = {"Sleeping 100 against 80 ms": ("sleep 0.1", "sleep 0.08")}
    for larger, smaller in ((512, 384), (8192, 4096)):
        reads = amount_for(bench, lambda _, count: f"./reads {larger} {count}", 0.1, 3_000_000)
        name = f"Random reads in {larger} against {smaller} KiB"
        pairs[name] = (f"./reads {larger} {reads}", f"./reads {smaller} {reads}")
    for name, pair in pairs.items():
        for _ in range(math.ceil(TRIALS * 0.3)):
            # Other guests' use of the cache moves the plain ratio, so each session has its own.
            plain = bench.json("versus", "-n", 30, *pair)["comparisons"][0]
            report = bench.json("versus", *SLICED, "-n", 20, *pair)
            sliced, warned = report["comparisons"][0], "slicing-distorts" in codes(report)
            ending = "slicing-distorts" if warned else f"{sliced['speedup']:.3f}"
            met = warned or (sliced["low"] <= plain["high"] and plain["low"] <= sliced["high"])
            measured = "{}; plain {speedup:.3f} ({low:.3f}-{high:.3f})".format(ending, **plain)
            bench.row(name, measured, "the warning, or intervals that meet", met)
