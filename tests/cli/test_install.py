"""An ordinary user works with an installed benchbook whose checkout is gone."""
import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import ROOT, Project
from manual import PAGES, dead_links

pytestmark = pytest.mark.once

SHIPPED = [
    "bin/benchbook",
    "include/benchbook.h",
    "share/man/man1/benchbook.1",
    "share/bash-completion/completions/benchbook",
    "share/zsh/vendor-completions/_benchbook",
    "share/fish/vendor_completions.d/benchbook.fish",
]
LOOP = r"""
git init -q
printf '#include <benchbook.h>\nint main(void) { return 0; }\n' > p.c
git add p.c
git commit -q -m Start
benchbook run p -n 6 --build "cc -I$PREFIX/include p.c -o p" -- ./p
benchbook goal 2x
benchbook hypothesis 'A comment changes nothing'
echo '/* a comment */' >> p.c
benchbook run -n 6
benchbook compare --json | grep '"controlled": true'
benchbook conclude --discard 'As expected'
benchbook report -o report.html
grep -q 'A comment changes nothing' report.html
man -M "$PREFIX/share/man" benchbook | grep hypothesis
"""


@pytest.fixture
def place():
    """A folder that other users can enter, as pytest's own is not."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def clone_work_tree(builder):
    """A clone through a file:// URL, of the sources as they are now."""
    unwanted = shutil.ignore_patterns(".git", "build", "build-*", "tests")
    shutil.copytree(ROOT, builder.path, ignore=unwanted, dirs_exist_ok=True)
    builder.git("init", "-q")
    builder.commit("Sources")
    builder.git("clone", "-q", builder.path.as_uri(), "clone")


def run_loop_as_ordinary_user(place, prefix):
    assert [name for name in SHIPPED if not (prefix / name).is_file()] == []
    installed = {page.name: dead_links(page) for page in prefix.glob("share/doc/**/*.md")}
    assert installed == {page.name: [] for page in PAGES}
    user = Project(place / "work", place / "home")
    user.env.update(PATH=f"{prefix}/bin:/usr/bin:/bin", PREFIX=str(prefix))
    identity = {}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        for path in [user.path, user.home]:
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
    user.call("sh", "-exc", LOOP, **identity)


def test_the_loop_runs_from_an_install_and_from_the_debian_package(place):
    builder = Project(place / "source", place / "builder")
    clone_work_tree(builder)
    # Optimising would take most of this test's time, and change nothing of what is installed where.
    builder.call("cmake", "-S", ".", "-B", "build", "-DCMAKE_BUILD_TYPE=None", cwd="clone")
    # Without the harness's time limit, which a whole build on a small machine could reach.
    build = builder.path / "clone/build"
    subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count())], check=True)
    builder.call("cmake", "--install", ".", "--prefix", place / "local", cwd=build, umask=0o022)
    builder.call("cpack", cwd=build, umask=0o022)
    (package,) = build.glob("benchbook_*.deb")
    depends = builder.call("dpkg-deb", "--field", package, "Depends").stdout
    builder.call("dpkg-deb", "-x", package, place / "unpacked", umask=0o022)
    shutil.rmtree(builder.path)

    for name in ["git", "libgit2", "libsqlite3", "libcjson", "libnettle", "libutf8proc", "libcsv"]:
        assert any(entry.startswith(name) for entry in depends.split(", ")), depends
    run_loop_as_ordinary_user(place / "first", place / "local")
    run_loop_as_ordinary_user(place / "second", place / "unpacked/usr")
