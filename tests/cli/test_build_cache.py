"""The copies and builds that are kept between sessions."""
import shutil

import pytest

from harness import wait_until


class Lab:
    """A project whose build and command each write a line to a log outside it."""

    def __init__(self, repo):
        self.repo = repo
        self.cache = repo.home / ".cache/benchbook/builds"
        repo.write(".gitignore", "out\n")
        repo.write("source", "old\n")
        repo.commit("Add the source")
        repo.write("source", "new\n")

    def words(self, build="cp source out", command="cat out"):
        home = self.repo.home
        build = f"pwd >> {home}/builds; {build}"
        command = f"({command}) >> {home}/seen"
        return ["run", "x", "-n6", "--against", "HEAD", "--build", build, "--shell", "--", command]

    def run(self, build="cp source out", command="cat out", **options):
        """How many builds it took, and the lines that the command printed."""
        for log in ("builds", "seen"):
            (self.repo.home / log).write_text("")
        self.done = self.repo.bb(*self.words(build, command), **options)
        return len(self.log("builds")), set(self.log("seen"))

    def log(self, name):
        return (self.repo.home / name).read_text().splitlines()


BOTH = {"old", "new"}


@pytest.fixture
def lab(repo):
    return Lab(repo)


def test_only_a_side_that_changed_is_built_again(lab):
    assert lab.run() == (2, BOTH)
    assert len({len(path) for path in lab.log("builds")}) == 1
    assert lab.run(env={"TERM": "vt100", "SHLVL": "7"}) == (0, BOTH)
    lab.repo.write("source", "newer\n")
    assert lab.run() == (1, {"old", "newer"})


def test_equal_sides_do_not_see_what_the_other_writes(lab):
    lab.repo.write("source", "old\n")
    assert lab.run(command="echo >> out; wc -l < out")[1] == set("2345678")


def test_a_cached_build_is_used_where_it_was_built_with_its_links_modes_and_times(lab):
    build = 'cp source out; chmod 751 out; touch -d @1000 out; ln -s "$PWD/out" link; ln out twin'
    command = 'cat link; stat -c "%a %Y %h" out; [ "$(readlink link)" = "$PWD/out" ]'
    assert [lab.run(build, command) for _ in range(2)] == [
        (builds, BOTH | {"751 1000 2"}) for builds in (2, 0)
    ]


def test_what_a_command_writes_or_deletes_never_reaches_a_later_run(lab):
    look = "cat out source; ls | grep junk; true"
    lab.run(command="rm -f source; mkdir -p junk; chmod 0 junk")
    assert lab.run(command=look) == (0, BOTH)
    lab.run(command="echo spoilt > out")
    assert lab.run(command=look) == (2, BOTH)


def test_what_is_written_beside_the_checkout_serves_one_run_only(lab):
    lab.repo.env["BENCHBOOK_NAMESPACE"] = "off"
    lab.repo.script("litter", "touch ../stray")
    lab.repo.script("look", "ls .. | grep stray; cat out")
    lab.repo.script("build-beside", "cp source ../out")
    lab.repo.script("read-beside", "cat ../out")
    lab.repo.git("add", "litter", "look", "*-beside")
    lab.repo.git("commit", "-q", "-m", "Add scripts")
    lab.run(command="./litter")
    assert lab.run(command="./look") == (0, BOTH)
    assert [lab.run("./build-beside", "./read-beside") for _ in range(2)] == [(2, BOTH)] * 2


def test_any_variable_that_a_makefile_might_read_is_part_of_the_key(lab):
    lab.repo.script("make.sh", 'echo "$LEVEL" > out')
    lab.repo.commit("Build by script")
    assert lab.run("./make.sh", env={"LEVEL": "1"})[1] == {"1"}
    assert lab.run("./make.sh", env={"LEVEL": "2"})[1] == {"2"}


def test_a_change_to_an_outside_file_that_the_build_names_builds_again(lab):
    lab.repo.script("make.sh", 'cat "${1#-I}/header" > out')
    lab.repo.commit("Build by script")
    build = f"./make.sh -I{lab.repo.home}/include"
    for version in ("1", "2"):
        lab.repo.write(lab.repo.home / "include/header", version + "\n")
        assert [lab.run(build) for _ in range(2)] == [(2, {version}), (0, {version})]


def test_a_replaced_compiler_builds_again(lab):
    lab.repo.env["PATH"] = f"{lab.repo.home}/bin:{lab.repo.env['PATH']}"
    lab.repo.script("make.sh", "cc > out")
    lab.repo.commit("Build by script")
    for version in ("12", "13"):
        lab.repo.script(lab.repo.home / "bin/cc", f"echo {version}")
        assert lab.run("./make.sh")[1] == {version}


def test_git_describe_works_and_a_new_tag_or_commit_builds_again(lab):
    build = "git describe --dirty > out"
    lab.repo.git("tag", "-a", "-m", "First", "v1")
    assert lab.run(build) == (2, {"v1", "v1-dirty"})
    assert lab.run(build, "git describe --dirty") == (0, {"v1", "v1-dirty"})
    lab.repo.git("commit", "-q", "--allow-empty", "-m", "The same tree")
    lab.repo.git("tag", "-a", "-m", "Second", "v2")
    assert lab.run(build) == (2, {"v2", "v2-dirty"})


def test_a_build_that_never_asked_git_is_reused_for_another_commit_of_its_tree(lab):
    lab.run()
    lab.repo.git("commit", "-q", "--amend", "-m", "Reworded")
    assert lab.run(command="git log -1 --format=%s") == (0, {"Reworded"})


def test_make_renews_a_committed_binary_and_an_untracked_product(lab):
    lab.repo.write("Makefile", "all: binary table\nbinary table: source\n\tcp source $@\n")
    lab.repo.write("binary", b"\x7fELF stale\n")
    lab.repo.git("add", "Makefile", "binary")
    lab.repo.git("commit", "-q", "-m", "Commit a binary")
    lab.repo.write("table", "stale\n")
    assert lab.run("make", "cat binary table")[1] == BOTH


def test_a_failed_build_is_not_kept(lab):
    build = f"test -e {lab.repo.home}/mended && cp source out"
    lab.run(build, status=3)
    (lab.repo.home / "mended").touch()
    assert lab.run(build) == (2, BOTH)


@pytest.mark.parametrize("damaged", ["tree/out", "record"])
def test_a_damaged_entry_is_built_again(lab, damaged):
    lab.run()
    for entry in lab.cache.iterdir():
        (entry / damaged).write_text("")
    assert lab.run() == (2, BOTH)


def test_the_least_recently_used_build_goes_when_the_cache_is_full(lab):
    build = "cp source out; head -c 1000000 /dev/urandom > ballast"
    limit = {"BENCHBOOK_CACHE_LIMIT": "4.5MB"}
    builds = [lab.run(f"{build} # {name}", env=limit)[0] for name in "abacab"]
    assert builds == [2, 2, 0, 2, 0, 2]
    assert len(list(lab.cache.iterdir())) == 4
    assert lab.run(build, env={"BENCHBOOK_CACHE_LIMIT": "0"})[0] == 2
    assert not list(lab.cache.iterdir())


def test_a_limit_that_is_no_size_is_refused(lab):
    lab.run(env={"BENCHBOOK_CACHE_LIMIT": "plenty"}, status=2)
    assert "BENCHBOOK_CACHE_LIMIT" in lab.done.stderr


def test_without_a_usable_cache_a_temporary_folder_is_used_and_removed(lab):
    temporary = lab.repo.home / "tmp"
    temporary.mkdir()
    lab.repo.env["BENCHBOOK_NAMESPACE"] = "off"
    lab.repo.write(lab.repo.home / ".cache", "a file")
    assert lab.run(env={"TMPDIR": str(temporary)}) == (2, BOTH)
    assert all(path.startswith(str(temporary)) for path in lab.log("builds"))
    assert not list(temporary.iterdir())


def test_a_run_beside_one_that_holds_the_same_build_gets_its_own_folder(lab):
    lab.repo.env["BENCHBOOK_NAMESPACE"] = "off"
    home = lab.repo.home
    build = (
        f"if mkdir {home}/first; then until [ -e {home}/go ]; do sleep 0.05; done; fi; pwd > out"
    )
    first = lab.repo.start(*lab.words(build))
    try:
        wait_until((home / "first").exists)
        held = lab.log("builds")[0]
        assert held not in lab.run(build)[1]
    finally:
        (home / "go").touch()
        first.communicate()
    assert first.returncode == 0


def test_a_run_killed_during_its_build_leaves_nothing_that_is_used(lab):
    home = lab.repo.home
    build = f"echo half > out; if mkdir {home}/once; then sleep 1; exit 1; fi; cp source out"
    killed = lab.repo.start(*lab.words(build))
    wait_until((home / "once").exists)
    killed.kill()
    killed.communicate()
    assert lab.run(build) == (2, BOTH)


@pytest.mark.parametrize("moment", ["build", "command"])
def test_a_cache_deleted_mid_run_is_a_clear_error_and_the_next_run_works(lab, moment):
    lab.run(**{"build": "true", "command": "true", moment: f"rm -rf {lab.cache}"}, status=4)
    assert "was deleted while it was in use" in lab.done.stderr
    if lab.repo.notebook.exists():
        assert not lab.repo.sql("SELECT id FROM runs WHERE status = 'complete'")
    shutil.rmtree(lab.cache, ignore_errors=True)
    assert lab.run() == (2, BOTH)
