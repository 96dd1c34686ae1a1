"""A run is filed under the code that it measured, or says that it cannot be."""
import os
import resource

import pytest

from harness import codes, wait_until


@pytest.fixture
def repo(lab):
    lab.write("README", "a project\n")
    lab.commit("Start")
    return lab


@pytest.fixture
def log(lab):
    return lab.log


def run_with(repo, log, meanwhile, *options):
    """Does something while the program, or its build, waits at `sh pause`."""
    running = repo.start("run", "-n", 3, *options)
    wait_until(log.with_suffix(".waiting").exists)
    meanwhile()
    log.with_suffix(".go").touch()
    _, errors = running.communicate()
    assert running.returncode == 0, errors
    return repo.json("show", "last")


@pytest.fixture
def paused(repo, log):
    """`sh pause N` waits for the test the Nth time that it is called."""
    wait = f"touch {log}.waiting; until [ -e {log}.go ]; do sleep 0.01; done"
    repo.write("pause", f'echo >>{log}; [ "$(wc -l <{log})" -ne "$1" ] || {{ {wait}; }}\n')
    repo.write("lib.sh", ": old\n")
    repo.write("w.sh", ". ./lib.sh; sh pause 3\n")
    repo.commit("Add the program")
    return repo


def test_a_run_during_which_the_code_changed_is_no_baseline_or_before(paused, log):
    run = run_with(paused, log, lambda: paused.write("lib.sh", ": new\n"), "--", "sh", "w.sh")
    [message] = [w["message"] for w in run["warnings"] if w["code"] == "code-changed"]
    assert "lib.sh" in message
    assert paused.json("baseline")["baseline"] is None
    assert "changed" in paused.bb("baseline", "r1", status=2).stderr
    assert "changed" in paused.bb("hypothesis", "x", "--before", "r1", status=2).stderr
    paused.git("checkout", "lib.sh")
    assert paused.json("hypothesis", "it is faster")["before"] is None
    assert "code-changed" not in codes(paused.json("run", "-n", 3))
    assert paused.json("baseline")["baseline"] == paused.json("show", "e1")["before"] == "r2"


def test_it_settles_no_hypothesis_and_passes_no_check(paused, log):
    log.write_text("\n" * 9)
    paused.bb("run", "-n", 6, "--", "sh", "w.sh")
    paused.bb("hypothesis", "it is faster")
    paused.write("lib.sh", ": new\n")
    log.unlink()
    run = run_with(paused, log, lambda: paused.write("lib.sh", ": newer\n"), "--no-control", "-n6")
    assert "code-changed" in codes(run) and run["comparison"]["outcome"] is None
    assert "changed" in paused.bb("check", "--max-slowdown", "1000000%", status=2).stderr


def test_an_edit_that_is_undone_in_time_still_counts(paused, log):
    def there_and_back():
        paused.write("lib.sh", ": new\n")
        paused.write("lib.sh", ": old\n")

    assert "code-changed" in codes(run_with(paused, log, there_and_back, "--", "sh", "w.sh"))


def test_an_edit_during_the_build_counts(paused, log):
    paused.write(".gitignore", "built\n")
    options = ["--build", "sh pause 1; cp lib.sh built", "--", "sh", "built"]
    run = run_with(paused, log, lambda: paused.write("lib.sh", ": new\n"), *options)
    assert "code-changed" in codes(run)


def test_a_program_that_is_built_again_meanwhile_counts(paused, log):
    paused.write(".gitignore", "built\n")
    paused.write("built", "sh pause 3\n")
    run = run_with(paused, log, lambda: os.utime(paused.path / "built"), "--", "sh", "built")
    assert "code-changed" in codes(run)


def test_an_edit_to_what_the_benchmark_never_reads_does_not(paused, log):
    run = run_with(paused, log, lambda: paused.write("README", "more\n"), "--", "sh", "w.sh")
    assert "code-changed" not in codes(run)


@pytest.mark.parametrize(
    "options",
    [
        ["--shell", "--", "cat README; echo more >>README"],
        ["--prepare", "echo $$ >README", "--", "cat", "README"],
        ["--build", "echo $$ >README", "--", "cat", "README"],
        ["-w", 0, "--shell", "--", "cat README; echo more >>README"],
    ],
)
def test_nor_does_what_the_benchmark_writes_itself(repo, options):
    assert "code-changed" not in codes(repo.json("run", "-n", 3, *options))


def test_a_snapshot_outlasts_git_gc_during_the_build(paused, log):
    paused.write("lib.sh", ": edited\n")
    options = ["--build", "sh pause 1", "--", "true"]
    run_with(paused, log, lambda: paused.git("gc", "-q", "--prune=now"), *options)
    assert "+: edited" in paused.bb("diff", "HEAD", "r1").stdout


def test_code_that_cannot_be_recorded_is_never_taken_for_its_commit(repo, log):
    repo.write("w.sh", f"echo committed >>{log}\n")
    repo.commit("Add the program")
    repo.write("w.sh", f"echo edited >>{log}\n")
    repo.write("README", os.urandom(3 << 20))
    small_files = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20,) * 2)  # noqa: E731
    run = repo.json("run", "-n", 6, "--", "sh", "w.sh", preexec_fn=small_files)
    assert "code-unrecorded" in codes(run) and run["code"]["dirty"]
    assert "unrecorded edits" in repo.bb("log").stdout

    repo.git("checkout", "README")
    repo.bb("hypothesis", "it is faster")
    log.unlink()
    run = repo.json("run", "-n", 6)
    assert "no-control" in codes(run) and "committed" not in log.read_text()
    assert repo.json("hypothesis", "again", "--before", "HEAD")["before"] != "r1"
