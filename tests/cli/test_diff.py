"""diff: the code change as a patch."""
from harness import Project, codes


def measure(project, text, *options):
    project.write("README", text + "\n")
    project.bb("run", "x", "-n1", "-w0", "--no-control", *options, "--", "true")


def changes(project, *refs):
    lines = project.bb("diff", *refs).stdout.splitlines()
    return [line for line in lines if line[0] in "+-" and line[:3] not in ("+++", "---")]


def test_with_no_ref_it_shows_what_the_last_run_changed(repo):
    measure(repo, "one")
    assert changes(repo) == ["-a project", "+one"]
    measure(repo, "two")
    repo.write("README", "not measured\n")
    assert changes(repo) == ["-one", "+two"]


def test_one_ref_is_compared_with_the_work_tree_and_two_with_each_other(repo):
    measure(repo, "one")
    measure(repo, "two")
    repo.write("README", "three\n")
    assert changes(repo, "r1") == ["-one", "+three"]
    assert changes(repo, "r2", "r1") == ["-two", "+one"]
    assert changes(repo, "HEAD", "last") == ["-a project", "+two"]


def test_an_open_experiment_shows_its_edits_and_a_closed_one_what_was_measured(repo):
    measure(repo, "one")
    repo.bb("hypothesis", "Two is quicker")
    repo.write("README", "draft\n")
    assert changes(repo) == changes(repo, "e1") == ["-one", "+draft"]
    measure(repo, "two")
    repo.bb("conclude", "--discard")
    repo.write("README", "one\n")
    repo.call("git", "apply", input=repo.bb("diff", "e1").stdout)
    assert repo.read("README") == "two\n"


def test_a_patch_keeps_bytes_that_are_not_utf8_and_line_ends(repo):
    measure(repo, "a project")
    content = b"caf\xe9\r\nno end"
    repo.write("README", content)
    repo.bb("diff", "r1", "-o", repo.home / "change.patch")
    repo.git("checkout", "README")
    repo.git("apply", repo.home / "change.patch")
    assert (repo.path / "README").read_bytes() == content


def test_the_same_code_gives_an_empty_patch_and_a_changed_definition_is_named(repo):
    measure(repo, "one")
    measure(repo, "one", "--env", "LEVEL=2")
    assert repo.bb("diff").stdout == ""
    report = repo.json("diff")
    assert (report["before"], report["after"], report["patch"]) == ("r1", "r2", "")
    assert codes(report) == ["definition-changed"]


def test_runs_from_another_clone_are_compared_through_their_stored_patches(repo):
    repo.git("clone", "-q", "--no-local", ".", "../other")
    measure(repo, "a project")
    measure(repo, "one")
    measure(repo, "two")
    repo.bb("export", "-o", repo.home / "all.jsonl")
    other = Project(repo.path.parent / "other", repo.home)
    outside = Project(repo.path.parent / "outside", repo.home)
    for project in (other, outside):
        project.bb("import", repo.home / "all.jsonl")
        assert changes(project, "r1", "r2") == ["-a project", "+one"]
    assert changes(other, "r2", "r3") == ["-one", "+two"]
    assert "not in a repository here" in outside.bb("diff", "r2", "r3", status=2).stderr


def test_outside_git_it_says_why_there_is_no_patch(folder):
    measure(folder, "one")
    assert "only in a git repository" in folder.bb("diff", status=2).stderr


def test_in_an_empty_notebook_it_says_what_to_do_and_creates_nothing(repo):
    assert "benchbook run" in repo.bb("diff", status=2).stderr
    assert not repo.notebook.exists()
