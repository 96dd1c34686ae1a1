"""The ways in which sides are made: mounted or not, and for root or an ordinary user."""
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BENCHBOOK, Project

NOBODY = 65534


@functools.cache
def can_mount(user):
    ids = {"user": user, "group": user, "extra_groups": []} if user else {}
    options = "-m" if not user and os.geteuid() == 0 else "-rm"
    command = ["unshare", options, "mount", "--bind", "/dev/null", "/dev/null"]
    return subprocess.run(command, capture_output=True, **ids).returncode == 0


class Lab(Project):
    """A repository whose programs print a word, which is heard in a file outside it."""

    def __init__(self, top, mounted, user):
        super().__init__(top / "project", top / "home")
        self.top, self.mounted, self.user = top, mounted, user
        self.log = top / "log"
        self.cache = self.home / ".cache/benchbook/builds"
        if user:
            self.program = shutil.copy(BENCHBOOK, top)
        if not mounted:
            self.env["BENCHBOOK_NAMESPACE"] = "off"
        self.git("init", "-q", "-b", "main")

    def _popen_options(self, **options):
        if self.user:
            for path in [self.top, *self.top.rglob("*")]:
                if path.lstat().st_uid != self.user and not path.lstat().st_mode & 0o4000:
                    os.lchown(path, self.user, self.user)
            options.update(user=self.user, group=self.user, extra_groups=[])
        return super()._popen_options(**options)

    def files(self, **files):
        """Writes files, with `__` in a name for a slash and `_` for a dot."""
        for name, content in files.items():
            self.write(name.replace("__", "/").replace("_", "."), content + "\n")

    def ignore(self, *patterns):
        self.write(".gitignore", "\n".join(patterns) + "\n")

    def words(self, command, build=None, *options):
        building = ["--build", f"echo >> {self.top}/builds; {build}"] if build else []
        return [*building, *options, "--shell", "--", f"({command}) >> {self.log}"]

    def sides(self, command, build=None, *options, against="HEAD", **more):
        """The words that the old side and the new one print. `builds` counts the builds."""
        for name in ("log", "builds"):
            (self.top / name).write_text("")
        words = self.words(f"echo $({command})", build, *options)
        self.run = self.json("run", "b", "-n", 1, "--against", against, *words, **more)
        self.builds = len((self.top / "builds").read_text())
        return tuple(self.log.read_text().splitlines()[:2])

    def check(self, command, build=None, *options, status=0, **more):
        words = self.words(command, build, "--max-slowdown", "10000%", *options)
        return self.bb("check", "b", "-n", 6, "--against", "HEAD", *words, status=status, **more)


def make_lab(mounted, ordinary):
    user = NOBODY if ordinary and os.geteuid() == 0 else None
    if mounted and not can_mount(user):
        pytest.skip("mount namespaces are forbidden here")
    with tempfile.TemporaryDirectory() as top:
        yield Lab(Path(top).resolve(), mounted, user)


@pytest.fixture(params=["mounted", "mounted by an ordinary user", "moved by an ordinary user"])
def lab(request):
    if request.param == "mounted" and os.geteuid() != 0:
        pytest.skip("we are an ordinary user")
    yield from make_lab("mounted" in request.param, "ordinary" in request.param)


@pytest.fixture
def any_lab():
    """For what does not depend on the way."""
    yield from make_lab(can_mount(None), False)


@pytest.fixture
def moved_lab():
    yield from make_lab(False, True)
