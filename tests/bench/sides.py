"""How long a later experiment waits for its sides, and what a side adds to a time."""
import itertools
import os
import statistics
import time

from bench import BENCHBOOK, MIB, alternate, duration

AGAINST_HEAD = ["run", "b", "--against", "HEAD"]
MAKEFILE = """\
program: $(patsubst %.c,%.o,$(wildcard *.c))
\tcc -o $@ $^
%.o: %.c
\tcc -O2 -c $<
"""


def wait_for_sides(bench, *options):
    """The seconds from an experiment's start to the first execution of its command."""
    mark = bench.home / "first execution"
    mark.unlink(missing_ok=True)
    started = time.time()
    # Only the first mkdir dates the folder.
    bench.seconds(BENCHBOOK, *AGAINST_HEAD, "-n", 1, *options, "--", "mkdir", "-p", mark)
    wait = mark.stat().st_mtime - started
    mark.rmdir()
    return wait


def report_wait(bench, work, times, peer, factor, allowance):
    ours, theirs = (statistics.median(times[name]) for name in ("ours", "peer"))
    measured = f"{duration(ours)}; {peer} takes {duration(theirs)}"
    target = f"at most {factor} times that and {allowance} s"
    bench.row(work, measured, target, ours <= factor * theirs + allowance)


def measure_edit(bench):
    for number in range(1, 60):
        bench.write(
            f"f{number}.c",
            f'#include <stdio.h>\nvoid f{number}(int n) {{ while (n--) printf("%d", n); }}\n',
        )
    bench.write("main.c", "int main(void) { return 0; }\n")
    bench.write("Makefile", MAKEFILE)
    bench.write(".gitignore", "*.o\nprogram\n")
    bench.commit("Add 60 files")
    bench.call("make")
    edits = itertools.count()

    def edit():
        bench.write("f1.c", f"#include <stdio.h>\nint f1(void) {{ return {next(edits)}; }}\n")

    def ours():
        edit()
        return wait_for_sides(bench, "--build", "make")

    def peer():
        edit()
        return bench.seconds("make")

    bench.row("The first experiment's wait, 60 C files", duration(ours()))
    times = alternate(7, ours=ours, peer=peer)
    report_wait(bench, "A later one's, after an edit to one", times, "`make`", 2, 1.5)


def measure_ignored_files(bench):
    bench.write(".gitignore", "ignored\n")
    bench.commit("Ignore a folder")
    for number in range(20000):
        bench.write(f"ignored/d{number % 20}/e{number % 1000}/f{number}.js", f"f({number})\n")
    edits = itertools.count()

    def ours():
        bench.write("edited.txt", f"{next(edits)}\n")
        return wait_for_sides(bench)

    bench.row("The first experiment's wait, 20,000 ignored files", duration(ours()))
    times = alternate(7, ours=ours, peer=lambda: bench.seconds("find", "ignored"))
    report_wait(bench, "A later one's", times, "`find`", 5, 0.5)


def measure_large_file(bench):
    """Its holes would make a copy cheap, so the sides must show the very same file."""
    bench.write(".gitignore", "data\n")
    bench.commit("Ignore the data")
    data = bench.write("data", os.urandom(MIB))
    os.truncate(data, 10240 * MIB)
    bench.write("edited.txt", "")
    seen = bench.home / "seen"
    bench.bb(*AGAINST_HEAD, "-n", 1, "--shell", "--", f"stat -L -c %d:%i data >> {seen}")
    copies = set(seen.read_text().split()) - {f"{data.stat().st_dev}:{data.stat().st_ino}"}
    bench.row("Copies of an ignored file of 10 GiB", len(copies), "none", not copies)


def measure_overhead(bench):
    def median(*options):
        run = bench.json("run", "b", "-n", 500, *options, "--", "/bin/true")
        return run["cases"][0]["wall_ns"]["median"] / 1e9

    times = alternate(41, side=lambda: median("--at", "HEAD"), work_tree=median)
    work = "Median reported for `/bin/true` in a side"
    bench.ratio(work, times["side"], times["work_tree"], "that in the work tree", 1.05)
