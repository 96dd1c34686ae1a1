import json
import os
import pty
import random
import select
import signal
import statistics
import subprocess
import termios
from fcntl import ioctl

import pytest
from pytest import approx

from harness import PATIENCE, codes, wait_until
from notebooks import neighbour

LATENCY = ("--metric", "latency=took ([0-9.,]+ ?[a-zµ]*)")


def lines(values, shape="{}"):
    return "".join(shape.format(value) + "\n" for value in values)


def watch(project, text, *options):
    return project.json("watch", "live", *options, input=text)


def said(run):
    return " ".join(warning["message"] for warning in run["warnings"])


def test_the_figures_are_those_of_the_textbook(folder):
    values = [1e9 + value for value in (4, 7, 13, 16, 2, 9)]  # naive sums of squares fail here
    (found,) = watch(folder, lines(values))["metrics"]
    smoothed = values[0]
    for value in values:
        smoothed = 0.9 * smoothed + 0.1 * value
    centiles = statistics.quantiles(values, n=100, method="inclusive")
    assert (found["name"], found["n"], found["variance"]) == ("value", 6, approx(28.3))
    assert [found[key] for key in ("mean", "smoothed", "p50", "p99")] == approx(
        [1e9 + 8.5, smoothed, centiles[49], centiles[98]], abs=1e-4
    )
    assert folder.json("show")["metrics"] == [found]


@pytest.mark.parametrize("draw", ["lognormvariate", "gauss"])
def test_percentiles_of_many_figures_are_within_their_bound(folder, draw):
    generator = random.Random(1)
    values = [getattr(generator, draw)(-1, 3) for _ in range(50_001)]
    (found,) = watch(folder, lines(values))["metrics"]
    assert (found["mean"], found["variance"]) == approx(
        (statistics.fmean(values), statistics.variance(values))
    )
    values.sort()
    for key, rank in {"p50": 25_000, "p90": 45_000, "p99": 49_500, "p999": 49_950}.items():
        assert found[key] == approx(values[rank], rel=0.004)
    assert (found["min"], found["max"]) == (values[0], values[-1])


@pytest.mark.parametrize(
    "text",
    [
        "1.5ms\n500us\n0.004 s",
        "\ufeff1.5ms\r\n\r\n  500µs \r\n4ms\r\n",
        "1.5ms\r500us\r4,000,000ns\r",
        "\x1b[1;31m1.5\x1b[0mms\n\x1b]0;7\x07500us\x1b[K\n\x1b(B\x004ms\n",
        "1.5ms\n500µs\n4ms\n".encode("utf-16").decode(errors="surrogateescape"),
        "1.5ms\n500µs\n4ms\n".encode("cp1252").decode(errors="surrogateescape"),
    ],
    ids=["unended", "windows", "progress", "colours", "utf-16", "cp1252"],
)
def test_lines_are_read_however_they_were_written(folder, text):
    run = watch(folder, text)
    (found,) = run["metrics"]
    assert (found["name"], found["unit"], found["n"], found["mean"]) == ("time", "ns", 3, 2e6)
    assert not run["warnings"]


def test_what_gives_no_figure_is_counted_and_never_stored(folder):
    text = "took 2024\nsecret\ntook 1ms\ntook 1,5ms\ntook 3ms\n" + "took 9ms " * 9000 + "\ntook 2ms"
    run = watch(folder, text, *LATENCY, "--metric", "absent=zzz(.)")
    assert [(metric["n"], metric["mean"]) for metric in run["metrics"]] == [(3, 2e6)]
    for remark in "2 of 7 lines", "1 of 7 lines for being long", "1 of 4 figures", "absent matched":
        assert remark in said(run)
    assert "no number in 1 of" in said(run) and "secret" not in folder.bb("export").stdout


@pytest.mark.parametrize(
    "pattern, taken",
    [
        (" 200 ([0-9]+)", [11, 55]),
        (" [2-3]0[0-9] ([0-9]+)", [11, 22, 44, 55]),
        (" [^5][[:digit:]]{2} ([0-9]+)", [11, 22, 44, 55]),
        (r"^(.)\1 ", [1, 3]),
    ],
)
def test_lines_that_differ_only_in_digits_can_match_differently(folder, pattern, taken):
    text = "11 200 11\n12 204 22\n33 500 33\n34 300 44\n45 200 55\n"
    (found,) = watch(folder, text, "--metric", f"m={pattern}")["metrics"]
    assert (found["n"], found["mean"]) == (len(taken), approx(statistics.mean(taken)))


@pytest.mark.parametrize(
    "text, options, status, cause",
    [
        ("", [], 4, "no line came"),
        ("GET / 12\n", [], 4, "--metric"),
        ("nan\ninf\n1e99\n0x10\n", [], 4, "first of 4"),
        ("took 5 parsecs\n", LATENCY, 4, "'5 parsecs'"),
        ("x" * 20000, [], 4, "longer than"),
        ("\x1f\udc8b\n1\n", [], 4, "zcat"),
        ("1\n", ["--metric", "m=[0-9]"], 2, "no group"),
        ("1\n", ["-b", "other"], 2, "one name"),
    ],
    ids=range(8),
)
def test_without_a_figure_nothing_is_stored(folder, text, options, status, cause):
    assert cause in folder.bb("watch", "live", *options, input=text, status=status).stderr
    assert folder.json("log")["entries"] == []


def test_a_benchmark_that_is_run_is_not_watched(folder):
    folder.bb("run", "live", "-n", "1", "--", "true")
    assert "live-live" in folder.bb("watch", "live", input="1\n", status=2).stderr


def feed(process, text):
    """Returns once benchbook has read it."""
    process.stdin.write(text)
    process.stdin.flush()
    wait_until(lambda: not int.from_bytes(ioctl(process.stdin, termios.FIONREAD, b"1234"), "big"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stores_the_run_without_a_half_written_number(folder, number):
    with folder.start("watch", "live", "--json", stdin=subprocess.PIPE) as process:
        feed(process, "100\n300\n2")
        process.send_signal(number)
        assert process.wait(PATIENCE) == 0
        assert json.load(process.stdout)["status"] == "complete"
    (found,) = folder.json("show")["metrics"]
    assert (found["n"], found["mean"]) == (2, 200)


def test_a_terminal_shows_the_figures_so_far_and_may_go_away(folder):
    ours, theirs = pty.openpty()
    streams = {"stdin": subprocess.PIPE, "stdout": theirs, "stderr": theirs}
    with folder.start("watch", "live", env={"TERM": "xterm"}, **streams) as process:
        os.close(theirs)
        feed(process, "10\nwhat\n20\n")
        shown = b""
        while b"value 2 15 50 11 15 19.9" not in b" ".join(shown.split()):
            assert select.select([ours], [], [], PATIENCE)[0]
            shown += os.read(ours, 4096)
        assert b"3 lines, 1 without a figure" in shown
        os.close(ours)
        process.send_signal(signal.SIGHUP)
        process.wait(PATIENCE)
    assert folder.json("show")["metrics"][0]["n"] == 2


@pytest.mark.once
def test_memory_does_not_grow_with_the_lines_or_their_length(folder):
    def peak_kib(source):
        command = f"({source}; echo; echo 1) | /usr/bin/time -f %M benchbook watch live"
        return int(folder.call("sh", "-c", command).stderr.split()[-1])

    many = peak_kib("seq 1000000; head -c 20000000 /dev/zero | tr '\\0' 7")
    assert many < peak_kib("seq 20000") + 4096


def wandering(seed, count, memory):
    """Around 100, with a deviation of 5. Each value keeps this much of the one before."""
    generator = random.Random(seed)
    level = generator.gauss(0, 5)
    for _ in range(count):
        level = memory * level + generator.gauss(0, 5 * (1 - memory**2) ** 0.5)
        yield round(100 + level, 3)


def test_figures_that_depend_on_one_another_do_not_give_a_narrow_interval(folder):
    """Taken as 8,000 samples each, nearly any two of these would differ."""
    runs = [watch(folder, lines(wandering(seed, 8000, 0.997)))["id"] for seed in range(8)]
    pairs = [folder.json("compare", *runs[i : i + 2], "--drift", "0%") for i in range(0, 8, 2)]
    assert all(pair["low"] < 1 < pair["high"] and not pair["controlled"] for pair in pairs)
    steady = [watch(folder, lines(wandering(seed, 8000, 0)))["id"] for seed in range(2)]
    assert folder.json("compare", *steady, "--drift", "0%")["verdict"] == "same"


def test_a_trend_is_said(folder):
    assert codes(watch(folder, lines(range(5000)))) == ["unsteady"]


def test_watched_runs_take_part_in_the_notebook(folder):
    def served(factor):
        values = (f"{factor * value}ms, {1000 / factor}/s" for value in wandering(1, 4000, 0))
        return lines(values, "took {}")

    options = (*LATENCY, "--metric", "rate:higher=([0-9.]+)/s")
    watch(folder, served(1), *options)
    folder.bb("hypothesis", "A cache", "--expect", "2x")
    comparison = watch(folder, served(0.2), *options)["comparison"]
    assert (comparison["speedup"], comparison["outcome"]) == (approx(5), "confirmed")
    assert {m["name"]: m["speedup"] for m in comparison["metrics"]}["rate"] == approx(5)
    assert folder.json("report")["speedup"] == approx(5)
    assert "latency: 20" in folder.bb("log").stdout
    header, *rows = folder.bb("show", "r2", "--format", "csv").stdout.split()
    assert (header, rows[-1]) == ("name,unit,round,mean", "rate,,32,5000")
    other = neighbour(folder, "other")
    other.bb("import", "-", input=folder.bb("export").stdout)
    assert other.json("show", "r2")["metrics"] == folder.json("show", "r2")["metrics"]


def test_a_goal_is_judged_on_the_figures_and_not_on_their_means(folder):
    watch(folder, lines(([1] * 49 + [101]) * 100, "took {}ms"), *LATENCY)
    folder.bb("goal", "latency=50ms", "--stat", "p99")
    folder.bb("goal", "latency=2ms")
    goals = folder.json("report")["goals"]
    assert [(goal["value"], goal["state"]) for goal in goals] == [(101e6, "not-met"), (1e6, "met")]
