"""Every kind of repository is recorded rightly, can be measured against, and is left as it was."""
import os
import random
import shutil

import pytest

from harness import Project

FILE_URLS = ("-c", "protocol.file.allow=always")


def beside(project, name):
    return Project(project.path.parent / name, project.home)


def start(project, *options):
    project.git("init", "-q", "-b", "main", *options)
    project.write("src/data", "old\n")
    project.write("far/away", "elsewhere\n")
    project.commit("Start")
    return project


def clone(project, *options):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git(*FILE_URLS, "clone", "-q", *options, project.path.as_uri(), "../clone")
    return beside(project, "clone")


def after(*steps):
    def make(project):
        start(project)
        for step in steps:
            project.git(*step.split())
        return project

    return make


def linked_worktree(project):
    start(project).git("worktree", "add", "-q", "../linked")
    return beside(project, "linked")


def since(*version, make):
    def guarded(project):
        if tuple(map(int, project.git("version").split()[2].split(".")[:2])) < version:
            pytest.skip("needs a newer git")
        return make(project)

    return guarded


def relative_worktree(project):
    start(project).git("worktree", "add", "-q", "--relative-paths", "../linked")
    return beside(project, "linked")


def shallow(project):
    start(project).commit("Go on")
    return clone(project, "--depth=1")


def filtered(project):
    project.write(".gitattributes", "data filter=rot\n")
    project.git("init", "-q", "-b", "main")
    project.git("config", "filter.rot.clean", "tr a-z n-za-m")
    project.git("config", "filter.rot.smudge", "tr a-z n-za-m")
    return start(project)


def lfs(project):
    if not shutil.which("git-lfs"):
        pytest.skip("needs git-lfs")
    project.git("init", "-q", "-b", "main")
    project.git("lfs", "install", "--local")
    project.git("lfs", "track", "data")
    return start(project)


def with_submodule(project, path="src"):
    library = beside(project, "library")
    library.git("init", "-q", "-b", "main")
    library.write("data", "old\n")
    library.commit("Start the library")
    project.git("init", "-q", "-b", "main")
    project.git(*FILE_URLS, "submodule", "add", "-q", library.path, path)
    project.commit("Start")
    return project


def large(project):
    for number in range(4000):
        project.write(f"many/{number}", "")
    return start(project)


KINDS = {
    "plain": start,
    "sha256": lambda project: start(project, "--object-format=sha256"),
    "separate git directory": lambda project: start(project, "--separate-git-dir=../storage"),
    "odd path": lambda project: start(beside(project, 'a "b" \\c: #é')),
    "detached": after("checkout -q --detach"),
    "worktree config": after(
        "config core.repositoryFormatVersion 1", "config extensions.worktreeConfig true"
    ),
    "split index": after("config core.splitIndex true", "update-index --split-index"),
    "many files": after("config feature.manyFiles true", "update-index --index-version 4"),
    "sparse checkout": after("sparse-checkout set src"),
    "sparse index": after("sparse-checkout set --sparse-index src"),
    "assume unchanged": after("update-index --assume-unchanged src/data"),
    "skip worktree": after("update-index --skip-worktree src/data"),
    "signing": after("config commit.gpgSign true", "config gpg.program false"),
    "linked worktree": linked_worktree,
    "relative worktree": since(2, 48, make=relative_worktree),
    "reftable": since(2, 45, make=lambda project: start(project, "--ref-format=reftable")),
    "shallow": shallow,
    "partial": lambda project: clone(start(project), "--filter=blob:none"),
    "clean filter": filtered,
    "lfs": lfs,
    "submodule": with_submodule,
    "large": large,
}


def record(project, *options, **more):
    return project.json("run", "-n", "1", "-w", "0", *options, "--", "true", **more)["code"]


def files_of(project, code):
    return project.git("ls-tree", "-r", "-z", "--name-only", code["snapshot"]).split("\0")[:-1]


def contents_seen(project, *options, path="src/data"):
    """What the file held on the two sides of a controlled run."""
    log = project.home / "seen"
    log.write_text("")
    project.bb("run", "-n", "6", *options, "--shell", "--", f"cat {path} >> {log}")
    return set(log.read_text().split())


def users_state(project):
    """All that belongs to the user: every file but objects, and benchbook's refs and notebook."""
    ours = {"objects", "benchbook", "home", "reftable"}
    return {
        path: (path.read_bytes(), None if "sharedindex" in path.name else path.stat().st_mtime_ns)
        for path in project.path.parent.rglob("*")
        if path.is_file() and not ours & set(path.relative_to(project.path.parent).parts)
    }


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_repository_is_recorded_and_measured_without_being_changed(folder, kind):
    project = KINDS[kind](folder)
    head = project.git("rev-parse", "HEAD")
    clean = record(project)
    assert (clean["commit"], clean["snapshot"], clean["dirty"]) == (head, head, False)

    project.write("src/data", "newer\n")
    before = users_state(project)
    edited = record(project)
    assert (edited["commit"], edited["dirty"]) == (head, True)
    assert record(project)["snapshot"] == edited["snapshot"]
    changed = project.git("diff", "--name-only", head, edited["snapshot"])
    assert changed == ("src" if kind == "submodule" else "src/data")
    assert contents_seen(project, "--against", "HEAD", "--build", "true") == {"old", "newer"}
    stored = {"clean filter": "+arjre", "lfs": "+size 6"}.get(kind, "+newer")
    assert stored in project.bb("diff", "r1", "r2").stdout.splitlines()
    assert users_state(project) == before


def tangle(project):
    """One of each kind of change."""
    for name in ("gone", "to-folder", "to-file/inner", "to-link", "mode", "staged", "uncached"):
        project.write(name, f"{name}\n")
    project.write("moved/inner", "moved\n")
    project.write(".gitignore", "*.log\n")
    start(project)
    (project.path / "moved").rename(project.path / "there")
    (project.path / "moved").symlink_to("there")
    for name in ("gone", "to-folder", "to-link", "to-file/inner"):
        (project.path / name).unlink()
    (project.path / "to-file").rmdir()
    (project.path / "to-link").symlink_to("nowhere")
    (project.path / "mode").chmod(0o755)
    for name in ("to-folder/inner", "to-file", "staged", "forced.log", "ignored.log", "-n *\n'é"):
        project.write(name, "new\n")
    project.git("add", "-f", "staged", "forced.log")
    project.git("rm", "-q", "--cached", "uncached")
    project.write("staged", "newer than the index\n")


def test_libgit2_and_git_both_take_what_git_add_would(folder):
    tangle(folder)
    by_git = record(folder, env={"GIT_CONFIG_COUNT": "0"})
    by_library = record(folder, env={"PATH": str(programs_without_git(folder))})
    folder.git("add", "-A")
    assert by_library["snapshot"] == by_git["snapshot"]
    assert folder.git("rev-parse", by_git["snapshot"] + "^{tree}") == folder.git("write-tree")


@pytest.mark.parametrize(
    "setting", ["core.fileMode true", "core.fileMode false", "core.autocrlf input"]
)
def test_seeded_edits_in_a_large_repository_give_the_tree_of_git_add(folder, setting):
    names = [f"{a}{b}{c}" for a in ("", "a/", "a.b/") for b in ("", "d/", "e/f/") for c in "xy"]
    chance = random.Random(setting)
    for name in names[::2]:
        folder.write(name, chance.choice(["old\n", "old\r\n"])).chmod(chance.choice([0o644, 0o755]))
    large(folder).git("config", *setting.split())
    for step in range(12):
        for name in chance.sample(names, 5):
            path = folder.path / name
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            action = chance.choices(["remove", "write", "link", "folder"], [8, 8, 2, 1])[0]
            if action == "write":
                folder.write(name, f"{step}\r\n").chmod(chance.choice([0o644, 0o755]))
            elif action == "link":
                folder.write(name, "").unlink()
                path.symlink_to(f"nowhere{step}")
            elif action == "folder":
                folder.write(f"{name}/inner", "new\n")
        code = record(folder)
        folder.commit("Go on")
        assert code["tree"] == folder.git("rev-parse", "HEAD^{tree}"), code["remark"]


def programs_without_git(project):
    programs = project.home / "bin"
    programs.mkdir()
    (programs / "true").symlink_to(shutil.which("true"))
    return programs


def test_what_needs_a_missing_git_is_said_to_be_unknown(folder):
    project = KINDS["sparse checkout"](folder)
    shown = project.json(
        "run", "-n1", "--", "true", env={"PATH": str(programs_without_git(folder))}
    )
    assert (shown["status"], shown["code"]["snapshot"]) == ("complete", None)
    assert "install it" in project.bb("show", "r1").stdout


def test_a_rule_that_undoes_one_from_a_folder_above_is_honoured(repo):
    repo.write(".gitignore", "*.dat\n")
    repo.write("keep/.gitignore", "!table.dat\n")
    repo.commit("Ignore")
    repo.write("keep/table.dat", "1\n")
    assert "keep/table.dat" in files_of(repo, record(repo))


def test_a_conflict_is_recorded_as_it_stands_on_disk(repo):
    repo.git("checkout", "-q", "-b", "other")
    repo.write("README", "theirs\n")
    repo.commit("Theirs")
    repo.git("checkout", "-q", "main")
    repo.write("README", "ours\n")
    repo.commit("Ours")
    repo.git("merge", "other", status=1)
    assert repo.git("show", record(repo)["snapshot"] + ":README") == repo.read("README").strip()


def test_code_before_the_first_commit_and_without_a_user_name_is_recorded(folder):
    folder.git("init", "-q")
    folder.env = {name: value for name, value in folder.env.items() if "GIT_" not in name}
    folder.write("src/data", "old\n")
    contents_seen(folder)
    code = folder.json("show", "r1")["code"]
    assert (code["commit"], files_of(folder, code)) == (None, ["src/data"])
    folder.write("src/data", "new\n")
    assert contents_seen(folder, "--against", "r1") == {"old", "new"}


def test_large_private_and_nested_things_are_left_out_and_named(repo):
    repo.write("new.c", "int x;\n")
    repo.write("dump.bin", bytes(2**20 + 1))
    repo.write(".env", "TOKEN=1\n")
    repo.git("init", "-q", "vendor")
    repo.write("vendor/theirs", "1\n")
    assert files_of(repo, record(repo)) == ["README", "new.c"]
    shown = " ".join(repo.bb("show", "r1").stdout.split())
    for part in ("taken: new.c", "1 MiB: dump.bin", "secrets: .env", "of its own: vendor"):
        assert part in shown


def test_with_a_build_its_tools_folders_are_left_out_but_source_beside_them_is_not(repo):
    repo.write("build/.gitkeep", "")
    repo.write("src/old.c", "")
    repo.commit("Lay out")
    for name in ("build/CMakeCache.txt", "build/sub/Makefile", "target/CACHEDIR.TAG", "target/a.d"):
        repo.write(name, "generated\n")
    for name in ("src/CMakeCache.txt", "src/CMakeFiles/rules", "src/new.c"):
        repo.write(name, "beside the source\n")
    files = files_of(repo, record(repo, "--build", "true"))
    assert files == ["README", "build/.gitkeep", "src/new.c", "src/old.c"]


def test_the_limit_on_untracked_files_falls_on_the_crowded_folder(repo):
    for number in range(1100):
        repo.write(f"aaa/{number}", "")
    repo.write("zzz/new.c", "int x;\n")
    files = files_of(repo, record(repo))
    assert "zzz/new.c" in files and len(files) == 1 + 1000


def test_a_notebook_and_a_cache_in_the_work_tree_are_never_code(repo):
    inside = {"BENCHBOOK_NOTEBOOK": "lab.db", "XDG_CACHE_HOME": str(repo.path / "cache")}
    inside["XDG_STATE_HOME"] = str(repo.path / "state")
    repo.bb("run", "-n6", "--against", "HEAD", "--build", "true", "--", "true", env=inside)
    shutil.copy(repo.path / "lab.db", repo.path / "copy")
    repo.write("copy-journal", "")
    assert not record(repo, env=inside)["dirty"]
    repo.git("add", "lab.db")
    repo.git("commit", "-q", "-m", "Share the notebook")
    assert [record(repo, env=inside)["dirty"] for _ in range(2)] == [False, False]


def test_snapshots_survive_amend_and_gc_in_submodules_too(folder):
    project = with_submodule(folder)
    for text in ("one\n", "two\n"):
        project.write("src/data", text)
        record(project)
    project.git("commit", "-q", "--amend", "-m", "Reworded")
    for place in (".", "src"):
        project.git("reflog", "expire", "--expire=now", "--all", cwd=place)
        project.git("gc", "-q", "--prune=now", cwd=place)
    assert {"-one", "+two"} <= set(project.bb("diff", "r1", "r2").stdout.splitlines())


def test_a_submodule_that_has_since_been_removed_is_checked_out(folder):
    project = with_submodule(folder)
    project.git("rm", "-q", "src")
    project.commit("Drop the library")
    assert contents_seen(project, "--at", "HEAD~1") == {"old"}


def test_a_partial_clone_is_never_fetched_into(folder):
    start(folder).write("src/data", "new\n")
    folder.commit("Change")
    project = clone(folder, "--filter=blob:none")
    packs = sorted((project.path / ".git/objects/pack").iterdir())
    refused = project.bb("run", "--against", "HEAD~1", "--", "true", status=4)
    assert sorted((project.path / ".git/objects/pack").iterdir()) == packs
    project.call("sh", "-c", refused.stderr.split("with: ")[1])
    assert contents_seen(project, "--against", "HEAD~1") == {"old", "new"}


def test_a_missing_lfs_object_is_not_downloaded_and_no_pointer_is_measured(folder):
    lfs(folder).write("src/data", "new\n")
    folder.commit("Change")
    folder.git("remote", "add", "origin", beside(folder, "remote").path.as_uri())
    shutil.copytree(folder.path / ".git", folder.path.parent / "remote/.git")
    shutil.rmtree(folder.path / ".git/lfs/objects")
    assert "git lfs fetch" in folder.bb("run", "--against", "HEAD~1", "--", "true", status=4).stderr


def test_a_branch_falls_back_to_origin_and_else_the_hint_fetches_it(folder):
    start(folder).git("branch", "fetched")
    project = clone(folder)
    folder.git("branch", "later")
    project.write("src/data", "new\n")
    assert contents_seen(project, "--against", "fetched") == {"old", "new"}
    hint = project.bb("run", "--against", "later", status=2).stderr
    project.call("sh", "-c", hint[hint.index("git fetch") :])
    assert contents_seen(project, "--against", "later") == {"old", "new"}


def test_no_hook_runs(folder):
    project = KINDS["sha256"](folder)
    for hook in ("reference-transaction", "post-index-change", "post-checkout"):
        project.script(f".git/hooks/{hook}", f"touch {project.home}/hooked")
    project.write("src/data", "new\n")
    contents_seen(project, "--against", "HEAD")
    assert not (project.home / "hooked").exists()


def test_a_repository_named_by_git_dir_is_used_but_hidden_from_builds(folder):
    start(folder)
    (folder.path / ".git").rename(folder.home / "storage")
    folder.env.update(GIT_DIR=str(folder.home / "storage"), GIT_WORK_TREE=str(folder.path))
    folder.write("src/data", "new\n")
    index = (folder.home / "storage/index").read_bytes()
    assert contents_seen(folder, "--against", "HEAD", "--build", "git add -A") == {"old", "new"}
    assert (folder.home / "storage/index").read_bytes() == index


def test_the_search_for_a_repository_ends_where_gits_does(repo):
    repo.write("a/b/file", "")
    repo.git("clone", "-q", "--bare", ".", "a/bare")
    head = repo.git("rev-parse", "HEAD")
    ceiling = {"GIT_CEILING_DIRECTORIES": str(repo.path)}
    assert record(repo, cwd="a/b")["commit"] == head
    assert record(repo, cwd="a/bare/refs")["commit"] == head
    assert (repo.path / "a/bare/benchbook/notebook.db").exists()
    repo.call("git", "rev-parse", cwd="a/b", env=ceiling, status=128)
    repo.bb("run", "-n1", "--", "true", cwd="a/b", env=ceiling)
    assert (repo.path / "a/b/.benchbook/notebook.db").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="needs to give files away")
def test_another_users_repository_is_measured_and_its_code_said_to_be_unknown(repo):
    repo.call("chown", "-R", "12345", ".")
    assert repo.json("run", "-n1", "--", "true")["status"] == "complete"
    assert "safe.directory" in repo.bb("show", "r1").stdout


def test_a_damaged_index_costs_no_measurement(repo):
    repo.write(".git/index", "not an index")
    code = record(repo)
    assert (code["commit"], code["snapshot"]) == (repo.git("rev-parse", "HEAD"), None)
    assert "edits are unknown" in repo.bb("show", "r1").stdout
