"""The import command: what it stores, and that it stores all or nothing."""
import gzip
import json

from harness import FIXTURES
from importing import imported, refusal, times

HYPERFINE = FIXTURES / "formats/hyperfine/v1.20-basic.json"
GO = FIXTURES / "formats/gobench/count6-benchmem.txt"


def count_runs(project):
    return project.sql("SELECT count(*) FROM runs")[0][0]


def test_a_file_is_one_run_of_a_benchmark_named_after_it(folder):
    assert "sleep 0.005" in folder.bb("import", HYPERFINE).stdout
    assert folder.sql("SELECT benchmark, role, source_format FROM runs") == [
        ("v1.20-basic", "imported", "hyperfine")
    ]


def test_the_same_content_adds_nothing_however_it_is_packed(folder):
    text = HYPERFINE.read_text()
    assert folder.json("import", HYPERFINE)["added"]
    halves = gzip.compress(text[:99].encode()) + gzip.compress(text[99:].encode())
    for content in [text, halves, text.replace("\n", "\r\n").encode("utf-16")]:
        run = imported(folder, content, name="copy")
        assert (run["id"], run["added"]) == ("r1", False)
    assert "already" in folder.bb("import", "-", input=text).stderr
    assert count_runs(folder) == 1


def test_the_same_content_can_stand_for_another_benchmark_or_commit(repo):
    repo.commit("Second")
    options = [["-b", "a"], ["-b", "b"], ["--commit", "HEAD"], ["--commit", "HEAD~1"]]
    assert [repo.json("import", GO, *words)["id"] for words in options * 2] == [
        "r1",
        "r2",
        "r3",
        "r4",
    ] * 2


def test_a_run_is_not_put_down_to_head_unless_asked(repo):
    assert repo.json("import", HYPERFINE)["code"] is None
    run = repo.json("import", GO, "--commit", "main", "--label", "go")
    assert run["code"]["commit"] == repo.git("rev-parse", "HEAD")
    assert repo.json("show", "go")["id"] == repo.json("show", "HEAD")["id"] == run["id"]


def test_the_files_own_commit_is_kept_whether_or_not_the_repository_has_it(repo):
    data = json.loads((FIXTURES / "formats/pytest-benchmark/with-data.json").read_text())
    for commit, dirty in [(repo.git("rev-parse", "HEAD"), False), ("ab" * 20, True)]:
        data["commit_info"] = {"id": commit, "dirty": dirty}
        code = imported(repo, json.dumps(data))["code"]
        assert (code["commit"], code["dirty"]) == (commit, dirty)
    assert repo.json("show", "HEAD")["id"] == "r1"


def test_several_files_are_listed_and_a_repeat_among_them_is_not_added(folder):
    runs = folder.json("import", HYPERFINE, GO, HYPERFINE, "-b", "all")["runs"]
    assert [(run["id"], run["added"]) for run in runs] == [
        ("r1", True),
        ("r2", True),
        ("r1", False),
    ]


def test_an_imported_run_tests_an_experiment_whose_before_was_imported(folder):
    folder.bb("hypothesis", "A table is faster", "--expect", "2x")
    imported(folder, "90 ms\n91 ms\n92 ms\n", "-b", "sort")
    old = FIXTURES / "timings/google-benchmark-old.json"
    assert folder.json("import", old, "-b", "sort")["experiment"] is None
    run = imported(folder, "10 ms\n11 ms\n12 ms\n", "-b", "sort")
    assert (run["experiment"], run["comparison"]["before"]) == ("e1", "r1")
    assert run["comparison"]["cases"][0]["before_ns"] == 91e6


def test_an_imported_run_does_not_test_an_experiment_on_measured_runs(folder):
    folder.bb("run", "sort", "-n", "2", "--", "true")
    folder.bb("hypothesis", "A table is faster")
    assert imported(folder, "10 ms\n", "-b", "sort")["experiment"] is None


def test_one_bad_file_keeps_the_others_out(folder):
    refusal(folder, "nonsense", HYPERFINE, name="bad")
    folder.bb("import", GO)
    before = folder.notebook.read_bytes()
    folder.write("bad.jsonl", folder.bb("export").stdout + "{]\n")
    for bad in ["bad", "bad.jsonl", "missing", "."]:
        assert bad in folder.bb("import", HYPERFINE, bad, status=4).stderr
    assert folder.notebook.read_bytes() == before


def test_a_bad_export_does_not_create_the_notebook(folder):
    folder.bb("import", GO, "--notebook", "other.db")
    export = folder.bb("export", "--notebook", "other.db").stdout
    assert "line" in refusal(folder, export + "{]\n", HYPERFINE, name="bad.jsonl")


def test_wrong_options_change_nothing(repo):
    for options in [
        ["--commit=nowhere"],
        ["--label=r7"],
        ["--unit=kg"],
        ["--decimal=x"],
        ["-b", ""],
    ]:
        refusal(repo, "1 ms\n", *options, status=2)


def test_exports_and_notebooks_are_merged_gzipped_or_piped(folder):
    expected = times(folder.json("import", GO, "--notebook", "other.db"))
    export = folder.bb("export", "--notebook", "other.db").stdout
    folder.write("export.gz", gzip.compress(export.encode()))
    folder.write("notebook.gz", gzip.compress((folder.path / "other.db").read_bytes()))
    for index, path in enumerate(["-", "export.gz", "notebook.gz", "other.db"]):
        folder.bb("import", path, f"--notebook={index}.db", input=export)
        assert times(folder.json("show", "r1", f"--notebook={index}.db")) == expected
    folder.bb("import", "export.gz", "-b", "renamed", status=2)


def test_two_result_files_are_compared_with_no_notebook(folder):
    folder.write("old.txt", "115\n114\n115\n115\n115\n")
    folder.write("new.txt", "78.8\n" * 5)
    case = folder.json("compare", "old.txt", "new.txt", "--unit", "ms")["cases"][0]
    assert (case["before_ns"], case["after_ns"]) == (115e6, 78.8e6)
    assert not folder.notebook.parent.exists()
