"""`history` names the commits that changed a metric. Costs are printed, so no test is timed."""
import csv
import io
import os
import signal

import pytest

from harness import Project, codes, wait_until
from ranges import BENCHMARK, BROKEN, built, import_commits, plant

once = pytest.mark.once


def history(project, *words, **options):
    return project.json("history", *words, *BENCHMARK, **options)


def steps(report, ids):
    """The numbers of each step's candidates, and its factor."""
    return [
        ([ids.index(commit) for commit in step["candidates"]], pytest.approx(step["speedup"]))
        for step in report["steps"]
    ]


def numbers(ids, commits):
    return [ids.index(commit) for commit in commits]


def sessions(project):
    return project.sql("SELECT count(*) FROM sessions")[0][0]


def clone(project, name, *options):
    other = Project(project.path.parent / name, project.home.parent / f"{name}-home")
    other.env["BUILDS"] = str(other.home / "builds")
    other.git("clone", "-q", *options, f"file://{project.path}", ".")
    return other


@once
def test_two_steps_among_200_commits_with_an_unbuildable_one_between(repo):
    ids = plant(
        repo, 200, lambda n: BROKEN if n == 106 else 100 if n < 57 else 130 if n < 151 else 65
    )
    repo.write("notes", "not committed\n")
    state = repo.git("status", "--porcelain=v2", "--branch")
    report = history(repo)
    assert steps(report, ids) == [([57], 100 / 130), ([151], 2)]
    assert [step["commit"] for step in report["steps"]] == [ids[57], ids[151]]
    assert [step["verdict"] for step in report["steps"]] == ["worse", "better"]
    assert report["skipped"] == [ids[106]] and "Syntax error" in report["failures"][0]["message"]
    assert {author for (author,) in repo.sql("SELECT author FROM runs")} == {
        repo.json("show", "r1")["author"]
    } - {None}
    assert report["complete"] and report["gradual"] == report["unsettled"] == codes(report) == []
    places = numbers(ids, [point["commit"] for point in report["points"]])
    assert places == sorted(places) and (places[0], places[-1]) == (0, 199)
    for place, point in zip(places, report["points"]):
        cost = 100 if place < 57 else 130 if place < 151 else 65
        assert (
            point["speedup"] == pytest.approx(100 / cost) and point["subject"] == f"Change {place}"
        )
    assert len(set(built(repo))) <= 16 + 2 * 4  # and four halvings of 14 commits for each step
    assert repo.git("status", "--porcelain=v2", "--branch") == state

    for step in report["steps"]:
        run = repo.json("show", step["run"])
        control = repo.json("show", run["control"])
        assert ids.index(run["code"]["commit"]) == ids.index(control["code"]["commit"]) + 1
        assert run["comparison"]["alpha"] == pytest.approx(0.05 / 2 / 8)  # suspects, and looks
    text = repo.bb("history", "--show").stdout
    assert f"{ids[57][:7]}  1.30× worse" in text and "Change 151" in text and ids[106][:7] in text
    rows = list(csv.DictReader(io.StringIO(repo.bb("history", "--show", "--format", "csv").stdout)))
    assert [int(row["position"]) for row in rows] == places


def test_failures_leave_candidates_and_can_be_tried_again(repo):
    needs_library = 'test -e "$HOME/library" && echo cost 150'
    ids = plant(repo, 5, lambda n: [BROKEN, 100, needs_library, 150, 150][n])
    report = history(repo)
    assert steps(report, ids) == [([2, 3], 100 / 150)] and report["steps"][0]["commit"] is None
    assert numbers(ids, report["skipped"]) == [0, 2]
    assert report["unsettled"] == [{"from": ids[0], "to": ids[1], "reason": "unbuildable"}]
    (repo.home / "library").touch()
    assert history(repo) == report
    again = history(repo, "--retry")
    assert steps(again, ids) == [([2], 100 / 150)] and again["skipped"] == [ids[0]]
    assert repo.json("history", "--show") == again


@once
def test_the_search_finds_where_the_failures_of_old_commits_stop(repo):
    ids = plant(repo, 46, lambda n: BROKEN if n < 43 else 100 if n < 44 else 200)
    report = history(repo)
    assert steps(report, ids) == [([44], 0.5)] and report["points"][0]["commit"] == ids[43]


def test_a_gradual_change_blames_no_commit_and_a_finer_threshold_does(repo):
    ids = plant(repo, 6, lambda n: [100, 100, 103, 106, 109, 109][n])
    report = history(repo)
    (change,) = report["gradual"]
    assert report["steps"] == [] and numbers(ids, [change["from"], change["to"]]) == [1, 4]
    assert change["speedup"] == pytest.approx(100 / 109)
    assert codes(repo.json("history", "--show", "--threshold", "2%")) == ["history-incomplete"]
    finer = history(repo, "--threshold", "2%")
    assert steps(finer, ids) == [([2], 100 / 103), ([3], 103 / 106), ([4], 106 / 109)]
    assert finer["gradual"] == [] and history(repo)["steps"] == []


def test_a_suspect_that_fresh_rounds_clear_is_not_named(repo):
    fluke = (
        'echo >>"$HOME/calls"; [ $(wc -l <"$HOME/calls") -le 4 ] && echo cost 200 || echo cost 100'
    )
    plant(repo, 2, lambda n: fluke if n else 100)
    done = repo.bb("history", "--no-output-check", *BENCHMARK)
    assert "confirming" in done.stderr and "No change of more than 5% was found." in done.stdout


def test_what_the_rounds_cannot_settle_is_said_and_tried_once_more(repo):
    plant(repo, 2, lambda n: "echo cost $((50 + BENCHBOOK_ROUND % 2 * 150))" if n else 100)
    report = history(repo, "-n", 8)
    assert report["steps"] == [] and codes(report) == ["history-unclear"]
    assert [span["reason"] for span in report["unsettled"]] == ["unclear"] and sessions(repo) == 3
    history(repo, "-n", 8)
    assert sessions(repo) == 4


def test_a_step_in_one_case_is_found_though_the_mean_hides_it(repo):
    ids = plant(repo, 2, lambda n: f'[ "$1" = 3 ] && echo cost {100 + 12 * n} || echo cost 100')
    report = repo.json("history", "--param", "size=1..4", *BENCHMARK, "{size}")
    assert steps(report, ids) == [([1], (100 / 112) ** (1 / 4))]
    (case,) = report["steps"][0]["cases"]
    assert case["name"] == "size=3" and case["speedup"] == pytest.approx(100 / 112)
    assert "[only size=3] Change 1" in repo.bb("history", "--show").stdout


@once
def test_a_change_of_time_is_found(repo):
    ids = plant(repo, 3, lambda n: "sleep 0.2" if n == 2 else ":")
    report = repo.json("history", "--threshold", "100%", "--", "sh", "source")
    (step,) = report["steps"]
    assert (step["commit"], step["verdict"]) == (ids[2], "slower")


@once
def test_an_interrupted_search_goes_on_and_a_longer_range_measures_only_what_is_new(repo):
    stall = 'test -e "$HOME/go" || { touch "$HOME/stalled"; sleep 99; }; echo cost 200'
    ids = plant(repo, 32, lambda n: 100 if n < 7 else stall if n == 7 else 200)
    search = repo.start("history", f"{ids[0]}..{ids[30]}", *BENCHMARK)
    wait_until((repo.home / "stalled").exists)
    os.kill(search.pid, signal.SIGINT)
    _, said = search.communicate()
    assert search.returncode == 130 and "the same command goes on" in said
    partial = repo.json("history", "--show")
    assert codes(partial) == ["history-incomplete"] and not partial["complete"]
    assert len(partial["points"]) == 16 and partial["skipped"] == partial["steps"] == []

    (repo.home / "go").touch()
    stored = sessions(repo)
    assert steps(history(repo, f"{ids[0]}..{ids[30]}"), ids) == [([7], 0.5)]
    assert sessions(repo) == stored + 2  # one halving, and the confirmation
    longer = history(repo)
    assert steps(longer, ids) == [([7], 0.5)] and longer["points"][-1]["commit"] == ids[31]
    assert history(repo) == longer and sessions(repo) == stored + 3


def test_old_commits_get_todays_driver_and_another_driver_is_another_search(repo):
    ids = import_commits(repo, lambda n: {"library": f"cost={[100, 100, 50][n]}\n"}, 3)
    repo.write("driver", '. ./library; echo "cost $cost"\n')
    benchmark = ["--metric", "cost=cost ([0-9]+)", "--judge", "cost", "--", "sh", "driver"]
    failed = repo.bb("history", *benchmark, status=3).stderr
    assert "no two commits could be measured" in failed and "--carry" in failed
    assert steps(repo.json("history", "--carry", "driver", *benchmark), ids) == [([2], 2)]
    repo.write("driver", '. ./library; echo "cost $((cost + 100))"\n')
    assert steps(repo.json("history", "--carry", "driver", *benchmark), ids) == [([2], 200 / 150)]


def test_a_history_is_no_before_baseline_or_now_and_marks_kept_experiments(repo):
    plant(repo, 2, lambda n: 100)
    repo.bb("run", "b", *BENCHMARK)
    repo.bb("hypothesis", "Do <half> the work")
    repo.write("source", "echo cost 50\n")
    repo.bb("run")
    repo.bb("conclude", "--keep")
    landed = repo.commit("Halve the work")
    report, definition = repo.json("report"), repo.json("show")["definition"]

    found = repo.json("history", "--env", "A=1")
    assert found["experiments"] == [{"id": "e1", "commit": landed, "text": "Do <half> the work"}]
    page = repo.bb("history", "--show", "--format", "html").stdout
    assert "e1 Do &lt;half&gt; the work" in page.split("<svg", 1)[1] and "<half>" not in page
    assert repo.json("report") == report and repo.json("show")["id"] == "r3"
    run = found["steps"][0]["run"]
    assert [entry["id"] for entry in repo.json("log")["entries"]][:2] == [run, "r3"]
    for command in (["baseline", run], ["hypothesis", "More", "--before", run]):
        assert "part of a history" in repo.bb(*command, status=2).stderr
    assert repo.json("run")["definition"] == definition


def test_a_history_alone_gives_no_baseline(repo):
    plant(repo, 2, lambda n: 100)
    history(repo)
    assert repo.json("hypothesis", "Something")["before"] is None
    first = repo.json("run")["id"]
    assert repo.json("baseline")["baseline"] == first


@once
def test_shards_name_the_same_commits_and_missing_ones_are_named(repo):
    """The first two shards meet at commit 10, which fails and holds a step."""
    ids = plant(repo, 31, lambda n: BROKEN if n == 10 else 100 if n < 10 else 150 if n < 27 else 75)
    for shard in (1, 2, 3):
        machine = clone(repo, f"machine{shard}")
        assert history(machine, "--shard", f"{shard}/3")["complete"]
        machine.bb("export", "-o", repo.home / f"{shard}.jsonl")
    repo.bb("import", repo.home / "3.jsonl", repo.home / "1.jsonl")
    partial = repo.json("history", "--show")
    assert partial["missing_shards"] == [2] and "shard 2/3" in partial["warnings"][0]["message"]
    assert partial["points"][-1]["speedup"] is None
    repo.bb("import", repo.home / "2.jsonl")
    whole = repo.json("history", "--show")
    assert steps(whole, ids) == [([10, 11], 100 / 150), ([27], 2)] and whole["skipped"] == [ids[10]]
    assert whole["complete"] and codes(whole) == [] and built(repo) == []
    assert whole["points"][-1]["speedup"] == pytest.approx(100 / 75)
    assert repo.json("show", whole["steps"][1]["run"])["comparison"]["alpha"] == pytest.approx(
        0.05 / 3 / 8
    )


def test_more_shards_than_commits_leave_some_with_nothing_to_do(repo):
    ids = plant(repo, 2, lambda n: 100 + 100 * n)
    assert "nothing to do" in repo.bb("history", "--shard", "1/2", *BENCHMARK).stdout
    history(repo, "--shard", "2/2")
    whole = repo.json("history", "--show")
    assert whole["complete"] and steps(whole, ids) == [([1], 0.5)]


@once
def test_a_commit_that_fails_only_later_does_not_stall_a_narrower_search(repo):
    fragile = 'test ! -e "$HOME/changed" && echo cost 100'
    ids = plant(repo, 46, lambda n: fragile if n == 3 else 100)
    history(repo)
    (repo.home / "changed").touch()
    narrow = history(repo, f"{ids[3]}..{ids[6]}")
    assert narrow["complete"] and narrow["skipped"] == [ids[3]]


def test_a_merged_branch_is_one_step(repo):
    plant(repo, 2, lambda n: 100)
    repo.git("checkout", "-q", "-b", "topic", "HEAD~1")
    repo.write("source", "echo cost 200\n")
    inside = repo.commit("Do more")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "topic")
    assert [step["commit"] for step in history(repo)["steps"]] == [repo.git("rev-parse", "HEAD")]
    offered = repo.bb("history", "--show").stdout.split("give the range ")[1].split()[0]
    assert [step["commit"] for step in history(repo, offered)["steps"]] == [inside]


def test_bad_input_gets_its_cause_and_the_next_step(repo):
    ids = plant(repo, 4, lambda n: 100)
    repo.git("branch", "stranger", repo.git("commit-tree", "-m", "Apart", "HEAD^{tree}"))
    shallow = clone(repo, "shallow", "--depth", "2")
    outside = Project(repo.home / "outside", repo.home)
    for project, words, *expected in [
        (repo, ["HEAD..HEAD"], "is empty", "the same commit"),
        (repo, ["main..main~2"], "is empty", "main~2..main"),
        (repo, ["stranger..main"], "share no history", "benchbook history main"),
        (repo, ["stranger"], "only one commit", "--against HEAD"),
        (repo, ["v9..main"], "'v9' is not a revision", "git fetch"),
        (repo, ["--threshold", "much"], "--threshold", "much"),
        (repo, ["--shard", "3/2"], "--shard"),
        (repo, ["--show"], "is for measuring"),
        (shallow, [], "shallow", "git fetch --unshallow"),
        (shallow, [f"{ids[0]}..HEAD"], "shallow", "git fetch --unshallow"),
        (outside, [], "not a git repository"),
    ]:
        said = project.bb("history", *words, *BENCHMARK, status=2).stderr
        assert all(text in said for text in expected), said
    assert "has no history" in repo.bb("history", "--show", status=2).stderr
    assert built(repo) == [] and history(shallow, "HEAD~1..")["commits"] == 2
    said = repo.bb("history", "--judge", "cots", "--", "sh", "source", status=2).stderr
    assert "cots" in said and "skipping" not in said
