"""Does --layouts tell luck from a true change, and what does it cost?"""
import random

from bench import BENCHBOOK, alternate, harness

SOURCE = (harness.FIXTURES / "aligned.c").read_text()
PROGRAM = ["--no-output-check", "--build", "cc -O2 aligned.c -o aligned", "--", "./aligned", "text"]
EDITS = 12
TRIALS = 100
LONG_AND_SHORT = (60, 12)  # passes


def write(bench, passes=12, dead_steps=0):
    """aligned.c with that much work, after a function of that length which is never called."""
    steps = "".join(f" *x += {k};" for k in range(1, dead_steps + 1))
    dead = f"void dead(volatile int *x) {{{steps} }}\n" if dead_steps else ""
    bench.write("aligned.c", dead + SOURCE.replace("i < 12;", f"i < {passes};"))


def start(bench, passes=12):
    words = random.Random(1)
    bench.write("text", "\n".join(str(words.randrange(10**40)) for _ in range(26000)))
    bench.write(".gitignore", "aligned\n")
    write(bench, passes)
    bench.commit("Count lines")


def verdict(bench, *options):
    comparison = bench.json("run", "b", "--against", "HEAD", *options, *PROGRAM)["comparison"]
    assert bool(comparison["layouts"]) == ("--layouts" in options)
    return comparison["verdict"]


def is_change(bench, *options):
    return verdict(bench, *options) in ("faster", "slower")


def measure_edits(bench):
    """In time slices, which leave the luck, and no noise for a false verdict to hide in."""
    start(bench)
    over_layouts = as_built = 0
    for edit in range(1, EDITS + 1):
        write(bench, dead_steps=edit)
        over_layouts += is_change(bench, "--layouts", "--time-slice", "--budget", "10s")
        as_built += is_change(bench, "--no-layouts", "--time-slice", "--budget", "3s")
    work = "Dead-code edits called faster or slower"
    bench.row(f"{work}, --layouts", f"{over_layouts} of {EDITS}", "at most 1", over_layouts <= 1)
    bench.row(f"{work}, as built", f"{as_built} of {EDITS}")


def measure_true_change(bench):
    start(bench, passes=20)
    found = 0
    for edit in range(1, 5):
        write(bench, passes=21, dead_steps=2 * edit)
        found += verdict(bench, "--layouts", "--time-slice") == "slower"
    bench.row("5% more work and dead code, found by --layouts", f"{found} of 4", "4", found == 4)


def measure_time(bench):
    """Whole sessions of 40 rounds, whose sides are kept."""

    def session(option):
        bench.env["XDG_CACHE_HOME"] = str(bench.home / option)
        return bench.seconds(BENCHBOOK, "run", "b", "-n", 40, "--against", "HEAD", option, *PROGRAM)

    for passes in LONG_AND_SHORT:
        start(bench, passes)
        write(bench, passes, dead_steps=1)
        for option in ("--layouts", "--no-layouts"):
            bench.env["XDG_CACHE_HOME"] = str(bench.home / option)
            verdict(bench, option, "-n", 1)
        times = alternate(3, over=lambda: session("--layouts"), one=lambda: session("--no-layouts"))
        work = f"A session with --layouts, {passes} passes of aligned.c"
        bench.ratio(work, times["over"], times["one"], "one without", 1.5)


def measure_unchanged(bench):
    start(bench)
    bench.write("aligned.c", SOURCE + "/* A comment. */\n")
    count = sum(is_change(bench, "--layouts", "--budget", "1s") for _ in range(TRIALS))
    work = "False verdicts, --layouts, stopping early"
    bench.row(work, f"{count} of {TRIALS}", "at most 5", count <= 5)
