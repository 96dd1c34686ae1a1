"""The recipes for GNU parallel and Slurm, on the real engines, through a bare remote."""
import json

import pytest

from ranges import BENCHMARK, BROKEN, built, plant
from services import HOSTILE, RECIPES
from slurm import with_slurm

pytestmark = pytest.mark.once


def over_parallel(project, *words, **options):
    """The login ":" is this machine, without ssh."""
    return project.call(RECIPES / "parallel-hosts", ":", *words, **options)


def over_slurm(project, *words, **options):
    return with_slurm(project, RECIPES / "slurm-array", *words, **options)


def publish(project):
    remote = project.path.parent / "the team's remote.git"
    project.git("init", "-q", "--bare", "-b", "main", remote)
    project.git("remote", "add", "origin", remote)
    project.git("push", "-q", "--all", "origin")


@pytest.fixture
def slower(repo):
    """A published branch that doubles the cost of the second of three cases."""
    entry = {"command": "sh w {n}", "param": {"n": [1, 2, 3]}, "no-output-check": True}
    repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": {"w": entry}}))
    repo.write("w", "echo cost 100\n")
    repo.commit("The base")
    repo.git("checkout", "-qb", "work")
    repo.write("w", "echo cost $(($1 == 2 ? 200 : 100))\n")
    repo.commit("Slower")
    publish(repo)
    return repo


@pytest.mark.parametrize("engine", [over_parallel, over_slurm])
def test_a_check_is_split_and_judged_whole(slower, engine):
    scratch = slower.home / "scratch"
    scratch.mkdir()
    options = ["--metric", "cost=cost ([0-9]{3})", "--judge", "cost", "--accept", HOSTILE + " {}"]
    words = ["check", "--all", "--against", "main...", *options]
    engine(slower, 3, *words, env={"TMPDIR": str(scratch)})
    slower.bb("pull")
    report = slower.json("check", "--shards", 3, status=1)
    assert [case["result"] for case in report["cases"]] == ["within", "worse", "within"]
    assert [each["pattern"] for each in report["accepted"]] == [HOSTILE + " {}"]
    assert len(list(slower.path.glob("slurm-*.out"))) == (3 if engine is over_slurm else 0)
    assert not (slower.home / "ran").exists() and not list(scratch.iterdir())


def test_a_commit_that_was_not_pushed_fails_the_jobs(slower):
    slower.commit("Only here")
    done = over_parallel(slower, 1, "check", "--all", "--against", "main...", status=1)
    assert "git push it first" in done.stderr


@pytest.mark.parametrize("engine", [over_parallel, over_slurm])
def test_a_split_history_names_the_two_steps_among_200_commits(repo, engine):
    ids = plant(
        repo, 200, lambda n: BROKEN if n == 106 else 100 if n < 57 else 130 if n < 151 else 65
    )
    publish(repo)
    engine(repo, 3, "history", *BENCHMARK, env={"BUILDS": str(repo.home / "by-the-jobs")})
    repo.bb("pull")
    report = repo.json("history", "--show")
    assert [step["commit"] for step in report["steps"]] == [ids[57], ids[151]]
    assert [step["speedup"] for step in report["steps"]] == pytest.approx([100 / 130, 2])
    assert report["skipped"] == [ids[106]] and report["complete"] and built(repo) == []
    shards = repo.sql("SELECT DISTINCT shard, shards FROM sessions ORDER BY 1")
    assert shards == [(1, 3), (2, 3), (3, 3)]
