import csv
import io
import json
import math
import statistics

import pytest
from pytest import approx

from harness import FIXTURES, codes
from staged import STEADY, Stage, scaled


def fixture_rows(name):
    def numbers(field):
        return [None if word == "nan" else float(word) for word in field.split()]

    for line in (FIXTURES / "statistics" / name).read_text().splitlines():
        fields = line.split(";")
        yield *map(numbers, fields[:4]), *fields[4:]


def figures(report, *more):
    return [report[key] for key in ("speedup", "low", "high", *more)]


def go_file(project, name, **cases):
    lines = (f"Benchmark{case} 1 {time} ns/op\n" for case, times in cases.items() for time in times)
    return project.write(name, "".join(lines)).name


def compare_files(project, before, after, *options):
    files = go_file(project, "old.txt", **before), go_file(project, "new.txt", **after)
    return project.json("compare", *files, *options)


def test_controlled_comparisons_equal_the_naive_method(folder):
    stage = Stage(folder)
    for before, after, (alpha, _), expected, verdict, _ in list(fixture_rows("paired.txt"))[::3]:
        run = stage.pair(before, after, alpha, experiment_id=None)
        report = folder.json("compare")
        assert figures(report) == approx(expected, rel=1e-12)
        assert (report["before"], report["after"]) == (f"r{run - 1}", f"r{run}")
        assert report["controlled"] and report["verdict"] == verdict
        assert report["cases"][0]["p"] is None
        assert report["cases"][0]["before_ns"] == statistics.median(before)


def test_comparisons_of_runs_measured_apart_equal_the_naive_method(folder):
    stage = Stage(folder)
    for before, after, (drift,), expected, verdict in list(fixture_rows("unpaired.txt"))[::3]:
        runs = f"r{stage.run(before)}", f"r{stage.run(after)}"
        report = folder.json("compare", *runs, "--drift", f"{round(100 * drift - 100)}%")
        assert figures(report["cases"][0], "p") == approx(expected, rel=1e-9)
        assert not report["controlled"] and report["verdict"] == verdict


def test_two_files_are_compared_without_a_notebook_and_no_sample_is_dropped(folder):
    report = compare_files(folder, {"A": [115, 114, 115, 115, 115]}, {"A": [78.8] * 5})
    assert round(report["speedup"], 3) == 1.459
    assert round(report["cases"][0]["p"], 3) == 0.008
    assert report["verdict"] == "looks-faster" and report["before"] is None
    text = folder.bb("compare", "old.txt", "new.txt").stdout
    assert "drifted by 2.00×" in text and "benchbook versus" in text
    assert not folder.notebook.parent.exists()


def test_a_case_that_one_side_lacks_is_named_and_counts_for_nothing(folder):
    report = compare_files(folder, {"A": [100] * 5, "Bee": [10000] * 5}, {"A": [100] * 5})
    assert report["speedup"] == 1 and set(report["means"].values()) == {1}
    assert codes(report) == ["cases-differ"] and "Bee" in report["warnings"][0]["message"]


def test_files_with_no_case_in_common_are_refused_with_the_names(folder):
    files = go_file(folder, "old.txt", Ant=STEADY), go_file(folder, "new.txt", Bee=STEADY)
    errors = folder.bb("compare", *files, status=2).stderr
    assert "Ant" in errors and "Bee" in errors


def test_two_hyperfine_files_of_one_command_each_are_compared(folder):
    for name, seconds in ("old", 0.9), ("new", 0.3):
        result = {"command": f"./{name}", "mean": seconds, "times": [seconds] * 5}
        folder.write(f"{name}.json", json.dumps({"results": [result]}))
    report = folder.json("compare", "old.json", "new.json")
    assert report["speedup"] == approx(3) and codes(report) == ["cases-differ"]


def test_skipped_and_zero_time_cases_are_named_and_left_out_of_the_means(folder):
    stage = Stage(folder, before={"real": scaled(4), "zero": STEADY, "skipped": STEADY})
    stage.run({"real": STEADY, "zero": [0] * 10, "skipped": []})
    folder.sql("UPDATE cases SET skipped = 'no GPU' WHERE run_id = 2 AND name = 'skipped'")
    report = folder.json("compare")
    assert report["speedup"] == 4 and set(report["means"].values()) == {4}
    assert [case["verdict"] for case in report["cases"]] == ["faster", None, None]
    message = report["warnings"][0]["message"]
    assert "zero (" in message and "skipped (" in message
    text = folder.bb("compare").stdout.lower()
    assert "nan" not in text and "inf" not in text


def test_failed_executions_are_counted_aloud_and_form_no_pair(folder):
    Stage(folder).pair(scaled(2), STEADY)
    folder.sql("UPDATE samples SET failed = 1, wall_ns = 1 WHERE run_id = 3 AND round < 4")
    assert figures(folder.json("compare"), "rounds") == approx([2, 2, 2, 7])
    assert "0 before, 3 after" in folder.bb("compare").stdout


def test_a_summary_without_samples_gives_the_ratio_alone(folder):
    Stage(folder, before=[300] * 10).run([])
    folder.sql("UPDATE cases SET summary_only = 1, reported_mean_ns = 100 WHERE run_id = 2")
    report = folder.json("compare")
    assert figures(report, "verdict") == [3, None, None, "inconclusive"]


def test_several_cases_measured_apart_give_geometric_means_of_the_ends(folder):
    before = {"A": [180, 200, 200, 220], "B": [800] * 4}
    report = compare_files(folder, before, {"A": [100] * 4, "B": [100] * 4})
    assert figures(report) == approx([4, math.sqrt(1.8 * 8), math.sqrt(2.2 * 8)])
    assert report["means"] == approx({"geometric": 4, "harmonic": 3.2, "total_time": 5})
    assert [case["verdict"] for case in report["cases"]] == ["looks-faster", "faster"]
    rows = list(
        csv.reader(
            io.StringIO(folder.bb("compare", "old.txt", "new.txt", "--format", "csv").stdout)
        )
    )
    assert rows[0][:4] == ["name", "before_ns", "after_ns", "speedup"]
    assert [row[1:4] for row in rows[1:]] == [["200", "100", "2"], ["800", "100", "8"]]


def test_a_case_whose_input_changed_has_no_verdict(folder):
    folder.write("kept.txt", "one")
    folder.write("edited.txt", "two")
    folder.bb(
        "run", "-n", 4, "--input", "kept.txt", "--input", "edited.txt", "--", "cat", "{input}"
    )
    folder.write("edited.txt", "three")
    folder.bb("run", "-n", 4)
    report = folder.json("compare")
    kept, edited = report["cases"]
    assert "input-changed" in codes(report)
    assert edited["verdict"] is None and kept["verdict"] is not None
    assert report["speedup"] == kept["speedup"]


def test_a_changed_definition_or_machine_warns_and_keeps_the_verdict(folder):
    stage = Stage(folder)
    stage.run(scaled(9), cpu="Old")
    stage.run(STEADY, cpu="New", definition="command=./words env=FAST=1")
    report = folder.json("compare")
    assert codes(report) == ["definition-changed", "machine-changed"]
    assert (report["before"], report["verdict"]) == ("r2", "faster")


def test_widely_spread_times_are_called_noisy(folder):
    Stage(folder).run([1000, 1900, 1300, 1600, 1100, 2000, 1400, 1700, 1200, 1500])
    assert codes(folder.json("compare")) == ["noisy"]


def test_the_drift_allowance_is_learned_from_repeats_a_minute_apart(folder):
    stage = Stage(folder, before=scaled(1.50))
    stage.run(scaled(1.53), tree="old", minute=5)
    stage.run(scaled(1.90), tree="old", minute=7, cpu="Another", definition="command=other")
    stage.run(scaled(1.50), tree="old", minute=0)
    after = f"r{stage.run(STEADY, minute=20)}"
    report = folder.json("compare", "r1", after)
    assert (report["drift"], report["verdict"]) == (
        {"factor": 2, "source": "default"},
        "looks-faster",
    )
    assert f"--at {after} --against r1" in folder.bb("compare", "r1", after).stdout

    stage.run(scaled(1.48), tree="old", minute=10)
    report = folder.json("compare", "r1", after)
    spread = statistics.stdev(map(math.log, [1.50, 1.53, 1.48]))
    assert report["drift"]["factor"] == approx(math.exp(4.30265273 * spread * 2**0.5) * 1.05)
    assert (report["drift"]["source"], report["verdict"]) == ("learned", "faster")
    assert folder.json("compare", "r1", after, "--drift", "60%")["verdict"] == "looks-faster"


@pytest.mark.parametrize(
    "speedup, outcome", [(2.5, "confirmed"), (1.5, "partial"), (1, "refuted"), (0.5, "refuted")]
)
def test_a_prediction_is_judged_against_the_control(folder, speedup, outcome):
    Stage(folder, "--expect", "2x").pair(scaled(speedup), STEADY[::-1])
    assert folder.json("compare", "e1")["outcome"] == outcome
    assert folder.json("show", "e1")["outcome"] == outcome
    assert folder.json("show", "r3")["comparison"]["outcome"] == outcome
    assert f"e1 {outcome}: predicted 2.00×" in folder.bb("compare").stdout


def test_a_gain_that_drift_could_explain_confirms_nothing(folder):
    Stage(folder, "--expect", "1.5x", before=scaled(1.6)).run(STEADY, experiment_id=1)
    assert folder.json("compare")["outcome"] == "inconclusive"
    assert folder.json("compare", "--drift", "2%")["outcome"] == "confirmed"


@pytest.mark.parametrize("speedups, forgotten", [((1, 2), "r3"), ((2, 1), "r5")])
def test_attempts_that_conflict_settle_nothing_even_if_one_is_forgotten(
    folder, speedups, forgotten
):
    stage = Stage(folder)
    for attempt, speedup in enumerate(speedups, 1):
        stage.pair(scaled(speedup), STEADY, alpha=0.05 / attempt, attempt=attempt)
    assert "attempt 2" in folder.bb("compare").stdout
    folder.bb("forget", forgotten)
    experiment = folder.json("show", "e1")
    assert experiment["outcome"] == "inconclusive"
    assert {run["outcome"] for run in experiment["attempts"]} == {"refuted", "confirmed"}


def test_new_code_is_judged_afresh(folder):
    stage = Stage(folder)
    stage.pair(STEADY, STEADY)
    stage.pair(scaled(2), STEADY, tree="newer")
    assert folder.json("show", "e1")["outcome"] == "confirmed"


def test_a_run_of_unchanged_code_has_no_outcome(folder):
    Stage(folder).pair(scaled(1.1), STEADY, tree="old")
    report = folder.json("compare")
    assert report["outcome"] is None and codes(report) == ["nothing-changed"]


def test_a_pairing_is_found_in_either_order(folder):
    Stage(folder).pair(scaled(4), STEADY, alpha=0.01)
    forward, backward = folder.json("compare", "r2", "r3"), folder.json("compare", "r3", "r2")
    assert figures(forward, "alpha", "outcome") == [approx(4)] * 3 + [0.01, "confirmed"]
    assert figures(backward, "alpha", "outcome") == [approx(0.25)] * 3 + [0.01, None]
    assert not folder.json("compare", "r1")["controlled"]


def test_a_slowdown_reads_as_one_with_an_interval_around_it(folder):
    Stage(folder).pair([100] * 6, [120, 124, 125, 125, 126, 130])
    assert "measured 1.25× slower (1.20-1.30 slower)" in folder.bb("compare").stdout


def test_html_charts_each_case(folder):
    cases = {"<b>": STEADY, "big": scaled(9)}
    Stage(folder).pair({name: scaled(2, times) for name, times in cases.items()}, cases)
    page = folder.bb("compare", "--format", "html").stdout
    assert page.count("<svg") >= 5 and "<b>" not in page and "&lt;b&gt;" in page


@pytest.mark.parametrize(
    "words, cause",
    [
        ([], "no run before r1"),
        (["r1"], "the same run"),
        (["e1"], "no run has tested e1"),
        (["r1", "r9"], "no run r9"),
        (["missing.json", "r1"], "no file missing.json"),
    ],
)
def test_what_cannot_be_compared_is_explained(folder, words, cause):
    Stage(folder)
    assert cause in folder.bb("compare", *words, status=2).stderr


def test_a_malformed_drift_is_refused(folder):
    Stage(folder).pair(STEADY, STEADY)
    assert "--drift" in folder.bb("compare", "--drift", "lots", status=2).stderr


def warn(project, run, code):
    project.sql(
        "INSERT INTO warnings (run_id, position, code, message) VALUES (?, 0, ?, 'so')", run, code
    )


def test_an_executable_that_was_not_rebuilt_tests_nothing_and_passes_no_gate(folder):
    run = Stage(folder, "--expect", "3x").pair(STEADY, STEADY)
    folder.sql("UPDATE runs SET executable_name = 'words', executable_sha256 = 'ab'")
    assert folder.json("compare")["outcome"] == "refuted"
    folder.bb("check")
    warn(folder, run, "stale-executable")
    assert folder.json("compare")["outcome"] is None
    assert "not rebuilt" in folder.bb("compare").stdout
    assert "stale executable" in folder.bb("check", status=2).stdout
    folder.sql("UPDATE runs SET executable_sha256 = 'cd' WHERE id = ?", run)
    assert folder.json("compare")["outcome"] == "refuted"


def test_the_rounds_advised_allow_for_the_level_of_the_next_attempt(folder):
    stage = Stage(folder)
    before = [84, 105, 105, 105, 105, 131.25]
    # 2 × 6 × (ln 1.25 / ln 1.05)² is 251, and times (2.241 / 1.960)² it is 328.
    stage.pair(before, [100] * 6)
    assert folder.json("compare")["rounds_needed"] == 400
    stage.pair(before, [100] * 6, experiment_id=None)
    assert folder.json("compare")["rounds_needed"] == 300
    # Stopped early at 0.05 / 8; a fixed count is judged at 0.05, which 2 / 2⁶ is below.
    stage.pair(before[:3], [100] * 3, 0.05 / 8, tree="other")
    assert folder.json("compare")["rounds_needed"] == 6


def test_rounds_are_counted_though_every_case_is_left_out(repo):
    repo.write("data", "one")
    repo.bb("run", "-n", 2, "--stdin", "data", "--", "cat")
    repo.write("data", "two")
    repo.bb("run", "-n", 2, "--against", "r1")
    repo.sql("UPDATE inputs SET sha256 = run_id")
    report = repo.json("compare")
    assert (report["rounds"], report["verdict"]) == (2, None)


def test_without_a_control_in_git_the_advice_is_the_remedy_in_the_warning(folder):
    run = Stage(folder).run(scaled(1.5), experiment_id=1)
    warn(folder, run, "no-control")
    text = folder.bb("compare").stdout
    assert "what the warning" in text and "versus" not in text


def test_a_control_that_got_other_parameters_than_its_run_had_says_so(repo):
    repo.bb("run", "-n", 2, "--param", "t=4", "--", "true", "{t}")
    repo.bb("hypothesis", "Fewer threads")
    assert "today's parameters" not in repo.bb("run", "-n", 2).stdout
    assert "though r1 had t=4" in repo.bb("run", "-n", 2, "--param", "t=1").stdout


def test_edits_that_the_command_never_opened_refute_nothing(folder):
    stage = Stage(folder, "--expect", "2x")
    warn(folder, stage.pair(STEADY, STEADY), "nothing-changed")
    assert folder.json("compare")["outcome"] is None
    warn(folder, stage.pair(scaled(2.001), STEADY, tree="other"), "nothing-changed")
    assert folder.json("compare")["outcome"] in ("confirmed", "partial")
