"""The user's repository stays usable, whoever runs benchbook and however git is set up."""
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from harness import BENCHBOOK, Project
from notebooks import exported
from test_repositories import KINDS, beside, files_of, record, since, start, with_submodule

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="acts as other users")
ANNA, BEN, TEAM = 60001, 60002, 60000


@pytest.fixture
def office():
    """A project that other users can reach, as pytest's own folders are not."""
    with tempfile.TemporaryDirectory() as top:
        os.chmod(top, 0o755)
        shutil.copy(BENCHBOOK, top)
        project = Project(Path(top) / "project", Path(top) / "home")
        project.env["PATH"] = f"{top}:/usr/bin:/bin"
        yield project


def as_user(project, user, script):
    identity = {"user": user, "group": TEAM, "extra_groups": [], "umask": 0o022}
    return project.call("sh", "-ec", script, **identity)


def without_git(project):
    programs = project.path.parent / "bin"
    programs.mkdir()
    for name in ("true", "benchbook"):
        (programs / name).symlink_to(shutil.which(name, path=project.env["PATH"]))
    return {"PATH": str(programs)}


@needs_root
@pytest.mark.parametrize("kind", ["plain", "large", "sha256", "lfs", "submodule", "no git"])
def test_all_that_a_run_under_sudo_makes_belongs_to_the_owner(office, kind):
    project = KINDS.get(kind, start)(office)
    project.write("src/data", "new\n")
    project.call("chown", "-R", f"{ANNA}:{TEAM}", project.path.parent)
    sudo = {"SUDO_UID": str(ANNA), **(without_git(project) if kind == "no git" else {})}
    project.bb("run", "w", "-n1", "-o", "first.json", "--", "true", env=sudo)
    project.bb("save", env=sudo)
    assert project.json("show", env=sudo)["code"]["dirty"]
    assert project.call("find", project.path, project.home, "!", "-uid", ANNA).stdout == ""
    as_user(project, ANNA, "benchbook run -n1; git add -A; git commit -qm More; git gc -q")


@needs_root
def test_roots_builds_stay_out_of_the_callers_cache(office):
    if office.call("unshare", "-m", "true", status=None).returncode != 0:
        pytest.skip("needs a mount namespace, to leave root's own cache alone")
    start(office).write("src/data", "new\n")
    office.call("chown", "-R", f"{ANNA}:{TEAM}", office.path.parent)
    run = "benchbook run -n6 --against HEAD --build 'echo built' -- true"
    script = f"mount -t tmpfs none ~root; SUDO_UID={ANNA} {run}"
    office.call("unshare", "-m", "sh", "-ec", script)
    assert office.call("find", office.path, office.home, "!", "-uid", ANNA).stdout == ""


@needs_root
@pytest.mark.parametrize("kind", ["plain", "large"])
def test_a_group_goes_on_sharing_its_repository_and_the_notebook(office, kind):
    office.git("init", "-q", "-b", "main", "--shared=group")
    KINDS[kind](office).write("src/data", "new\n")
    office.write("../home/.gitconfig", f"[safe]\ndirectory = {office.path}\n")
    office.call("chown", "-R", f"{ANNA}:{TEAM}", office.path, office.home)
    office.call("chmod", "-R", "g+w", office.path, office.home)
    as_user(office, ANNA, "benchbook run w -n1 -- true")
    assert office.call("find", ".git", "-type", "d", "!", "-perm", "-g+w").stdout == ""
    as_user(office, BEN, "echo newer > src/data; XDG_STATE_HOME=~/ben benchbook run -y -n1")
    assert office.sql("SELECT count(DISTINCT snapshot) FROM runs") == [(2,)]


def test_a_group_that_is_named_in_the_environment_shares_too(folder):
    start(folder).write("src/data", "new\n")
    sharing = {"GIT_CONFIG_PARAMETERS": "'core.sharedRepository=group'"}
    record(folder, env=sharing, umask=0o022)
    assert (folder.path / ".git/refs/benchbook").stat().st_mode & 0o020


def test_without_git_nothing_is_written_to_a_shared_repository(folder):
    start(folder, "--shared=group").write("src/data", "new\n")
    before = folder.git("count-objects")
    assert record(folder, env=without_git(folder))["snapshot"] is None
    assert folder.git("count-objects") == before


def by_remote(project):
    project.git("remote", "add", "origin", "/work.git")
    project.git("config", "--global", "includeIf.hasconfig:remote.*.url:/work.git.path", "~/work")
    project.write("../home/work", "[core]\nexcludesFile = ~/ignore\nautocrlf = input\n")
    project.write("../home/ignore", "private*\n")


def undone_in_this_clone(project):
    project.write("../home/.config/git/ignore", "*.txt\n")
    project.write(".git/info/exclude", "!public.txt\n")


@pytest.mark.parametrize("kind", ["plain", "large"])
@pytest.mark.parametrize("ignore", [by_remote, undone_in_this_clone])
def test_what_is_ignored_and_how_it_is_stored_is_gits_decision(folder, kind, ignore):
    ignore(KINDS[kind](folder))
    folder.write("private.txt", "mine\n")
    folder.write("public.txt", "ours\r\n")
    code = record(folder)
    assert {"private.txt", "public.txt"} & set(files_of(folder, code)) == {"public.txt"}
    folder.git("add", "-A")
    assert code["tree"] == folder.git("write-tree")


@pytest.mark.parametrize(
    "setting",
    [
        "diff.external echo",
        "diff.odd.command echo",
        "diff.odd.textconv rev",
        "diff.context 0",
        "GIT_EXTERNAL_DIFF echo",
    ],
)
def test_a_submodules_patch_is_a_patch_whatever_shapes_the_users_diffs(folder, setting):
    project = with_submodule(folder)
    project.write("../home/.config/git/attributes", "data diff=odd\n")
    for text in ("same\none\n", "same\ntwo\n"):
        project.write("src/data", text)
        record(project)
    name, value = setting.split()
    if "." in name:
        project.git("config", "--global", name, value)
    else:
        project.env[name] = value
    hunk = "--- a/src/data\n+++ b/src/data\n@@ -1,2 +1,2 @@\n same\n-one\n+two\n"
    patch = project.bb("diff", "r1", "r2").stdout
    assert hunk in patch
    project.git("apply", "--reverse", input=patch)
    assert project.read("src/data") == "same\none\n"
    assert any("\n+two\n" in line.get("patch", "") for line in exported(project))


def test_no_hook_that_is_defined_in_config_runs(folder):
    project = since(2, 56, make=start)(folder)
    project.write("src/data", "new\n")
    for event in ("post-index-change", "reference-transaction", "post-checkout", "pre-auto-gc"):
        project.git("config", f"hook.on-{event}.event", event)
        project.git("config", f"hook.on-{event}.command", f"touch {project.home}/hooked; :")
    project.bb("run", "-n6", "--against", "HEAD", "--", "true")
    assert not (project.home / "hooked").exists()
    project.git("add", "-A")
    assert (project.home / "hooked").exists()


def count_gits(project, *words):
    project.script("../home/bin/git", f'echo >> {project.home}/calls; exec /usr/bin/git "$@"')
    calls = project.write("../home/calls", "")
    project.bb(*words, env={"PATH": f"{project.home}/bin:{project.env['PATH']}"})
    return len(calls.read_text())


@pytest.mark.parametrize("kind", ["plain", "sha256", "large"])
def test_export_starts_no_git_for_each_snapshot(folder, kind):
    project = KINDS[kind](folder)
    project.git("clone", "-q", "--no-local", ".", "../clone")
    for number in range(12):
        project.write("src/data", f"{number}\n")
        record(project)
    assert count_gits(project, "export", "-o", "../all.jsonl") < 6
    patches = [line["patch"] for line in exported(project) if line["type"] == "patch"]
    assert sorted(int(patch.rsplit("\n+", 1)[1]) for patch in patches) == list(range(12))

    lacking = beside(project, "clone")
    lacking.bb("import", project.notebook)
    assert count_gits(lacking, "export", "-o", "../none.jsonl") < 6
    assert "patch-missing" in lacking.bb("export").stderr
