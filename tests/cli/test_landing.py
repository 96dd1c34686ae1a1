"""An experiment learns its commit; records have authors, and ids that every clone shares."""
import pytest

from experimenting import colleague, experiment, set_cost, start


@pytest.fixture
def kept(repo):
    experiment(start(repo), 50)
    repo.bb("conclude", "--keep")
    return repo


def landed(project):
    return project.json("show", "e1")["commit"]


def edit(project, old, new):
    project.write("w.sh", project.read("w.sh").replace(old, new, 1))


def test_the_commit_is_found_beside_other_changes_and_followed_through_a_rebase(kept):
    assert landed(kept) is None and "landed" not in kept.bb("show", "e1").stdout
    edit(kept, "cost=50\n# line 0", "cost=50\n# the very next line")
    kept.write("other", "x")
    kept.git("checkout", "-qb", "topic")
    first = kept.commit("Halve it, and more")
    edit(kept, "# line 7", "# later")
    kept.commit("Later")
    assert landed(kept) == first and first[:7] in kept.bb("show", "e1").stdout
    assert kept.sql("SELECT landed_commit FROM experiments") == [(first,)]

    kept.git("checkout", "-q", "main")
    edit(kept, "# line 0", "# upstream")
    kept.commit("Upstream")
    assert landed(kept) == first
    kept.git("rebase", "-q", "main", "topic")
    assert landed(kept) == kept.git("rev-parse", "topic~") != first

    kept.git("checkout", "-q", "main")
    kept.git("merge", "-q", "--squash", "topic")
    assert kept.commit("Squashed") == landed(kept)
    kept.git("reset", "-q", "--hard", "HEAD~")
    kept.git("branch", "-qD", "topic")
    assert landed(kept) is None


def test_another_change_to_the_same_line_or_the_files_removal_is_no_landing(kept):
    set_cost(kept, 51)
    kept.commit("Nearly")
    assert landed(kept) is None
    kept.git("rm", "-q", "w.sh")
    kept.commit("Gone")
    assert landed(kept) is None


def test_a_change_lands_with_its_last_file_and_without_stray_ones(repo):
    start(repo)
    repo.write("notes.txt", "not for git")
    repo.write("part.sh", "true\n")
    repo.bb("hypothesis", "Split it", "--before", "r1")
    edit(repo, "cost=100", ". ./part.sh; cost=50")
    repo.bb("run")
    repo.git("commit", "-qam", "Forget the new file")
    assert landed(repo) is None
    repo.git("add", "part.sh")
    repo.git("commit", "-qm", "Add it")
    assert landed(repo) == repo.git("rev-parse", "HEAD")


def test_a_clone_finds_the_commit_from_the_patch(kept):
    kept.write("other", "x")
    commit = kept.commit("Halve it")
    assert landed(colleague(kept)) == commit


def test_authors_and_short_ids_are_the_same_in_a_clone_that_numbers_otherwise(kept):
    theirs, their_run = kept.json("show", "e1"), kept.json("show", "r3")
    assert theirs["author"] == their_run["author"] == "Ada"
    clone = colleague(kept)
    clone.notebook.unlink()
    clone.bb("run", "own", "-n", 1, "--", "true")
    clone.bb("hypothesis", "Mine")
    clone.bb("import", "-", input=kept.bb("export").stdout)
    assert clone.json("show", "e1")["author"] == clone.json("show", "r1")["author"] == "Bob"
    for record, number in (theirs, "e2"), (their_run, "r4"):
        short = record["uid"][:8]
        assert clone.json("show", short)["id"] == number
        page = clone.bb("show", number).stdout
        assert short in page and "Ada" in page
    assert "+cost=50" in clone.bb("diff", theirs["uid"][:6]).stdout


def test_an_ambiguous_id_is_refused_and_one_that_looks_like_a_number_is_not(kept):
    head = kept.git("rev-parse", "HEAD")
    kept.sql("UPDATE experiments SET uid = 'abcdef01' || substr(uid, 9)")
    for number, first in (1, "abcdef02"), (2, "e1234567"):
        kept.sql("UPDATE runs SET uid = ? || substr(uid, 9) WHERE id = ?", first, number)
    said = kept.bb("show", "abcdef0", status=2).stderr
    assert "ambiguous" in said and "e1 (abcdef01" in said and "r1 (abcdef02" in said
    assert kept.json("show", "abcdef02")["id"] == "r1"
    assert kept.json("show", "e1234567")["id"] == "r2"
    kept.sql("UPDATE runs SET uid = ? WHERE id = 3", head[:32])
    assert f"the commit {head}" in kept.bb("show", head[:12], status=2).stderr
    kept.bb("show", "abcde", status=2)
