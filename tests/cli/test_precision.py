"""--threshold and --precision, the advice on an open result, and how figures read."""
import json
import re
import shlex
import shutil

import pytest

from harness import codes
from staged import STEADY, Stage, scaled

MS = 1e6
# Around 1, and wide: no count of rounds that fits in a minute could settle it.
WIDE = [0.8, 1.25, 0.9, 1.12, 0.85, 1.2, 0.95, 1.06, 1, 1.02]


def text_of(project, *words, **options):
    return " ".join(project.bb(*words, **options).stdout.split())


def figure(project, name, values, *options, **more):
    """Compares a figure that is `values[0]` in HEAD and `values[1]` now, and exact."""
    project.write("figure", f"size {values[0]}\n")
    project.commit("Before")
    project.write("figure", f"size {values[1]}\n")
    judging = ["--metric", "bytes=size ([0-9]+)", "--judge", "bytes", "--no-output-check"]
    words = [name, "--against", "HEAD", *judging, *options, "--", "cat", "figure"]
    return project.json("run", *words, **more)["comparison"]


def test_a_threshold_is_remembered_saved_and_kept_with_its_session(repo):
    fine = figure(repo, "b", (1010, 1000), "--threshold", "0.5%")
    assert (fine["threshold"], fine["verdict"]) == (0.005, "better")
    assert repo.json("run", "--against", "HEAD")["comparison"]["threshold"] == 0.005
    repo.bb("save")
    assert json.loads(repo.read("benchbook.json"))["benchmarks"]["b"]["threshold"] == "0.5%"
    usual = repo.json("run", "--against", "HEAD", "--threshold=")
    assert (usual["comparison"]["threshold"], usual["comparison"]["verdict"]) == (0.02, "same")
    assert "definition-changed" not in codes(repo.json("compare", "r2", usual["id"]))
    assert repo.json("show", "r2")["comparison"]["verdict"] == "better"
    assert repo.json("run", "--at", "r2", "--against", "r1")["comparison"]["threshold"] == 0.005

    repo.bb("export", "-o", repo.home / "all.json")
    elsewhere = {"env": {"BENCHBOOK_NOTEBOOK": str(repo.home / "other.db")}}
    repo.bb("import", repo.home / "all.json", **elsewhere)
    assert repo.json("compare", "r1", "r2", **elsewhere)["threshold"] == 0.005


@pytest.mark.parametrize(
    "expect, options, threshold, verdict",
    [("1%", [], 0.005, "better"), ("1%", ["--threshold", "5%"], 0.05, "same")],
)
def test_a_gain_of_one_percent_can_be_confirmed(repo, expect, options, threshold, verdict):
    repo.write("figure", "size 10100\n")
    judging = ["--metric", "bytes=size ([0-9]+)", "--judge", "bytes", "--no-output-check"]
    repo.bb("run", *judging, *options, "--", "cat", "figure")
    repo.bb("hypothesis", "Smaller", "--expect", expect)
    repo.write("figure", "size 9999\n")
    found = repo.json("run")["comparison"]
    assert (found["threshold"], found["verdict"]) == (threshold, verdict)
    assert found["outcome"] == repo.json("show", "e1")["outcome"] == "confirmed"
    repo.bb("conclude", "--keep")
    assert repo.json("report")["verdict"] == verdict


def test_versus_and_check_take_a_threshold(repo):
    found = repo.json("versus", "-n", 6, "--threshold", "7%", "true", "true")
    assert found["comparisons"][0]["threshold"] == 0.07
    figure(repo, "b", (1000, 1010))
    verdicts = [
        repo.json("check", "b", *options)["cases"][0]["verdict"]
        for options in ([], ["--threshold", "0.5%"], ["--against", "HEAD", "--threshold", "0.5%"])
    ]
    assert verdicts == ["same", "worse", "worse"]


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--threshold", "0"], "above 0%"),
        (["--threshold", "0.02"], "a fraction or a percentage"),
        (["--threshold", "fine"], "a percentage"),
        (["--precision", "200%"], "at most 100%"),
        (["--precision", "1%", "-n", 10], "give one of them"),
    ],
)
def test_a_bad_threshold_or_precision_is_refused(folder, options, cause):
    assert cause in folder.bb("run", *options, "--", "true", status=2).stderr
    assert cause in folder.bb("versus", *options, "true", "true", status=2).stderr


def test_precision_outlasts_a_clear_verdict(repo):
    # Twice as good, give or take a tenth: 10 rounds settle that, but not to within 4%.
    count = "read base < base; echo >> ~/$base; n=$(wc -l < ~/$base)"
    repo.script("w", count + "; echo size $(( base + (base < 100) * 5 * (n * 7 % 5) ))")
    repo.write("base", "200\n")
    repo.commit("Before")
    repo.write("base", "90\n")
    judging = ["--metric", "bytes=size ([0-9]+)", "--judge", "bytes", "--no-output-check"]
    usual = repo.json("run", "--against", "HEAD", *judging, "--", "./w")["comparison"]
    assert (usual["rounds"], usual["verdict"]) == (10, "better")
    fine = repo.json("run", "--against", "HEAD", "--precision", "4%", "--budget", "2m")[
        "comparison"
    ]
    assert fine["rounds"] > 10 and fine["alpha"] == 0.05 / 16
    assert fine["speedup"] / 1.04 <= fine["low"] and fine["high"] <= fine["speedup"] * 1.04
    short = repo.bb("run", "--against", "HEAD", "--precision", "0.01%", "--budget", "1ms")
    assert re.search(r"precision of .*0.01% would take about --budget\s+\d+m", short.stderr, re.S)


def open_result(project, ms, user=1, kernel=0, switches=1, speedup=1.01, spread=1, **columns):
    """Ten rounds of a command that takes `ms`, with these shares of it on a CPU."""
    Stage(project).pair(
        [ms * MS * speedup * noise**spread for noise in WIDE],
        [ms * MS] * 10,
        experiment_id=None,
        **columns,
    )
    project.sql(
        "UPDATE samples SET user_ns = wall_ns * ?, sys_ns = wall_ns * ?,"
        " voluntary_switches = ?, involuntary_switches = 0",
        user,
        kernel,
        switches,
    )


def advice(project, valgrind=True):
    tools = project.home / "bin"
    tools.mkdir(exist_ok=True)
    if valgrind:
        (tools / "valgrind").symlink_to(shutil.which("valgrind"))
    return text_of(project, "compare", env={"PATH": str(tools)})


def test_the_rounds_come_with_their_time(folder):
    open_result(folder, 10, speedup=1.05)
    rounds = folder.json("compare")["rounds_needed"]
    seconds = round(rounds * (10.6 + 10) / 1000)
    assert seconds < 20
    assert f"About {rounds} rounds ({seconds} seconds) would settle it" in advice(folder)


@pytest.mark.parametrize(
    "how, valgrind, advised",
    [
        ({"ms": 200, "spread": 2}, True, {"--time-slice", "--judge instructions"}),
        ({"ms": 200}, False, {"--time-slice"}),
        ({"ms": 15}, True, {"--judge instructions"}),
        ({"ms": 200, "user": 1.9}, True, {"--time-slice"}),
        ({"ms": 200, "user": 0.5, "kernel": 0.5}, True, {"--time-slice"}),
        ({"ms": 200, "user": 0.1, "switches": 9}, True, set()),
        ({"ms": 200, "definition": "command=./words harness=go"}, True, set()),
        ({"ms": 200, "definition": "command=./words server=./serve"}, True, set()),
    ],
)
def test_the_method_advised_suits_the_command(folder, how, valgrind, advised):
    open_result(folder, **how)
    assert set(re.findall("--time-slice|--judge instructions", advice(folder, valgrind))) == advised


def test_counts_are_advised_where_the_hardware_showed_that_they_repeat(folder):
    open_result(folder, 15)
    folder.sql("UPDATE samples SET instructions = wall_ns")
    assert "--judge instructions" not in advice(folder, valgrind=False)
    folder.sql("UPDATE samples SET instructions = 1000000 + run_id * round")
    assert "--judge instructions" in advice(folder, valgrind=False)


def test_hours_of_rounds_are_not_advised(folder):
    open_result(folder, 5000, user=0.01, switches=9)
    text = advice(folder)
    assert re.search(r"no way to settle it: they would take about \d+ hours", text)
    assert " -n " not in text


def test_a_gate_says_what_would_settle_an_undecided_case(folder):
    Stage(folder).pair([84, 100, 100, 100, 100, 119], [100] * 6, experiment_id=None)
    # 2 × 6 × (ln (119 / 84) / 2 / ln 1.05)² is 153.
    assert "200 rounds (1 second) would settle it: measure again with -n 200" in text_of(
        folder, "check"
    )


def test_the_command_advised_works_when_pasted(repo):
    repo.write("words", "1")
    repo.commit("Before")
    repo.write("words", "2")
    repo.bb(
        "run", "my words", "-n", 2, "--no-output-check", "--against", "HEAD", "--", "cat", "words"
    )
    command = re.search(r"^  benchbook (run .*)$", repo.bb("compare").stdout, re.M)[1]
    found = repo.json(*shlex.split(command))["comparison"]
    assert found["controlled"] and found["rounds"] == 6 and found["low"]


def test_another_tools_results_are_never_told_to_take_more_rounds(folder):
    for name, middle in (("old", 101), ("new", 100)):
        folder.write(f"{name}.csv", f"ms\n90\n{middle}\n110\n")
        folder.bb("import", f"{name}.csv", "-b", "b")
    folder.bb("goal", "100ms")
    for page in (["compare"], ["compare", "old.csv", "new.csv"], ["goal"], ["report"]):
        assert not re.search(r"[ (]-n\b", folder.bb(*page).stdout)


@pytest.mark.parametrize(
    "page, speedup, tool, lines",
    [
        ("compare", 1.05, "gcc", 1),
        ("compare", 3, "gcc", 0),
        ("compare", 1.05, "python", 0),
        ("check", 0.9, "gcc", 1),
        ("check", 0.97, "gcc", 0),
        ("check", 0.3, "gcc", 0),
    ],
)
def test_a_small_change_in_native_code_names_layouts(folder, page, speedup, tool, lines):
    run = Stage(folder).pair(scaled(speedup), STEADY, definition="command=./words build=make")
    folder.sql("UPDATE samples SET user_ns = wall_ns, sys_ns = 0")
    folder.sql("INSERT INTO tools (run_id, position, name) VALUES (?, 0, ?)", run, tool)
    assert folder.bb(page, status=None).stdout.count("--layouts") == lines


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_an_interval_that_holds_1_is_shown_in_one_direction(folder, format):
    Stage(folder).pair([54, 80, 80, 80, 80, 105], [100] * 6)
    for page in (["compare"], ["show", "r3"], ["show", "e1"], ["report"], ["check"]):
        text = folder.bb(*page, "--format", format).stdout
        assert "0.80×" in text and "0.54-1.05" in text, page
        assert not re.search(r"[\d×] slower", text), page


def test_a_change_under_a_percent_is_not_rounded_away(folder):
    Stage(folder, "--expect", "0.5%").pair([1003, 1004, 1004, 1004, 1004, 1007], [1000] * 6)
    assert "predicted 1.005×, measured 1.004× (1.003-1.007)" in text_of(folder, "compare")


def test_a_page_has_one_overall_figure(folder):
    # Each case gains in other rounds, so that the mean of their speedups is not the overall one.
    gains = {name: [400 if n % 4 == k else 100 for n in range(12)] for k, name in enumerate("abcd")}
    Stage(folder).pair(gains, dict.fromkeys(gains, [100] * 12))
    assert folder.json("compare")["means"]["geometric"] == 1
    assert re.findall(r"geometric\)? +(\S+×)", folder.bb("compare").stdout) == ["1.41×"] * 2


def test_medians_that_point_the_other_way_are_explained(folder):
    stage = Stage(folder)
    before = [100, 110, 120, 130, 140, 150, 160]
    stage.pair(before, [90, 99, 108, 150, 135, 135, 144])
    assert folder.json("compare")["speedup"] > 1
    assert "The two medians point the other way" in text_of(folder, "compare")
    stage.pair(before, scaled(0.9, before))
    assert "medians" not in text_of(folder, "compare")


GROUPS = [100, 2, 101, 99, 102] * 4
SHIFT = STEADY + scaled(2)


@pytest.mark.parametrize(
    "times, said",
    [
        (GROUPS, "20% near 2.00 ns and the rest near 100 ns"),
        (GROUPS * 500, "two groups"),
        (SHIFT, "shift from about 1.00 µs to about 2.00 µs"),
        (STEADY * 2 + [9000], None),
        ([1000 + 137 * (n * 7 % 20) for n in range(20)], None),
    ],
)
def test_times_of_two_kinds_are_marked(folder, times, said):
    Stage(folder, before=times)
    warnings = folder.json("show", "r1")["warnings"]
    found = [said in warning["message"] for warning in warnings if warning["code"] == "two-modes"]
    assert found == ([True] if said else [])


def test_what_the_control_shares_is_not_marked(folder):
    stage = Stage(folder)
    stage.pair(scaled(1.1, SHIFT), SHIFT)
    assert "two-modes" not in codes(folder.json("compare"))
    stage.pair([110, 220] * 10, [100, 200] * 10)
    assert "two-modes" not in codes(folder.json("compare"))
    stage.pair(GROUPS, GROUPS)
    assert codes(folder.json("compare")).count("two-modes") == 2
    stage.pair(SHIFT, STEADY * 2)
    assert codes(folder.json("compare")).count("two-modes") == 1
