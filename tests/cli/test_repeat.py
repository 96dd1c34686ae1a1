"""An experiment is measured again, in its own clone or a colleague's."""
import pytest

from experimenting import colleague, experiment, merge, set_cost, start
from harness import codes


@pytest.fixture
def ada(repo):
    """e1 halves the cost, in edits that are not committed."""
    experiment(start(repo), 50, "--expect", "1.5x")
    repo.bb("conclude", "--keep")
    return repo


def state(project):
    return project.git("status", "--porcelain"), project.read("w.sh"), project.git("rev-parse", "@")


def test_replications_are_listed_with_their_agreement_and_change_nothing_else(ada):
    set_cost(ada, 70)
    work_tree, shown, report = state(ada), ada.json("show", "e1"), ada.json("report")
    again = ada.json("repeat", "e1")
    assert (again["replicates"], again["experiment"], again["agrees"]) == ("e1", None, True)
    assert again["comparison"]["speedup"] == pytest.approx(2)
    assert "agrees, though" in ada.bb("repeat", "e1", env={"EXTRA": "100"}).stdout
    assert "disagrees" in ada.bb("repeat", "last", env={"EXTRA": "100000"}).stdout
    ada.bb("forget", "last")

    now = ada.json("show", "e1")
    found = now["replications"]
    assert [x["speedup"] for x in found] == pytest.approx([2, 200 / 150, 100100 / 100050])
    assert [(x["agrees"], x["agreement"], x["outcome"], x["forgotten"]) for x in found] == [
        (True, "full", "confirmed", False),
        (True, "smaller", "partial", False),
        (False, "other-result", "refuted", True),
    ]
    assert {**now, "replications": []} == shown and state(ada) == work_tree
    later = ada.json("report")
    assert later["experiments"][0]["replications"] == found
    for key in "baseline", "current", "speedup", "cases":
        assert later[key] == report[key]
    for words in ["show", "e1"], ["report"], ["report", "--format", "html"]:
        assert ada.bb(*words).stdout.count("Repeated by Ada") == 3
    assert "Replications: 2 agree, 1 disagrees" in ada.bb("summary").stdout
    assert "repeats e1" in ada.bb("log").stdout

    assert "only repeats e1" in ada.bb("baseline", "r5", status=2).stderr
    assert "only repeats e1" in ada.bb("hypothesis", "x", "--before", "r4", status=2).stderr
    set_cost(ada, 50)
    assert ada.json("hypothesis", "Once more")["before"] == "r3"


def test_the_chosen_cases_are_repeated_whatever_their_names_hold(repo):
    start(repo, "--param", "p=a*,ab", "--env", "P={p}").bb("hypothesis", "Half will do")
    set_cost(repo, 50)
    repo.bb("run", "--case", "p=a[*]")
    assert [case["name"] for case in repo.json("repeat", "e1")["cases"]] == ["p=a*"]


def test_a_colleague_sees_patch_and_commands_before_anything_runs(repo, log):
    start(repo, "--build", f"echo built >>{log}")
    repo.write("w.sh", repo.read("w.sh") + "# \x1b[2Jan earlier edit\n")
    repo.bb("run", "-n", 2)
    snapshot = experiment(repo, 50)["code"]["snapshot"]
    bob = colleague(repo)
    short = repo.json("show", "e1")["uid"][:8]
    log.unlink()
    set_cost(bob, 70)
    work_tree = state(bob)
    for _ in range(2):
        said = bob.bb("repeat", short, status=2).stderr
        assert "+cost=50" in said and "echo built" in said and "Ada" in said and "--yes" in said
        assert said.count("an earlier edit") == 2 and "\x1b" not in said and not log.exists()
    again = bob.json("repeat", short, "--yes")
    assert again["agrees"] and again["author"] == "Bob" and again["code"]["snapshot"] == snapshot
    assert bob.bb("repeat", short).stderr.count("cost=50") == 0 and state(bob) == work_tree

    merge(bob, repo)
    assert [x["author"] for x in repo.json("show", "e1")["replications"]] == ["Bob", "Bob"]
    assert repo.json("repeat", "e1")["agrees"]


@pytest.mark.parametrize("with_snapshots", [False, True])
def test_agreed_commands_do_not_cover_a_new_patch(ada, with_snapshots):
    bob = colleague(ada)
    bob.bb("repeat", "e1", "--yes")
    experiment(ada, 25)
    merge(ada, bob)
    if with_snapshots:
        bob.git("fetch", "-q", ada.path, "refs/benchbook/*:refs/benchbook/*")
        bob.sql("DELETE FROM patches")
    said = bob.bb("repeat", "e2", status=2).stderr
    assert "+cost=25" in said and "+cost=50" not in said and "sh w.sh" not in said
    assert bob.json("repeat", "e2", "--yes")["agrees"]


def test_at_and_against_build_an_exported_patch_after_consent(ada):
    bob = colleague(ada)
    words = ["run", "w", "--at", "r3", "--against", "r2"]
    assert "+cost=50" in bob.bb(*words, status=2).stderr
    assert bob.json(*words, "--yes")["comparison"]["speedup"] == pytest.approx(2)


def test_code_that_cannot_be_had_whole_is_refused(ada):
    bob = colleague(ada)
    bob.sql("UPDATE patches SET patch = replace(patch, '+cost=50', '+cost=10')")
    assert "does not give the code" in bob.bb("repeat", "e1", "--yes", status=4).stderr
    bob.sql("UPDATE patches SET patch = replace(patch, '-cost=100', '-cost=7')")
    assert "does not apply" in bob.bb("repeat", "e1", "--yes", status=4).stderr
    unpushed = ada.commit("Halve it")
    experiment(ada, 25)
    merge(ada, bob)
    assert unpushed[:12] in bob.bb("repeat", "e2", "--yes", status=2).stderr
    assert bob.sql("SELECT count(*) FROM sessions WHERE replicates_id") == [(0,)]


def test_a_withheld_file_is_done_without_unless_it_was_read(repo):
    start(repo)
    repo.write("notes.txt", "private")
    experiment(repo, 50, "--before", "r1")
    repo.write("prod.env", "EXTRA=0\n")
    repo.write("w.sh", ". ./prod.env\n" + repo.read("w.sh"))
    experiment(repo, 25, "--before", "r1")
    bob = colleague(repo)
    again = bob.json("repeat", "e1", "--yes")
    assert again["agreement"] == "full" and "files-withheld" in codes(again)
    assert "needs prod.env" in bob.bb("repeat", "e2", "--yes", status=2).stderr


def test_it_uses_the_experiments_definition_and_leaves_todays(ada):
    ada.bb("run", "w", "-n", 2, "--env", "EXTRA=900")
    assert ada.json("repeat", "e1")["agreement"] == "full"
    assert ada.json("run", "-n", 2)["definition"]["env"] == ["EXTRA=900"]


def test_a_changed_output_disagrees_and_a_later_change_is_not_vouched_for(repo):
    repo.write("w.sh", "cost=100\necho cost $cost >&2\n[ -z $EXTRA ] || echo $cost\n")
    repo.commit("Add the program")
    repo.bb(
        "run", "w", "-n", 2, "--metric", "cost=cost ([0-9]+)", "--judge", "cost", "--", "sh", "w.sh"
    )
    experiment(repo, 50)
    assert repo.json("repeat", "e1", env={"EXTRA": "1"})["agreement"] == "output-changed"
    set_cost(repo, 40)
    repo.bb("run")
    (old,) = repo.json("show", "e1")["replications"]
    assert (old["agrees"], old["agreement"]) == (None, "other-code")


def test_what_is_no_tested_experiment_is_refused(repo):
    start(repo)
    assert "needs an experiment" in repo.bb("repeat", status=2).stderr
    assert "r1 tests no hypothesis" in repo.bb("repeat", "r1", status=2).stderr
    repo.bb("hypothesis", "Untried")
    assert "no run has tested e1" in repo.bb("repeat", "e1", status=2).stderr


def test_the_winner_of_a_matrix_is_repeated_and_summed_up(repo):
    start(repo)
    repo.bb("hypothesis", "One of these is cheaper")
    set_cost(repo, 50)
    repo.bb("run", "--matrix", "x=100,0,50", "--env", "EXTRA={x}")
    again = repo.json("repeat", "e1")
    assert again["agrees"] and again["comparison"]["speedup"] == pytest.approx(2)
    assert "100 -> 50" in repo.bb("summary").stdout


def test_a_pulled_experiment_needs_consent_too(ada, tmp_path):
    ada.git("clone", "-q", "--bare", "--no-local", ".", tmp_path / "hub")
    ada.bb("push", tmp_path / "hub")
    bob = colleague(ada)
    bob.notebook.unlink()
    bob.bb("pull", tmp_path / "hub")
    assert "+cost=50" in bob.bb("repeat", "e1", status=2).stderr
    assert bob.json("repeat", "e1", "--yes")["agrees"]
