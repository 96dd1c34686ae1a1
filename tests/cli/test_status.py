"""`status`, what the report calls now, and what `log` folds away."""
import shlex

import pytest
from loop import FIGURE, experiment, program, start


@pytest.fixture
def work(repo):
    return start(repo)


def follow(project):
    """Runs the command that `status` offers, as it is shown."""
    command = project.json("status")["next"]
    assert command in project.bb("status", env={"COLUMNS": "40"}).stdout
    project.bb(*shlex.split(command)[1:])
    return command


def test_an_empty_notebook_is_told_how_to_begin_and_is_not_made(repo):
    assert repo.json("status")["benchmarks"] == []
    assert "benchbook run" in repo.bb("status").stdout
    assert not repo.notebook.exists()


def test_the_next_command_leads_through_the_loop(work):
    assert follow(work).startswith("benchbook hypothesis")
    assert "make the change" in work.bb("status").stdout
    work.write("work.sh", program(50))
    [row] = work.json("status")["benchmarks"]
    assert (row["measured"], row["experiment"], row["advice"]) == (False, "e1", None)
    assert follow(work) == "benchbook run work"
    [row] = work.json("status")["benchmarks"]
    assert (row["measured"], row["value"], row["speedup"], row["advice"]) == (True, 50, 2, "keep")
    assert follow(work) == "benchbook conclude --keep"
    experiment(work, program(70))
    work.bb("conclude", "--discard")
    assert "which e2 discarded" in work.bb("status").stdout
    assert "--revert" in follow(work)
    assert work.read("work.sh") == program(50)
    assert work.json("status")["next"].startswith("benchbook hypothesis")


def test_every_benchmark_has_a_line_with_its_goal(work):
    work.bb("goal", "2x")
    work.bb("save")
    work.commit("Share the benchmark")
    work.bb("run", "second", "-n", 2, "--", "true")
    rows = work.json("status")["benchmarks"]
    assert [(row["name"], row["measured"]) for row in rows] == [("second", True), ("work", False)]
    assert "not met" in rows[1]["goal"] and rows[1]["next"] == "benchbook run work"
    assert len(work.bb("status", env={"COLUMNS": "80"}).stdout.splitlines()) < 10


def test_the_report_says_when_the_work_tree_is_unmeasured(work):
    experiment(work, program(50))
    work.bb("conclude", "--keep")
    work.commit("Halve it")
    work.write("report.html", "an untracked file changes no code")
    assert work.json("report")["measured"] is True
    work.write("work.sh", program(500))
    report = work.json("report")
    assert (report["measured"], report["differs"]) == (False, ["work.sh"])
    text = work.bb("report").stdout
    assert text.splitlines()[0].endswith("as last measured") and "Now" not in text


def test_now_follows_the_checked_out_code(work):
    work.git("checkout", "-qb", "quick")
    quick = experiment(work, program(50))["id"]
    work.bb("conclude", "--keep")
    work.commit("Halve it")
    work.git("checkout", "-q", "-")
    assert work.json("report")["current"] == "r1"
    work.write("other.txt", "two\n")
    work.commit("Something else")
    report = work.json("report")
    assert (report["current"], report["measured"]) == ("r1", False)
    work.git("checkout", "-q", "quick")
    assert work.json("report")["current"] == quick


def test_a_check_is_never_now_and_is_folded_in_the_log(work):
    work.write("work.sh", program(50))
    work.commit("Halve it")
    work.bb("check", "work", "--against", "HEAD^", "-n", 6)
    report = work.json("report")
    assert (report["current"], report["measured"]) == ("r1", False)
    assert [entry["id"] for entry in work.json("log")["entries"]] == ["r3", "r2", "r1"]
    text = work.bb("log").stdout
    assert "r1 " in text and "r2 " not in text and "r3 " not in text and "folded" in text
    assert "r2 " in work.bb("log", "--all").stdout


def test_a_discarded_definition_is_never_now(repo):
    repo.write("work.sh", program("$COST"))
    repo.commit("Start")
    repo.bb("run", "work", "-n", 6, *FIGURE, "--env", "COST=100", "--", "sh", "work.sh")
    assert experiment(repo, None, "--env", "COST=50")["comparison"]["speedup"] == 2
    repo.bb("conclude", "--discard")
    repo.bb("run", "-n", 6)
    report = repo.json("report")
    assert (report["current"], report["measured"]) == ("r1", False)
    assert "definition differs from that of r1 in: env" in repo.bb("status").stdout


def test_log_lists_only_the_experiments(work):
    assert "No experiment yet" in work.bb("log", "--experiments").stdout
    assert "folded" not in work.bb("log").stdout
    experiment(work, program(50))
    work.bb("note", "Seen")
    assert [entry["id"] for entry in work.json("log", "--experiments")["entries"]] == ["e1"]


def test_the_report_names_the_machine_and_fits_no_growth_to_unrelated_inputs(repo):
    for name, size in (("a.json", 10), ("bible.txt", 1000), ("photo", 100000)):
        repo.write(name, "x" * size)
        repo.write(f"n{size}.txt", "x" * size)
    for benchmark, names in (
        ("mixed", "a.json bible.txt photo"),
        ("sized", "n10.txt n1000.txt n100000.txt"),
    ):
        inputs = [f"--input={name}" for name in names.split()]
        run = repo.json("run", benchmark, "-n", 3, *inputs, "--", "cat", "{input}")
        text = repo.bb("report", "-b", benchmark).stdout
        assert f"Machine: {run['machine']['cpu']}" in text
        assert ("Growth" in text) == (benchmark == "sized")
        assert len(repo.json("report", "-b", benchmark)["growth"]) == 1
