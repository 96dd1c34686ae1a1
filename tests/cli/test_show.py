import csv
import hashlib
import io
import statistics

from pytest import approx

from staged import STEADY, Stage, scaled

TIMES = [9000, 2000, 4000, 5000, 4000, 7000, 4000, 5000]


def test_the_summary_covers_the_successful_samples_and_all_are_listed(folder):
    Stage(folder, before=TIMES + [1])
    folder.sql("UPDATE samples SET failed = 1, exit = NULL, signal = 9 WHERE round = 9")
    (case,) = folder.json("show")["cases"]
    assert (case["n"], case["failed"]) == (8, 1)
    summary = [case["wall_ns"][key] for key in ("median", "mean", "min", "max", "stddev", "p95")]
    assert summary == approx([4500, 5000, 2000, 9000, statistics.stdev(TIMES), 8300])
    assert case["max_rss_bytes"]["median"] is None
    assert [sample["wall_ns"] for sample in case["samples"]] == TIMES + [1]
    assert [case["samples"][-1][key] for key in ("round", "exit", "signal")] == [9, None, 9]


def test_csv_holds_the_samples_of_every_case(folder):
    Stage(folder, before={"a": [1, 2], "none": [], "b, c": [3]})
    rows = csv.DictReader(io.StringIO(folder.bb("show", "--format", "csv").stdout))
    found = [(row["case"], row["round"], row["wall_ns"], row["cycles"]) for row in rows]
    assert found == [("a", "1", "1", ""), ("a", "2", "2", ""), ("b, c", "1", "3", "")]


def test_show_repeats_the_json_of_run_with_its_provenance(repo):
    repo.write("in.txt", "words")
    head = repo.commit("Add an input")
    measured = repo.json("run", "-n", 5, "--input", "in.txt", "--", "cat", "{input}")
    shown = repo.json("show", "r1")
    assert shown == {key: measured[key] for key in shown}
    assert [shown["code"][key] for key in ("commit", "snapshot", "dirty")] == [head, head, False]
    assert shown["inputs"][0]["sha256"] == hashlib.sha256(b"words").hexdigest()
    assert (shown["experiment"], shown["comparison"]) == (None, None)
    repo.bb("note", "r1", "The fan was loud")
    text = repo.bb("show").stdout
    for part in "baseline", "p95", "minor faults", "Add an input", "The fan was loud":
        assert part in text


def test_a_control_names_its_run(folder):
    Stage(folder).pair(scaled(2), STEADY)
    assert "the control of r3" in folder.bb("show", "r2").stdout
    assert "interleaved with r2 (the code of r1, rebuilt), 10 rounds" in folder.bb("show").stdout


def test_an_experiment_shows_its_prediction_runs_and_decision(folder):
    stage = Stage(folder, "--expect", "2x")
    keys = "id", "text", "expect", "before", "runs", "outcome", "decision"
    untested = folder.json("show", "e1")
    assert [untested[key] for key in keys] == ["e1", "A table is quicker", 2, "r1", [], None, None]
    stage.pair(scaled(3), STEADY)
    folder.bb("conclude", "--keep", "Tokenising is next")
    tested = folder.json("show", "e1")
    assert [tested[key] for key in keys[4:]] == [["r3"], "confirmed", "keep"]
    assert "Tokenising is next" in folder.bb("show", "e1").stdout


def test_pages_fit_100_columns(folder):
    cases = {"small.txt": scaled(1e4), "big.txt n=4": scaled(5e5)}
    Stage(folder, before=cases).pair({name: scaled(0.7, t) for name, t in cases.items()}, cases)
    for words in ["show"], ["show", "e1"], ["compare"], ["compare", "r1", "r3"]:
        assert max(map(len, folder.bb(*words).stdout.splitlines())) <= 100


def test_an_empty_notebook_says_what_to_type(folder):
    assert "benchbook run" in folder.bb("show", status=2).stderr
    assert "benchbook run" in folder.bb("compare", status=2).stderr
    assert not folder.notebook.parent.exists()


def test_lists_without_data_are_empty(folder):
    run = folder.json("run", "-n1", "--", "true")
    assert [run[key] for key in ("counters", "regions", "hot_spots", "growth", "notes")] == [[]] * 5
