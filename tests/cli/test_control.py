"""The control: each side runs its own code, on the same inputs, away from the user's tree."""
import json
import os
import shutil

import pytest

from harness import Project, codes

C_PROGRAM = """#include <stdio.h>
int main(void) {
    FILE *log = fopen("%s", "a");
    return fprintf(log, "%s\\n") < 0;
}
"""


@pytest.fixture
def log(tmp_path):
    """A file outside the repository, where each side leaves a word."""
    return tmp_path / "log"


def heard(log):
    words = set(log.read_text().split())
    log.unlink()
    return words


def experiment(repo, log, edit, *options):
    """Opens a hypothesis, lets `edit` change the code, and runs."""
    repo.bb("hypothesis", "it is faster")
    edit()
    log.unlink(missing_ok=True)
    return repo.json("run", "-n", 6, *options)


def is_controlled(run):
    return run["comparison"]["controlled"] and "no-control" not in codes(run)


def tree_state(repo):
    files = {
        p: p.read_bytes() for p in repo.path.rglob("*") if p.is_file() and ".git" not in p.parts
    }
    index = (repo.path / ".git/index").read_bytes()
    return files, index, repo.git("rev-parse", "HEAD"), repo.git("stash", "list")


def test_two_commits_are_measured_while_a_dirty_tree_stays_untouched(repo, log):
    commits = []
    for word in ("first", "second"):
        repo.script("p", f"echo {word} >> {log}; touch litter")
        commits.append(repo.commit(word))
    repo.write("README", "stashed")
    repo.git("stash")
    repo.write("staged", "x")
    repo.git("add", "staged")
    repo.script("p", f"echo dirty >> {log}")
    before = tree_state(repo)
    run = repo.json("run", "-n", 6, "--at", "HEAD", "--against", "HEAD~1", "--", "./p")
    control = repo.json("show", run["comparison"]["before"])
    assert heard(log) == {"first", "second"} and tree_state(repo) == before
    assert [control["code"]["commit"], run["code"]["commit"]] == commits
    assert repo.json("compare")["controlled"] is True


def test_a_real_gain_is_confirmed_and_stops_at_a_look(repo):
    repo.script("p", "sleep 0.15")
    repo.bb("run", "-n", 1, "--", "./p")
    repo.bb("hypothesis", "less sleep", "--expect", "1.1x")
    repo.script("p", "true")
    run = repo.json("run")
    assert (run["experiment"], run["comparison"]["verdict"]) == ("e1", "faster")
    assert run["comparison"]["outcome"] == "confirmed"
    assert run["cases"][0]["n"] in (10, 20, 40, 80, 160)


def test_the_order_is_fresh_in_each_round_and_follows_the_seed(repo, log):
    repo.script("p", f"echo a >> {log}")
    repo.commit("a")
    repo.script("p", f"echo b >> {log}")

    def order(seed):
        log.unlink(missing_ok=True)
        repo.bb("run", "-n", 40, "-w", 0, "--seed", seed, "--against", "HEAD", "--", "./p")
        words = log.read_text().split()
        return ["".join(words[i : i + 2]) for i in range(0, len(words), 2)]

    assert set(order(1)) == {"ab", "ba"}
    assert order(1) == order(1) != order(2)


def test_yesterdays_untracked_binary_does_not_stand_in_for_either_side(repo, log):
    repo.write("Makefile", "p: p.c\n\tcc p.c -o p\n")
    repo.write("p.c", C_PROGRAM % (log, "old"))
    repo.commit("Add p")
    repo.call("make")
    repo.bb("run", "-n", 1, "--build", "make", "--", "./p")
    run = experiment(repo, log, lambda: repo.write("p.c", C_PROGRAM % (log, "new")))
    assert is_controlled(run) and heard(log) == {"old", "new"}


def test_each_side_is_built_by_its_own_definition_and_only_once(repo, log, tmp_path):
    builds = tmp_path / "builds"

    def build(word):
        return f"echo {word} >> {builds}; echo 'echo {word} >> {log}' > made.sh"

    repo.bb("run", "-n", 1, "--build", build("O0"), "--", "sh", "made.sh")
    builds.unlink()
    run = experiment(repo, log, lambda: None, "--build", build("O2"))
    assert is_controlled(run) and heard(log) == {"O0", "O2"}
    assert "definition-changed" in codes(run) and run["comparison"]["verdict"] is not None
    repo.bb("run", "-n", 6)
    assert builds.read_text().split() == ["O0", "O2"]


def test_the_sides_have_paths_of_equal_length_that_do_not_count_as_output(repo, log):
    repo.write("sub/data", "x")
    repo.script("sub/p", f'pwd | tee -a {log}; echo "$0 $1"')
    repo.bb("run", "-n", 1, "--input", "data", "--", repo.path / "sub/p", "{input}", cwd="sub")
    run = experiment(repo, log, lambda: repo.write("README", "new"))
    folders = heard(log)
    assert len(folders) == 2 and len({len(name) for name in folders}) == 1
    assert all(name.endswith("/sub") and str(repo.path) not in name for name in folders)
    assert "output-changed" not in codes(run)
    repo.bb("conclude", "--keep")
    assert "output-changed" not in codes(repo.json("run", "-n", 1))


@pytest.mark.parametrize(
    "words",
    [
        ["--", "{root}/bin/p"],
        ["--", "sh", "{root}/bin/p"],
        ["--", "sh", "../{name}/bin/p"],
        ["--", "sh", "{link}/bin/p"],
        ["--shell", "--", "cd '{root}' && bin/p"],
        ["--env", "P={root}/bin/p", "--shell", "--", '"$P"'],
        ["--param", "p={root}/bin/p", "--", "sh", "{{p}}"],
        ["--", "p"],
    ],
)
def test_any_path_into_the_work_tree_reaches_each_sides_own_copy(tmp_path, log, words):
    repo = Project(tmp_path / "project", tmp_path / "home with a space")
    repo.git("init", "-q")
    (tmp_path / "link").symlink_to(repo.path)
    repo.env["PATH"] += f":{repo.path}/bin"
    repo.script("bin/p", f"echo old >> {log}")
    names = {"root": repo.path, "name": repo.path.name, "link": tmp_path / "link"}
    repo.bb("run", "-n", 1, *[word.format(**names) for word in words])
    run = experiment(repo, log, lambda: repo.script("bin/p", f"echo new >> {log}"))
    assert is_controlled(run) and heard(log) == {"old", "new"}


@pytest.mark.parametrize("argument", ["{input}", "data"])
def test_a_declared_input_is_the_same_file_for_both_sides(repo, log, argument):
    repo.script("p", f'cat "$1" >> {log}')
    repo.write("data", "old\n")
    repo.commit("Add data")
    repo.write("data", "new\n")
    repo.bb("run", "-n", 6, "--against", "HEAD", "--input", "data", "--", "./p", argument)
    assert heard(log) == {"new"}


def test_ignored_data_and_data_beside_the_repository_are_shared(repo, log, tmp_path):
    repo.write(".gitignore", "data/\n*.big\n")
    repo.write("data/words", "ignored\n")
    repo.write("huge.big", "").open("w").truncate(100 << 20)
    (tmp_path / "beside").write_text("beside\n")
    repo.script("p", f'test -s huge.big && cat data/words "$1" >> {log} && rm data/words.tmp -f')
    repo.bb("run", "-n", 1, "--", "./p", "../beside")
    run = experiment(repo, log, lambda: repo.write("README", "new"))
    assert is_controlled(run) and heard(log) == {"ignored", "beside"}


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


def test_an_editable_install_has_no_control(repo, venv, log):
    (venv / "__editable__.pkg.pth").write_text(f"{repo.path}/src\n")
    repo.write("src/pkg.py", "VALUE = 1")
    repo.bb("run", "-n", 1, "--", ".venv/bin/python", "-c", "import pkg")
    run = experiment(repo, log, lambda: repo.write("src/pkg.py", "VALUE = 22"))
    assert not run["comparison"]["controlled"] and "editable" in json.dumps(run["warnings"])


@pytest.mark.parametrize("warmups", [0, 1])
def test_a_script_that_reaches_back_into_the_work_tree_has_no_control(repo, log, warmups):
    repo.script("wrapper", f"sh {repo.path}/lib/work.sh")
    repo.write("lib/work.sh", "true")
    repo.bb("run", "-n", 1, "-w", warmups, "--", "./wrapper")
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


def test_a_build_that_needs_an_ignored_file_has_no_control(repo, log):
    repo.write(".gitignore", "local.mk\n")
    repo.write("local.mk", "")
    repo.bb("run", "-n", 1, "--build", "cat local.mk", "--", "cat", "README")
    run = experiment(repo, log, lambda: repo.write("other", "new"))
    assert run["status"] == "complete" and "no-control" in codes(run)
    repo.bb("run", "--against", "r1", status=3)
    assert [entry["id"] for entry in repo.json("log")["entries"]] == ["r2", "e1", "r1"]


def test_outside_git_an_experiment_is_measured_apart(folder, log):
    folder.script("p", "true")
    folder.bb("run", "-n", 6, "--", "./p")
    run = experiment(folder, log, lambda: folder.script("p", ":"))
    assert "no-control" in codes(run) and run["comparison"]["before"] == "r1"


def test_what_a_command_does_to_its_folder_never_reaches_a_later_run(repo):
    repo.write("victim", "x")
    repo.commit("Add a victim")
    repo.write("README", "new")
    words = ["--build", "touch built", "--shell", "--", "rm victim built && mkdir litter"]
    for _ in range(2):
        repo.bb("run", "b", "-n", 1, "-w", 0, "--against", "HEAD", *words)
    assert (repo.path / "victim").exists()


def test_setup_and_cleanup_bracket_each_turn(repo, log):
    def side(word):
        repo.write("name", f"{word}\n")

    side("old")
    repo.commit("Name it")
    side("new")
    hooks = ["--setup", f"mkdir {log} && cp name {log}", "--cleanup", f"rm -r {log}"]
    repo.bb("run", "-n", 8, "--against", "HEAD", *hooks, "--", "cmp", "name", log / "name")
    assert not log.exists()


def test_a_cache_folder_deleted_in_mid_run_fails_clearly_and_the_next_run_works(repo, log):
    repo.script("p", f'echo >> {log}; [ "$(wc -l < {log})" != 7 ] || rm -rf ~/.cache')
    repo.commit("Add p")
    done = repo.bb("run", "-n", 9, "--against", "HEAD", "--", "./p", status=4)
    assert "deleted" in done.stderr and repo.json("show")["status"] == "failed"
    assert repo.json("run", "-n", 6, "--against", "HEAD")["status"] == "complete"


def test_an_old_run_is_repeated_with_its_own_definition_and_changes_nothing(repo, log):
    repo.script("p", f'echo "old$1" >> {log}')
    repo.bb("run", "b", "-n", 1, "--", "./p", "1")
    repo.script("p", f'echo "new$1" >> {log}')
    repo.bb("run", "b", "-n", 1, "--", "./p", "2")
    log.unlink()
    repo.bb("run", "-n", 1, "--at", "r1")
    repo.bb("run", "-n", 1)
    assert heard(log) == {"old1", "new2"}


def test_a_run_against_other_code_is_no_test_of_the_open_hypothesis(repo, log):
    repo.script("p", "true")
    repo.commit("Add p")
    repo.script("p", ":")
    repo.bb("run", "-n", 1, "--", "./p")
    run = experiment(repo, log, lambda: repo.script("p", "exit"), "--against", "HEAD")
    assert run["experiment"] is None
    assert repo.json("run", "-n", 6, "--against", "r1")["experiment"] == "e1"


def test_each_new_attempt_at_the_same_pair_is_judged_more_strictly(repo, log):
    repo.script("p", "true")
    repo.bb("run", "-n", 1, "--", "./p")
    repo.bb("forget", experiment(repo, log, lambda: repo.script("p", ":"))["id"])
    done = repo.bb("run", "-n", 6)
    assert "attempt 2" in done.stdout and "-n 7 is the smallest" in done.stderr


def test_a_hypothesis_in_an_empty_notebook_takes_the_first_run_as_its_before(repo):
    repo.bb("hypothesis", "it will be faster")
    repo.script("p", "true")
    assert repo.json("run", "-n", 1, "--", "./p")["comparison"] is None
    assert repo.json("show", "e1")["before"] == "r1"
    same = repo.json("run", "-n", 6)
    assert "nothing-changed" in codes(same) and same["comparison"]["outcome"] is None


def test_without_a_usable_cache_folder_there_is_still_a_control(repo):
    shutil.rmtree(repo.home)
    os.symlink("/dev/null", repo.home)
    assert is_controlled(repo.json("run", "-n", 6, "--against", "HEAD", "--", "cat", "README"))
