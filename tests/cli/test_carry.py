"""--carry: old code is measured with today's driver."""
import pytest

from controls import heard
from harness import codes


@pytest.fixture
def driven(repo, log):
    """The first commit of the library has no driver, or an outdated one."""
    repo.write("lib.sh", "version=old\n")
    repo.script("bench/stale", "exit 1")
    repo.commit("Write the library")
    repo.write("lib.sh", "version=new\n")
    (repo.path / "bench/stale").unlink()
    repo.script("bench/run", f"[ ! -e bench/stale ] && . ./lib.sh && echo $version >>{log}")
    repo.commit("Add a driver")
    return repo


def test_a_commit_that_lacks_the_driver_gets_todays(driven, log):
    driven.bb("run", "-n", 6, "--against", "HEAD~1", "--", "bench/run", status=3)
    log.unlink(missing_ok=True)
    run = driven.json("run", "-n", 6, "--against", "HEAD~1", "--carry", "bench", "--", "bench/run")
    assert heard(log) == {"old", "new"} and run["comparison"]["controlled"]
    control = driven.json("show", run["control"])["code"]
    assert (control["snapshot"], control["dirty"]) == (driven.git("rev-parse", "HEAD~1"), False)
    assert driven.git("status", "--porcelain") == ""


def test_old_code_by_itself_gets_the_driver_as_it_is_edited_now(driven, log):
    driven.script("bench/run", f". ./lib.sh && echo edited-$version >>{log}")
    driven.bb("run", "-n", 3, "--at", "HEAD~1", "--carry", "bench/run", "--", "bench/run")
    assert heard(log) == {"edited-old"}


def test_a_new_driver_reaches_the_control_of_an_experiment(driven, log):
    driven.bb("run", "-n", 3, "--carry", "run", "--shell", "--", "cd .. && bench/run", cwd="bench")
    driven.bb("hypothesis", "it is faster")
    driven.write("lib.sh", "version=newer\n")
    driven.script("bench/run", f". ./lib.sh && echo edited-$version >>{log}; echo more")
    log.unlink()
    run = driven.json("run", "-n", 6)
    assert heard(log) == {"edited-new", "edited-newer"}
    assert not {"output-changed", "control-differs"} & set(codes(run))


def test_a_change_to_the_driver_alone_settles_nothing(driven, log):
    driven.bb("run", "-n", 3, "--carry", "bench", "--", "bench/run")
    driven.bb("hypothesis", "it is faster")
    driven.script("bench/run", ". ./lib.sh")
    run = driven.json("run", "-n", 6)
    assert "nothing-changed" in codes(run) and run["comparison"]["outcome"] is None


@pytest.mark.parametrize("path, said", [("bnech", "there is no bnech"), (".", "all of the code")])
def test_a_path_that_cannot_be_meant_is_refused(driven, path, said):
    assert said in driven.bb("run", "--carry", path, "--", "bench/run", status=2).stderr
