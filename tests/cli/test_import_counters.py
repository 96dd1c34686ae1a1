"""Figures that other tools give beside their times are kept, shown and compared."""
import json
import statistics

import pytest

from harness import FIXTURES
from importing import imported

FORMATS = FIXTURES / "formats"
WRITTEN = FIXTURES / "timings"


def counters(run):
    return [(row["name"], row["unit"], row["value"], row["n"]) for row in run["counters"]]


def perf_counts(milliseconds, switches, migrations, faults, n):
    return [
        ("task-clock", "ns", round(milliseconds * 1e6), n),
        ("context-switches", None, switches, n),
        ("cpu-migrations", None, migrations, n),
        ("page-faults", None, faults, n),
    ]


@pytest.mark.parametrize(
    "path, expected",
    [
        (WRITTEN / "hyperfine-2.json", [("cache_misses", None, 70, 1)]),
        (
            WRITTEN / "jmh.json",
            [("gc.time", "ns", 99e6, None), ("gc.alloc.rate", "MB/sec", 1.5, None)],
        ),
        (WRITTEN / "google-benchmark-old.json", [("cpu_time", "ns", 3000, 2)]),
        (FORMATS / "perf-stat/single.txt", perf_counts(38.82, 15, 1, 51, 1)),
        (FORMATS / "perf-stat/comma-locale.txt", perf_counts(1.45, 1, 1, 83, 1)),
        (FORMATS / "perf-stat/repeat.txt", perf_counts(2.70, 1, 0, 50, None)),
        (FORMATS / "perf-stat/repeat-table.txt", perf_counts(20.26, 4, 0, 51, None)),
        (FORMATS / "perf-stat/csv.txt", [("task-clock", "ns", 4380000, 1)]),
        (FORMATS / "perf-stat/json-lines.txt", [("task-clock", "ns", 4621706, 1)]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_files_counters_are_kept(folder, path, expected):
    assert counters(folder.json("import", path)) == expected
    assert counters(folder.json("show", "r1")) == expected


def test_hyperfines_mean_cpu_times_are_kept_unless_an_execution_failed(folder):
    result = {"command": "a", "times": [1, 2], "user": 0.5, "system": 0.25}
    results = [result | {"exit_codes": [0, 0]}, result | {"command": "b", "exit_codes": [0, 1]}]
    run = imported(folder, json.dumps({"results": results}))
    assert counters(run) == [("user", "ns", 500e6, None), ("system", "ns", 250e6, None)]


@pytest.mark.parametrize("name", ["repetitions.json", "aggregates-only.json"])
def test_google_benchmarks_aggregates_count_only_without_repetitions(folder, name):
    rows = json.loads((FORMATS / "gbench" / name).read_text())["benchmarks"]
    rows = [row for row in rows if row["run_name"] == "BM_Sum/64"]
    repetitions = [row["cpu_time"] for row in rows if row["run_type"] == "iteration"]
    means = [row["cpu_time"] for row in rows if row.get("aggregate_name") == "mean"]
    expected = pytest.approx(statistics.median(repetitions or means), 1e-9)
    run = folder.json("import", FORMATS / "gbench" / name)
    assert counters(run)[0] == ("cpu_time", "ns", expected, len(repetitions) or None)


def test_what_a_program_prints_around_perfs_report_is_no_counter(folder):
    report = """12 files read
 Performance counter stats for './a':
     1,234,567      branch-misses:u   # 1.2% of all branches  (66.67%)
         9,000      cycles
   0.5 seconds time elapsed
13 files written
"""
    run = imported(folder, report * 2)
    assert counters(run) == [("branch-misses:u", None, 1234567, 2)]
    assert folder.sql("SELECT round, cycles FROM samples") == [(1, 9000), (2, 9000)]
    assert folder.sql("SELECT round FROM counters") == [(1,), (2,)]


def go_lines(*results):
    return "".join(f"BenchmarkJoin-2 100 80 ns/op {result}\n" for result in results)


def test_compare_gives_the_counters_that_both_sides_have(folder):
    folder.write("old.txt", go_lines("64 B/op 1 old/op", "80 B/op 1 old/op", "90 B/op 1 old/op"))
    folder.write("new.txt", go_lines("10 B/op 5 MB/s NaN odd", "30 B/op 5 MB/s 2 new/op"))
    assert folder.json("compare", "old.txt", "new.txt")["counters"] == [
        {"case": "BenchmarkJoin-2", "name": "B/op", "unit": None, "before": 80, "after": 20}
    ]
    lines = folder.bb("compare", "old.txt", "new.txt").stdout.splitlines()
    assert ["B/op", "80", "20", "75%", "less"] in [line.split() for line in lines]


def test_perfs_separator_may_have_a_space_after_it(folder):
    run = imported(folder, (FORMATS / "perf-stat/csv.txt").read_text().replace(",", ", "))
    assert counters(run) == [("task-clock", "ns", 4380000, 1)]
