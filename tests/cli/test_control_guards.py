"""The two sides never run the same code unnoticed."""
import json
import shutil

import pytest

from controls import C_PROGRAM, experiment, heard, is_controlled
from harness import codes


@pytest.fixture
def venv(repo):
    repo.write(".gitignore", ".venv\n__pycache__\n")
    repo.call("/usr/bin/python3", "-m", "venv", "--without-pip", ".venv")
    return next((repo.path / ".venv/lib").glob("*/site-packages"))


def test_an_ignored_virtualenv_is_one_interpreter_for_each_sides_script(repo, venv, log):
    (venv / "helper.py").write_text(f"def say(word): print(word, file=open('{log}', 'a'))")
    repo.write("app.py", "import helper; helper.say('old')")
    repo.bb("run", "-n", 1, "--", ".venv/bin/python", "app.py")
    run = experiment(repo, log, lambda: repo.write("app.py", "import helper; helper.say('new')"))
    assert is_controlled(run) and heard(log) == {"old", "new"}


def test_a_script_that_reaches_back_into_the_work_tree_has_no_control(repo, log):
    repo.env["BENCHBOOK_NAMESPACE"] = "off"
    repo.script("wrapper", f"sh {repo.path}/lib/work.sh")
    repo.write("lib/work.sh", "true")
    repo.bb("run", "-n", 1, "--", "./wrapper")
    run = experiment(repo, log, lambda: repo.write("lib/work.sh", ":"))
    assert (run["id"], run["status"], run["cases"][0]["n"]) == ("r2", "complete", 6)
    assert "no-control" in codes(run) and "lib/work.sh" in json.dumps(run["warnings"])


def test_a_program_from_outside_the_repository_is_not_silently_on_both_sides(repo, log):
    repo.bb("run", "-n", 1, "--", "true")
    assert "nothing-changed" in codes(experiment(repo, log, lambda: repo.write("p.c", "new")))


def test_an_ignored_binary_has_no_control_until_there_is_a_build(repo, log):
    def compile_by_hand(word):
        repo.write("p.c", C_PROGRAM % (log, word))
        repo.call("cc", "p.c", "-o", "p")

    repo.write(".gitignore", "p\n")
    compile_by_hand("old")
    repo.bb("run", "-n", 1, "--", "./p")
    run = experiment(repo, log, lambda: compile_by_hand("new"))
    assert (run["status"], run["experiment"], heard(log)) == ("complete", "e1", {"new"})
    assert "no-control" in codes(run) and "--build" in json.dumps(run["warnings"])
    assert "--build" in repo.bb("run", "--against", "r1", status=3).stderr
    assert is_controlled(repo.json("run", "-n", 6, "--build", "cc p.c -o p"))
    assert heard(log) == {"old", "new"}


def test_without_a_warm_up_the_sides_are_said_to_be_unchecked(repo):
    run = repo.json("run", "-n", 1, "-w", 0, "--against", "HEAD", "--", "true")
    assert "sides-unchecked" in codes(run)


def test_outside_git_an_experiment_is_measured_apart(folder, log):
    folder.script("p", "true")
    folder.bb("run", "-n", 6, "--", "./p")
    run = experiment(folder, log, lambda: folder.script("p", ":"))
    assert "no-control" in codes(run) and run["comparison"]["before"] == "r1"


@pytest.mark.parametrize("tracked", [False, True])
def test_a_build_into_one_place_outside_has_no_control_and_the_new_code_runs(repo, log, tracked):
    repo.write("Makefile", "$(OUT): p.c\n\tcc p.c -o $@\n")
    repo.write("p.c", C_PROGRAM % (log, "old"))
    if tracked:
        repo.commit("Add p")
    repo.bb("run", "-n", 1, "--build", "make OUT=../app", "--", "../app")
    run = experiment(repo, log, lambda: repo.write("p.c", C_PROGRAM % (log, "new")))
    assert "no-control" in codes(run) and log.read_text().split()[-7:] == ["new"] * 7


def test_a_build_that_compiles_the_work_trees_source_has_no_control(repo, log):
    repo.env["BENCHBOOK_NAMESPACE"] = "off"
    repo.write("Makefile", f"p:\n\tcc {repo.path}/p.c -o p\n")
    repo.write("p.c", C_PROGRAM % (log, "old"))
    repo.bb("run", "-n", 1, "--build", "make -B", "--", "./p")
    run = experiment(repo, log, lambda: repo.write("p.c", C_PROGRAM % (log, "new")))
    assert "no-control" in codes(run) and "p.c" in json.dumps(run["warnings"])


def test_a_build_that_no_longer_works_is_replaced_by_todays(repo, log):
    repo.write(".gitignore", "build/")
    repo.write("build/configured", "")
    repo.write("p.c", C_PROGRAM % (log, "old"))
    repo.bb("run", "-n", 1, "--build", "cc p.c -o build/p", "--", "build/p")
    shutil.rmtree(repo.path / "build")
    repo.bb("hypothesis", "it is faster")
    repo.write("p.c", C_PROGRAM % (log, "new"))
    log.unlink()
    done = repo.bb("run", "-n", 6, "--build", "mkdir -p build; cc p.c -o build/p")
    assert "today's --build" in done.stderr and heard(log) == {"old", "new"}


def test_an_installed_copy_of_the_changed_package_is_noticed(repo, venv, log):
    (venv / "pkg.py").write_text("")
    repo.write("src/pkg.py", "")
    repo.write("bench.py", "import pkg")
    repo.bb("run", "-n", 1, "--", ".venv/bin/python", "bench.py")
    run = experiment(repo, log, lambda: repo.write("src/pkg.py", "FAST = True"))
    assert "nothing-changed" in codes(run) and "src/pkg.py" in json.dumps(run["warnings"])


def test_a_command_that_names_another_worktree_is_noticed(repo, tmp_path):
    repo.script("p", "true")
    repo.commit("Add p")
    assert "stale-executable" not in codes(repo.json("run", "-n", 1, "--", repo.path / "p"))
    repo.git("worktree", "add", "-q", tmp_path / "other")
    assert "stale-executable" in codes(repo.json("run", "-n", 1, cwd="../other"))
