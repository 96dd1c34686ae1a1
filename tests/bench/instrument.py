"""How much of a figure is the instrument's own."""
import json

from bench import BENCHBOOK, HYPERFINE, ROOT, alternate


def measure(bench):
    result = bench.home / "result.json"
    peer = bench.call(HYPERFINE, "--version").stdout.strip()

    def ours():
        whole = bench.seconds(BENCHBOOK, "run", "-n", 2000, "--", "/bin/true")
        return whole, bench.json("show")["cases"][0]["wall_ns"]["median"] / 1e9

    def theirs():
        words = ["-N", "-w", 1, "-r", 2000, "--output", "pipe", "--export-json", result]
        whole = bench.seconds(HYPERFINE, *words, "/bin/true")
        return whole, json.loads(result.read_text())["results"][0]["median"]

    results = alternate(41, ours=ours, theirs=theirs)
    whole, median = zip(*results["ours"])
    peer_whole, peer_median = zip(*results["theirs"])
    bench.ratio("Median reported for `/bin/true`", median, peer_median, peer, 0.85)
    bench.ratio("Whole process, 2,000 samples, stored", whole, peer_whole, peer, 1)


def measure_stopwatch(bench):
    bench.call("cc", "-O2", ROOT / "tests/bench/stopwatch.c", "-o", "watch")
    done = bench.call("./watch", status=None)
    measured = "; ".join(" ".join(line.split()) for line in done.stdout.splitlines())
    bench.row("A stopwatch region", measured, "two clock reads and 20 ns", done.returncode == 0)
