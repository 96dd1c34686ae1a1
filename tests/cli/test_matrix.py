"""`run --matrix`. The programs print their own cost, so that no verdict depends on the machine."""
import json
import os
import signal

import pytest

from harness import Project, codes, wait_until

COST = ["--metric", "cost=cost ([0-9]+)", "--judge", "cost"]
# The cost is the first argument and a little noise, which differs from round to round and by side.
PROGRAM = """echo "cost $(($1 + ($BENCHBOOK_ROUND * ($1 + 7)) % 11))"
echo "result ${2:-42}"
"""
BUILD = "printf '#!/bin/sh\\nexec sh cost.sh %s %s\\n' {n} > app && chmod +x app"


@pytest.fixture
def work(repo):
    repo.script("cost.sh", PROGRAM)
    repo.write(".gitignore", "app\n*.o\n")
    repo.commit("Add the program")
    return repo


def matrix(project, values, *words, command=("sh", "cost.sh", "{n}"), **options):
    return project.json(
        "run", "b", "--matrix", f"n={values}", *COST, *words, "--", *command, **options
    )


def built(project, values, *words, **options):
    return matrix(project, values, "--build", BUILD, *words, command=["./app"], **options)


def define(project, cost):
    return project.json("run", "b", "-n", 6, *COST, "--", "sh", "cost.sh", cost)


def paste(project, line, **options):
    """As a shell would take it, but with few samples."""
    quick = 'benchbook() { name=$2; shift 2; command benchbook run "$name" -n 8 "$@"; }'
    project.call("sh", "-c", f"{quick}\n{line}", **options)


def by_name(report):
    return {side["name"]: side for side in report["sides"]}


def remembered(project):
    return project.sql("SELECT definition FROM benchmarks WHERE name = 'b'")[0][0]


def saved_criteria(project):
    project.bb("save")
    saved = json.loads(project.read("benchbook.json"))["benchmarks"]["b"]
    return saved.get("judge"), saved.get("limit")


def test_the_best_side_is_measured_afresh_against_the_reference(work):
    report = built(work, "1000,2000,500,800")
    assert [side["name"] for side in report["sides"]] == ["n=500", "n=800", "n=1000", "n=2000"]
    assert [side["verdict"] for side in report["sides"]] == ["better", "better", None, "worse"]
    assert [side["speedup"] for side in report["sides"]] == pytest.approx([2, 1.25, 1, 0.5], 0.02)
    fresh = report["comparison"]
    assert report["best"] == "n=500" and fresh["controlled"] and fresh["verdict"] == "better"
    assert fresh["speedup"] == pytest.approx(2, 0.02)
    assert not {fresh["before"], fresh["after"]} & {side["run"] for side in report["sides"]}
    assert work.json("show", fresh["before"])["side"] == "n=1000"
    assert not (work.path / "app").exists() and work.git("status", "--porcelain") == ""


def test_every_combination_is_a_side_and_fills_build_command_and_environment(work, log):
    command = ["sh", "-c", f'echo "$(cat app) $0 $B" >> {log}', "{a}"]
    report = work.json(
        "run",
        "--matrix",
        "a=1..2",
        "--matrix",
        "b=x,y",
        "-n",
        1,
        "--env",
        "B={b}",
        "--build",
        "echo {a}$B > app",
        "--",
        *command,
    )
    assert set(log.read_text().splitlines()) == {"1x 1 x", "1y 1 y", "2x 2 x", "2y 2 y"}
    assert by_name(report)["a=1 b=x"]["run"] == "r1" and len(report["sides"]) == 4


def test_a_value_is_data_and_a_whole_word_becomes_its_words(work, log):
    values = "v=,-a -b,$(touch ran);'x'"
    build = f"printf '[%s]' start {{v}} \"{{v}}\" K={{v}} >> {log}; echo >> {log}"
    work.bb("run", "--matrix", values, "-n", 1, "--build", build, "--", "true")
    assert set(log.read_text().splitlines()) == {
        "[start][][K=]",
        "[start][-a][-b][-a -b][K=-a -b]",
        "[start][$(touch][ran);'x'][$(touch ran);'x'][K=$(touch ran);'x']",
    }


def test_losers_drop_out_while_the_others_go_on(work):
    sides = by_name(matrix(work, "1000,3000,500", "-n", 24))
    assert sides["n=500"]["rounds"] == sides["n=1000"]["rounds"] == 24
    assert sides["n=3000"]["rounds"] == 10 and sides["n=3000"]["remark"] == "dropped out"
    assert work.json("show", sides["n=3000"]["run"])["cases"][0]["n"] == 10


def test_a_side_that_leads_the_heats_and_loses_the_fresh_rounds_is_not_best(work, log):
    lucky = f"[ $1 = 999 ] && {{ echo >> {log}; [ $(wc -l < {log}) -le 9 ] && set 500; }}"
    work.script("cost.sh", f"{lucky}\n{PROGRAM}")
    report = matrix(work, "1000,999", "-n", 8)
    assert report["sides"][0]["name"] == "n=999" and report["sides"][0]["verdict"] == "better"
    assert report["comparison"]["verdict"] == "same"
    assert report["best"] is None and report["adopt"] is None


def test_the_reference_is_best_only_when_it_beats_every_side(work):
    clear = matrix(work, "1000,2000,3000")
    assert (clear["best"], clear["comparison"]) == ("n=1000", None)
    assert matrix(work, "1000,1000 42,3000")["best"] is None


def test_a_side_with_other_output_is_named_and_cannot_win(work):
    report = matrix(work, "1000,100 41,500")
    assert report["best"] == "n=500"
    assert report["sides"][-1]["name"] == "n=100 41"
    assert report["sides"][-1]["remark"] == "output differs"
    (warning,) = [each for each in report["warnings"] if each["code"] == "output-changed"]
    assert "n=100 41 cannot win" in warning["message"]
    assert matrix(work, "1000,100 41,500", "--no-output-check")["best"] == "n=100 41"
    unchecked = " ".join(work.bb("show").stdout.split())
    assert "in fresh rounds. Its output was not checked." in unchecked


def test_a_side_beyond_a_limit_cannot_win(work):
    limit = ["--metric", "bulk=result ([0-9]+)", "--limit", "bulk=10%"]
    report = matrix(work, "1000,100 90,500", *limit)
    assert report["best"] == "n=500" and by_name(report)["n=100 90"]["remark"] == "beyond a limit"


@pytest.mark.parametrize("values", ["7,1000,500", "1000,7,500", "1000,500,7"])
def test_a_side_that_does_not_build_is_reported_and_the_others_go_on(work, values):
    build = f"[ {{n}} != 7 ] || {{ echo no such flag; exit 1; }}; {BUILD}"
    report = matrix(work, values, "--build", build, command=["./app"])
    assert report["best"] == "n=500" and "side-failed" in codes(report)
    assert report["comparison"]["speedup"] == pytest.approx(2, 0.02)
    broken = report["sides"][-1]
    assert (broken["name"], broken["speedup"], broken["verdict"]) == ("n=7", None, None)
    assert "no such flag" in broken["failure"]
    assert work.json("show", broken["run"])["status"] == "failed"


@pytest.mark.parametrize(
    "words",
    [
        ["--prepare", "[ {n} != 7 ]"],
        ["--verify", "[ {n} != 7 ]"],
        ["--prepare", "[ {n} != 7 -o $BENCHBOOK_ROUND != 3 ]"],
    ],
)
def test_so_is_one_that_fails_when_it_runs(work, words):
    report = matrix(work, "1000,7,500", *words)
    assert report["best"] == "n=500" and by_name(report)["n=7"]["remark"] == "failed"


def test_with_no_side_left_it_fails_and_stores_nothing(work):
    done = work.bb(
        "run", "--matrix", "n=1,2", "--build", "echo broken {n}; false", "--", "true", status=3
    )
    assert "no side could be measured" in done.stderr and "broken" in done.stderr
    done = work.bb("run", "--matrix", "n=1,2", "--", "false", "{n}", status=3)
    assert "no side could be measured" in done.stderr
    assert work.sql("SELECT count(*) FROM runs") == [(0,)]


@pytest.mark.parametrize("values", ["1000,500", "1000,500,bad"])
def test_what_the_work_tree_has_built_reaches_no_side(work, values):
    work.write(
        "Makefile",
        "app: n.o\n\tprintf '#!/bin/sh\\nexec sh cost.sh %s\\n' `cat n.o` > app"
        "\n\tchmod +x app\nn.o: README\n\ttest $(N) != bad\n\techo $(N) > n.o\n",
    )
    work.commit("Add a Makefile")
    work.call("make", "N=9000")
    report = matrix(work, values, "--build", "make N={n}", command=["./app"])
    assert report["best"] == "n=500" and report["comparison"]["speedup"] == pytest.approx(2, 0.02)
    assert work.read("n.o") == "9000\n"


@pytest.mark.parametrize("values", ["1000,500", "1000,500,bad"])
def test_nor_does_a_part_that_the_build_makes_only_where_it_is_missing(work, values):
    work.write("n.c", "int n = N;\n")
    work.write(
        "main.c",
        "#include <stdio.h>\nextern int n;\n"
        'int main(void) { return printf("cost %d\\n", n) < 0; }\n',
    )
    work.commit("Add C")
    work.call("cc", "-c", "-DN=9000", "n.c")
    build = "test {n} != bad && { [ -f n.o ] || cc -c -DN={n} n.c; } && cc -o app main.c n.o"
    report = matrix(work, values, "--build", build, command=["./app"])
    assert report["best"] == "n=500" and report["comparison"]["speedup"] == pytest.approx(2)


def test_nor_do_settings_that_it_has_cached_while_its_data_does(work):
    work.write(".gitignore", "app\ncache\ndata\n")
    work.write("cache", "9000")
    work.write("data", "42")
    cached = BUILD.replace("{n}", "$(cat cache data)")
    build = f"test -f data && {{ [ -f cache ] || echo {{n}} > cache; }} && {cached}"
    report = matrix(work, "1000,500", "--build", build, command=["./app"])
    assert report["best"] == "n=500" and report["comparison"]["speedup"] == pytest.approx(2, 0.02)


def test_a_secret_among_the_values_does_not_leave_the_clone(work):
    secret = "hunter2hunter2"
    work.bb(
        "run",
        "-n",
        1,
        "--matrix",
        f"t={secret},other-value",
        "--env",
        "API_TOKEN={t}",
        "--",
        "true",
    )
    for command in ("export", "report"):
        assert secret not in work.bb(command, "--json").stdout


def test_a_build_that_ignores_the_value_is_pointed_out(work):
    report = matrix(
        work, "1,2", "--build", ": {n}; " + BUILD.replace("{n}", "1000"), command=["./app"]
    )
    assert report["sides"][1]["remark"] == "same executable as r1" and report["best"] is None


@pytest.mark.parametrize("start", [".", "sub dir"])
def test_the_last_line_adopts_the_winner_as_it_stands(work, start):
    work.write("sub dir/file", "")
    work.bb("run", "my b", "-n", 1, *COST, "--build", BUILD.replace("{n}", "1000"), "--", "./app")
    text = work.bb(
        "run", "--matrix", "n=1000,500 42", "--build", BUILD, cwd=start, env={"COLUMNS": "40"}
    ).stdout
    assert work.json("run", "-n", 1)["counters"][0]["value"] >= 1000
    paste(work, text.splitlines()[-1], cwd=start)
    assert 500 <= work.json("run", "-n", 1)["counters"][0]["value"] <= 510
    assert work.json("show", "r2")["matrix"]["adopt"] is None


def test_adopting_takes_the_criteria_of_the_matrix_but_not_those_of_a_hypothesis(work):
    work.bb("run", "b", "-n", 1, "--limit", "rss=900%", "--", "sh", "cost.sh", 1000)
    bulk = ["--metric", "bulk=result ([0-9]+)", "--limit", "bulk=10%"]
    paste(work, matrix(work, "1000,500", "-n", 8, *bulk)["adopt"])
    adopted = saved_criteria(work)
    assert adopted == ("cost", ["bulk=10%"])

    work.bb("hypothesis", "Less again", "--limit", "rss=800%")
    line = work.json("run", "--matrix", "n=500,200", "-n", 8, "--", "sh cost.sh {n}")["adopt"]
    assert line in work.bb("conclude", "--keep").stdout
    paste(work, line)
    assert "200" in remembered(work) and saved_criteria(work) == adopted

    paste(work, matrix(work, "200,50", "-n", 8, "--limit=")["adopt"])
    assert saved_criteria(work) == ("cost", None)


def test_a_new_benchmark_is_defined_by_its_reference(work):
    matrix(work, "1000,500")
    assert remembered(work).count("1000") == 1 and "{n}" not in remembered(work)
    assert work.json("report")["matrices"][0]["best"] == "n=500"


def test_a_command_with_a_placeholder_means_the_benchmark_that_is_one_of_its_sides(work):
    define(work, 500)
    assert work.json("run", "--matrix", "n=900,500", "--", "sh cost.sh {n}")["benchmark"] == "b"
    assert "r2 is part of a matrix" in work.bb("baseline", "r2", status=2).stderr


def test_so_it_does_where_only_benchbook_json_has_that_benchmark(work):
    work.write("benchbook.json", '{"benchmarks": {"b": {"command": ["sh", "cost.sh", "500"]}}}')
    report = work.json("run", "--matrix", "n=500,900", *COST, "-n", 8, "--", "sh cost.sh {n}")
    assert report["benchmark"] == "b"


@pytest.mark.parametrize("against", [[], ["--against", "HEAD"]])
def test_no_side_becomes_the_before_or_the_now(work, against):
    first = define(work, 1000)["id"]
    definition = remembered(work)
    assert matrix(work, "3000,500,2000", *against)["best"] == "n=500"
    assert remembered(work) == definition
    report = work.json("report")
    assert report["baseline"] == report["current"] == first
    assert work.json("hypothesis", "Next")["before"] == first
    assert work.json("hypothesis", "Next", "--before", "HEAD")["before"] == first


def test_it_tests_a_hypothesis_against_its_before_and_not_the_reference(work):
    first = define(work, 1000)["id"]
    work.bb("hypothesis", "Less is cheaper", "--expect", "1.5x")
    report = matrix(work, "4000,500,800")
    fresh = report["comparison"]
    assert (report["experiment"], report["best"], fresh["outcome"]) == ("e1", "n=500", "confirmed")
    assert fresh["speedup"] == pytest.approx(2, 0.02)
    assert report["advice"] == "keep"
    shown = work.json("show", "e1")
    assert shown["runs"] == [fresh["after"]] and shown["matrix"]["sides"] == report["sides"]
    assert work.json("report")["current"] == first
    assert report["adopt"] in work.bb("conclude", "--keep").stdout
    paste(work, report["adopt"])
    after = work.json("report")
    assert after["speedup"] == pytest.approx(2, 0.02)
    assert after["matrices"][0]["fresh"] == fresh["after"]


def test_a_hypothesis_is_refuted_where_no_side_beats_its_before(work):
    first = define(work, 1000)["id"]
    work.bb("hypothesis", "Something else is cheaper")
    report = matrix(work, "1000,3000,2000")
    assert (report["best"], report["comparison"]["outcome"]) == ("n=1000", "refuted")
    assert report["advice"] == "discard"
    assert report["comparison"]["speedup"] == pytest.approx(0.5, 0.02) and report["adopt"] is None
    assert work.json("report")["current"] == first
    definition = remembered(work)
    work.bb("conclude", "--discard", "--revert")
    assert remembered(work) == definition
    assert work.json("hypothesis", "Next")["before"] in (first, report["comparison"]["before"])


def test_a_hypothesis_with_no_before_gets_the_reference(work):
    work.bb("hypothesis", "Less is cheaper")
    fresh = matrix(work, "1000,500")["comparison"]
    assert fresh["outcome"] == "confirmed" and work.json("show", "e1")["before"] == fresh["before"]
    work.bb("conclude", "--keep")
    report = work.json("report")
    assert (report["baseline"], report["current"]) == (fresh["before"], fresh["after"])


def test_the_sides_can_be_of_old_code(work):
    work.script("cost.sh", "exit 1")
    assert matrix(work, "1000,500", "--at", "HEAD")["best"] == "n=500"


def test_outside_git_only_the_build_cannot_vary(folder):
    folder.script("cost.sh", PROGRAM)
    assert matrix(folder, "1000,500")["best"] == "n=500"
    done = folder.bb("run", "--matrix", "n=1,2", "--build", BUILD, "--", "./app", status=2)
    assert "git init" in done.stderr


def test_it_is_in_show_log_and_report_also_after_a_merge(work, tmp_path):
    report = matrix(work, "1000,500,<b>|x")
    work.bb("export", "-o", tmp_path / "export.jsonl")
    other = Project(tmp_path / "other", tmp_path / "other home")
    other.bb("import", tmp_path / "export.jsonl")
    for project in (work, other):
        for ref in ("r1", "r3", report["comparison"]["before"], "last"):
            shown = project.json("show", ref)["matrix"]
            assert (shown["sides"], shown["best"]) == (report["sides"], "n=500")
    assert "n=500" in work.bb("log", "--all").stdout
    assert "Best: n=500" in work.bb("report").stdout
    html = work.bb("report", "--format", "html").stdout
    assert "n=&lt;b&gt;|x" in html and "n=<b>" not in html


def test_64_sides_are_measured_and_the_report_shows_the_best_of_them(work):
    report = work.json(
        "run",
        "-w",
        0,
        "--matrix",
        "n=1..64",
        "--metric",
        "n:higher=([0-9]+)",
        "--judge",
        "n",
        "--",
        "echo",
        "{n}",
    )
    assert [side["speedup"] for side in report["sides"]] == pytest.approx(range(64, 0, -1))
    assert report["best"] == "n=64" and len(work.json("report")["matrices"][0]["sides"]) == 64
    text = work.bb("report").stdout
    assert "n=53 " in text and "n=52 " not in text and "n=1 " in text


def test_sides_are_apart_where_they_cannot_be_mounted(work):
    report = built(work, "1000,500", env={"BENCHBOOK_NAMESPACE": "off"})
    assert report["best"] == "n=500" and report["comparison"]["speedup"] == pytest.approx(2, 0.02)


def test_the_sides_of_a_harness_drop_out_and_one_that_lacks_a_case_cannot_win(work):
    work.script(
        "suite.sh",
        "for name in A $2; do\n"
        'echo "Benchmark$name 100 $(($1 + $BENCHBOOK_ROUND % 7)) ns/op"; done',
    )
    report = work.json(
        "run",
        "--matrix",
        "n=1000 B,500 B,2000 B,100 C",
        "--harness",
        "go",
        "-n",
        14,
        "--",
        "./suite.sh",
        "{n}",
    )
    remarks = {name: side["remark"] for name, side in by_name(report).items()}
    assert remarks == {
        "n=500 B": None,
        "n=1000 B": None,
        "n=2000 B": "dropped out",
        "n=100 C": "lacks figures",
    }
    assert report["best"] == "n=500 B"


def test_an_interrupted_matrix_keeps_its_samples_and_names_no_winner(work, log):
    stall = f"[ $BENCHBOOK_ROUND != 4 ] || {{ touch {log}; sleep 100; }}"
    running = work.start(
        "run", "--matrix", "n=1000,500", *COST, "--prepare", stall, "--", "sh", "cost.sh", "{n}"
    )
    wait_until(log.exists)
    os.kill(running.pid, signal.SIGINT)
    assert "No winner" in running.communicate(timeout=60)[0]
    shown = work.json("show")
    assert shown["status"] == "interrupted" and shown["cases"][0]["n"] == 3
    assert shown["matrix"]["best"] is None


@pytest.mark.parametrize(
    "words, message",
    [
        (["--matrix", "n=1..65"], "65 sides, more than the limit of 64"),
        (["--matrix", "n=1..9", "--matrix", "m=1..8"], "72 sides"),
        (["--matrix", "n=1..999999999"], "more than the limit"),
        (["--matrix", "n=1"], "one side"),
        (["--matrix", "n"], "--matrix n: it needs a name"),
        (["--matrix", "n=1,1"], "given twice"),
        (["--matrix", "n=1,2", "--matrix", "n=3,4"], "given twice"),
        (["--matrix", "m=1,2"], "nothing uses {m}"),
        (["--matrix", "n=1,2", "--param", "n=3"], "filled already"),
        (["--matrix", "n=1,2", "--stdin", "{n}.txt"], "the same for every side"),
        (["--matrix", "n=1,2", "--no-control"], "--no-control"),
        (["--matrix", "n=1,2", "--all"], "--all"),
        (["--matrix", "n=1,2", "--against", "nowhere"], "nowhere"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(work, log, words, message):
    done = work.bb("run", *words, "--build", f"touch {log}", "--", "echo", "{n}", status=2)
    assert message in done.stderr and not log.exists()
