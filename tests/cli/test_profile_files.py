"""`profile --from`: other tools' profiles."""
import csv
import gzip
import io
import json

import pytest

from harness import FIXTURES, codes

FORMATS = FIXTURES / "formats"
KINDS = ("gprof", "callgrind", "perf-report", "perf-script", "folded")
EXPECTED = {
    name: entry
    for name, entry in json.loads((FORMATS / "expected.json").read_text()).items()
    if name.split("/")[0] in KINDS
}
ONE_OF_EACH = [
    "gprof/c-full.txt",
    "callgrind/c.callgrind.out",
    "perf-report/c-children-callgraph.txt",
    "perf-script/c-callchains.txt",
    "folded/c-stackcollapse.folded",
]


def read(folder, text):
    return folder.json("profile", "--from", folder.write("profile.txt", text))


def column(report, key):
    return {row["name"]: row[key] for row in report["functions"]}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_file_gives_its_expected_shares(folder, name):
    expected = EXPECTED[name]
    report = folder.json("profile", "--from", FORMATS / name)
    assert report["format"] == expected["format"]
    for key in {"total", "samples"} & set(expected):
        assert report[key] == pytest.approx(expected[key])
    hottest = [row["name"] for row in report["functions"] if row["self"] > 0][:5]
    assert hottest == [row["name"] for row in expected["functions"]]
    margin = expected.get("tolerance", 1e-8)
    for row in expected["functions"] + expected.get("callers", []):
        for key in "self", "inclusive":
            share = column(report, key)[row["name"]]
            assert share == pytest.approx(row.get(f"{key}_fraction"), abs=margin)
    assert not folder.notebook.exists()


@pytest.mark.parametrize("name", ["gprof/c-full.txt", "gprof/c-graph-only.txt", ONE_OF_EACH[1]])
def test_call_counts_are_kept(folder, name):
    calls = column(folder.json("profile", "--from", FORMATS / name), "calls")
    assert (calls["hot_loop"], calls["checksum"], calls["pong"]) == (10, 30, 20)


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_gzip_crlf_and_a_pipe_change_nothing(folder, name):
    text = (FORMATS / name).read_text()
    plain = read(folder, text)["functions"]
    assert read(folder, gzip.compress(text.replace("\n", "\r\n").encode()))["functions"] == plain
    assert folder.json("profile", "--from", "-", input=text)["functions"] == plain


@pytest.mark.parametrize(
    "name, last_words",
    [
        ("gprof/c-flat-only.txt", "hot_loop\n"),
        ("gprof/c-flat-only.txt", "22.57      0."),
        ("gprof/c-flat-only.txt", "Flat profile:\n"),
        ("gprof/c-full.txt", "solve [2]\n"),
        ("gprof/c-flat-only.txt", "hot_loop\n "),
        ("gprof/c-full.txt", "Call graph (explanation follows)\n"),
        ("gprof/c-graph-only.txt", "-\n"),
        ("callgrind/c.callgrind.out", "fn=(218) access\n"),
        ("callgrind/c.callgrind.out", "part: 1\n"),
        ("callgrind/c.callgrind.out", "totals: 241"),
        ("perf-report/c-self-samples.txt", "hot_loop\n"),
        ("perf-report/c-self-samples.txt", "128128128\n"),
        ("perf-report/c-children-callgraph.txt", "--parse\n"),
        ("perf-script/c-callchains.txt", "hot_loop+0x2d (/ho"),
        ("perf-script/c-callchains.txt", "522.660594:    1001001 cpu-clock: \n"),
        ("perf-script/c-callchains.txt", "hot)\n\t  "),
        ("perf-script/c-no-callchains-space-in-comm.txt", "hot_l"),
        ("perf-script/c-no-callchains-space-in-comm.txt", "525.995"),
        ("folded/c-stackcollapse.folded", "solve;hot"),
    ],
)
def test_a_cut_off_file_is_refused(folder, name, last_words):
    text = (FORMATS / name).read_text()
    folder.write("cut", text[: text.index(last_words) + len(last_words)])
    assert "cut: the file is cut off" in folder.bb("profile", "--from", "cut", status=4).stderr


@pytest.mark.parametrize(
    "name, last_words",
    [
        ("gprof/c-full.txt", "the percentage of"),
        ("perf-report/c-self-samples.txt", "[.] wal"),
        ("perf-script/c-callchains.txt", "hot)\n"),
        ("perf-script/c-no-callchains-space-in-comm.txt", "check"),
        ("gprof/c-graph-only.txt", "-\n\x0c\n"),
        ("folded/c-stackcollapse.folded", "hot_loop 8"),
    ],
)
def test_a_cut_that_leaves_a_usable_profile_warns(folder, name, last_words):
    text = (FORMATS / name).read_text()
    report = read(folder, text[: text.index(last_words) + len(last_words)])
    assert "profile-incomplete" in codes(report)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_whole_file_needs_no_final_line_end(folder, name):
    text = (FORMATS / name).read_text()
    assert read(folder, text[:-1])["functions"] == read(folder, text)["functions"]


def test_callgrind_with_no_totals_warns_of_a_last_line_with_no_end(folder):
    text = "events: Time\nfn=a\n1 50"
    assert (codes(read(folder, text)), codes(read(folder, text + "\n"))) == (
        ["profile-incomplete"],
        [],
    )


@pytest.mark.parametrize(
    "content, words",
    [
        ("", "empty"),
        ("Dear diary; today\n", "not a profile"),
        ("real 0.12\nuser 0.10\n", "not a profile"),
        (b"PERFILE2h\0\0\0", "perf script |"),
        (b"gmon\1\0\0\0", "gprof PROGRAM |"),
        ("        -:    0:Source:a.c\n", "gcov"),
        ("a;b 1\na;c -2\n", "line 2"),
        ("a;b 1e308\na;c 1e308\n", "too large"),
        ("events: Ir\nfn=(3)\n1 5\n", "line 2"),
        ("events: Ir\nfn=a\n1 five\n", "line 3"),
        ("creator: callgrind-3\nevents: Ir\nfn=a\n1 5\ntotals: 9\n", "do not add up"),
        ("# Samples: 9  of event 'cycles'\n  100.00%  libc.so.6\n", "--sort symbol"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(folder, content, words):
    folder.write("bad", content)
    assert words in folder.bb("profile", "--from", "bad", status=4).stderr
    assert not folder.notebook.exists()


def test_folded_stacks_take_comments_marks_blanks_and_fractions(folder):
    report = read(folder, "# interval: 100\nmain;read file_[k] 1.5\nmain;a;main 0.5\n")
    assert column(report, "self") == {"read file": 0.75, "main": 0.25, "a": 0}
    assert column(report, "inclusive") == {"read file": 0.75, "main": 1, "a": 0.25}


@pytest.mark.parametrize("end", ["\n", ""])
def test_differential_stacks_give_their_second_weight(folder, end):
    report = read(folder, "m;a 9 1\nm;b 1 3" + end)
    assert column(report, "self") == {"b": 0.75, "a": 0.25, "m": 0}
    assert set(codes(report)) == {"profile-incomplete"}


def test_callgrind_skips_positions_jumps_and_calls_to_itself(folder):
    text = """positions: instr line
events: Ir Dr
fn=(1) (below main)
0x10 3 5000000000 7
jfn=(2) walk
jump=1 0x20 4
+1 *
cfn=(2)
calls=1 0x20 4
+2 * 15000000000
fn=(2)
0x20 4 15000000000
cfn=(2)
calls=3 0x20 4
* * 9000000000
"""
    report = read(folder, text)
    assert column(report, "self") == {"walk": 0.75, "(below main)": 0.25}
    assert column(report, "inclusive") == {"walk": 0.75, "(below main)": 1}
    assert column(report, "calls") == {"walk": 4, "(below main)": None}


def test_perf_script_weighs_by_period_and_keeps_to_one_event(folder):
    report = read(
        folder,
        "a 1 b 7 [001] 1.0: 30 cpu_core/cycles:u/: 4a0 f(int)+0x1 (/a (deleted))\n"
        "a 7 [001] 2.0: 10 cpu_atom/cycles:u/: 4a0 [unknown] (/lib/libz.so)\n"
        "a 7 [001] 3.0: 99 page-faults: 4a0 g+0x1 (/a)\n",
    )
    assert column(report, "self") == {"f(int)": 0.75, "[libz.so]": 0.25}
    assert report["metric"] == "cycles" and "profile-incomplete" in codes(report)


def test_perf_report_takes_a_decimal_comma_and_a_group_of_events(folder):
    report = read(
        folder,
        "# Samples: 2K of events 'anon group { cycles, instructions }'\n# Children  Self  Symbol\n"
        "  100,00%  99,00%  25,00%  1,00%  [.] main\n   75,00%  9,00%  75,00%  9,00%  [k] f\n\n",
    )
    assert column(report, "self") == {"f": 0.75, "main": 0.25}
    assert (report["samples"], report["metric"]) == (2000, "cycles")


def test_the_table_gives_limits_callers_and_the_few_that_matter(folder):
    folder.write("stacks", "main;solve;search 75\nmain;parse 20\nmain;print 5\n")
    text = folder.bb("profile", "--from", "stacks").stdout
    rows = {line.split()[-1]: line.split()[:-1] for line in text.splitlines() if "×" in line}
    assert list(rows) == ["search", "parse", "print", "solve"]
    assert rows["solve"][1:] == ["75%", "4.00×"] and rows["parse"][-1] == "1.25×"
    assert "2 of 5 functions make 90%" in text
    table = folder.bb("profile", "--from", "stacks", "--format", "csv").stdout
    assert [row["self"] for row in csv.DictReader(io.StringIO(table))][:2] == ["0.75", "0.2"]
    assert "<svg" in folder.bb("profile", "--from", "stacks", "--format", "html").stdout


def test_it_says_when_shares_are_instructions_or_rest_on_few_samples(folder):
    counted = folder.bb("profile", "--from", FORMATS / "callgrind/c.callgrind.out")
    assert "instructions, not of time" in counted.stdout and counted.stderr == ""
    for name in "perf-script/c-callchains.txt", "gprof/c-full.txt", "gprof/c-no-time.txt":
        assert codes(folder.json("profile", "--from", FORMATS / name)) == ["few-samples"]


def test_the_csv_has_the_functions_of_every_case(folder):
    folder.bb("run", "-n1", "--param", "n=1,2", "--", "true", "{n}")
    for case, stacks in ("n=1", "a;solve 1\n"), ("n=2", "a;parse 1\n"):
        folder.bb("profile", "--case", case, "--from", "-", input=stacks)
    rows = csv.DictReader(io.StringIO(folder.bb("profile", "--show", "--format", "csv").stdout))
    found = [(row["case"], row["name"]) for row in rows if row["name"] != "a"]
    assert found == [("n=1", "solve"), ("n=2", "parse")]
