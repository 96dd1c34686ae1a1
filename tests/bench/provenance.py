"""The cost of recording the code and the inputs."""
import os
import time

from bench import BENCHBOOK, MIB, alternate

ONE_SAMPLE = [BENCHBOOK, "run", "b", "-n", 1, "-w", 0]


def measure_repository(bench):
    """What a run costs in a large repository beyond its cost in an empty one."""
    empty = bench.home / "empty"
    bench.git("clone", "-q", ".", empty)
    for number in range(50000):
        bench.write(f"d{number % 50}/e{number % 1000}/f{number}.c", f"int f{number};\n")
    # git reads a file again while it is as new as the index.
    time.sleep(2)
    bench.git("config", "gc.auto", "0")
    bench.commit("Add 50,000 files")
    for state in ("clean", "with an edit"):
        times = alternate(
            11,
            large=lambda: bench.seconds("env", "-C", ".", *ONE_SAMPLE, "--", "true"),
            empty=lambda: bench.seconds("env", "-C", empty, *ONE_SAMPLE, "--", "true"),
            status=lambda: bench.seconds("git", "status"),
        )
        extra = [large - small for large, small in zip(times["large"], times["empty"])]
        bench.ratio(f"Recording 50,000 files, {state}", extra, times["status"], "`git status`", 2.5)
        bench.write("d0/e0/f0.c", "int edited;\n")


def measure_input(bench):
    with open(bench.path / "input", "wb") as file:
        for _ in range(1024):
            file.write(os.urandom(MIB))
    os.sync()

    def ours():
        return bench.seconds(*ONE_SAMPLE, "--input", "input", "--", "true")

    def changed_then_unchanged():
        os.utime(bench.path / "input")
        time.sleep(0.1)
        return ours(), ours()

    times = alternate(
        3, ours=changed_then_unchanged, peer=lambda: bench.seconds("sha256sum", "input")
    )
    changed, unchanged = zip(*times["ours"])
    bench.ratio("A run with a new 1 GiB input", changed, times["peer"], "`sha256sum`", 1)
    bench.ratio("The same input again", unchanged, times["peer"], "`sha256sum`", 0.1)
