"""The control: each side runs its own code, on the same inputs, away from the user's tree."""
import os
import shutil

import pytest

from controls import C_PROGRAM, experiment, heard, is_controlled
from harness import Project, codes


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
    assert builds.read_text().split() == ["O2", "O0"]


def test_the_sides_have_paths_of_equal_length_that_do_not_count_as_output(repo, log):
    repo.env["BENCHBOOK_NAMESPACE"] = "off"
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
@pytest.mark.parametrize("namespace", ["on", "off"])
def test_any_path_into_the_work_tree_reaches_each_sides_own_copy(tmp_path, log, words, namespace):
    repo = Project(tmp_path / "project", tmp_path / "home with a space")
    repo.env["BENCHBOOK_NAMESPACE"] = namespace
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
    repo.env["BENCHBOOK_NAMESPACE"] = "off"
    repo.write(".gitignore", "data/\n*.big\n")
    repo.write("data/words", "ignored\n")
    repo.write("huge.big", "").open("w").truncate(100 << 20)
    (tmp_path / "beside").write_text("beside\n")
    repo.script("p", f'test -s huge.big && cat data/words "$1" >> {log} && rm data/words.tmp -f')
    repo.bb("run", "-n", 1, "--", "./p", "../beside")
    run = experiment(repo, log, lambda: repo.write("README", "new"))
    assert is_controlled(run) and heard(log) == {"ignored", "beside"}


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


def test_two_dots_after_a_cd_stay_inside_the_copy(repo, log, tmp_path):
    repo.env["BENCHBOOK_NAMESPACE"] = "off"
    (tmp_path / "out").mkdir()
    repo.write("src/p.c", C_PROGRAM % (log, "old"))
    build = "mkdir -p build && cd build && cc ../src/p.c -o p"
    repo.bb("run", "-n", 1, "--build", build, "--prepare", "cd src; rm -rf ../out", "--", "build/p")
    run = experiment(repo, log, lambda: repo.write("src/p.c", C_PROGRAM % (log, "new")))
    assert is_controlled(run) and heard(log) == {"old", "new"}
    assert (tmp_path / "out").exists()


def test_folders_for_output_are_there_but_the_old_codes_results_are_not(repo, log):
    repo.write(".gitignore", "ignored/")
    for name in ("ignored", "untracked", "empty"):
        (repo.path / name).mkdir()
    repo.script("p", "cd empty && echo 42 > ../ignored/r && echo > ../untracked/r")
    repo.bb("run", "-n", 1, "--verify", "grep 42 ignored/r", "--", "./p")
    assert is_controlled(experiment(repo, log, lambda: repo.script("p", repo.read("p"))))
    repo.script("p", "true")
    assert "--verify" in repo.bb("run", "-n", 6, status=3).stderr


def test_a_server_from_setup_does_not_outlive_its_turn(repo, log):
    setup = f'! kill -0 "$(cat {log})" && {{ sleep 999 & echo $! > {log}; }}'
    repo.bb("run", "-n", 6, "--against", "HEAD", "--setup", setup, "--", "true")


def test_an_attempt_too_short_for_an_interval_does_not_count(repo, log):
    repo.script("p", "true")
    repo.bb("run", "-n", 1, "--", "./p")
    experiment(repo, log, lambda: repo.script("p", ":"), "-n", 5)
    assert repo.json("run", "-n", 6)["comparison"]["alpha"] == 0.05


def test_a_fixed_count_that_ends_early_is_judged_as_a_last_look(repo):
    repo.script("p", "sleep 0.01")
    run = repo.json(
        "run", "-n", 9999, "--budget", "1ms", "--against", "HEAD", "--", "cat", "README"
    )
    assert run["comparison"]["alpha"] == 0.05 / 8
