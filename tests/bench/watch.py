"""What `watch` takes for ten million lines, beside awk averaging the same figures."""
import shlex

from bench import BENCHBOOK, alternate

MILLION = 1_000_000
TIME = "10 * -log(rand())"
LOG = 'printf "10:%02d:%02d GET /items/{} 200 took %.3fms\\n", i / 60 % 60, i % 60, {}, ' + TIME
METRIC = "--metric 'latency=took ([0-9.]+ms)'"


def contest(bench, work, lines, statement, options, field, limit):
    def line(command):
        return "sh", "-c", f"exec {command} < lines"

    program = f"BEGIN {{ for (i = 0; i < {lines}; i++) {statement} }}"
    bench.call("sh", "-c", f"awk {shlex.quote(program)} > lines")
    ours = line(f"{shlex.quote(BENCHBOOK)} watch live {options}")
    peer = line(f"awk '{{ sum += ${field} }} END {{ print sum / NR }}'")
    times = alternate(3, ours=lambda: bench.seconds(*ours), peer=lambda: bench.seconds(*peer))
    if limit:
        bench.ratio(work, times["ours"], times["peer"], "awk", limit)
    else:
        middle = {name: sorted(seconds)[1] for name, seconds in times.items()}
        bench.row(work, f"{middle['ours'] / middle['peer']:.1f} of awk ({middle['ours']:.2f} s)")
    bench.memory(f"{work}: memory", bench.peak_mib(*ours), 64)
    assert bench.json("show")["metrics"][0]["n"] == lines


def measure(bench):
    numbers = f'printf "%.3f\\n", {TIME}'
    contest(bench, "`watch`, 10 million numbers", 10 * MILLION, numbers, "", 1, 3)
    alike = LOG.format("%d", "rand() * 1e6")
    contest(bench, "`watch --metric`, 10 million log lines", 10 * MILLION, alike, METRIC, 6, 3)
    unlike = LOG.format("%x%x", "rand() * 2e9, rand() * 2e9")
    contest(bench, "`watch --metric`, a million lines with hex ids", MILLION, unlike, METRIC, 6, 0)
