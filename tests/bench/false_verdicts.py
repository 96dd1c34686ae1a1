"""How often is a command called faster or slower than itself?"""
import json
import random

from scipy import stats

from bench import HYPERFINE, alternate

TRIALS = 100
COMMAND = "gzip -c data"


def measure(bench):
    words = random.Random(1)
    bench.write("data", " ".join(str(words.randrange(5000)) for _ in range(20000)))
    result = bench.home / "result.json"

    def ours(*options):
        report = bench.json("versus", *options, COMMAND, COMMAND)
        return report["comparisons"][0]["verdict"] in ("faster", "slower")

    def theirs():
        bench.call(HYPERFINE, "-N", "-w", 1, "-r", 30, "--export-json", result, COMMAND, COMMAND)
        first, second = (side["times"] for side in json.loads(result.read_text())["results"])
        return bool(stats.ttest_ind(first, second, equal_var=False).pvalue < 0.05)

    wrong = alternate(
        TRIALS, fixed=lambda: ours("-n", 30), stopping=lambda: ours("--budget", "2s"), peer=theirs
    )
    # A true rate of 5% gives more than this in under 3% of such benchmarks.
    most = int(stats.binom.ppf(0.97, TRIALS, 0.05))
    for name, work in (("fixed", "30 rounds"), ("stopping", "stopping early")):
        count = sum(wrong[name])
        target = f"5%, so at most {most}"
        bench.row(f"False verdicts, {work}", f"{count} of {TRIALS}", target, count <= most)
    work = "False verdicts, hyperfine with Welch's t-test, 30 runs a side"
    bench.row(work, f"{sum(wrong['peer'])} of {TRIALS}")
