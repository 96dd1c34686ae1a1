"""The cost of a push from a large notebook, and what many snapshots do to the user's git fetch."""
import contextlib
import itertools
import sqlite3
import time

from bench import BENCHBOOK, Bench, alternate, duration
from scale import first_experiment, with_experiments

SNAPSHOT = """commit refs/made
mark :{number}
committer benchbook <benchbook@localhost> 946684800 +0000
data <<END
benchbook: the work tree as measured
END
from {commit}
M 100755 inline p
data <<END
#!/bin/sh
: {number}
END

"""


def make_snapshots(clone, count):
    """Real ones, each under its own ref, as release 1 left them. Gives their ids and trees."""
    commit, marks = clone.git("rev-parse", "HEAD"), clone.home / "marks"
    stream = "".join(SNAPSHOT.format(number=n + 1, commit=commit) for n in range(count))
    clone.git("fast-import", "--quiet", "--force", f"--export-marks={marks}", input=stream)
    ids = [line.split()[1] for line in marks.read_text().splitlines()]
    orders = "".join(f"create refs/benchbook/snapshots/{id} {id}\n" for id in ids)
    clone.git("update-ref", "--stdin", input=orders + "delete refs/made\n")
    trees = clone.git(
        "cat-file", "--batch-check=%(objectname)", input="".join(f"{id}^{{tree}}\n" for id in ids)
    )
    return commit, list(zip(ids, trees.split()))


def clone_of(bench, remote, name):
    clone = Bench(bench.home / name)
    clone.git("remote", "add", "origin", remote)
    clone.git("fetch", "-q")
    clone.git("checkout", "-q", "-B", "main", "origin/main")
    clone.git("config", "gc.auto", "0")
    return clone


def new_remote(bench, name):
    remote = bench.home / f"{name}.git"
    bench.git("clone", "-q", "--bare", ".", remote)
    return remote


def with_runs(bench, name, runs):
    """A clone with that many runs, each of its own snapshot, and a remote of its own."""
    clone = clone_of(bench, new_remote(bench, name), name)
    clone.notebook.parent.mkdir()
    with_experiments(bench, runs // 2).rename(clone.notebook)
    commit, snapshots = make_snapshots(clone, runs)
    with contextlib.closing(sqlite3.connect(clone.notebook)) as db, db:
        db.executemany(
            "UPDATE runs SET git_commit = ?, snapshot = ?, tree = ?, dirty = 1, "
            "files_untracked = '' WHERE id = ?",
            [(commit, *ids, n + 2) for n, ids in enumerate(snapshots)],
        )
    return clone


def start_project(bench):
    first_experiment(bench)
    for number in range(200):
        bench.git("commit", "-q", "--allow-empty", "-m", f"Commit {number}")


def compare_pushes(bench, work, small, large):
    edits = itertools.count()

    def push_one(clone):
        clone.script("p", f"true {next(edits)}")
        clone.bb("run", "-n", 100, "--no-control", "--yes")
        return clone.seconds(BENCHBOOK, "push")

    times = alternate(21, small=lambda: push_one(small), large=lambda: push_one(large))
    assert large.json("push")["sent"]["runs"] == 0
    bench.ratio(work, times["large"], times["small"], "its cost with 10 runs", 2)


def compare_fetches(bench, clones):
    """Each clone against the one called "plain", with a new commit to fetch and without."""
    remotes = {clone.git("remote", "get-url", "origin") for clone in clones.values()}
    times = {state: {name: [] for name in clones} for state in ("one new commit", "nothing new")}
    for number in range(41):
        bench.write("news", f"{number}\n")
        bench.commit(f"News {number}")
        for remote in remotes:
            bench.git("push", "-q", remote, "main")
        fetches = {
            name: lambda clone=clone: clone.seconds("git", "fetch")
            for name, clone in clones.items()
        }
        for by_name in times.values():
            for name, seconds in alternate(1, **fetches).items():
                by_name[name] += seconds
    for (state, by_name), name in itertools.product(times.items(), list(clones)[1:]):
        work = f"`git fetch` of {state}, {name}"
        bench.ratio(work, by_name[name], by_name["plain"], "a clone and remote with none", 2)


def timed(bench, work, clone, command):
    started = time.perf_counter()
    clone.bb(command)
    bench.row(work, duration(time.perf_counter() - started))


def measure(bench):
    start_project(bench)
    small, large = with_runs(bench, "small", 10), with_runs(bench, "large", 10000)
    small.bb("push")
    timed(bench, "First `push` of 10,000 runs and snapshots, a million samples", large, "push")
    colleague = clone_of(bench, bench.home / "large.git", "colleague")
    timed(bench, "First `pull` of those", colleague, "pull")
    kept = colleague.git("rev-list", "--all", "--count", "--grep=the work tree as measured")
    assert int(kept) == 10000
    compare_pushes(bench, "`push` of one new run and snapshot, with 10,000 of each", small, large)
    compare_fetches(
        bench,
        {
            "plain": clone_of(bench, new_remote(bench, "plain"), "plain"),
            "10,000 snapshots made and pushed": large,
            "10,000 snapshots pulled": colleague,
        },
    )
