"""benchbook.json, and the command that writes it."""
import json

import pytest

from harness import Project


def write_file(project, **benchmarks):
    project.write("benchbook.json", json.dumps({"version": 1, "benchmarks": benchmarks}, indent=1))


def saved(project):
    return json.loads(project.read("benchbook.json"))["benchmarks"]


def printed(project, *words):
    """What the measured command wrote to $LOG."""
    log = project.home / "log"
    log.write_text("")
    project.bb("run", *words, "-n1", env={"LOG": str(log)})
    return set(log.read_text().splitlines())


def test_a_fresh_clone_runs_what_was_saved_with_its_inputs_and_goals(repo):
    repo.write("data/a b.txt", "1\n")
    repo.write("sub/keep", "")
    repo.bb("inputs", "texts", "small=data/a b.txt")
    command = ["sh", "-c", 'cat "$1" >> "${LOG:-/dev/null}"\n', "", "{input}"]
    repo.bb("run", "v1.x", "-n1", "--inputs", "texts", "--", *command, cwd="sub")
    repo.bb("goal", "1000s", "--case", "small", "--stat", "p95")
    repo.bb("goal", "3x")
    assert repo.json("save")["saved"] == ["v1.x"]
    assert saved(repo)["v1.x"] == {
        "command": command,
        "folder": "sub",
        "input": ["small=../data/a b.txt"],
        "goals": [{"target": "1000s", "case": "small", "stat": "p95"}, "3x"],
    }
    repo.commit("Save the benchmark")
    repo.git("clone", "-q", ".", "../other")
    other = Project(repo.path.parent / "other", repo.home / "another")
    assert printed(other, "v1.x") == {"1"}
    assert [goal["target"] for goal in other.json("report")["goals"]] == [1e12, 3]


def test_saving_keeps_other_entries_and_repeats_exactly(repo):
    write_file(repo, theirs={"command": "sleep 1", "goals": "2s"})
    repo.bb("run", "a", "-n1", "--", "true")
    repo.bb("run", "b", "-n1", "--shell", "--", "true | true")
    repo.bb("save", "--all")
    assert saved(repo) == {
        "theirs": {"command": ["sleep", "1"], "goals": ["2s"]},
        "a": {"command": ["true"]},
        "b": {"command": "true | true", "shell": True},
    }
    text = repo.read("benchbook.json")
    repo.bb("save", "b", "a")
    assert repo.read("benchbook.json") == text


def test_the_file_wins_when_it_changes_and_otherwise_an_amendment_stays(repo):
    def entry(word):
        return {"command": 'echo $WORD >> "$LOG"', "shell": True, "env": {"WORD": word}}

    write_file(repo, x=entry("first"))
    assert printed(repo, "x") == {"first"}
    assert printed(repo, "x", "--env", "WORD=mine") == printed(repo, "x") == {"mine"}
    write_file(repo, x=entry("second"))
    assert "kept the file's" in repo.bb("save").stderr
    assert printed(repo, "x") == {"second"}


def test_a_notebook_goal_replaces_the_files_goal_of_its_kind(repo):
    write_file(repo, x={"command": "true", "goals": ["2x", "1GiB"]})
    repo.bb("run", "x", "-n1")
    repo.bb("goal", "4x")
    assert sorted(goal["target"] for goal in repo.json("report")["goals"]) == [4, 2**30]


def test_values_may_be_written_in_their_natural_json_types(repo):
    entry = {"command": ["false", 1], "param": {"n": [1, 2]}, "warmup": 0, "ignore-failure": True}
    write_file(repo, x={**entry, "build": None, "show-output": False})
    assert [case["name"] for case in repo.json("run", "x", "-n1")["cases"]] == ["n=1", "n=2"]


@pytest.mark.parametrize(
    "entry, message",
    [
        ({"command": "true", "biuld": "make"}, "line 6: unknown key benchmarks.x.biuld"),
        ({"command": "true", "goals": [{"target": "2x", "cas": "a"}]}, "benchmarks.x.goals[0].cas"),
        ({"command": "true", "goals": ["fast"]}, "benchmarks.x.goals[0]: the goal 'fast'"),
        ({"build": "make"}, "benchmarks.x.command is missing"),
        ({"command": []}, "benchmarks.x.command is empty"),
        ({"command": ["a", None]}, "benchmarks.x.command[1] must be a string"),
        ({"command": "a | b"}, '"shell": true'),
        ({"command": "true", "shell": "yes"}, "benchmarks.x.shell must be true or false"),
        ("true", "benchmarks.x must be an object"),
    ],
)
def test_a_mistake_is_refused_with_its_path(repo, entry, message):
    write_file(repo, x=entry)
    assert message in repo.bb("run", "x", status=4).stderr
    assert not repo.notebook.exists()


@pytest.mark.parametrize(
    "text, message",
    [
        ('{"version": 2, "new": 1}', "newer benchbook"),
        ('{"benchmarks": {"x": {"command": "a", "command": "b"}}}', "x.command is given twice"),
        ('{"benchmarks": {"x": ', "benchbook.json: line"),
        (" " * (5 << 20) + "{}", "4.0"),
    ],
    ids=["newer", "twice", "cut short", "too large"],
)
def test_save_leaves_a_file_that_it_cannot_read_as_it_was(repo, text, message):
    repo.bb("run", "-n1", "--", "true")
    repo.write("benchbook.json", text)
    assert message in repo.bb("save", status=4).stderr
    assert repo.read("benchbook.json") == text


def test_a_command_that_json_cannot_hold_is_not_saved(repo):
    repo.bb("run", "-n1", "--", "true", "caf\udce9")
    assert "not UTF-8" in repo.bb("save", status=2).stderr
    assert not (repo.path / "benchbook.json").exists()


def test_a_command_from_another_person_is_saved_only_with_consent(repo):
    repo.bb("run", "x", "-n1", "--", "true")
    colleague = Project(repo.path, repo.home / "colleague")
    colleague.bb("save", status=2)
    assert not (repo.path / "benchbook.json").exists()
    colleague.bb("save", "--yes")
    assert list(saved(repo)) == ["x"]


def test_an_unknown_name_saves_nothing(repo):
    repo.bb("run", "x", "-n1", "--", "true")
    assert "it has one for x" in repo.bb("save", "x", "y", status=2).stderr
    assert not (repo.path / "benchbook.json").exists()


def test_all_goes_on_after_a_failure_and_its_csv_holds_every_benchmark(repo):
    commands = {"a": "true", "b": "false", "c": "no-such-program", "d": "true"}
    write_file(repo, **{name: {"command": command} for name, command in commands.items()})
    result = repo.bb("run", "--all", "-n2", "-w0", "--format", "csv", status=3)
    rows = [line.split(",")[:3] for line in result.stdout.splitlines()]
    assert rows[0] == ["benchmark", "case", "round"]
    assert ["".join(row[::2]) for row in rows[1:]] == ["a1", "a2", "b1", "d1", "d2"]
    assert "benchbook: b: " in result.stderr and "benchbook: c: " in result.stderr
    run = repo.json("import", "-", input=result.stdout)
    counts = {case["name"]: case["n"] for case in run["cases"]}
    assert (counts, run["warnings"]) == ({"a default": 2, "b default": 0, "d default": 2}, [])


def test_a_fresh_clone_is_told_to_run_what_the_file_has(repo):
    write_file(repo, a={"command": "true"}, b={"command": "true"})
    assert "benchbook run --all" in repo.bb("log").stdout
    for command in "report", "goal", "show", "export":
        assert "benchbook run --all" in repo.bb(command, status=2).stderr
    repo.bb("run", "a", "-n1")
    assert "benchbook run b" in repo.bb("report", "-b", "b", status=2).stderr


def test_removing_a_goal_that_was_saved_says_that_it_still_holds(repo):
    repo.bb("run", "a", "-n1", "--", "true")
    repo.bb("goal", "64MiB")
    repo.bb("save")
    assert "benchbook.json has it too" in repo.bb("goal", "--remove", "memory").stdout
