"""What tools print or write as tables: recognised as theirs, and read to the figures they mean."""
import json

import pytest
from pytest import approx

from harness import FIXTURES, codes
from importing import imported, refusal, times

TOOLS = FIXTURES / "tools"
PARTIAL, ASSUMED = "import-partial", "import-assumed"
MS = 1e6


def summary(**figures):
    return {"summary_only": True, **figures}


def facts(run):
    """Each case's figures in one flat mapping, with its counters by name."""
    cases = {case["name"]: {**case, **case["wall_ns"]} for case in run["cases"]}
    for case in cases.values():
        case["rss"] = case["max_rss_bytes"]["median"]
        case["cpu"] = [(case[key] or {}).get("median") for key in ["user_ns", "sys_ns"]]
    for counter in run["counters"]:
        cases[counter["case"]][counter["name"]] = counter["value"]
    return cases


def check(run, expected, warnings=()):
    cases = facts(run)
    assert list(cases) == list(expected)
    for name, figures in expected.items():
        for key, value in figures.items():
            assert cases[name][key] == approx(value, rel=1e-7), (name, key)
    assert {code for code in codes(run) if code.startswith("import-")} == set(warnings)


PACK = {"BM_Pack/8": dict(n=3, median=102, cpu_time=101)}
FILES = {
    "bdn-github.md": {
        "One": summary(n=None, median=None, mean=10.5, stddev=0.2, Allocated=24, **{"Gen 0": 0.01}),
        "Two": summary(mean=21, stddev=0.3, Allocated=48, **{"Gen 0": 0.02}),
    },
    "cargo-failed.txt": {"pack": summary(median=100), "unpack": dict(n=0, skipped="failed")},
    "catch2.txt": {"pack small": summary(n=100, mean=125, stddev=10, median=None)},
    "catch2-wrapped.txt": {
        "pack small (packing)": summary(n=10, mean=12.4116, stddev=0.259956),
        "a benchmark with a name so very long that it has to wrap over one line and then over "
        "another and another and yet another one": summary(mean=12.8903),
        "name of 40 chars that wraps just once 12345": summary(mean=12.6891),
        "pack small (other)": summary(mean=12.4615),
        "throws": dict(skipped="failed"),
    },
    "criterion-both/sample.json": {"g/f": dict(n=2, median=102.5)},
    "criterion-raw-old.csv": {"enc": dict(n=3, min=100, median=100, max=100)},
    "criterion-split-record.txt": {
        "pack/small": summary(median=1200),
        "pack/large": summary(median=9100),
    },
    "divan.txt": {
        "pack/small": summary(n=100, median=11000, mean=12100, min=10100, max=20500),
        "pack/large": summary(n=100, median=35000, mean=36600, min=30400, max=40800),
    },
    "gbench-before.csv": PACK,
    "gbench-after.csv": PACK,
    "gbench-csv-aggregates.csv": PACK,
    "gbench-console-counter.txt": {
        "BM_Pack/8": dict(n=1, median=100, cpu_time=99),
        "BM_Pack/64": dict(n=1, median=1250, cpu_time=1240),
        "BM_Pack/512": dict(n=1, median=9000, cpu_time=8990, bytes_per_second=54.3 * 2**20),
    },
    "gbench-console.txt": {
        "BM_a/n:8": dict(n=2, min=18.2, max=22, hits=1500, parameters=["n=8"]),
        "BM_a/n:64": dict(n=2, bytes_per_second=(5.66289 + 5.83926) / 2 * 2**30),
        "BM_err": dict(skipped="no, file"),
        "BM_t<int,long>": dict(n=2),
        "same": dict(n=2, max=3.35),
        "same #2": dict(n=2, max=2.51),
    },
    "gbench-same-name.json": {
        "sort/iterations:3": dict(n=3, median=160835.00001, cpu_time=10476),
        "sort/iterations:3 #2": dict(n=3, median=10278226.3333, cpu_time=23844.667),
    },
    "go-one-pkg.txt": {"BenchmarkA-4": dict(n=1, median=50), "BenchmarkB-4": dict(n=1, median=50)},
    "go-rounded-rate.txt": {"BenchmarkSlow-2": {"n": 1, "median": 70 * MS, "MB/s": 0.01}},
    "go-test-json.txt": {"BenchmarkA-4": dict(n=1, median=50)},
    "go-split-events.txt": {
        "BenchmarkA-2": dict(n=2, min=54.1, max=74.2),
        "BenchmarkP/n=1-2": dict(n=2, min=1994, max=284602),
        "BenchmarkLate-2": dict(n=1, failed=1, median=29.1),
        "BenchmarkLate": dict(skipped="failed"),
    },
    "go-two-commits.txt": {
        "BenchmarkX-8 (1111111)": dict(n=2, median=1005),
        "BenchmarkX-8 (2222222)": dict(n=2, median=100.5),
    },
    "hyperfine-1.20-memory.json": {
        "big": dict(n=3, median=263823875, rss=211648512),
        "tiny": dict(n=3, median=8974128, rss=None),
    },
    "hyperfine-2.csv": {
        f"sleep 0.{tenths}": summary(
            median=(100 * tenths + 0.9) * MS,
            mean=(100 * tenths + 1) * MS,
            min=(100 * tenths + 0.1) * MS,
            max=(100 * tenths + 3) * MS,
            stddev=MS,
            memory_peak_resident=2097152,
        )
        for tenths in [1, 2]
    },
    "hyperfine.md": {
        "./a": summary(median=None, mean=10 * MS, stddev=0.2 * MS, min=9.7 * MS, max=10.5 * MS),
        "./b": summary(median=None, mean=20 * MS, stddev=0.4 * MS, min=19.1 * MS, max=21 * MS),
    },
    "hyperfine-console.txt": {
        "true 1": summary(n=3, mean=1.8 * MS, stddev=MS, min=1.1 * MS, max=2.9 * MS, user=0.7 * MS),
        'sh -c "true | true"': summary(mean=3.1 * MS),
        "true 2": summary(mean=1.7 * MS),
        'sh -c "true | true" #2': summary(mean=2.1 * MS, system=0.1 * MS),
    },
    "jmh-avgt.txt": {
        "B.first": summary(n=5, mean=12.5, stddev=None),
        "B.second": summary(n=5, mean=25, stddev=None),
    },
    "jmh-param.csv": {
        "a.B.c/len=64": summary(n=5, mean=12.5),
        "a.B.c/len=640": summary(n=5, mean=125),
    },
    "jmh-sample-defaults.json": {
        "a.B.fast (avgt)": dict(n=3, median=20, summary_only=False),
        "a.B.fast (sample)": summary(n=7_500_000, median=20, mean=65 / 3, min=20, max=30),
    },
    "markdown-runs-across.md": {
        "load": dict(n=3, median=2.2 * MS),
        "save": dict(n=3, median=4.1 * MS),
    },
    "perf-hybrid.txt": {
        "./prog": {
            "n": 1,
            "median": 301 * MS,
            "task-clock": 300 * MS,
            "cycles": None,
            "instructions": None,
            "cpu_core/cycles/": 233_066_666,
            "cpu_atom/cycles/": 604_097_080,
            "cpu_core/instructions/": 400e6,
            "cpu_atom/instructions/": 900e6,
        }
    },
    "perf-stat-no-elapsed.txt": {"./a": summary(n=10, mean=3 * MS, **{"task-clock": 2 * MS})},
    "pytest-benchmark.txt": {
        "test_p[a b]": summary(n=993, median=54.9, mean=95.4168, max=13769.38, stddev=549.7707),
        "test_p[10]": summary(n=1251, min=169.9998),
        "test_slow": summary(n=5, median=2.057 * MS),
    },
    "pytest-benchmark.csv": {
        "test_x.py::test_p[a b]": summary(n=993, mean=95.416757, parameters=["n=a b"]),
        "test_x.py::test_p[10]": summary(n=1251, median=180.9999),
    },
    "ruby.txt": {
        "loop": dict(n=1, median=510 * MS, cpu=[500 * MS, 0]),
        "each": dict(n=1, median=720 * MS, cpu=[700 * MS, 0]),
    },
}
WARNINGS = {
    "gbench-console.txt": [PARTIAL, ASSUMED],
    "go-two-commits.txt": [ASSUMED],
    "hyperfine-1.20-memory.json": [PARTIAL],
    "jmh-sample-defaults.json": [PARTIAL],
    "markdown-runs-across.md": [PARTIAL, ASSUMED],
    "perf-stat-no-elapsed.txt": [PARTIAL],
}


@pytest.mark.parametrize("name", FILES)
def test_a_tools_file_gives_its_figures(folder, name):
    check(folder.json("import", TOOLS / name), FILES[name], WARNINGS.get(name, []))


@pytest.mark.parametrize("name", ["hyperfine-console.txt", "pytest-benchmark.txt", "divan.txt"])
def test_output_copied_from_a_web_page_reads_the_same(folder, name):
    check(imported(folder, (TOOLS / name).read_text().replace(" ", "\u00a0")), FILES[name])


GOOGLE = "Benchmark   Time   CPU   Iterations\n"
JMH = "Benchmark  (len)  Mode  Cnt  Score  Error  Units\n"
DIVAN = "a  fastest │ slowest │ median │ mean │ samples │ iters\n"
FOUR_TIMES = "1 ns │ 4 ns │ 2 ns │ 3 ns │ 100 │ 900\n"
FORMS = {
    "google aggregates alone": (
        GOOGLE + "a_mean 5 ns 4 ns 3\na_median 6 ns 4 ns 3\na_stddev 1 ns 1 ns 3\n"
        "a_cv 20 % 25 % 3\na_p90 7 ns 7 ns 3\n",
        {"a": summary(n=3, mean=5, median=6, stddev=1, cpu_time=4)},
    ),
    "google names that end like aggregates": (
        GOOGLE + "BM_mean 5 ns 5 ns 900\nBM_stddev<int, long> 9 ns 9 ns 500\n",
        {"BM_mean": dict(median=5), "BM_stddev<int, long>": dict(median=9)},
    ),
    "google appended, with a column for each counter": (
        2 * (GOOGLE[:-1] + " hits wait\na 5 ns 5 ns 9 2Ki 30us\n"),
        {"a": dict(n=2, hits=2048, wait=30e-6)},
    ),
    "google through a spreadsheet": (
        "NAME;Iterations;Real Time;CPU Time;Time Unit\r\na;9;1,5;1,25;us\r\n",
        {"a": dict(median=1500, cpu_time=1250)},
    ),
    "jmh with rates, commas and secondary metrics": (
        JMH + "B.a 8 thrpt 5 2,500 ± 0,100 ops/us\nB.a N/A ss 7,000 ms/op\n"
        "B.a:·gc.alloc.rate.norm 8 thrpt 5 24,000 ± 0,001 B/op\n"
        "B.a:·gc.count 8 thrpt 5 ≈ 0 counts\n",
        {
            "B.a/len=8": summary(n=5, estimate=400, mean=None, **{"gc.alloc.rate.norm": 24}),
            "B.a": summary(n=None, mean=7 * MS),
        },
    ),
    "jmh's percentiles, under sbt": (
        f"[info] {JMH}[info] B.a 8 sample 90 2.500 ± 0.100 us/op\n"
        "[info] B.a:p0.50 8 sample 2.000 us/op\n[info] B.a:p1.00 8 sample 9.000 us/op\n",
        {"B.a/len=8": summary(n=90, mean=2500, median=2000, max=9000)},
    ),
    "benchmarkdotnet with parameters": (
        "| Method | N | Mean | Error | Ratio | Allocated |\n|-|-|-|-|-|-|\n"
        "| **A** | **10** | **1,234 ns** | **1 ns** | **1.00** | **1.5 KB** |\n| | | | | | |\n"
        "| A | 20 | 2.5 μs | 1 ns | 2.00 | - |\n| B | 20 | NA | NA | ? | NA |\n\nLegend: x\n",
        {
            "A/N=10": summary(mean=1234, Allocated=1536),
            "A/N=20": summary(mean=2500, Allocated=0),
            "B/N=20": dict(skipped="failed"),
        },
    ),
    "divan's deeper branches": (
        f"{DIVAN}├─ m │ │ │ │ │\n│  ╰─ 1  {FOUR_TIMES}╰─ z │ │ │ │ │\n   ├─ 1  {FOUR_TIMES}"
        "   ╰─ slow  (ignored) │ │ │ │ │\n",
        {"a/m/1": summary(median=2), "a/z/1": summary(max=4), "a/z/slow": dict(skipped="ignored")},
    ),
    "ruby's rehearsal": (
        "Rehearsal ---\nx 9.0 0.0 9.0 ( 9.0)\n--- total: 9.0sec\n\n user system total real\n"
        "x 1.0 0.5 1.5 ( 2.0)\n",
        {"x": dict(n=1, median=2e9, cpu=[1e9, 0.5e9])},
    ),
    "pyperf": (
        ".....\nsort: Mean +- std dev: 1.20 ms +- 30 us\n",
        {"sort": summary(mean=1.2 * MS, stddev=30e3)},
    ),
    "criterion's newer csv": (
        "group,function,value,throughput_num,throughput_type,sample_measured_value,unit,"
        "iteration_count\ng,f,8,64,bytes,900.0,ns,3\n",
        {"g/f/8": dict(n=1, median=300)},
    ),
    "hyperfine's escaped bar": (
        "| Command | Mean [s] |\n|:-|-:|\n| `a \\| b` | 1.500 ± 0.250 |\n",
        {"a | b": summary(mean=1.5e9, stddev=0.25e9)},
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_other_forms_of_a_tools_output(folder, form):
    content, expected = FORMS[form]
    check(imported(folder, content), expected)


@pytest.mark.parametrize(
    "name, samples",
    [
        ("catch2-no-analysis.txt", [10, 10, 10, 10, 0]),
        ("gbench-repetitions.csv", [2, 2, 0, 2, 2, 2]),
        ("gbench-tabular.txt", [1, 1, 0, 1, 2]),
        ("go-late-failure.txt", [2, 2, 1, 0]),
    ],
)
def test_fits_failures_and_aggregates_are_no_samples(folder, name, samples):
    assert [case["n"] for case in folder.json("import", TOOLS / name)["cases"]] == samples


def test_a_change_in_the_deviation_is_no_speedup(folder):
    files = TOOLS / "gbench-before.csv", TOOLS / "gbench-after.csv"
    assert folder.json("compare", *files)["speedup"] == 1


@pytest.mark.parametrize("reverse", [False, True])
def test_a_benchmark_is_matched_by_its_package_when_another_takes_its_name(folder, reverse):
    folder.bb("import", TOOLS / "go-one-pkg.txt", TOOLS / "go-two-pkgs.txt", "-b", "go")
    comparison = folder.json("compare", *sorted(["r1", "r2"], reverse=reverse))
    power = -1 if reverse else 1
    assert [case["speedup"] ** power for case in comparison["cases"]] == approx([0.1, 1])
    assert comparison["speedup"] ** power == approx(0.1**0.5)
    (differ,) = [item for item in comparison["warnings"] if item["code"] == "cases-differ"]
    assert differ["message"].endswith(": BenchmarkA-4 (x/b)")


@pytest.mark.parametrize(
    "name, work, commit",
    [
        ("criterion-both/sample.json", 80, None),
        ("go-rounded-rate.txt", None, None),
        ("go-two-commits.txt", None, None),
    ],
)
def test_work_and_a_commit_are_kept_only_where_certain(folder, name, work, commit):
    folder.bb("import", TOOLS / name)
    assert folder.sql("SELECT DISTINCT work, git_commit FROM cases, runs") == [(work, commit)]


@pytest.mark.parametrize("name", ["perf-stat-interval.txt", "perf-stat-interval-text.txt"])
def test_perfs_intervals_are_refused_by_name(folder, name):
    assert "(-I)" in refusal(folder, (TOOLS / name).read_text())


def said(run, code):
    return " ".join(item["message"] for item in run["warnings"] if item["code"] == code)


def test_a_column_of_systems_is_named_and_can_tell_cases_apart(folder):
    path = TOOLS / "system-column.csv"
    assert "'system'" in said(folder.json("import", path), PARTIAL)
    run = folder.json("import", path, "--case-column=query", "--case-column=system")
    assert times(run) == {"q1 alpha": [1e9], "q2 alpha": [2e9], "q1 beta": [9e9], "q2 beta": [8e9]}


@pytest.mark.parametrize(
    "content, lost",
    [
        ("case,ms,note\na,1,cold\n", "'note'"),
        ("case,wall (ms),cpu time (ms)\na,1,2\n", "'cpu time (ms)'"),
        ("case,ms,memory\na,1,5\n", "'memory'"),
        ("case,mean (ms),p95 (ms),user (s)\na,1,2,3\n", "'p95 (ms)', 'user (s)'"),
        ("Benchmark,Mode,Score,Unit,host\na,avgt,1,ns/op,x\n", "'host'"),
        ("Benchmark,Mode,Score,Unit\na,avgt,1,ns/op\nTotal,,1,\n", "line 3"),
        (GOOGLE + "a 5 ns 5 ns 9\nb 5 ns 5\n", "line 3"),
        (f"{DIVAN}╰─ b  {FOUR_TIMES}   9 GB/s │ 1 GB/s │ 5 GB/s │ 5 GB/s │ │\n", "line 3"),
        ("--- FAIL: BenchmarkA\nBenchmarkA 1 5 ns/op\n", "BenchmarkA (failed)"),
    ],
)
def test_whatever_is_left_out_is_named(folder, content, lost):
    assert lost in said(imported(folder, content), PARTIAL)


def test_a_column_of_hyperfines_table_can_still_be_chosen(folder):
    run = folder.json(
        "import", FIXTURES / "timings/hyperfine.csv", "--column", "min", "--unit", "s"
    )
    assert [case["wall_ns"]["median"] for case in run["cases"]] == approx([10e6, 20e6])


def test_options_for_tables_do_not_change_how_a_tools_table_is_read(folder):
    run = folder.json("import", TOOLS / "jmh-param.csv", "--column", "Score")
    check(run, FILES["jmh-param.csv"], [ASSUMED])


def test_the_hint_for_an_ambiguous_table_favours_no_column(folder):
    hint = refusal(folder, "a,b c,d\n1,2,3\n", status=2).splitlines()[-1]
    assert "(a, 'b c', d)" in hint


def test_a_tools_unknown_unit_is_not_left_to_an_option(folder):
    rows = "name,iterations,real_time,cpu_time,time_unit\na,1,1,1,ticks\n"
    assert "'ticks' in column 'time_unit'" in refusal(folder, rows, "--unit=ms")


def test_a_dirty_cell_between_tabs_is_the_one_blamed(folder):
    rows = "name\telapsed_s\tnote\nquick\tabout 1.5\tfirst try\nquick\t1.75\twarm\n"
    assert "line 2: 'about 1.5'" in refusal(folder, rows)


def test_a_nul_is_shown_in_a_result_and_refused_in_a_command(repo):
    benchmark = {"fullname": "a", "params": {"v": "a\0b"}, "stats": {"data": [1]}}
    run = imported(repo, json.dumps({"machine_info": {}, "benchmarks": [benchmark]}))
    assert run["cases"][0]["parameters"] == ["v=a␀b"]
    repo.write("benchbook.json", json.dumps({"benchmarks": {"x": {"command": "true\0"}}}))
    assert "cannot hold \\u0000" in repo.bb("run", "x", status=4).stderr


def test_the_installed_hyperfines_markdown_and_output_agree_with_its_json(folder):
    exports = "--export-json=h.json", "--export-markdown=h.md", "--time-unit=millisecond"
    folder.write("h.txt", folder.call("hyperfine", "-N", "-r3", *exports, "sleep 0.01").stdout)
    mean = json.loads(folder.read("h.json"))["results"][0]["mean"] * 1e9
    for name in ["h.md", "h.txt"]:
        assert facts(folder.json("import", name))["sleep 0.01"]["mean"] == approx(mean, abs=0.051e6)


HYBRID = 9e9 + 1.2e6
PROFILES = {
    "gprof-cycles.txt": (40_000, {"leaf": (0.75, 0.75, 10), "main": (0.25, 1, 1)}),
    "gprof-mcount.txt": (
        10,
        {"mcount": (0.5, 0.5, None), "leaf": (0.4, 0.4, 1), "main": (0.1, 0.5, None)},
    ),
    "perf-report-hybrid.txt": (
        HYBRID,
        {
            "hot": ((0.95 * 9e9 + 0.25 * 1.2e6) / HYBRID, None, None),
            "cold": (0.05 * 9e9 / HYBRID, None, None),
            "_dl_relocate_object": (0.75 * 1.2e6 / HYBRID, None, None),
        },
    ),
}


@pytest.mark.parametrize("name", PROFILES)
def test_a_profiles_shares_are_of_one_total(folder, name):
    total, expected = PROFILES[name]
    report = folder.json("profile", "--from", TOOLS / name)
    assert report["total"] == total and not codes(report)
    assert [row["name"] for row in report["functions"]] == list(expected)
    for row in report["functions"]:
        assert (row["self"], row["inclusive"], row["calls"]) == approx(expected[row["name"]])


def test_gprofs_index_loses_its_bracket_at_ten_thousand(folder):
    text = (TOOLS / "gprof-mcount.txt").read_text().replace("\n[2]   ", "\n[10000")
    report = folder.json("profile", "--from", folder.write("many.txt", text))
    assert [row["inclusive"] for row in report["functions"]] == approx([0.5, 0.4, 0.5])
