"""`A...B` names the merge base, wherever a REF names code."""
import pytest

from harness import Project


def change(repo, word):
    repo.write("word", f"{word}\n")
    return repo.commit(word)


@pytest.fixture
def forked(repo):
    """On the branch `topic`. It and main have each gone on by two commits since `fork`."""
    repo.fork = change(repo, "fork")
    repo.git("branch", "topic")
    change(repo, "main 1")
    change(repo, "main 2")
    repo.git("checkout", "-q", "topic")
    change(repo, "topic 1")
    change(repo, "topic 2")
    return repo


def clone(repo, depth):
    copy = Project(repo.path.parent / "clone", repo.home)
    copy.git("clone", "-q", f"--depth={depth}", "--no-single-branch", repo.path.as_uri(), ".")
    return copy


def measured_at(repo, ref):
    repo.bb("run", "w", "-n", "1", "--at", ref, "--", "true")
    return repo.json("show", "last")["code"]["commit"]


def test_the_control_is_the_merge_base(forked, log):
    forked.bb("run", "w", "-n", "2", "--against", "main...", "--", "sh", "-c", f"cat word >> {log}")
    assert set(log.read_text().splitlines()) == {"fork", "topic 2"}


@pytest.mark.parametrize("ref", ["main...", "...main", "main...topic", "topic~1...main~1"])
def test_each_spelling(forked, ref):
    assert measured_at(forked, ref) == forked.fork


def test_dots_in_a_search_are_text(forked):
    wanted = change(forked, "wait...")
    change(forked, "later")
    # libgit2 1.5 leaks what it gets from PCRE2 for such a search.
    (forked.home / "leaks").write_text("leak:libpcre2\n")
    forked.env["LSAN_OPTIONS"] = f"suppressions={forked.home}/leaks"
    assert measured_at(forked, ":/wait...") == wanted


def test_a_shallow_clone_is_told_how_to_get_the_merge_base(forked):
    shallow = clone(forked, 1)
    said = shallow.bb("run", "--against", "main...", "--", "true", status=2).stderr
    assert "too shallow" in said
    shallow.git(*said.split(": git ")[1].split())
    assert measured_at(shallow, "main...") == forked.fork


def test_a_shallow_clone_that_is_deep_enough_will_do(forked):
    assert measured_at(clone(forked, 3), "main...") == forked.fork


def test_an_older_common_commit_is_not_taken_for_a_hidden_merge_base(forked):
    start = forked.git("rev-parse", f"{forked.fork}^")
    forked.git("checkout", "-q", "main")
    change(forked, "main 3")
    forked.git("checkout", "-q", "-b", "old", start)
    forked.commit("An old branch")
    forked.git("checkout", "-q", "main")
    forked.git("merge", "-q", "old", "-m", "Merge it")
    forked.git("checkout", "-q", "topic")
    shallow = clone(forked, 4)
    assert shallow.git("merge-base", "origin/main", "HEAD") == start
    assert "too shallow" in shallow.bb("run", "--at", "main...", "--", "true", status=2).stderr


def test_unrelated_and_unknown_branches(forked):
    forked.git("checkout", "-q", "--orphan", "pages")
    forked.commit("Another start")
    assert "share no history" in forked.bb("show", "main...", status=2).stderr
    assert "git fetch origin trunk:" in forked.bb("show", "trunk...", status=2).stderr
    assert "three dots" in forked.bb("show", "main..", status=2).stderr
