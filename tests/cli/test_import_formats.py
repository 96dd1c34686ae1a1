"""Other tools' timings: each format gives the counts, medians and means that its tool does."""
import json

import pytest

from harness import FIXTURES, codes
from importing import imported, refusal, times

FORMATS = FIXTURES / "formats"
WRITTEN = FIXTURES / "timings"
EXPECTED = json.loads((FORMATS / "expected.json").read_text())
TIMINGS = [name for name, entry in EXPECTED.items() if entry.get("benchmarks")]
PROFILES = [name for name in EXPECTED if "functions" in EXPECTED[name]]


def figures(case):
    return len(case["samples"]) - case["failed"], case["wall_ns"]["median"], case["wall_ns"]["mean"]


@pytest.mark.parametrize("name", TIMINGS)
def test_a_tools_file_gives_its_counts_medians_and_means(folder, name):
    entry = EXPECTED[name]
    cases = folder.json("import", FORMATS / name)["cases"]
    skipped = [row[0] for row in folder.sql("SELECT name FROM cases WHERE skipped IS NOT NULL")]
    assert skipped == [error["name"] for error in entry.get("errors", [])]
    cases = [case for case in cases if case["name"] not in skipped]
    wanted = entry["benchmarks"] + entry.get("split_line_benchmarks", [])
    assert len({case["name"] for case in cases}) == len(cases) == len(wanted)
    names = [benchmark["name"] or "default" for benchmark in wanted]
    for case, expected, case_name in zip(cases, wanted, names):
        assert case["name"].startswith(case_name)
        assert case["name"] == case_name or names.count(case_name) > 1
        assert case["failed"] == expected.get("failed_runs", 0)
        if case["failed"] == expected["n"] > 0:
            assert figures(case) == (0, None, None)
            continue
        good = expected.get("successful_only") or expected
        assert case["n"] == expected.get("reported_n", good["n"])
        assert figures(case) == pytest.approx((good["n"], good["median_ns"], good["mean_ns"]), 1e-9)


@pytest.mark.parametrize(
    "name, expected",
    [
        ("hyperfine-2.json", {"four": [250e6, 750e6]}),
        ("criterion/sample.json", {"parse/small": [100, 110, 150]}),
        ("criterion-old.json", {"default": [100, 120]}),
        ("google-benchmark-old.json", {"BM_Copy/size:8": [2000, 4000]}),
        (
            "jmh.json",
            {
                "a.Sort.run/kind=int/size=8 (thrpt)": [1e6, 250e3],
                "a.Sort.run/kind=int/size=8 (avgt)": [1000, 2000, 6000],
                "a.Hash.run": [100, 100, 100, 500],
                "a.Hash.brief": [],
            },
        ),
    ],
)
def test_samples_are_per_execution_and_in_nanoseconds(folder, name, expected):
    assert times(folder.json("import", WRITTEN / name)) == expected


@pytest.mark.parametrize(
    "name, expected",
    [
        ("jmh.json", [("a.Hash.brief", 100, 200, None)]),
        ("hyperfine.csv", [("./sort 1", 11e6, 12e6, None), ("a; b, c", 23e6, 24e6, None)]),
        (
            "cargo-libtest.txt",
            [
                ("lex::short", 135, None, None),
                ("lex::long", 1018149.25, None, None),
                ("with spaces (x)", 18149, None, None),
            ],
        ),
        (
            "cargo-criterion.txt",
            [("lex", None, None, 1010000), ("a name too long for its own line", None, None, 0.5)],
        ),
    ],
)
def test_a_summary_stays_a_summary(folder, name, expected):
    folder.bb("import", WRITTEN / name)
    assert expected == folder.sql(
        "SELECT name, reported_median_ns, reported_mean_ns, reported_estimate_ns FROM cases "
        "WHERE summary_only AND case_index NOT IN (SELECT case_index FROM samples)"
    )


@pytest.mark.parametrize(
    "path, columns, expected",
    [
        (
            WRITTEN / "hyperfine-2.json",
            "started_at, parameters, user_ns, max_rss_bytes, instructions",
            ("2026-03-04T05:06:07.000Z", "n=4", 200e6, 4096, 900),
        ),
        (WRITTEN / "criterion/sample.json", "benchmark, work", ("parse/small", 64)),
        (WRITTEN / "google-benchmark-old.json", "parameters, cores", ("size=8", 4)),
        (FORMATS / "gbench/single.json", "host, work, work_unit", ("devbox", 256, None)),
        (FORMATS / "pyperf/command.json", "host, cpu, cores", ("devbox", "AMD EPYC", 2)),
        (FORMATS / "pytest-benchmark/with-data.json", "kernel, git_commit", ("Linux 7.3.0", None)),
        (FORMATS / "bash-time/comma-locale.txt", "tick_ns, sys_ns", (1e6, 1e6)),
        (
            FORMATS / "gnu-time/failed.txt",
            "tick_ns, exit, max_rss_bytes, minor_faults",
            (10e6, 2, 1656 * 1024, 161),
        ),
        (FORMATS / "gnu-time/verbose-failed.txt", "exit, voluntary_switches", (2, 5)),
        (
            FORMATS / "perf-stat/comma-locale.txt",
            "started_at, user_ns",
            ("2026-12-25T05:19:06.000Z", 2162000),
        ),
        (FORMATS / "perf-stat/repeat-table.txt", "tick_ns", (10e3,)),
    ],
)
def test_what_the_file_knows_is_kept(folder, path, columns, expected):
    folder.bb("import", path)
    rows = folder.sql(
        f"SELECT {columns} FROM runs, cases JOIN samples USING (run_id, case_index) "
        "ORDER BY case_index, round"
    )
    assert rows[0] == expected


def test_names_that_repeat_are_told_apart(folder):
    run = folder.json("import", FORMATS / "gobench/two-packages-cpu-list.txt")
    assert list(times(run))[::2] == [
        "BenchmarkJoin (example.com/demo)",
        "BenchmarkJoin (example.com/demo/sub)",
    ]
    results = [{"command": name, "times": [1]} for name in ["a", "a", "a #2", "a"]]
    run = imported(folder, json.dumps({"results": results}))
    assert list(times(run)) == ["a", "a #3", "a #2", "a #4"]


@pytest.mark.parametrize(
    "content",
    [
        "BenchmarkA-2 \tno line end    100\t 5.5 ns/op\n",
        "BenchmarkA-2 \t100\t5.5 ns/op\tNaN hits/op\t+Inf ratio\n",
        "BenchmarkA\nBenchmarkA-2 \t100\t5.5 ns/op\nBenchmarking is done\n\nreal\t0m9.0s\n",
    ],
)
def test_go_results_are_found_among_other_output(folder, content):
    assert times(imported(folder, "goarch: amd64\n" + content)) == {"BenchmarkA-2": [5.5]}


def test_colours_in_captured_output_are_ignored(folder):
    run = imported(folder, "test a ... \x1b[36mbench\x1b[0m:  1,500 ns/iter (+/- 1)\n")
    assert run["cases"][0]["wall_ns"]["median"] == 1500


def test_a_command_that_time_saw_killed_counts_as_failed(folder):
    record = "0.00user 0.00system 1:02:03elapsed 0%CPU (0avgtext+0avgdata 8maxresident)k\n"
    run = imported(folder, f"output{record}Command terminated by signal 9\n{record}{record}")
    assert times(run) == {"default": [3723e9, 3723e9]}
    assert [sample["signal"] for sample in run["cases"][0]["samples"]] == [None, 9, None]


def test_a_record_of_time_that_is_lost_in_other_output_is_warned_of(folder):
    run = imported(folder, "real 0.25\nuser 0.20\nsys 0.00\nokreal 0.50\nuser 0.40\nsys 0.10\n")
    assert folder.sql("SELECT wall_ns, user_ns, sys_ns FROM samples") == [(250e6, 200e6, 0)]
    assert "import-partial" in codes(run)


def test_appended_perf_reports_are_samples_with_their_counters(folder):
    report = (
        " Performance counter stats for './a':\n\n 1,234,567,890  cycles:u\n"
        "  1,234  instructions:u  # 0.1 insn per cycle\n\n %s seconds time elapsed\n"
    )
    run = imported(folder, report % "1.500000000" + report % "0.250000000")
    assert times(run) == {"./a": [1.5e9, 0.25e9]}
    assert folder.sql("SELECT DISTINCT cycles, instructions FROM samples") == [(1234567890, 1234)]


def test_perfs_separator_may_be_followed_by_a_blank(folder):
    run = imported(folder, "4000, ns, duration_time, 4000, 100.00, , \n")
    assert times(run) == {"default": [4000]}


def test_perfs_mean_of_repeats_is_not_a_sample(folder):
    run = imported(folder, "4000,ns,duration_time,3.10%,4000,100.00,,\n")
    assert figures(run["cases"][0]) == (0, None, 4000)


def test_trimmed_pytest_data_gives_way_to_the_summary(folder):
    stats = {"rounds": 9, "median": 2, "mean": 3, "data": [1]}
    benchmarks = [{"fullname": "a", "stats": stats}]
    run = imported(folder, json.dumps({"machine_info": {}, "benchmarks": benchmarks}))
    assert figures(run["cases"][0]) == (0, 2e9, 3e9)
    assert "import-partial" in codes(run)


def test_what_the_installed_hyperfine_and_bash_write_reads_back(folder):
    folder.call("hyperfine", "-N", "-r3", "--export-json=h.json", "--export-csv=h.csv", "true")
    result = json.loads(folder.read("h.json"))["results"][0]
    for name in ["h.json", "h.csv"]:
        median = folder.json("import", name)["cases"][0]["wall_ns"]["median"]
        assert median == pytest.approx(result["median"] * 1e9)
    output = folder.call("bash", "-c", "time sleep 0.01; time sleep 0.01").stderr
    first, second = times(imported(folder, output))["default"]
    assert min(first, second) >= 10e6


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "the file is empty"),
        ("Nothing to see here.\n", "no timings found"),
        (b"PK\3\4\0\0\0", "save a spreadsheet as CSV"),
        (b"1 ms\n" * 300_000 + b"\0", "line 300001: a NUL byte"),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\3\x4b", "gzip data is cut short"),
        ('warning: slow\n{\n"a": 1,\n"b": 2\n}\n', "other text before the JSON"),
        ('{"name": "a"}', "JSON, but not a tool's timings"),
        ('{"results": []}', "no times in this hyperfine file"),
        ('{"results": [\n{"command": "a",\n"times": [1,', "line 3: the JSON is cut short"),
        ('{"results": [\n{"command": "a", "times": [1,\n"2"]}]}', "line 3: expected a number"),
        ('{"results": [\n{"command": "a", "times": [1 2]}]}', "line 2: invalid JSON"),
        ('{"results": [\n{"command": "a", "times": [1,]}]}', "comma before ']'"),
        ('{"results": [\n{"command": "a", "times": [1],\n}]}', "comma before '}'"),
        ('{"results": [{"command": "a", "times": [NaN]}]}', "found null"),
        ('{"results": [{"command": "a", "times": [-1]}]}', "negative"),
        ('{"results": [{"command": "a", "times": [1e999]}]}', "too large"),
        ('{"results": [{"command": "a\\u00zb", "times": [1]}]}', "cannot hold \\u00zb"),
        ('{"results": [{"command": "a", "times": [1], "times": [2]}]}', "times is given twice"),
        ('{"results": [{"command": "a", "times": [1, 2], "exit_codes": [0]}]}', "1 exit codes"),
        ('{"results": [{"command": "a", "times": [1]}]}\n{}', "line 2: more text after"),
        ('{"schema_version": 3, "results": []}', "newer"),
        ('{"iters": [0], "times": [1]}', "no iterations"),
        ("BenchmarkA 10 5 ns/op\nBenchmarkA 10 5,5 ns/op\n", "line 2: cannot read"),
        ("BenchmarkA 10 5 ns/op\nBenchmarkA 10 5", "line 2: the result is cut short"),
        ("real 0m1.5s\nreal 1m", "line 2: the time is cut short"),
        ("4.38,msec,task-clock,4379432,100.00,0.925,CPUs utilized\n", "-e duration_time"),
        ((FORMATS / "pyperf/track-memory.json").read_text(), "its unit is 'byte', not a time"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(folder, content, message):
    said = refusal(folder, content, name="bad.txt")
    assert "bad.txt" in said and message in said


@pytest.mark.parametrize("name", PROFILES)
def test_a_profile_is_pointed_to_the_profile_command(folder, name):
    assert "profile --from" in refusal(folder, (FORMATS / name).read_bytes(), status=2)
