"""Consent covers all that decides what is run."""
import re
import shutil

import pytest

from harness import ROOT, Project

SETTINGS = re.findall(r'= {"([\w-]+)", SHAPE_', (ROOT / "lib/model/definition.c").read_text())


@pytest.fixture
def theirs(repo):
    """A colleague's clone, whose benchmark runs each script of a set."""
    repo.write("bench.sh", "true\n")
    repo.write("deploy.sh", "touch deployed\n")
    repo.commit("Scripts")
    repo.bb("inputs", "jobs", "bench.sh")
    repo.bb("run", "work", "-n", 1, "--inputs", "jobs", "--", "sh", "{input}")
    return repo


@pytest.fixture
def mine(theirs, tmp_path):
    clone = Project(tmp_path / "mine", tmp_path / "my-home")
    clone.git("clone", "-q", theirs.path, ".")
    return clone


def merge(theirs, mine):
    mine.bb("import", "-", input=theirs.bb("export").stdout)


def as_release_1(project):
    """It sealed definitions as they are sealed today, and no input set."""
    project.sql("DELETE FROM seals WHERE seal LIKE '%:%'")


def assert_asks(project, *words):
    said = project.bb(*words, status=2).stderr
    assert "deploy.sh" in said and "--yes" in said
    assert not (project.path / "deployed").exists()


@pytest.mark.parametrize("old", [False, True])
def test_an_import_that_changes_a_sets_files_needs_a_new_yes(theirs, mine, old):
    merge(theirs, mine)
    mine.bb("run", "-n", 1, "--yes")
    if old:
        as_release_1(mine)
    theirs.bb("inputs", "jobs", "deploy.sh")
    merge(theirs, mine)
    assert_asks(mine, "run")
    assert_asks(mine, "run", "--at", "r2")
    assert_asks(mine, "check", "work", "--against", "HEAD")
    assert_asks(mine, "profile")
    assert_asks(mine, "save")
    mine.bb("run", "-n", 1, "--yes")
    mine.bb("run", "-n", 1, "--warmup", 0)
    mine.bb("run", "-n", 1)
    assert (mine.path / "deployed").exists()


def test_a_merged_set_is_shown_even_to_a_command_that_needs_no_consent(theirs, mine):
    theirs.bb("inputs", "jobs", "deploy.sh")
    merge(theirs, mine)
    mine.bb("run", "size", "-n", 1, "--yes", "--inputs", "jobs", "--", "wc", "{input}")
    assert_asks(mine, "run", "new", "--inputs", "jobs", "--", "sh", "{input}")
    assert_asks(mine, "versus", "--inputs", "jobs", "sh {input}", "bash {input}")
    entry = '{"command": ["sh", "{input}"], "inputs": "jobs"}'
    mine.write("benchbook.json", '{"version": 1, "benchmarks": {"filed": %s}}' % entry)
    assert_asks(mine, "run", "filed")
    mine.bb("inputs", "jobs", "bench.sh")
    mine.bb("run", "filed", "-n", 1)


@pytest.mark.parametrize("old", [False, True])
def test_a_set_in_another_persons_notebook_is_not_ones_own(theirs, mine, old):
    theirs.bb("inputs", "jobs", "deploy.sh")
    if old:
        as_release_1(theirs)
    shutil.copytree(theirs.notebook.parent, mine.notebook.parent)
    assert_asks(mine, "run", "new", "--inputs", "jobs", "--", "sh", "{input}")


def test_what_was_typed_or_agreed_to_under_release_1_is_not_asked_again(theirs, mine):
    merge(theirs, mine)
    mine.bb("run", "-n", 1, "--yes")
    theirs.bb("inputs", "jobs", "deploy.sh")
    theirs.bb("inputs", "unused", "bench.sh")
    for project in theirs, mine:
        as_release_1(project)
        project.bb("run", "-n", 1)
    theirs.bb("run", "new", "-n", 1, "--inputs", "unused", "--", "sh", "{input}")


@pytest.mark.parametrize("setting", sorted(set(SETTINGS) - {"command", "folder"}))
def test_any_setting_that_is_left_of_a_merged_definition_needs_a_yes(folder, setting):
    folder.bb("run", "work", "-n", 1, "--", "true")
    folder.sql("UPDATE benchmarks SET definition = ?", f"command=true {setting}=theirs")
    said = folder.bb("run", "work", "--", "touch", "ran", status=2).stderr
    assert re.search(rf"^  {setting} +theirs$", said, re.M) and "--yes" in said
    assert not (folder.path / "ran").exists()


def test_a_merged_definition_that_is_typed_over_whole_needs_none(theirs, mine):
    merge(theirs, mine)
    mine.bb("run", "work", "-n", 1, "--input", "bench.sh", "--", "sh", "{input}")
