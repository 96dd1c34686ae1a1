"""Black-box tests: the binary named by BENCHBOOK, in temporary folders with a home of their own."""
import signal

import pytest

from costs import pytest_addoption, pytest_runtest_makereport, pytest_terminal_summary  # noqa: F401
from harness import Project
from ways import any_lab, lab, moved_lab  # noqa: F401


def pytest_configure():
    """nohup and background jobs ignore signals. Children inherit that, but never a handler."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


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
