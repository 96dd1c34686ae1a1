"""Does each method recover a known 70/20/10 split, and does Amdahl's law predict a real gain?"""
from bench import ROOT

DESIGNED = (0.7, 0.2, 0.1)


def split_row(bench, method, rows, key, names):
    shares = [next(row[key] for row in rows if row["name"] == name) for name in names]
    near = all(abs(share - designed) <= 0.03 for share, designed in zip(shares, DESIGNED))
    measured = " / ".join(f"{share:.1%}" for share in shares)
    bench.row(f"A 70/20/10 split, by {method}", measured, "within 3 points", near)


def measure(bench):
    bench.call("cc", "-O2", f"-I{ROOT}/contrib", ROOT / "tests/fixtures/split.c", "-o", "split")
    regions = bench.json("run", "-n", 5, "--", "./split", 1000000)["regions"]
    split_row(bench, "the stopwatch", regions, "share", ["solving", "parsing", "printing"])
    for profiler in "perf", "callgrind":
        functions = bench.json("profile", "--with", profiler)["functions"]
        split_row(bench, profiler, functions, "inclusive", ["solve", "parse", "print"])
    (gain,) = bench.json("versus", "-n", 40, "./split 300000 1", "./split 300000 3")["comparisons"]
    measured = "{speedup:.3f}× ({low:.3f}-{high:.3f})".format(**gain)
    near = abs(gain["speedup"] / 1.875 - 1) <= 0.05
    bench.row("A 3× gain in the 70% part", measured, "within 5% of 1.875×", near)
