"""--stdout and --writes: where a command's results go, and that they are checked."""
import shutil

import pytest

from harness import FIXTURES, codes

WHERE = "if [ /dev/stdout -ef /dev/null ]; then echo null; elif [ -p /dev/stdout ]; then echo pipe;"
WHERE += " else echo file; fi"


@pytest.mark.parametrize(
    "options, kind, recorded",
    [
        ([], "pipe", "pipe"),
        (["--stdout", "null"], "null", "null"),
        (["--stdout", "out.txt"], "file", "out.txt"),
    ],
)
def test_timed_executions_write_where_they_are_told(lab, options, kind, recorded):
    lab.script("w", f"exec 3>>{lab.log}; " + WHERE.replace("echo", "echo >&3"))
    run = lab.json("run", "-n", 3, "-w", 0, *options, "--", "./w")
    assert lab.log.read_text().split() == [kind] * 3
    assert run["stdout"] == lab.json("show")["stdout"] == recorded


def test_the_pipe_takes_more_than_it_can_hold(folder):
    run = folder.json("run", "-n", 3, "--timeout", "60s", "--", "head", "-c", "50M", "/dev/zero")
    assert run["cases"][0]["n"] == 3


def test_a_file_for_the_output_is_made_anew_each_time_and_is_no_part_of_the_code(repo):
    verify = ["--verify", "grep -qx {n} out-{n}"]
    repo.bb("run", "-n", 3, "--param", "n=1,2", "--stdout", "out-{n}", *verify, "--", "echo", "{n}")
    assert (repo.read("out-1"), repo.read("out-2")) == ("1\n", "2\n")
    assert not repo.json("run", "-n", 3)["code"]["dirty"]


def test_a_file_that_cannot_be_written_is_named(folder):
    done = folder.bb("run", "-n", 3, "--stdout", "no/such/file", "--", "true", status=4)
    assert "--stdout: cannot write no/such/file" in done.stderr


def test_runs_with_different_choices_say_so(repo):
    repo.bb("run", "-n", 3, "--", "true")
    repo.bb("run", "-n", 3, "--stdout", "pipe")
    assert "definition-changed" not in codes(repo.json("compare"))
    repo.bb("run", "-n", 3, "--stdout", "null")
    [message] = [w["message"] for w in repo.json("compare")["warnings"] if "stdout" in w["message"]]
    assert message == "the definition changed between r2 and r3: stdout"


def test_a_run_of_version_1_dropped_its_output(folder):
    folder.notebook.parent.mkdir()
    shutil.copy(FIXTURES / "v1" / "notebook.db", folder.notebook)
    assert folder.json("show", "r1")["stdout"] == "null"


def tried(repo, old, new, *options):
    repo.script("w", old)
    repo.commit("Add the program")
    repo.bb("run", "-n", 3, *options, "--", "./w")
    repo.bb("hypothesis", "it is faster")
    repo.script("w", new)
    run = repo.json("run", "-n", 6)
    assert run["comparison"]["controlled"]
    return " ".join(w["message"] for w in run["warnings"] if w["code"] == "output-changed")


@pytest.mark.parametrize(
    "new, said",
    [
        ("mkdir -p d; echo 1 >out; echo 2 >d/a # as before", ""),
        ("mkdir -p d; echo 0 >out; echo 2 >d/a", "out has other contents"),
        ("mkdir -p d; echo 1 >out; echo 0 >d/a", "d/a has other contents"),
        ("mkdir -p d; echo 1 >out; echo 2 >d/a; : >d/b", "d/b was not written before"),
        ("mkdir -p d; echo 2 >d/a", "out is no longer written"),
    ],
)
def test_results_in_files_are_checked_like_output(repo, new, said):
    repo.write(".gitignore", "out\n")  # so each side starts with the old result in place
    old = "mkdir -p d; echo 1 >out; echo 2 >d/a"
    message = tried(repo, old, new, "--writes", "out", "--writes", "d")
    assert message.partition("the old code: ")[2] == said


def test_output_that_goes_to_a_file_is_checked_too(repo):
    message = tried(repo, "echo 1", "echo 2", "--stdout", "out")
    assert 'line 1 was "1" and is now "2"' in message


def test_a_result_that_varies_by_itself_is_no_change(repo):
    assert tried(repo, "echo $$ >out", "echo $$ >out # again", "--writes", "out") == ""


def test_a_result_is_held_against_the_previous_run_once_both_name_it(repo):
    repo.script("w", "echo 1 >out")
    repo.bb("run", "-n", 3, "--", "./w")
    assert "output-changed" not in codes(repo.json("run", "-n", 3, "--writes", "out"))
    repo.script("w", "echo 2 >out")
    assert "output-changed" in codes(repo.json("run", "-n", 3))


def test_a_result_that_is_never_written_is_an_error(repo):
    repo.write("out", "left over\n")
    done = repo.bb("run", "-n", 3, "--writes", "out", "--", "true", status=3)
    assert "--writes: the command did not write out" in done.stderr
