"""Does `history` name the commit that costs 10%, blame none without one, and what does it take?"""
import collections
import random
import statistics
import time

from bench import ROOT, duration
from ranges import built, import_commits

COMMITS = 1000
HISTORIES = 20
BISECTED = 5  # of them
MOST_BUILDS = 30
SOURCE = """int main(void) {
    volatile unsigned long state = %d;
    for (long i = 0; i < %d; i++) state = state * 6364136223846793005 + 1;
}
"""
ITERATIONS = 1500000
BUILD = 'cat number >>"$BUILDS" && cc -O1 work.c -o work'

Search = collections.namedtuple("Search", "blamed builds seconds")


def plant(bench, seed, has_step):
    """Every commit makes another program. Gives the commits, and the culprit in a list."""
    step = random.Random(seed).randrange(1, COMMITS) if has_step else COMMITS

    def files_of(number):
        iterations = ITERATIONS * (110 if number >= step else 100) // 100
        source = SOURCE % (seed * COMMITS + number, iterations)
        return {"work.c": source, "number": f"{number}\n", ".gitignore": "work\n"}

    commits = import_commits(bench, files_of, COMMITS)
    return commits, commits[step : step + 1]


def search(bench, name, find):
    """With a notebook and a cache of its own, after one `run` has defined the benchmark."""
    log = bench.home / "builds"
    place = bench.home / name
    place.mkdir()
    bench.env.update(BUILDS=str(log), XDG_CACHE_HOME=str(place), BENCHBOOK_NOTEBOOK=f"{place}/db")
    bench.bb("run", "work", "-n", 1, "--build", BUILD, "--", "./work")
    log.unlink()
    started = time.perf_counter()
    blamed = find()
    return Search(blamed, len(built(bench)), time.perf_counter() - started)


def by_history(bench):
    report = bench.json("history")
    return [step["commit"] for step in report["steps"]] + ["gradual"] * len(report["gradual"])


def by_bisect(bench, commits):
    bench.git("bisect", "start", commits[-1], commits[0])
    script = [ROOT / "contrib/ci/bisect", commits[0], "work", "--max-slowdown", "5%"]
    done = bench.call("git", "bisect", "run", *script, status=None)
    bench.git("bisect", "reset")
    return [
        line.split()[0] for line in done.stdout.splitlines() if "is the first bad commit" in line
    ]


def trial(bench, seed, has_step):
    commits, culprit = plant(bench, seed, has_step)
    ours = search(bench, f"history{seed}", lambda: by_history(bench))
    if seed % HISTORIES >= BISECTED:
        return culprit, ours, None
    return culprit, ours, search(bench, f"bisect{seed}", lambda: by_bisect(bench, commits))


def report_costs(bench, work, ours, peers):
    for name, searches in (("history", ours), ("contrib/ci/bisect", peers)):
        builds = [each.builds for each in searches]
        seconds = duration(statistics.median(each.seconds for each in searches))
        measured = f"{statistics.median(builds):g} builds (at most {max(builds)}), {seconds}"
        target = (f"at most {MOST_BUILDS}", max(builds) <= MOST_BUILDS) if searches is ours else ()
        bench.row(f"{work}, {name}", measured, *target)


def measure_steps(bench):
    culprits, ours, peers = zip(*(trial(bench, seed, True) for seed in range(HISTORIES)))
    peers = peers[:BISECTED]
    work = f"One 10% step among {COMMITS:,} commits"
    right, peer = (sum(s.blamed == c for s, c in zip(side, culprits)) for side in (ours, peers))
    bench.row(f"{work}, named by history", f"{right} of {HISTORIES}", "at least 19", right >= 19)
    bench.row(f"{work}, named by contrib/ci/bisect", f"{peer} of {BISECTED}")
    report_costs(bench, work, ours, peers)


def measure_no_step(bench):
    _, ours, peers = zip(*(trial(bench, HISTORIES + seed, False) for seed in range(HISTORIES)))
    peers = peers[:BISECTED]
    work = f"No step among {COMMITS:,} commits"
    wrong, peer = (sum(bool(each.blamed) for each in side) for side in (ours, peers))
    bench.row(f"{work}, blamed by history", f"{wrong} of {HISTORIES}", "at most 1", wrong <= 1)
    bench.row(f"{work}, blamed by contrib/ci/bisect", f"{peer} of {BISECTED}")
    report_costs(bench, work, ours, peers)
