import json

import pytest
from pytest import approx

from history import History

RAMP = [number * 1e6 for number in range(1, 201)]  # 1 to 200 ms


def judged(project, *words):
    """The goal that these words set."""
    return project.json("goal", *words)["goals"][-1]


def targets(project):
    return [goal["target"] for goal in project.json("goal")["goals"]]


@pytest.mark.parametrize("target, met", [("1.9x", True), ("2x", None), ("150%", False)])
def test_a_speedup_goal_is_judged_by_the_whole_interval(folder, target, met):
    History(folder).step([2e6 + 2e4 * offset for offset in range(-5, 6)], [1e6] * 11)
    goal = judged(folder, target)
    assert (goal["kind"], goal["met"]) == ("speedup", met)
    assert goal["remaining"] == approx(goal["target"] / 2, rel=0.001)


@pytest.mark.parametrize(
    "words, met",
    [
        (["1.4x"], True),
        (["2.5x"], None),
        (["5x"], None),
        (["6.5x"], False),
        (["2.5x", "--drift", "10%"], True),
        (["5x", "--drift", "10%"], False),
    ],
)
def test_runs_measured_apart_must_clear_the_drift_allowance(folder, words, met):
    History(folder, 300).alone(100)
    goal = judged(folder, *words)
    assert goal["met"] is met
    assert (met is None) == ("--against baseline" in (goal["confirm"] or ""))


@pytest.mark.parametrize(
    "words, value, met",
    [
        (["120ms"], 100.5, True),
        (["0.1s"], 100.5, None),
        (["80", "ms"], 100.5, False),
        (["199ms", "--stat", "p95"], 190.05, True),
        (["190ms", "--stat", "p95"], 190.05, None),
        (["120ms", "--stat", "p95"], 190.05, False),
    ],
)
def test_a_time_goal_judges_the_median_or_a_percentile(folder, words, value, met):
    History(folder, RAMP)
    goal = judged(folder, *words)
    assert (goal["kind"], goal["value"], goal["met"]) == ("time", approx(value * 1e6), met)
    assert goal["remaining"] == approx(value * 1e6 / goal["target"])


def test_ten_samples_cannot_show_that_a_percentile_is_met(folder):
    History(folder, 10)
    goal = judged(folder, "1s", "--stat", "p95")
    assert goal["met"] is None and "72 samples" in goal["remark"]
    assert judged(folder, "1ms", "--stat", "p95")["met"] is False


@pytest.mark.parametrize(
    "target, unit, met",
    [
        ("19MB/s", None, True),
        ("20MB/s", None, None),
        ("20MiB/s", None, False),
        ("19M items/s", "item", True),
        ("1300000000 items/min", "items", False),
    ],
)
def test_a_rate_goal_judges_total_work_over_total_time(folder, target, unit, met):
    History(folder, {"a": 100, "b": 400})
    folder.sql("UPDATE cases SET work = 1e6 + 8e6 * case_index, work_unit = ?", unit)
    goal = judged(folder, target)
    assert (goal["kind"], goal["value"], goal["met"]) == ("rate", approx(20e6), met)


@pytest.mark.parametrize("target, met", [("11MiB", True), ("10230KiB", None), ("9.5MiB", False)])
def test_a_memory_ceiling_holds_for_every_execution(folder, target, met):
    History(folder)
    folder.sql("UPDATE samples SET max_rss_bytes = (9 + (round = 4)) << 20")
    goal = judged(folder, target)
    assert (goal["kind"], goal["value"], goal["met"]) == ("memory", 10 << 20, met)


def test_a_goal_covers_every_case_unless_it_names_one(folder):
    History(folder).step({"a": 100, "b": 1600}, {"a": 50, "b": 200})
    whole = judged(folder, "100ms")
    assert (whole["met"], whole["worst_case"], whole["remaining"]) == (False, "b", approx(2))
    assert judged(folder, "100ms", "--case", "a")["met"] is True
    assert judged(folder, "5x")["value"] == approx(4)
    assert judged(folder, "5x", "--case", "b")["met"] is True


def test_a_case_that_only_failed_keeps_a_goal_from_being_met(folder):
    History(folder, {"a": 1, "b": 1})
    folder.sql("UPDATE samples SET failed = case_index")
    goal = judged(folder, "1s")
    assert (goal["met"], goal["state"], goal["remaining"]) == (None, "unjudged", None)


def test_a_fast_wrong_answer_meets_no_goal_until_it_is_kept(folder):
    run = History(folder).step(300, 20, None)
    folder.sql("UPDATE cases SET output = 'changed' WHERE run_id = ?", run)
    assert judged(folder, "3x")["met"] is None
    folder.bb("conclude", "--keep")
    assert judged(folder)["met"] is True


def test_goals_stand_together_replace_their_like_and_can_be_removed(folder):
    History(folder)
    for words in (["2x"], ["1s"], ["2s", "--stat", "p99"], ["3x"], ["1GB"]):
        folder.bb("goal", *words)
    assert targets(folder) == [1e9, 2e9, 3, 1e9]
    assert "several goals" in folder.bb("goal", "--remove", status=2).stderr
    assert "no goal matches" in folder.bb("goal", "--remove", "2x", status=2).stderr
    folder.bb("goal", "--remove", "--stat", "p99")
    folder.bb("goal", "--remove", "1000ms")
    assert targets(folder) == [3, 1e9]
    folder.bb("goal", "--remove", "memory")
    assert targets(folder) == [3]
    folder.bb("goal", "--remove", "all")
    assert targets(folder) == []
    assert folder.sql("SELECT count(*) FROM goals") == [(5,)]


def test_a_goal_of_the_project_file_is_in_force_and_stays_there(repo):
    History(repo).step(300, 100)
    definition = {"command": ["./words"], "goals": ["2x"]}
    repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": {"words": definition}}))
    assert judged(repo)["met"] is True
    assert "benchbook.json" in repo.bb("goal", "--remove", "2x", status=2).stderr


@pytest.mark.parametrize(
    "words, cause",
    [
        (["fast"], "not a number"),
        (["0ms"], "above zero"),
        (["0.5x"], "no gain"),
        (["1,5x"], "decimal mark"),
        (["64M"], "minutes or megabytes"),
        (["50Mb/s"], "bits or bytes"),
        (["3 parsecs"], "unknown unit"),
        (["1e308GiB"], "out of range"),
        (["3x", "--stat", "p95"], "applies to a time"),
        (["1s", "--stat", "p101"], "percentile"),
        (["1s", "--case", "huge"], "its cases are default"),
        (["5items/s"], "--work"),
        (["3x", "--drift", "lots"], "percentage"),
    ],
)
def test_a_goal_that_makes_no_sense_is_refused_and_not_stored(folder, words, cause):
    History(folder)
    assert cause in folder.bb("goal", *words, status=2).stderr
    assert targets(folder) == []
