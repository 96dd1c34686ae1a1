import csv
import io
import math
import re

import pytest
from pytest import approx

from harness import codes
from history import History, ms
from notebooks import import_times
from staged import STEADY


def standing(project, *words):
    report = project.json("report", *words)
    return report["baseline"], report["current"], report["basis"], report["speedup"]


def prose(project, *words):
    return " ".join(project.bb(*words).stdout.split())


def test_an_empty_notebook_says_what_to_type_and_is_not_created(folder):
    for command in ("report", "goal", "baseline"):
        assert "benchbook run" in folder.bb(command, status=2).stderr
    assert not folder.notebook.exists()


def test_one_run_is_both_baseline_and_current(folder):
    History(folder)
    assert standing(folder) == ("r1", "r1", None, 1)
    assert "still at its baseline" in prose(folder, "report")


def test_one_controlled_step_gives_the_paired_speedup_whatever_the_machine_did(folder):
    History(folder, 300).step(450, 150)
    assert standing(folder) == ("r1", "r3", "controlled", approx(3))
    (case,) = folder.json("report")["cases"]
    assert (case["baseline_ns"], case["current_ns"]) == approx((450e6, 150e6))


def test_controlled_steps_chain_and_the_ends_of_their_intervals_multiply(folder):
    history = History(folder)
    history.step([time * 2.2 for time in reversed(STEADY)], STEADY)
    history.step(500, 1000, "discard")
    history.step([time * 1.5 for time in STEADY[3:] + STEADY[:3]], STEADY)
    report = folder.json("report")
    first, second = folder.json("compare", "e1"), folder.json("compare", "e3")
    assert (report["basis"], report["current"], report["steps"]) == ("chained", "r7", ["r3", "r7"])
    assert report["speedup"] == approx(3.3, rel=0.005)
    assert report["low"] < report["speedup"] < report["high"]
    for key in ("speedup", "low", "high"):
        assert report[key] == approx(first[key] * second[key])
    assert report["kept"]["product"] == approx(report["speedup"])
    assert report["kept"]["geometric_mean"] == approx(math.sqrt(report["speedup"]))
    assert all(text in prose(folder, "report") for text in ("Chained", "ends were measured apart"))
    page = folder.bb("report", "--format", "html").stdout
    assert all(text in page for text in ("Chained speedup", "before (r1)", "after (r7)"))


def test_a_run_against_the_baseline_takes_the_place_of_the_chain(folder):
    history = History(folder)
    history.step(300, 150)
    history.step(150, 50)
    history.against("old", 500, 100, 1, tree=history.tree)
    history.alone(77, tree=history.tree)
    assert standing(folder) == ("r1", "r8", "controlled", approx(5))


def test_a_later_plain_run_of_the_same_code_keeps_the_chain(folder):
    history = History(folder)
    history.step(300, 150)
    history.step(150, 50)
    history.alone(70, tree=history.tree, definition="command=./words warmup=5")
    assert standing(folder) == ("r1", "r6", "chained", approx(6))


@pytest.mark.parametrize(
    "columns", [{"tree": "edited"}, {"tree": "e1.", "definition": "command=./words command=-O"}]
)
def test_other_code_or_another_command_breaks_the_chain(folder, columns):
    history = History(folder, 300)
    history.step(300, 150)
    history.alone(200, **columns)
    assert standing(folder) == ("r1", "r4", "apart", approx(1.5))
    text = prose(folder, "report")
    assert "looks 1.50× faster" in text and "benchbook run words --against baseline" in text


def test_a_step_without_a_control_or_with_a_forgotten_one_is_no_link(folder):
    history = History(folder, 300)
    history.step(None, 200)
    history.step(200, 100)
    assert standing(folder)[2] == "apart"
    assert "1 of the kept steps had no control" in prose(folder, "report")
    history.against("old", 300, 100, 1, tree=history.tree)
    assert standing(folder)[2] == "controlled"
    folder.sql("UPDATE runs SET forgotten = 1 WHERE id = 5")
    assert standing(folder)[2] == "apart"


def test_a_chain_covers_the_cases_that_every_step_measured(folder):
    history = History(folder, {"a": 100})
    history.step({"a": 100}, {"a": 50})
    history.step({"a": 50, "b": 900}, {"a": 25, "b": 100})
    report = folder.json("report")
    assert (report["basis"], report["speedup"]) == ("chained", approx(4))
    assert codes(report) == ["cases-differ"]


def test_a_chain_repeats_the_tail_warning_of_a_step(folder):
    history = History(folder, 100)
    history.step(ms(100) * 2, ms(50) * 2)
    history.step(ms(50) * 2, ms(45) + ms(45)[:9] + [500e6])
    report = folder.json("report")
    assert (report["basis"], codes(report)) == ("chained", ["tail"])
    assert "weigh on r5" in report["warnings"][0]["message"]


@pytest.mark.parametrize(
    "columns, reason",
    [({"status": "failed"}, "the run failed"), ({"tree": "old"}, "nothing has changed")],
)
def test_an_experiment_without_an_outcome_says_why(folder, columns, reason):
    History(folder, 100).step(100, 100, decision=None, **columns)
    assert f"not tested ({reason})" in prose(folder, "report")
    assert f"not tested by this run: {reason}" in prose(folder, "show", "e1")


@pytest.mark.parametrize(
    "columns",
    [
        {"historic": 1},
        {"role": "control"},
        {"role": "versus"},
        {"forgotten": 1},
        {"status": "failed"},
        {"status": "interrupted"},
    ],
)
def test_what_is_not_the_state_of_the_work_is_never_current(folder, columns):
    history = History(folder)
    history.step(300, 150)
    history.alone(1, **columns)
    history.step(150, 10, "discard")
    assert standing(folder) == ("r1", "r3", "controlled", approx(2))


def test_a_change_kept_after_an_interrupted_run_is_current(folder):
    History(folder).step(300, 150, status="interrupted")
    assert standing(folder) == ("r1", "r3", "controlled", approx(2))


def test_the_same_code_on_a_better_day_is_not_progress(folder):
    History(folder, 300).alone(200, tree="old")
    folder.sql("UPDATE runs SET executable_sha256 = 'ab'")
    folder.bb("goal", "1.4x")
    assert "still at its baseline" in prose(folder, "report")
    (goal,) = folder.json("report")["goals"]
    assert (goal["met"], goal["remaining"]) == (False, 1.4)


def test_every_experiment_is_listed_in_order_with_how_its_prediction_fared(folder):
    history = History(folder)
    history.step(300, 150, text="Hash the words", expect=2)
    history.step(150, 150, "discard", "Unroll the loop", 1.5)
    history.step(150, 100, None, "Read in blocks", 3)
    report = folder.json("report")
    keys = ("id", "text", "expect", "speedup", "outcome", "decision")
    assert [[entry[key] for key in keys] for entry in report["experiments"]] == [
        ["e1", "Hash the words", 2, approx(2), "confirmed", "keep"],
        ["e2", "Unroll the loop", 1.5, approx(1), "refuted", "discard"],
        ["e3", "Read in blocks", 3, approx(1.5), "partial", None],
    ]
    assert report["predictions"] == {
        **{"tested": 3, "confirmed": 1, "partial": 1, "refuted": 1, "inconclusive": 0},
        "measured_over_predicted": approx((1 / 3) ** (1 / 3)),
    }
    rows = csv.DictReader(io.StringIO(folder.bb("report", "--format", "csv").stdout))
    assert [row["outcome"] for row in rows] == ["confirmed", "refuted", "partial"]


def test_times_carry_their_response_class(folder):
    History(folder, {"a": 99, "b": 101, "c": 9_900, "d": 10_100})
    classes = [case["response"] for case in folder.json("report")["cases"]]
    assert classes == ["instant", "brief", "slow", "long"]


def test_several_benchmarks_get_a_summary_and_a_geometric_mean(folder):
    history = History(folder)
    history.step(300, 150)
    folder.sql("INSERT INTO benchmarks (name) VALUES ('sort')")
    history.alone(800, benchmark="sort", tree="old")
    history.alone(100, benchmark="sort")
    report = folder.json("report", "--all")
    rows = [(row["name"], row["speedup"], row["basis"]) for row in report["benchmarks"]]
    assert rows == [("words", approx(2), "controlled"), ("sort", approx(8), "apart")]
    assert report["geometric_mean"] == approx(4)
    assert [other["current"] for other in report["others"]] == ["r5"]
    assert "benchmarks" not in folder.json("report", "-b", "sort")


def test_moving_the_baseline_restarts_the_count_and_keeps_the_record(folder):
    history = History(folder)
    history.step(300, 150)
    history.step(150, 50)
    assert folder.json("baseline")["baseline"] == "r1"
    moved = folder.json("baseline", "e1")
    assert (moved["baseline"], [row["run"] for row in moved["history"]]) == ("r3", ["r1", "r3"])
    assert standing(folder) == ("r3", "r5", "controlled", approx(3))
    assert folder.json("report")["kept"]["product"] == approx(3)
    assert len(folder.json("baseline", "r3")["history"]) == 2


@pytest.mark.parametrize("columns", [{"forgotten": 1}, {"status": "failed"}, {"role": "versus"}])
def test_an_unfit_run_is_refused_as_the_baseline(folder, columns):
    History(folder).alone(100, **columns)
    assert "cannot be the baseline" in folder.bb("baseline", "r2", status=2).stderr
    assert folder.json("baseline")["baseline"] == "r1"


def test_the_text_fits_100_columns_whatever_was_written(folder):
    history = History(folder, {"small.txt": 20, "big.txt": 3000})
    wordy = "The linear search through the table of words dominates the time, " * 4
    history.step({"small.txt": 20, "big.txt": 3000}, {"small.txt": 9, "big.txt": 800}, text=wordy)
    history.alone({"small.txt": 8, "big.txt": 700}, tree="edited", branch="a-long-name-" * 4)
    for goal in (["4x"], ["690ms", "--stat", "p95"], ["1MiB"]):
        folder.bb("goal", *goal)
    assert max(map(len, folder.bb("report").stdout.splitlines())) <= 100


def test_the_page_opens_with_the_answer_and_keeps_markup_as_text(folder):
    history = History(folder)
    history.step(300, 150, text="<script>alert(1)</script>", expect=2)
    history.step(150, 300, "discard")
    folder.bb("goal", "3x")
    page = folder.bb("report", "--format", "html").stdout
    body = page[page.index("<body") :]
    order = ["2.00× faster", "Goal 3×", "Progress from", "&lt;script&gt;", "The measurements"]
    assert [body.index(text) for text in order] == sorted(body.index(text) for text in order)
    assert "<script>alert" not in page


def test_the_page_stays_small_with_200_experiments_or_50_cases(folder):
    history = History(folder)
    for number in range(200):
        history.step(100, 99, "keep" if number % 2 else "discard", expect=1.1)
    many = {f"case {number}": ms(number + 1) * 20 for number in range(50)}
    history.against("old", many, many, 1, tree="last")
    page = folder.bb("report", "--format", "html").stdout
    assert set(map(int, re.findall(r"\be(\d+): An idea", page))) == set(range(1, 201))
    assert len(page.encode()) < 1_000_000


def test_a_real_experiment_shows_its_files_and_its_diff(repo):
    repo.script("work.sh", "echo one # the old line")
    repo.commit("Add the work")
    repo.bb("run", "-n", 6, "--", "./work.sh")
    repo.bb("goal", "1000x")
    repo.bb("hypothesis", "Comments are slow")
    repo.script("work.sh", "echo one # <the new line>")
    assert "Goal 1000×: not met" in repo.bb("run", "-n", 6).stdout
    report = repo.json("report")
    assert (report["basis"], report["experiments"][0]["change"]) == ("controlled", "work.sh")
    assert "+echo one # &lt;the new line&gt;" in repo.bb("report", "--format", "html").stdout


def test_discarding_the_first_experiment_keeps_the_run_that_became_its_before(repo):
    repo.script("work.sh", "true")
    repo.bb("hypothesis", "Written before any run")
    repo.bb("run", "-n", 6, "--", "./work.sh")
    repo.script("work.sh", ":")
    repo.bb("run", "-n", 6)
    repo.bb("conclude", "--discard")
    assert standing(repo) == ("r1", "r1", None, 1)


def test_a_later_run_too_short_for_an_interval_displaces_no_evidence(folder):
    history = History(folder, 300)
    history.step(300, 150)
    history.against("old", ms(300)[:3], ms(200)[:3], 1, tree=history.tree)
    assert standing(folder) == ("r1", "r3", "controlled", approx(2))
    assert folder.json("report")["verdict"] == "faster"
    history.alone(ms(99)[:3], tree="edited")
    assert standing(folder)[1:3] == ("r6", "apart")


def test_a_time_is_labelled_with_the_run_that_measured_it(folder):
    history = History(folder, 300)
    history.step(400, 200)
    history.alone(170, tree=history.tree)
    text = prose(folder, "report")
    assert re.search(r"400 ms \(?r2, the code of r1", text)
    assert re.search(r"200 ms \(?r3, the code of r4", text)


def test_a_notebook_of_versus_alone_says_where_its_result_is(folder):
    folder.bb("versus", "-n", 2, "true", "true 1")
    assert "benchbook compare" in folder.bb("report", status=2).stderr
    folder.bb("compare")


def test_without_a_profile_the_hot_spots_are_the_regions(folder):
    folder.bb("run", "-n", 2, "--shell", "--", 'echo "parse 100ms" >> $BENCHBOOK_REGIONS')
    folder.sql("UPDATE samples SET wall_ns = 125e6")
    hot_spots = folder.bb("report", "--format", "html").stdout.split("Hot spots")[-1]
    assert all(text in hot_spots for text in ("parse", "80%", "5.00×", "by Amdahl"))
    folder.bb("goal", "50ms")
    assert "parse: the region's share of the wall time of r1" in prose(folder, "report")


def test_the_csv_of_all_benchmarks_has_the_experiments_of_each(folder):
    history = History(folder)
    history.step(300, 100, text="First")
    for name in "idle", "sort":
        import_times(folder, [1, 2], "-b", name)
    folder.bb("hypothesis", "Second", "-b", "sort")
    rows = csv.DictReader(io.StringIO(folder.bb("report", "--all", "--format", "csv").stdout))
    found = sorted((row["benchmark"], row["text"]) for row in rows)
    assert found == [("sort", "Second"), ("words", "First")]


def test_a_discarded_run_is_neither_a_baseline_nor_what_check_counts_from(folder):
    history = History(folder, 100)
    discarded = history.step(100, 900, decision="discard")
    latest = history.alone(400)
    assert folder.json("check", status=1)["benchmarks"][0]["before"] == "r1"
    assert (discarded, latest) == (3, 4)
    assert "The baseline of words is now r4, not r1" in folder.bb("forget", "r1").stdout


def test_a_kept_interrupted_run_is_the_next_before(folder):
    kept = History(folder).step(300, 100, status="interrupted")
    assert folder.json("hypothesis", "Another idea")["before"] == f"r{kept}"


def test_a_later_failure_is_not_hidden(folder):
    history = History(folder)
    assert "not-current" not in codes(folder.json("report"))
    history.alone(1, status="failed")
    assert "not-current" in codes(folder.json("report"))
    assert "r2, failed" in folder.bb("goal", "1s").stderr


def test_the_figures_are_those_of_heads_code_and_not_of_the_latest_run(repo):
    repo.write("change.txt", "Faster\n")
    repo.bb("run", "x", "-n1", "--", "true")
    repo.git("stash", "--include-untracked")
    repo.bb("run", "-n1")
    repo.git("stash", "pop")
    repo.commit("Keep the change")
    report = repo.json("report")
    assert report["current"] == "r1" and "not-current" not in codes(report)
    repo.write("change.txt", "Other\n")
    assert "not-current" in codes(repo.json("goal", "1s"))


@pytest.mark.parametrize("placed_at, product", [("2000-01-01", 6), ("2999-01-01", None)])
def test_kept_steps_count_from_the_baseline_by_time_and_not_by_number(folder, placed_at, product):
    history = History(folder, 600)
    history.step(600, 200)
    merged = history.alone(600, tree="old", placed_at=placed_at)
    history.step(200, 100)
    folder.bb("baseline", f"r{merged}")
    assert folder.json("report")["kept"]["product"] == approx(product)


def test_a_real_gain_is_called_so_while_its_prediction_is_open(repo):
    repo.write("w.sh", "echo cost 100")
    repo.bb("run", "-n", 2, "--metric", "cost=cost ([0-9]+)", "--judge", "cost", "--", "sh", "w.sh")
    repo.bb("hypothesis", "Half will do", "--expect", "2x")
    repo.write("w.sh", "echo cost $((40 + 3 * BENCHBOOK_ROUND))")
    assert repo.json("run", "-n", 9)["comparison"]["outcome"] == "inconclusive"
    for words in (["conclude", "--keep"], ["report"]):
        assert "a real gain" in repo.bb(*words, env={"COLUMNS": "200"}).stdout
