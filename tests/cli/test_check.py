"""check: the gate for CI, and its recipes."""
import json

import pytest

from harness import ROOT


def add_run(project, **cases):
    """Twelve times for each case, within 0.11% of the given milliseconds."""
    rows = [f"{name},{ms * (1 + i / 10000)}" for name, ms in cases.items() for i in range(12)]
    table = project.write(project.home / "times.csv", "\n".join(["case,time (ms)", *rows]))
    project.bb("import", table, "-b", "x")


def results(report):
    return {case["name"]: case["result"] for case in report["cases"]}


def test_only_a_case_beyond_the_limit_with_its_whole_interval_fails(folder):
    add_run(folder, better=100, near=100, edge=100, worse=100)
    add_run(folder, better=10, near=104.5, edge=105, worse=105.5)
    report = folder.json("check", "--drift", "0", status=1)
    expected = {"better": "within", "near": "within", "edge": "undecided", "worse": "slower"}
    assert (report["passed"], results(report)) == (False, expected)
    assert folder.json("check", "--drift", "0", "--max-slowdown", "6%")["result"] == "passed"


def test_runs_measured_apart_fail_only_beyond_the_drift_allowance(folder):
    add_run(folder, a=100)
    add_run(folder, a=150)
    assert results(folder.json("check")) == {"a": "undecided"}
    add_run(folder, a=400)
    assert results(folder.json("check", status=1)) == {"a": "slower"}


def test_nothing_to_judge_is_never_a_pass(folder):
    folder.bb("check", status=2)
    folder.bb("check", "--all", status=2)
    assert not folder.notebook.exists()
    add_run(folder, a=100)
    assert "no earlier run" in folder.bb("check", status=2).stderr
    assert "no goal" in folder.bb("check", "--goals", status=2).stderr
    folder.bb("check", "misspelt", status=2)
    add_run(folder, b=100, c=100)
    assert not folder.json("check", status=2)["passed"]


def test_too_few_samples_or_a_failed_latest_run_cannot_be_judged(repo):
    for _ in range(2):
        repo.bb("run", "x", "-n2", "--", "true")
    assert "too few samples" in repo.bb("check", status=2).stderr
    repo.bb("run", "x", "-n5", "-w0", "--", "mkdir", "once", status=3)
    assert "failed" in repo.bb("check", status=2).stderr


def test_a_missed_goal_fails_only_when_goals_are_asked_for(folder):
    add_run(folder, a=100)
    folder.bb("goal", "200ms")
    folder.bb("check", "--goals")
    add_run(folder, a=201)
    folder.bb("check")
    assert "is missed" in folder.bb("check", "--goals", status=1).stdout


@pytest.mark.parametrize("words", [["-n", "10"], ["--", "true"], ["x", "--all"], ["--at", "HEAD"]])
def test_options_that_would_be_ignored_are_refused(folder, words):
    add_run(folder, a=100)
    add_run(folder, a=101)
    folder.bb("check", *words, status=2)


def define(repo, *names):
    entries = {name: {"command": f"./{name}"} for name in names}
    repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": entries}))


def test_against_measures_every_saved_benchmark_and_writes_a_comment(repo):
    define(repo, "better", "worse")
    repo.script("better", "sleep 0.1")
    repo.script("worse", "true")
    repo.commit("Add the programs")
    repo.script("better", "true")
    repo.script("worse", "sleep 0.1")
    repo.bb("check", "--all", "--against", "main", "-o", repo.home / "comment.md", status=1)
    lines = (repo.home / "comment.md").read_text().splitlines()
    assert lines[0].startswith("#") and "failed" in lines[0]
    rows = [line.split("|") for line in lines if "| default " in line]
    assert [(row[1].strip(), row[-2].strip(" *")) for row in rows] == [
        ("better", "within"),
        ("worse", "slower"),
    ]
    assert repo.json("check", "better")["benchmarks"][0]["controlled"]


def test_a_changed_output_fails_however_fast(repo):
    repo.script("answer", "sleep 0.02; echo 42")
    repo.commit("Add the program")
    repo.script("answer", "echo 41")
    report = repo.json("check", "--against", "HEAD", "-n6", "--", "./answer", status=1)
    assert "the output changed" in report["benchmarks"][0]["reasons"]


def test_a_broken_benchmark_fails_the_job_and_the_others_are_still_judged(repo):
    define(repo, "broken", "sound")
    repo.script("broken", "echo boom >&2; exit 1")
    repo.script("sound", "true")
    repo.commit("Add the programs")
    words = "check --all --against=HEAD -n6 --max-slowdown=1e6".split()
    report = repo.json(*words, status=3)
    assert [entry["result"] for entry in report["benchmarks"]] == ["unjudged", "passed"]
    assert "boom" in report["benchmarks"][0]["reasons"][0]
    result = repo.bb(*words, "--format", "csv", status=3)
    assert result.stdout.splitlines()[1] == "broken,,,,,,,,unjudged"
    assert "benchbook: broken: " in result.stderr


def test_the_bisect_recipe_finds_a_regression_of_20_percent_among_16_commits(repo):
    define(repo, "work")
    commits = []
    for number in range(16):
        repo.write("answer", f"{number}\n")
        repo.script("work", f"cat answer; exec sleep {0.12 if number >= 10 else 0.1}")
        commits.append(repo.commit(f"Step {number}"))
    repo.git("bisect", "start", commits[-1], commits[0])
    repo.git("bisect", "run", ROOT / "contrib/ci/bisect", commits[0], "work")
    assert repo.git("rev-parse", "refs/bisect/bad") == commits[10]


def test_a_case_that_now_always_fails_does_not_pass(folder):
    for name, status in (("old.json", 0), ("new.json", 1)):
        results = [
            {"command": command, "mean": 1, "times": [1] * 6, "exit_codes": [code] * 6}
            for command, code in (("sound", 0), ("broken", status))
        ]
        folder.write(name, json.dumps({"results": results}))
        folder.bb("import", name, "-b", "both")
    text = folder.bb("check", "--drift", "1%", status=2).stdout
    assert "every execution of broken failed" in text and "r2 from new.json" in text


def test_old_code_measured_afterwards_does_not_hide_a_regression(folder):
    for time in 100, 500, 101:
        add_run(folder, a=time)
    folder.sql("UPDATE runs SET historic = 1 WHERE id = 3")
    (judged,) = folder.json("check", status=1)["benchmarks"]
    assert (judged["before"], judged["after"]) == ("r1", "r2")


def test_a_fresh_clone_cannot_judge_a_speedup_goal(repo):
    entry = {"command": "true", "goals": ["2x"]}
    repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": {"x": entry}}))
    repo.commit("Add a benchmark")
    words = "check --goals --against HEAD -n6 --max-slowdown 1e6".split()
    assert "had no baseline" in repo.bb(*words, status=2).stdout


def test_a_slip_in_the_name_or_the_limit_is_explained(folder):
    folder.write("times.txt", "1 ms\n")
    folder.bb("import", "times.txt", "-b", "words")
    assert "did you mean 'words'" in folder.bb("check", "wrods", status=2).stderr
    assert "write 5% or 0.05%" in folder.bb("check", "--max-slowdown", "0.05", status=2).stderr
