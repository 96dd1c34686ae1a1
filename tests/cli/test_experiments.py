"""hypothesis, conclude, note, log, forget and inputs, and the REFs that they take."""
import csv
import hashlib
import io

import pytest

from harness import codes
from notebooks import import_times, log_ids
from staged import Stage, scaled


def measure(project, *options):
    return project.json("run", "work", "-n", 2, "--no-control", *options, "--", "true")["id"]


def before(project, *options):
    return project.json("hypothesis", "It will be faster", *options)["before"]


def meant_by(project, ref, *options):
    return project.json("note", ref, "this one", *options)["about"]


def test_an_empty_notebook_says_what_to_type_and_is_not_created_by_reading(repo):
    assert "benchbook run --" in repo.bb("log").stdout
    assert repo.json("log")["entries"] == []
    assert repo.json("inputs")["sets"] == []
    assert "benchbook run --" in repo.bb("forget", "last", status=2).stderr
    assert "benchbook run --" in repo.bb("export", status=2).stderr
    assert not repo.notebook.parent.exists()


@pytest.mark.parametrize(
    "words, cause",
    [
        (["hypothesis", " "], "empty"),
        (["hypothesis", "x", "--expect", "1x"], "above 1×"),
        (["hypothesis", "x", "--expect", "0.5x"], "above 1×"),
        (["hypothesis", "x", "--expect", "fast"], "fast"),
        (["hypothesis", "x", "--part", "0.01:1"], "above 1×"),
        (["hypothesis", "x", "--before", "nowhere"], "nowhere"),
        (["hypothesis", "x", "--before", "r1"], "no run r1"),
        (["conclude", "--keep"], "no experiment is open"),
        (["conclude"], "--keep or --discard"),
        (["conclude", "--keep", "--discard"], "--keep or --discard"),
        (["note", ""], "empty"),
        (["note", "r1"], "no text"),
        (["note", "e99999999999999999999", "x"], "no experiment"),
        (["log", "-n", "0"], "--count"),
        (["inputs", "texts"], "no input set"),
        (["inputs", "README", "README"], "before the paths"),
        (["inputs", "texts", "README", "README"], "two inputs"),
    ],
)
def test_bad_input_names_its_cause_and_creates_no_notebook(repo, words, cause):
    assert cause in repo.bb(*words, status=2).stderr
    assert not repo.notebook.parent.exists()


def test_a_first_hypothesis_takes_the_first_run_as_its_before(repo):
    opened = repo.json("hypothesis", "Less is more", "--expect", "30%")
    assert (opened["id"], opened["before"], opened["runs"]) == ("e1", None, [])
    assert opened["expect"] == pytest.approx(1.3)
    measure(repo)
    shown = repo.json("show", "e1")
    assert (shown["before"], shown["benchmark"], shown["outcome"]) == ("r1", "work", None)


def test_before_is_the_latest_run_of_the_code_in_the_work_tree(repo):
    measure(repo)
    original = measure(repo)
    repo.write("README", "edited\n")
    edited = measure(repo)
    repo.git("checkout", "README")
    assert before(repo) == original
    repo.write("README", "edited again\n")
    opened = repo.json("hypothesis", "Another")
    assert (opened["before"], opened["differs"]) == (edited, ["README"])
    assert "differs from it in 1 file: README" in repo.bb("hypothesis", "A third").stdout


def test_before_passes_over_controls_and_discarded_forgotten_and_failed_runs(repo):
    original = measure(repo)
    repo.write("README", "a mistake\n")
    repo.bb("forget", measure(repo))
    repo.bb("hypothesis", "A dead end")
    repo.write("README", "a dead end\n")
    assert repo.json("run", "-n", 6)["comparison"]["controlled"]
    repo.bb("conclude", "--discard")
    repo.write("README", "something new\n")
    repo.bb("run", "work", "--no-control", "--", "false", status=3)
    assert before(repo) == original


def test_before_may_be_a_commit_that_was_never_measured_and_outlives_gc(repo):
    repo.write("README", "second\n")
    second = repo.commit("Second")
    repo.write("README", "edits on top of the second\n")
    measure(repo)
    repo.git("reset", "-q", "--hard", "HEAD~1")
    repo.write("README", "third\n")
    third = repo.commit("Third")
    opened = repo.json("hypothesis", "x", "--before", second)
    assert (opened["before"], opened["before_commit"]) == (None, second)
    repo.bb("hypothesis", "x", "--before", "HEAD")
    repo.git("reset", "-q", "--hard", "HEAD~1")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    control = repo.json("run", "-n", 6)["comparison"]["before"]
    assert repo.json("show", control)["code"]["commit"] == third


def test_parts_give_the_prediction_by_amdahls_law(folder):
    opened = folder.json("hypothesis", "x", "--part", "0.5:2", "--part", "25%:5")
    assert opened["expect"] == pytest.approx(1 / (0.25 + 0.5 / 2 + 0.25 / 5))


def test_a_new_hypothesis_closes_only_its_own_benchmarks_experiment(folder):
    import_times(folder, [1, 2], "-b", "sort")
    import_times(folder, [3, 4], "-b", "hash")
    folder.bb("hypothesis", "one", "-b", "sort")
    folder.bb("hypothesis", "two", "-b", "hash")
    assert "e1 is closed" in folder.bb("hypothesis", "three", "-b", "sort").stdout
    states = folder.sql("SELECT closed_at IS NULL, decision FROM experiments ORDER BY id")
    assert states == [(0, None), (1, None), (1, None)]
    assert "did you mean 'sort'" in folder.bb("hypothesis", "x", "-b", "srot", status=2).stderr


def test_a_decision_is_given_once_and_touches_no_file(repo):
    measure(repo)
    repo.bb("hypothesis", "one")
    repo.bb("hypothesis", "two")
    repo.write("README", "edited\n")
    closed = repo.json("conclude", "--discard", "No gain")
    assert (closed["id"], closed["decision"], closed["conclusion"]) == ("e2", "discard", "No gain")
    assert repo.read("README") == "edited\n"
    assert "already" in repo.bb("conclude", "--keep", "--experiment", "e2", status=2).stderr
    assert repo.json("conclude", "--keep", "--experiment", "e1")["decision"] == "keep"


def test_a_note_goes_to_the_open_experiment_else_the_last_run(folder):
    assert folder.json("note", "before anything")["about"] is None
    import_times(folder, [1, 2])
    assert folder.json("note", "on the run")["about"] == "r1"
    folder.bb("hypothesis", "x")
    text = '\'); DROP TABLE runs; -- "é"\nsecond line'
    assert folder.json("note", text)["about"] == "e1"
    assert folder.json("log")["entries"][0]["text"] == text
    assert "on the run" in folder.bb("show", "r1").stdout


def test_the_log_is_newest_first_and_narrows_by_benchmark_text_and_count(folder):
    import_times(folder, [1, 2, 9], "--label", "Plain")
    folder.bb("hypothesis", "A Hash table, 100% better")
    import_times(folder, [3, 4], "-b", "other")
    folder.bb("note", "r1", "no hash yet")
    assert log_ids(folder) == ["n1", "r2", "e1", "r1"]
    assert log_ids(folder, "-b", "sort") == ["n1", "e1", "r1"]
    assert log_ids(folder, "HASH") == log_ids(folder, "--grep", "hash") == ["n1", "e1"]
    assert log_ids(folder, "%") == ["e1"]
    assert log_ids(folder, "plain") == ["r1"]
    assert log_ids(folder, "-n", 2) == ["n1", "r2"]
    assert folder.json("log", "-n", 3)["more"] and not folder.json("log", "-n", 4)["more"]
    assert folder.json("log")["entries"][-1]["median_ns"] == 2e6


def test_a_forgotten_run_leaves_defaults_until_it_is_brought_back(folder):
    import_times(folder, [1, 2], "--label", "odd")
    import_times(folder, [3, 4])
    import_times(folder, [5, 6])
    folder.bb("forget", "odd")
    folder.bb("forget", "last")
    assert log_ids(folder) == ["r2"]
    assert log_ids(folder, "--all") == ["r3", "r2", "r1"]
    assert meant_by(folder, "last") == meant_by(folder, "baseline") == "r2"
    assert folder.json("show", "r1")["cases"][0]["n"] == 2
    assert "forgotten" in folder.bb("hypothesis", "x", "--before", "r1", status=2).stderr
    assert folder.json("forget", "--undo", "odd")["id"] == meant_by(folder, "baseline") == "r1"
    assert folder.json("forget", "--undo", "last")["id"] == meant_by(folder, "last") == "r3"


def test_refs_try_labels_before_revisions_and_never_select_a_control(repo):
    clean = measure(repo)
    repo.git("tag", "v1")
    repo.git("tag", "v2")
    repo.write("README", "edited\n")
    edited = repo.json("run", "-n", 6, "--against", "HEAD", "--label", "v2")["id"]
    assert meant_by(repo, "v1") == meant_by(repo, "main") == clean
    assert meant_by(repo, "v2") == meant_by(repo, "last") == edited
    repo.commit("The edits, as measured")
    assert meant_by(repo, "HEAD") == edited
    repo.write("README", "never measured\n")
    repo.commit("Unmeasured")
    assert "run --at HEAD" in repo.bb("note", "HEAD", "x", status=2).stderr


def test_refs_prefer_the_default_benchmark_and_stay_within_a_named_one(folder):
    import_times(folder, [1], "-b", "sort", "--label", "old")
    import_times(folder, [2], "-b", "hash", "--label", "old")
    import_times(folder, [3], "-b", "hash", "--label", "new")
    folder.bb("hypothesis", "x", "-b", "sort")
    assert [meant_by(folder, ref) for ref in ("old", "new", "last")] == ["r1", "r3", "r3"]
    assert meant_by(folder, "last", "-b", "sort") == "r1"
    assert meant_by(folder, "baseline", "-b", "hash") == "r2"
    folder.bb("note", "new", "x", "-b", "sort", status=2)


@pytest.mark.parametrize("label", ["r7", "e1", "last", "baseline"])
def test_a_label_that_reads_as_another_ref_is_refused(folder, label):
    assert label in folder.bb("run", "--label", label, "--", "true", status=2).stderr


def test_an_input_set_is_kept_from_the_root_and_becomes_cases(repo):
    repo.write("data/a b.txt", "alpha")
    repo.write("data/b.txt", "be")
    defined = repo.json("inputs", "texts", "a b.txt", "big=../data/b.txt", cwd="data")["inputs"]
    assert [(file["name"], file["path"], file["bytes"]) for file in defined] == [
        ("a b.txt", "data/a b.txt", 5),
        ("big", "data/b.txt", 2),
    ]
    assert defined[0]["sha256"] == hashlib.sha256(b"alpha").hexdigest()
    run = repo.json("run", "-n", 1, "--inputs", "texts", "--", "cat", "{input}")
    assert [case["name"] for case in run["cases"]] == ["a b.txt", "big"]


def test_an_input_set_is_replaced_whole_or_not_at_all(repo):
    gone = repo.write("gone.txt", "x")
    repo.bb("inputs", "texts", "README")
    repo.bb("inputs", "texts", "gone.txt")
    failed = repo.bb("inputs", "texts", "README", "absent.txt", status=None)
    assert failed.returncode != 0 and "absent.txt" in failed.stderr
    gone.unlink()
    shown = repo.json("inputs", "texts")
    assert [(file["name"], file["sha256"]) for file in shown["inputs"]] == [("gone.txt", None)]
    assert codes(shown) == ["input-missing"]
    assert [entry["name"] for entry in repo.json("inputs")["sets"]] == ["texts"]


def test_a_label_that_hides_a_git_revision_is_pointed_out(repo):
    assert "git revision" in repo.bb("run", "--label", "HEAD", "--", "true", status=2).stderr
    measure(repo, "--label", "main")
    measure(repo, "--label", "quick")
    assert "ambiguous-ref" in codes(repo.json("show", "main"))
    assert "ambiguous-ref" not in codes(repo.json("show", "quick"))
    assert repo.json("show", "main~0")["id"] == "r2"


def test_a_discarded_definition_is_pointed_out_with_the_way_back(repo):
    repo.bb("run", "work", "-n", 2, "--env", "A=1 2", "--shell", "--", "true && true")
    assert "definition" not in repo.bb("hypothesis", "Other flags").stdout
    measure(repo, "--no-shell", "--env=", "--prepare", "true", "--no-output-check")
    way_back = repo.bb("conclude", "--discard").stdout.splitlines()[-1]
    assert "differs from that of r1" in repo.bb("hypothesis", "Next", "--before", "r1").stdout
    repo.call("sh", "-c", way_back.replace("run work", "run work -n 2 --no-control"))
    (first,), (tried,), (last,) = repo.sql("SELECT definition FROM runs ORDER BY id")
    assert first == last != tried
    assert "go back" not in repo.bb("conclude", "--discard").stdout


@pytest.mark.parametrize(
    "factor, expected",
    [(2.5, "1.25× slower"), (1, "2.00× faster"), (2.02, "1.01× slower, same")],
)
def test_the_log_gives_a_slowdown_as_a_factor_above_one(folder, factor, expected):
    Stage(folder).pair(scaled(2), scaled(factor))
    assert expected in folder.bb("log").stdout


def test_an_experiment_is_one_row_of_csv_before_and_after_its_run(folder):
    def row():
        (only,) = csv.DictReader(io.StringIO(folder.bb("show", "e1", "--format", "csv").stdout))
        return only["id"], only["text"], only["expect"], float(only["speedup"] or 0)

    stage = Stage(folder, "--expect", "2.001")
    assert row() == ("e1", "A table is quicker", "2.001", 0)
    stage.pair(scaled(2), scaled(1))
    assert row() == ("e1", "A table is quicker", "2.001", pytest.approx(2))
    assert "measured 2.00× (2.00-2.00), just short" in folder.bb("show", "e1").stdout
