"""`profile --from`: what the instruments saved. Most files are of tests/fixtures/known.c, with two
overruns. opreport's follows its manual."""
import gzip
import json

import pytest

from harness import FIXTURES, codes

FILES = FIXTURES / "instruments"
FORMATS = FIXTURES / "formats"
EXPECTED = json.loads((FORMATS / "expected.json").read_text())


def read(folder, name):
    return folder.json("profile", "--from", FILES / name)


def read_text(folder, text):
    return folder.json("profile", "--from", folder.write("saved", text))


def saved(name):
    return (FILES / name).read_text()


def column(report, key):
    return {row["name"]: row[key] for row in report["functions"]}


def lines(report, key):
    return {row["line"]: row[key] for row in report["lines"]}


def findings(report):
    return {(row["kind"], row["function"], row["line"], row["count"]) for row in report["findings"]}


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.startswith("gcov/")])
def test_gcov_files_give_their_expected_counts(folder, name):
    expected = EXPECTED[name]
    report = read(folder, FORMATS / name)
    assert (report["format"], report["total"]) == ("gcov", expected["total"])
    assert [(row["name"], row["self"], row["calls"]) for row in report["functions"][:5]] == [
        (row["name"], row["self_fraction"], row["calls"]) for row in expected["functions"]
    ]
    assert [(row["line"], row["count"], row["self"]) for row in report["lines"][:5]] == [
        (row["line"], row["count"], pytest.approx(row["fraction"], abs=1e-8))
        for row in expected["lines"]
    ]


def test_a_branch_has_a_count_only_where_gcov_gave_one(folder):
    assert lines(read(folder, FORMATS / "gcov/c-branches.gcov"), "branches")[7] == [650000, 10]
    assert lines(read(folder, FORMATS / "gcov/cpp-demangled.gcov"), "branches")[8] is None


@pytest.mark.parametrize("name", ["gcov-template.gcov", "gcov-template.json"])
def test_the_instances_of_a_template_add_up_once(folder, name):
    report = read(folder, name)
    assert lines(report, "count") == {1: 4, 2: 4, 3: 2, 4: 2, 6: 4, 7: 1}
    assert lines(report, "branches")[2] == [2, 2]
    assert column(report, "calls")["int twice<int>(int)"] == 3


def test_gcovs_json_may_be_gzipped_indented_or_one_of_several(folder):
    text = saved("gcov-template.json")
    assert read_text(folder, gzip.compress(text.encode()))["total"] == 17
    assert read_text(folder, json.dumps(json.loads(text), indent=2))["total"] == 17
    assert read_text(folder, text + text)["total"] == 34


def test_cachegrind_gives_the_figures_that_it_printed(folder):
    report = read(folder, "cachegrind.out")
    totals = report["totals"]
    assert (totals["instructions"], totals["d1_misses"], totals["ll_misses"]) == (8010, 64, 66)
    rates = [totals[f"{name}_rate"] for name in ("d1_miss", "ll_miss", "mispredict")]
    assert rates == pytest.approx([0.016, 0.005, 0.010], abs=0.0005)
    assert (lines(report, "reads")[3], lines(report, "writes")[4]) == (2001, 1000)


def test_cachegrind_without_its_simulations_has_no_misses(folder):
    report = read_text(
        folder, "cmd: ./a\nevents: Ir\nfl=a.c\nfn=f\n3 30\nfn=g\n9 10\nsummary: 40\n"
    )
    assert column(report, "self") == {"f": 0.75, "g": 0.25}
    assert report["totals"] == {"instructions": 40} and lines(report, "reads")[3] is None


def test_memcheck_keeps_leaks_apart_from_errors(folder):
    report = read(folder, "memcheck.txt")
    assert "3 errors from 2 contexts" in saved("memcheck.txt")
    totals = report["totals"]
    assert (totals["errors"], totals["leaked_bytes"], totals["allocations"]) == (2, 7 * 24, 9)
    assert findings(report) == {("invalid read", "overrun", 25, 2), ("leak", "leak", 19, 7)}


def test_memcheck_without_its_leak_check_still_has_totals(folder):
    totals = read(folder, "memcheck-no-leak-check.txt")["totals"]
    assert (totals["errors"], totals["leaked_bytes"]) == (2, 7 * 24)


def test_a_quiet_memcheck_gives_what_it_can(folder):
    report = read(folder, "memcheck-quiet.txt")
    assert report["totals"] == {"errors": 1, "leaked_bytes": 7 * 24}
    assert codes(report) == ["profile-incomplete"]


def test_a_forked_child_does_not_count_its_parents_errors(folder):
    """Three bad reads before a fork and one in the child; a thread leaks 4 + 16 + 100 bytes."""
    report = read(folder, "memcheck-forks.txt")
    assert (report["totals"]["errors"], report["totals"]["leaked_bytes"]) == (5, 120)
    assert findings(report) == {
        ("invalid read", "bad", 5, 4),
        ("branch on an uninitialised value", "t", 6, 1),
        ("leak", "t", 6, 2),
    }


def test_memcheck_is_read_among_the_programs_output_with_commas_in_its_numbers(folder):
    text = saved("memcheck.txt").replace("9 allocs", "1,234,567 allocs")
    mixed = "".join(f"a == b\n{line}\n" for line in text.splitlines())
    assert read_text(folder, mixed)["totals"]["allocations"] == 1234567


@pytest.mark.parametrize("name", ["strace-table.txt", "strace-columns.txt"])
def test_straces_table_is_read_by_its_headings(folder, name):
    report = read(folder, name)
    assert (report["format"], column(report, "calls")["getppid"]) == ("strace", 7)
    assert column(report, "failed_calls")["access"] == 1
    assert (report["totals"]["calls"], report["totals"]["failed_calls"]) == (39, 1)


def test_a_table_may_have_decimal_commas(folder):
    report = read_text(folder, saved("strace-table.txt").replace(".", ","))
    assert column(report, "time_ns")["getppid"] == 18000


def test_a_trace_counts_calls_that_other_lines_break(folder):
    """A shell runs the program twice, and between them writes to the trace's own stream."""
    report = read(folder, "strace-trace.txt")
    found = column(report, "calls")
    assert (found["getppid"], found["execve"], found["vfork"], found["write"]) == (15, 3, 2, 1)
    assert "a" not in found and codes(report) == []


def test_a_resumed_call_has_its_time_and_counts_once(folder):
    report = read_text(
        folder,
        '7 read(0,  <unfinished ...>\n8 open("x) = 1", 0) = -1 ENOENT (No such file) <0.000002>\n'
        '7 <... read resumed>"", 9) = 0 <1.500000>\n7 +++ exited with 0 +++\n',
    )
    assert column(report, "calls") == {"read": 1, "open": 1}
    assert column(report, "time_ns") == {"read": 1.5e9, "open": 2000}
    assert column(report, "failed_calls") == {"read": 0, "open": 1}


@pytest.mark.parametrize("name", ["ltrace-table.txt", "ltrace-trace.txt"])
def test_ltraces_table_and_trace_agree(folder, name):
    report = read(folder, name)
    assert report["format"] == "ltrace"
    assert column(report, "calls") == {"malloc": 9, "getppid": 7, "free": 2}


def test_cprofile_names_a_function_by_its_line_only_among_namesakes(folder):
    report = read(folder, "cprofile.txt")
    assert column(report, "calls")["fib (app.py)"] == 21891
    assert column(report, "self")["fib (app.py)"] == pytest.approx(11 / 22)
    assert column(report, "inclusive")["step (app.py:7)"] == pytest.approx(10 / 22)


def test_a_reduced_list_keeps_its_shares_of_the_whole(folder):
    report = read(folder, "cprofile-reduced.txt")
    assert len(report["functions"]) == 3 and sum(column(report, "self").values()) < 0.9


def test_pprof_gives_shares_lines_and_what_they_are_of(folder):
    report = read(folder, "pprof.txt")
    assert (report["metric"], report["total"]) == ("time", pytest.approx(0.56))
    assert column(report, "self")["main.mix"] == pytest.approx(190 / 560, abs=1e-4)
    assert column(report, "inclusive")["main.spin"] == pytest.approx(430 / 560, abs=1e-4)
    assert lines(read(folder, "pprof-lines.txt"), "self")[6] == pytest.approx(240 / 560, abs=1e-4)
    heap = read(folder, "pprof-heap.txt")
    assert (heap["metric"], heap["total"]) == ("allocated bytes", pytest.approx(4576.86 * 1024))


def test_opreport_is_read_past_columns_with_blanks(folder):
    report = read(folder, "opreport.txt")
    assert (report["metric"], report["samples"]) == ("cycles", 1e6)
    assert column(report, "self") == {
        "search(Board const&, int)": 0.6,
        "[libc.so.6]": 0.25,
        "parse": 0.1,
        "anon (tgid:41 range:0x1000-0x2000)": 0.049999,
        "main": 1e-6,
    }


def test_opreport_uses_the_first_event_and_skips_details(folder):
    report = read_text(
        folder,
        "Counted L2_MISS events\nCounted CPU_CLK_UNHALTED events\n"
        "vma      samples  %        samples  %        symbol name\n"
        "0804a010 30       75.0000  1        10.0000  f\n"
        "  0804a012 30      100.000  1        100.000\n"
        "0804b000 10       25.0000  9        90.0000  g\n",
    )
    assert (report["metric"], column(report, "self")) == ("L2_MISS", {"f": 0.75, "g": 0.25})


def cut(name, last_words):
    text = saved(name)
    return text[: text.index(last_words) + len(last_words)]


@pytest.mark.parametrize(
    "name, last_words",
    [
        ("cachegrind.out", "63 63 0 0 0 0\n"),
        ("cachegrind.out", "summary: 8010 2 2 30"),
        ("cprofile.txt", "(fib)\n"),
        ("cprofile.txt", "app.py:6("),
        ("cprofile-reduced.txt", "exec}\n"),
        ("gcov-template.gcov", "Runs:1\n"),
        ("gcov-template.gcov", "called 1 ret"),
        ("gcov-template.json", '"count": 3'),
        ("ltrace-table.txt", "getppid\n"),
        ("ltrace-trace.txt", "malloc(8"),
        ("memcheck.txt", "LEAK SUMMARY:\n"),
        ("memcheck.txt", "ERROR SUMMARY: 3"),
        ("opreport.txt", "25.00"),
        ("opreport.txt", "symbol name\n"),
        ("pprof.txt", "main.spin\n"),
        ("pprof.txt", "33.93% 76"),
        ("strace-table.txt", "openat\n"),
        ("strace-table.txt", "100.00    0.00"),
        ("strace-trace.txt", "getppid("),
    ],
)
def test_a_cut_off_file_is_refused(folder, name, last_words):
    folder.write("cut", cut(name, last_words))
    assert "cut off" in folder.bb("profile", "--from", "cut", status=4).stderr


@pytest.mark.parametrize(
    "name, last_words",
    [
        ("gcov-template.gcov", "return x +"),
        ("ltrace-trace.txt", "<void> <0"),
        ("opreport.txt", "(no symbols)\n"),
        ("strace-trace.txt", "exited with 0 +++\n"),
    ],
)
def test_a_cut_that_leaves_a_usable_profile_warns(folder, name, last_words):
    assert "profile-incomplete" in codes(read_text(folder, cut(name, last_words)))


@pytest.mark.parametrize("name", sorted(path.name for path in FILES.iterdir()))
def test_a_file_as_windows_saves_it_gives_the_same(folder, name):
    plain = read(folder, name)
    resaved = read_text(folder, saved(name).rstrip().replace("\n", "\r\n").encode("utf-16"))
    for key in "format", "total", "functions", "lines", "totals":
        assert resaved[key] == plain[key]


@pytest.mark.parametrize(
    "content, words",
    [
        (b"adcg*22B\0\0", "gcov -b -c -t"),
        (b"\xfb)\3\xfa\1~\xe9\0\0", "pstats"),
        ("File 'a.c'\nLines executed:80.00% of 5\n", "FILE.gcov"),
        ("==1== Cachegrind, a cache profiler\n==1== Copyright\n", "cachegrind.out.PID"),
        ("==1== Helgrind, a thread error detector\n==1== Copyright\n==1==    at 0x1: f\n", "not a"),
        ("<?xml version='1.0'?>\n<valgrindoutput>\n", "without --xml=yes"),
        ("  samples|      %|\n------------------\n  9 100.000 /bin/a\n", "opreport -l"),
        (" flat  flat%   sum%  cum   cum%\n -10ms  5.00%  5.00% -10ms  5.00%  f\n", "difference"),
        (
            "% time seconds usecs/call calls function\n---\n---\n100.00 0.0 0 total\n",
            "saw no calls",
        ),
        ('{"gcc_version": "12", "files": [{"file": "a", "lines": [{"count": -1}]}]}', "a count"),
        ("f(x) = 1\nand then\nsome prose\n", "not a profile"),
    ],
)
def test_a_foreign_file_is_refused_with_the_next_step(folder, content, words):
    folder.write("foreign", content)
    assert words in folder.bb("profile", "--from", "foreign", status=4).stderr


def test_the_table_has_the_function_with_the_misses_however_few_its_instructions(folder):
    folder.write(
        "out",
        "cmd: a\nevents: Ir Dr D1mr\nfn=busy\n0 90 9 0\nfn=idle\n0 9 9 0\n"
        "fn=cold\n0 1 9 9\nsummary: 100 27 9\n",
    )
    text = folder.bb("profile", "--from", "out", "--top", "1").stdout
    assert "busy" in text and "cold" in text and "idle" not in text


def test_only_shares_that_stand_for_time_serve_amdahls_law(folder):
    folder.bb("run", "-n1", "--", "true")
    for name in "pprof-heap.txt", "strace-table.txt":
        folder.bb("profile", "--from", FILES / name)
    for part in "main.order:2", "mmap:2":
        folder.bb("amdahl", "--part", part, status=2)
    folder.write("out", "cmd: a\nevents: Ir\nfn=f\n0 30\nfn=g\n0 10\nsummary: 40\n")
    folder.bb("profile", "--from", "out")
    assert folder.json("amdahl", "--part", "f:3")["overall"] == pytest.approx(2)
