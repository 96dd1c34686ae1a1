"""What the benchmarks share: a project folder, alternating rounds, and rows of the result."""
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

import harness  # noqa: E402

ROOT = harness.ROOT
BENCHBOOK = harness.BENCHBOOK
HYPERFINE = os.environ.get("HYPERFINE", "hyperfine")
MIB = 1 << 20


class Bench(harness.Project):
    def __init__(self, folder):
        super().__init__(folder / "project", folder / "home")
        self.missed = False
        self.git("init", "-q", "-b", "main")
        self.commit("Start")

    def seconds(self, *argv):
        """The wall time of a whole process, with its output dropped."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started = time.perf_counter()
        subprocess.run(list(map(str, argv)), cwd=self.path, env=self.env, check=True, **quiet)
        return time.perf_counter() - started

    def peak_mib(self, *argv):
        peak = self.home / "peak"
        self.seconds("/usr/bin/time", "-o", peak, "-f", "%M", *argv)
        return int(peak.read_text()) / 1024

    def row(self, work, measured, target="", met=None):
        self.missed |= met is False
        verdict = {True: "met", False: "MISSED", None: ""}[met]
        print(f"| {work} | {measured} | {target} | {verdict} |", flush=True)

    def ratio(self, work, ours, peers, peer, limit):
        """The median over the rounds of our time divided by the peer's."""
        ratio = statistics.median(a / b for a, b in zip(ours, peers))
        times = " and ".join(duration(statistics.median(side)) for side in (ours, peers))
        self.row(work, f"{ratio:.2f} of {peer} ({times})", f"at most {limit}", ratio <= limit)

    def memory(self, work, mib, limit):
        self.row(work, f"{mib:.0f} MiB", f"at most {limit:.0f} MiB", mib <= limit)


def alternate(rounds, **contenders):
    """Calls each contender once a round, in a fresh order, and gives their results by name."""
    results = {name: [] for name in contenders}
    for _ in range(rounds):
        for name in random.sample(list(contenders), len(contenders)):
            results[name].append(contenders[name]())
    return results


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
