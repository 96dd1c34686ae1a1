"""Black-box tests: the binary named by BENCHBOOK, in temporary folders with a home of their own."""
import pytest

from harness import Project


@pytest.fixture
def folder(tmp_path):
    """An empty folder outside git."""
    return Project(tmp_path / "project", tmp_path / "home")


@pytest.fixture
def repo(folder):
    """A git repository on branch main with one commit."""
    folder.git("init", "-q", "-b", "main")
    folder.write("README", "a project\n")
    folder.commit("Start")
    return folder


@pytest.fixture
def log(tmp_path):
    """A file outside the repository, where each side leaves a word."""
    return tmp_path / "log"
