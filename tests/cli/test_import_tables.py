"""Timings as people keep them: read rightly, or refused with the option that settles them."""
import pytest

from harness import FIXTURES, codes
from importing import imported, refusal, times

TABLE = "case,time (ms)\ngröße €,1.5\ngröße €,2.25\nb,1250.5\n"
TIMES = {"größe €": [1.5e6, 2.25e6], "b": [1250.5e6]}
EUROPEAN = TABLE.replace(",", ";").replace(".", ",")


def short(value):
    return ascii(value)[:40]


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.rstrip(),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " , "),
        TABLE.replace(",", "   "),
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", ",,\n\n,,,\n"),
        TABLE.replace("1250.5", '"1,250.5"'),
        TABLE.replace("1250.5", "1.2505E+03"),
        TABLE.replace("1250.5", "1.2505 s"),
        TABLE.replace("1250.5", "0:01.2505"),
        TABLE.replace("time (ms)", "time").replace("5\n", "5ms\n"),
        TABLE + "case,time (ms)\n# that is all\n",
        "Timings of March, in the lab\n\n" + TABLE,
        TABLE + "# b,99\n",
        "Runs,3\n" + TABLE,
        "sep=;\n" + EUROPEAN,
        EUROPEAN.replace("1250,5", "1.250,5"),
        EUROPEAN.replace("1250,5", "1\u00a0250,5"),
        EUROPEAN.encode("cp1252"),
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("utf-16-be"),
        "| case | time (ms) |\n|---|--:|\n| größe € | 1.5 |\n| größe € | 2.25 |\n| b | 1250.5 |\n",
        ",case,time (ms)\n0,größe €,1.5\n1,größe €,2.25\n2,b,1250.5\n",
    ],
    ids=short,
)
def test_a_table_reads_the_same_however_it_was_saved(folder, content):
    assert times(imported(folder, content)) == TIMES


@pytest.mark.parametrize(
    "heading",
    [
        "TIME (MS)",
        "time_ms",
        "elapsedMs",
        "Wall time [ms]",
        "time/ms",
        "duration in milliseconds",
        "ms",
        "ms/op",
        "Zeit (ms)",
        "time (milli seconds)",
        "elapsedMilliSeconds",
        "time (mSec)",
    ],
)
def test_the_unit_is_found_in_the_heading(folder, heading):
    run = imported(folder, f"run,ops/s,user ms,{heading}\n1,50,1,2\n2,50,1,3\n")
    assert times(run) == {"default": [2e6, 3e6]}


@pytest.mark.parametrize(
    "content, options, expected",
    [
        ("1.5\n2.5\n", ["--unit", "s"], {"default": [1.5e9, 2.5e9]}),
        ("1,5\n2,5\n", ["--unit", "us"], {"default": [1500, 2500]}),
        ("us\n1,5\n2\n", [], {"default": [1500, 2000]}),
        ("12 ms\n1m30s\n5µs\n", [], {"default": [12e6, 90e9, 5e3]}),
        ("a 12 ms\nb 13 ms\n", [], {"a": [12e6], "b": [13e6]}),
        ("n ns\n10 200\n20 400\n", [], {"n=10": [200], "n=20": [400]}),
        ("10 200\n20 400\n", ["--unit=ns", "--decimal=comma"], {"default": [10200, 20400]}),
        ("time (ns)\n10 200\n20 400\n", [], {"default": [10200, 20400]}),
        ("1m 30s\n2m 5s\n", [], {"default": [90e9, 125e9]}),
        ("a,1\nb,2\n", ["--unit=ns"], {"a": [1], "b": [2]}),
        ("1,120\n2,118\n3,121\n", ["--column=2", "--unit=ns"], {"default": [120, 118, 121]}),
        (
            "old,new\n4,2\n6,\n",
            ["--column=OLD", "--column=new", "--unit=ns"],
            {"old": [4, 6], "new": [2]},
        ),
        ("run;ns\n1;1.234\n", ["--decimal=comma"], {"default": [1234]}),
        ("run;ns\n1;1.234\n2;0,5\n", [], {"default": [1234, 0.5]}),
        ("run;ns\n1;1,234\n", [], {"default": [1.234]}),
        ("name,time,unit\na,1,ms\na,2,us\n", [], {"a": [1e6, 2e3]}),
        ("algo,size,ns\na,1,5\na,2,6\n", [], {"a size=1": [5], "a size=2": [6]}),
        ("n;ns\n2.000;0,5\n0,5;1\n", [], {"n=2000": [0.5], "n=0.5": [1]}),
        ('n,ns\n"2,000",0.5\n1.50,1\n', [], {"n=2000": [0.5], "n=1.50": [1]}),
        ("size,algo,ns\n1,a,5\n", [], {"a size=1": [5]}),
        ("real\t5\ncomplex\t6\n", ["--unit=ns"], {"real": [5], "complex": [6]}),
        ("case,round,wall_ns\na,1,5\ntotal,1,6\ntotal,2,7\n", [], {"a": [5], "total": [6, 7]}),
        ("时间（ms）\n2\n", [], {"default": [2e6]}),
        ("depth,ns\n1,5\n2,6\n", ["--case-column=depth"], {"depth=1": [5], "depth=2": [6]}),
        ("ns,exit code\n1,0\n2,3\n", [], {"default": [1]}),
        ("ns,status\n1,ok\n,FAILED\n", [], {"default": [1]}),
        ("ns,success\n1,1\n2,0\n", [], {"default": [1]}),
        ("ns,exit\n1,0\n2,SIGSEGV\n", [], {"default": [1]}),
        ("ns,warmup\n9,yes\n1,no\n", [], {"default": [1]}),
        ('case,ns\n"two\nlines",1\n', [], {"two\nlines": [1]}),
    ],
    ids=short,
)
def test_columns_and_cells_are_understood(folder, content, options, expected):
    assert times(imported(folder, content, *options)) == expected


@pytest.mark.parametrize(
    "content, message",
    [
        (
            "run,ns\n1,4\n2,n/a\n3,6\nMean,5\n",
            "2 rows with a total or with no time, the first on line 3",
        ),
        ("case,ns\ndefault,4\ndefault,6\nTotal,10\n", "on line 4"),
        ("case,round,wall_ns\ndefault,1,4\ndefault,2,6\nTotal,3,10\n", "on line 4"),
        ("depth,ns\n1,4\n2,6\n", "not read: 'depth'"),
    ],
    ids=short,
)
def test_what_is_left_out_is_warned_of(folder, content, message):
    run = imported(folder, content)
    assert times(run) == {"default": [4, 6]}
    assert message in run["warnings"][codes(run).index("import-partial")]["message"]


@pytest.mark.parametrize(
    "content, option",
    [
        ("1.5\n2.5\n", "--unit"),
        ("time\n1 ms\n2\n", "--unit"),
        ("case,time (1/100 s)\na,5\n", "--unit"),
        ("case,time (10^-3 s)\na,5\n", "--unit"),
        ("case,ops_sec\na,5\n", "--column"),
        ("before (ms),after (ms)\n1,2\n", "--column"),
        ("time,value\n12:30:05,4\n", "--column"),
        ("1,120\n2,118\n3,121\n", "--column"),
        ("10 200\n20 400\n", "--column"),
        ('case,ms\na,"1,234"\n', "--decimal"),
        ("case;ms\na;1.234\n", "--decimal"),
    ],
    ids=short,
)
def test_an_ambiguous_table_names_the_option_that_settles_it(folder, content, option):
    assert option in refusal(folder, content, status=2)


@pytest.mark.parametrize(
    "content, message",
    [
        ("case,ms\n", "no times under the header"),
        ("case,ms\na,1\na,fast\n", "line 3: 'fast' in column 'ms' is not a number"),
        ("case,ms\na,1\na,-2\n", "line 3: a time is negative"),
        ("case,ms\na,1\na,2\na,2,5\n", "line 4: 3 cells"),
        ("ms,case,exit\n10,a,0\n1", "line 3: 1 cell"),
        ('case,ms\na,1\n"b,2\nc,3\n', "line 3: a quote is not closed"),
        ("ms\n1\n#DIV/0!\n2\n", "line 3: '#DIV/0!'"),
        ("1.2.3 ms\n2 ms\n", "line 1: '1.2.3 ms'"),
        ("case;ms\na;1.5 MB\na;1\n", "line 2: '1.5 MB'"),
    ],
    ids=short,
)
def test_a_bad_table_is_refused_with_its_line(folder, content, message):
    assert message in refusal(folder, content)


def test_names_that_differ_only_in_spelling_are_pointed_out(folder):
    assert "import-assumed" in codes(imported(folder, "case,ns\nsort,1\nSort,2\n"))


def test_a_table_of_summaries_gives_no_samples(folder):
    case = imported(folder, "commit,runs,mean (ms),min (ms)\nabc123f,10,5,4\n")["cases"][0]
    assert (case["name"], case["n"], case["samples"]) == ("abc123f", 10, [])
    assert (case["wall_ns"]["mean"], case["wall_ns"]["min"]) == (5e6, 4e6)


@pytest.mark.parametrize("other", ["p95 (ms)", "total time (s)"])
def test_a_percentile_or_total_beside_a_mean_is_no_sample(folder, other):
    case = imported(folder, f"case,mean (ms),{other}\na,5,9\n")["cases"][0]
    assert (case["wall_ns"]["mean"], case["samples"]) == (5e6, [])


@pytest.mark.parametrize(
    "content, message",
    [
        ("case,old mean (ms),new mean (ms)\na,5,9\n", "'new mean (ms)' was not"),
        ("case,time (ms),mean (ms)\na,5,9\n", "'mean (ms)' was not"),
        ("ms,status\n1,0\n2,1\n", "line 3: the status '1' was counted as a success"),
        ("case,ms\na,1\n,2\nb,3\n,4\n", "line 3: rows that name no case"),
    ],
    ids=short,
)
def test_a_reading_that_could_go_another_way_is_warned_of(folder, content, message):
    run = imported(folder, content)
    assert message in run["warnings"][codes(run).index("import-assumed")]["message"]


def test_an_unknown_column_lists_those_there_are(folder):
    assert "'case', 'time (ms)'" in refusal(folder, TABLE, "--column=speed", status=2)


def test_each_reading_of_a_table_is_a_run_of_its_own(folder):
    table = "old (ms),new (ms)\n4,2\n"
    ids = [imported(folder, table, "--column", name)["id"] for name in ["old", "new", "1"]]
    assert ids == ["r1", "r2", "r1"]


@pytest.mark.parametrize("form", ["csv", "json"])
def test_our_own_samples_read_back(folder, form):
    first = folder.json("import", FIXTURES / "timings/samples.csv")
    assert times(first) == {"=total": [1000, 3000]}
    assert [sample["timed_out"] for sample in first["cases"][0]["samples"]] == [False, False, True]
    again = imported(folder, folder.bb("show", "r1", "--format", form).stdout, "-b", "again")
    assert again["id"] == "r2"
    assert again["cases"] == first["cases"]


@pytest.mark.parametrize(
    "heading, cell, seconds",
    [
        ("time (h:mm)", "1:30", 5400),
        ("time (HH:MM)", "01:30", 5400),
        ("time (hours)", "1:30", 5400),
        ("time (hours)", "0:01:30", 90),
        ("time (min)", "1:30", 90),
        ("elapsed (h:mm:ss or m:ss)", "1:30", 90),
    ],
)
def test_the_heading_says_what_a_clock_of_two_fields_counts(folder, heading, cell, seconds):
    assert times(imported(folder, f"{heading}\n{cell}\n")) == {"default": [seconds * 1e9]}


def test_memory_in_kb_is_counted_as_the_kernel_does(folder):
    (case,) = imported(folder, "seconds,max_rss_kb\n1,2000\n")["cases"]
    assert case["max_rss_bytes"]["median"] == 2000 * 1024


@pytest.mark.parametrize(
    "encode, name",
    [
        (lambda text: text.encode().replace(b"?", b"\x80\x81"), "é😀€\ufffd"),
        (lambda text: text.replace("?", "\ud800").encode("utf-16", "surrogatepass"), "é😀\ufffd"),
    ],
    ids=["utf-8 and windows-1252", "utf-16"],
)
def test_characters_survive_across_chunks_and_bad_ones_are_replaced(folder, encode, name):
    folder.write("long", encode("case,ns\r\n" + "é😀?,1\r\n" * 120_000))
    folder.bb("import", "long")
    assert folder.sql("SELECT name, count(*) FROM cases, samples GROUP BY 1") == [(name, 120_000)]
