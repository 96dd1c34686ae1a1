"""What a benchmark remembers, and which benchmark a command goes to."""
import json
import shutil

from harness import Project
from processes import OnTerminal


def names(run):
    return [case["name"] for case in run["cases"]]


def test_a_bare_run_repeats_the_definition_but_not_the_count_or_label(folder):
    folder.write("a", "1")
    folder.bb("run", "b", "-n", 2, "--label", "x", "--input", "a", "--param", "n=1,2", "--", "true")
    run = folder.json("run", "--budget", "1us")
    assert (run["benchmark"], names(run), run["label"]) == ("b", ["a n=1", "a n=2"], None)
    assert run["cases"][0]["n"] == 10


def test_a_list_is_replaced_whole_and_an_empty_value_clears(folder):
    folder.bb("run", "b", "-n", 1, "--param", "a=1", "--param", "b=2", "--", "true")
    assert names(folder.json("run", "-n", 1, "--param", "c=3")) == ["c=3"]
    assert names(folder.json("run", "b", "-n", 1, "--", "echo")) == ["c=3"]
    assert names(folder.json("run", "-n", 1, "--param", "")) == ["default"]


def test_a_command_without_a_name_finds_or_founds_its_benchmark(folder):
    def benchmark(*command):
        return folder.json("run", "-n", 1, "--", *command)["benchmark"]

    assert [benchmark("echo", "a"), benchmark("echo", "b")] == ["echo", "echo-2"]
    assert benchmark("echo a") == "echo"
    folder.bb("hypothesis", "true is quicker")
    assert benchmark("true") == "echo"


def test_the_folder_is_remembered_and_paths_are_read_from_where_they_were_typed(repo):
    repo.write("sub/one", "1")
    repo.write("two", "22")
    repo.bb("run", "-n", 1, "--input", "one", "--shell", "--", "cat {input} > seen", cwd="sub")
    repo.bb("run", "-n", 1, "--input", "two")
    assert repo.read("sub/seen") == "22"


def test_a_named_input_set_supplies_the_cases(repo):
    repo.write("data/x", "1")
    repo.write("data/y", "22")
    repo.bb("inputs", "both", "small=x", "y", cwd="data")
    run = repo.json("run", "-n", 1, "--inputs", "both", "--", "cat", "{input}")
    assert names(run) == ["small", "y"]
    assert [entry["bytes"] for entry in run["inputs"]] == [1, 2]


def test_the_shell_can_be_switched_on_and_off(folder):
    folder.bb("run", "b", "-n", 1, "--", "touch", "a b")
    (folder.path / "a b").unlink()
    folder.bb("run", "-n", 1, "--shell")
    folder.bb("run", "-n", 1, "--no-shell")
    assert sorted(path.name for path in folder.path.glob("[ab]*")) == ["a b"]


def test_a_fresh_clone_runs_what_the_file_defines_and_a_changed_file_wins(repo):
    def define(word):
        benchmarks = {"a": {"command": "true", "param": [f"v={word}"]}, "b": {"command": "echo"}}
        repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": benchmarks}))

    define("file")
    assert [run["benchmark"] for run in repo.json("run", "--all", "-n", 1)["runs"]] == ["a", "b"]
    repo.bb("run", "a", "-n", 1, "--param", "v=mine")
    done = repo.bb("run", "a", "--json", "-n", 1)
    assert names(json.loads(done.stdout)) == ["v=mine"] and "benchbook.json" in done.stderr
    define("newer")
    assert names(repo.json("run", "a", "-n", 1)) == ["v=newer"]


def colleague_with_notebook(folder, tmp_path):
    folder.bb("run", "b", "-n", 1, "--setup", "touch ran", "--", "true")
    other = Project(tmp_path / "other", tmp_path / "other-home")
    shutil.copytree(folder.notebook.parent, other.path / ".benchbook")
    return other


def test_another_persons_commands_are_shown_and_need_a_yes_once(folder, tmp_path):
    other = colleague_with_notebook(folder, tmp_path)
    for words in (["run"], ["run", "b", "--", "echo"], ["run", "--at", "r1"], ["run", "--all"]):
        done = other.bb(*words, input="y\n", status=2)
        assert "touch ran" in done.stderr and "--yes" in done.stderr
    assert not (other.path / "ran").exists()
    other.bb("run", "-n", 1, "--yes")
    other.bb("run", "-n", 1)


def test_the_prompt_takes_no_for_an_answer(folder, tmp_path):
    other = colleague_with_notebook(folder, tmp_path)
    for answer, status in (("\n", 2), ("y\n", 0)):
        terminal = OnTerminal(other, "run", "-n", "1")
        terminal.expect("[y/N]")
        terminal.type(answer)
        assert terminal.finish() == status


def test_a_program_that_was_replaced_since_is_not_profiled_as_the_old_run(folder):
    folder.script("p", "true")
    folder.bb("run", "-n", 1, "--", "./p")
    folder.script("p", "touch ran")
    assert "no longer" in folder.bb("profile", "r1", "--with", "callgrind", status=2).stderr
    assert not (folder.path / "ran").exists()
