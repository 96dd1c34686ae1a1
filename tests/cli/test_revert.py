"""`conclude --discard --revert`, the one command that changes the user's sources."""
import pytest
from loop import experiment, program, start


@pytest.fixture
def work(repo):
    return start(repo)


def files(project):
    paths = [path for path in project.path.rglob("*") if ".git" not in path.parts]
    return {
        str(path.relative_to(project.path)): (path.read_bytes(), path.stat().st_mode & 0o100)
        for path in paths
        if path.is_file()
    }


def test_only_the_experiments_files_go_back_and_that_can_be_undone(work):
    work.write("other.txt", "edited before\n")
    work.write("old name.bin", b"\0\1\2\r\n")
    work.bb("run", "-n", 6)
    before = files(work)
    work.bb("hypothesis", "It helps")
    work.write("work.sh", program(200)).chmod(0o755)
    work.write("deep/it's new.h", "added  \n")
    (work.path / "old name.bin").unlink()
    work.bb("run", "-n", 6)
    work.write("other.txt", "edited after\n")
    work.write("later.txt", "new after\n")
    work.git("add", "work.sh")
    tried = files(work)
    git = work.git("ls-files", "--stage"), work.git("rev-parse", "HEAD"), work.git("stash", "list")

    result = work.json("conclude", "--discard", "--revert", cwd="deep")
    assert result["decision"] == "discard"
    assert result["reverted"]["files"] == ["deep/it's new.h", "old name.bin", "work.sh"]
    assert files(work) == {**before, **{name: tried[name] for name in ("other.txt", "later.txt")}}
    assert git == (
        work.git("ls-files", "--stage"),
        work.git("rev-parse", "HEAD"),
        work.git("stash", "list"),
    )
    work.git("gc", "-q", "--prune=now")
    work.call("sh", "-c", result["reverted"]["undo_files"], cwd="..")
    assert files(work) == tried


def test_a_file_edited_since_it_was_measured_stops_it_all(work):
    work.bb("hypothesis", "It helps")
    work.write("work.sh", program(200))
    work.write("other.txt", "part of it\n")
    work.bb("run", "-n", 6)
    work.write("other.txt", "an hour's work\n")
    kept = files(work)
    refused = work.bb("conclude", "--discard", "--revert", status=2)
    assert "other.txt was edited since r3" in refused.stderr
    assert files(work) == kept and work.json("show", "e1")["decision"] is None


def test_a_change_that_was_never_measured_is_not_touched(work):
    work.bb("hypothesis", "It helps")
    work.write("work.sh", program(200))
    assert "no run has tested e1" in work.bb("conclude", "--discard", "--revert", status=2).stderr
    assert work.read("work.sh") == program(200)
    work.bb("conclude", "--keep", "--revert", status=2)


def test_a_committed_change_is_undone_in_the_work_tree_alone(work):
    experiment(work, program(200))
    head = work.commit("Try it")
    work.bb("conclude", "--discard", "--revert")
    assert work.read("work.sh") == program(100) and work.git("rev-parse", "HEAD") == head


def test_the_definition_goes_back_too(work):
    experiment(work, None, "--env", "MODE=fast")
    undo = work.json("conclude", "--discard", "--revert")["reverted"]["undo_definition"]
    again = work.json("run", "-n", 2)
    assert (
        again["definition"] == work.json("show", "r1")["definition"] and again["metric"] == "cost"
    )
    work.call("sh", "-c", undo.replace(" run ", " run -n 2 ", 1))
    assert work.json("show")["definition"] == work.json("show", "r3")["definition"]


def test_files_with_converted_line_ends_come_back_as_they_were(repo):
    repo.write(".gitattributes", "*.txt text eol=crlf\n")
    start(repo)
    repo.write("other.txt", b"one\r\n")
    repo.bb("hypothesis", "It helps")
    repo.write("other.txt", b"one\r\ntwo\r\n")
    repo.bb("run", "-n", 6)
    repo.bb("conclude", "--discard", "--revert")
    assert (repo.path / "other.txt").read_bytes() == b"one\r\n"


def test_an_ignored_file_in_the_way_is_not_overwritten(work):
    work.bb("hypothesis", "It helps")
    work.git("rm", "-q", "other.txt")
    work.bb("run", "-n", 6)
    work.write(".git/info/exclude", "other.txt\n")
    work.write("other.txt", "mine\n")
    assert work.bb("conclude", "--discard", "--revert", status=None).returncode != 0
    assert work.read("other.txt") == "mine\n" and work.json("show", "e1")["decision"] is None


def test_outside_git_it_is_refused(folder):
    folder.bb("run", "work", "-n", 2, "--", "true")
    folder.bb("hypothesis", "It helps")
    folder.bb("run", "-n", 2)
    assert "git has no record" in folder.bb("conclude", "--discard", "--revert", status=2).stderr
