"""check --shard and --shards: parts that share nothing but the commit, and one verdict on them.

Programs print their own cost, which the gate judges, so no result depends on the machine's speed.
"""
import collections
import json
import re
import shutil

import pytest

from harness import ROOT, Project

COST = {"metric": ["cost=cost ([0-9]+)"], "judge": "cost", "no-output-check": True}
CHECK = ["check", "--all", "--against", "main..."]


def define(repo, **benchmarks):
    entries = {name: {"command": f"sh {name}", **COST, **own} for name, own in benchmarks.items()}
    repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": entries}))


def sized(name, *sizes, **more):
    return {"command": f"sh {name} {{n}}", "param": {"n": list(sizes)}, **more}


def branch(repo):
    repo.commit("The base")
    repo.git("checkout", "-qb", "work")


def machine(repo, name):
    """Another clone at the same commit, with a home and a notebook of its own."""
    top = repo.path.parent / name
    clone = Project(top / "clone", top / "home")
    clone.git("clone", "-q", repo.path, ".")
    return clone


def measure(repo, count, *words, only=None):
    """Gives each shard's report and export, made on a machine of its own."""
    reports, exports = [], []
    for index in only or range(1, count + 1):
        clone = machine(repo, f"machine{len(list(repo.path.parent.iterdir()))}")
        reports.append(clone.json(*CHECK, "--shard", f"{index}/{count}", *words, status=None))
        exports.append(clone.home / "shard.jsonl")
        clone.bb("export", "-o", exports[-1])
    return reports, exports


def merge(repo, count, *words, only=None):
    reports, exports = measure(repo, count, *words, only=only)
    repo.bb("import", *exports)
    return reports


def cases(report):
    return sorted((case["benchmark"], case["name"], case["result"]) for case in report["cases"])


def names(report):
    return [case["name"] for case in report["cases"]]


def states(report):
    return [shard["state"] for shard in report["shards"]]


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory):
    """A branch with every result: checked whole in one clone, and in 4 shards for another."""
    top = tmp_path_factory.mktemp("kinds")
    repo = Project(top / "project", top / "home")
    repo.git("init", "-q", "-b", "main")
    common = {
        "accepted": {},
        "broken": {},
        "mixed": sized("mixed", 1, 2, 3, 4, **{"max-slowdown": {"n=4": "off"}}),
        "muted": {"max-slowdown": "off"},
        "noisy": {"no-output-check": False},
        "untouched": sized("untouched", 1, 2),
        "widened": sized("widened", 1, 2),
    }
    define(repo, **common, dropped={})
    for name in common:
        repo.write(name, "echo cost 100\n")
    repo.write("widened", '[ "$1" = 1 ] && echo cost 100\n')
    branch(repo)
    define(repo, **common, fresh=sized("fresh", 1, 2))
    repo.write("mixed", "case $1 in 1) echo cost 50;; 2) echo cost 100;; *) echo cost 200;; esac\n")
    for name in ("accepted", "muted", "fresh"):
        repo.write(name, "echo cost 300\n")
    repo.write("broken", "echo out of order >&2; exit 1\n")
    repo.write("noisy", "echo cost 100; echo and more\n")
    repo.write("widened", "echo cost 100\n")
    repo.commit("Change it all\n\nBenchbook-Accept: accepted")
    whole = machine(repo, "whole").json(*CHECK, status=1)
    return repo, whole, merge(repo, 4)


def test_the_verdict_on_the_shards_is_that_of_one_machine(every_kind):
    repo, whole, _ = every_kind
    runs = repo.sql("SELECT count(*) FROM runs")
    merged = repo.json("check", "--shards", 4, status=1)
    assert repo.sql("SELECT count(*) FROM runs") == runs
    assert {entry["name"]: entry["result"] for entry in merged["benchmarks"]} == {
        "accepted": "accepted",
        "broken": "unjudged",
        "dropped": "removed",
        "fresh": "new",
        "mixed": "failed",
        "muted": "muted",
        "noisy": "failed",
        "untouched": "passed",
        "widened": "passed",
    }
    assert cases(merged) == cases(whole)
    for key in ("passed", "result", "max_slowdown", "base", "definitions", "accepted"):
        assert merged[key] == whole[key]
    for ours, theirs in zip(merged["benchmarks"], whole["benchmarks"], strict=True):
        for key in ("name", "result", "untouched", "output_changed", "controlled"):
            assert ours[key] == theirs[key]
    assert states(merged) == ["present"] * 4


def test_each_case_is_measured_in_one_shard(every_kind):
    _, whole, reports = every_kind
    assert sorted(case for report in reports for case in cases(report)) == cases(whole)
    assert [report["shard"] for report in reports] == [
        {"index": k, "count": 4} for k in (1, 2, 3, 4)
    ]
    assert all(report["cases"] for report in reports)


def test_one_comment_tells_of_every_shard(every_kind):
    repo, _, _ = every_kind
    comment = repo.bb("check", "--shards", 4, "--format", "markdown", status=1).stdout
    in_sight = comment.split("<details>")[0].replace("\\", "")
    assert re.search(r"9 benchmarks against \w{7} in 4 shards: 2 failed, 1 not judged", in_sight)
    for words in ("Benchbook-Accept: mixed/n=3", "mixed/n=1", "out of order", "accepted by the"):
        assert words in in_sight
    assert in_sight.count("the output check is off") == len(
        set(re.findall(r"(\w+)\W+the output check is off", in_sight))
    )
    for other in ("text", "csv", "html"):
        assert "widened" in repo.bb("check", "--shards", 4, "--format", other, status=1).stdout


def test_the_judging_call_can_accept_and_a_broken_command_keeps_its_status(every_kind):
    repo, _, _ = every_kind
    done = repo.bb("check", "--shards", 4, "--accept", "mixed", "--accept", "noisy", status=3)
    assert "broken" in done.stderr and "out of order" in done.stderr


def test_the_shards_of_a_benchmark_share_its_chance_of_a_false_alarm(every_kind):
    repo, _, _ = every_kind
    levels = "SELECT alpha FROM runs WHERE benchmark = 'mixed' AND side = 1"
    ((undivided,),) = Project(repo.path.parent / "whole/clone", repo.home).sql(levels)
    shares = [alpha for (alpha,) in repo.sql(levels)]
    assert len(shares) > 1 and sum(shares) == pytest.approx(undivided)


@pytest.fixture
def pair(repo):
    """Two cases, which a branch makes 3% dearer."""
    repo.write("w", "echo cost 100\n")
    define(repo, w=sized("w", 1, 2))
    branch(repo)
    repo.write("w", "echo cost 103\n")
    repo.commit("A little more")
    return repo


def test_a_missing_shard_is_never_a_pass_though_it_has_nothing_to_do(pair):
    assert states(pair.json("check", "--shards", 3, status=2)) == ["missing"] * 3
    merge(pair, 3, only=[1, 2])
    done = pair.bb("check", "--shards", 3, "-o", "comment.md", status=2)
    assert "shard 3 of 3 is missing" in done.stderr
    assert "shard 3 of 3 is missing" in pair.read("comment.md")
    assert "shard 3" in pair.bb("check", "--shards", 3, "--format", "csv", status=2).stdout
    assert "give --shards 3" in pair.bb("check", "--shards", 2, status=2).stderr
    (idle,) = merge(pair, 3, only=[3])
    assert (idle["passed"], idle["cases"]) == (True, [])
    assert pair.json("check", "--shards", 3)["result"] == "passed"


def test_a_shard_of_another_commit_or_of_other_edits_does_not_count(pair):
    merge(pair, 2)
    pair.write("slurm-1.out", "an untracked log\n")
    pair.bb("check", "--shards", 2)
    pair.write("w", "echo cost 900\n")
    assert states(pair.json("check", "--shards", 2, status=2)) == ["other-edits"] * 2
    pair.commit("Much more")
    merge(pair, 2, only=[1])
    report = pair.json("check", "--shards", 2, status=1)
    assert (states(report), names(report)) == (["present", "other-commit"], ["n=1"])


def test_a_shard_of_another_base_or_other_options_does_not_count(pair):
    merge(pair, 2, only=[1])
    merge(pair, 2, "--against", "HEAD", only=[2])
    assert states(pair.json("check", "--shards", 2, status=2)) == ["other-base", "present"]
    report = pair.json("check", "--shards", 2, "--against", "main...", status=2)
    assert states(report) == ["present", "other-base"]
    merge(pair, 2, "--max-slowdown", "50%", only=[2])
    assert states(pair.json("check", "--shards", 2, status=2)) == ["other-options", "present"]


def test_the_shards_limit_holds_unless_another_is_given(pair):
    merge(pair, 2, "--max-slowdown", "1%")
    assert pair.json("check", "--shards", 2, status=1)["max_slowdown"] == 0.01
    pair.bb("check", "--shards", 2, "--max-slowdown", "4%")
    assert "without it" in pair.bb("check", "--shards", 2, "--goals", status=2).stderr


def test_a_build_that_fails_in_every_shard_is_told_once(pair):
    define(pair, w=sized("w", 1, 2, build="mktemp -u; grep -q 100 w"))
    pair.commit("Break the build")
    merge(pair, 2)
    assert pair.bb("check", "--shards", 2, status=3).stdout.count("exited with status 1") == 1


def test_a_forgotten_run_leaves_its_shard_unjudged(pair):
    merge(pair, 2)
    pair.bb("forget", "last")
    assert "forgotten" in pair.bb("check", "--shards", 2, status=2).stderr


def test_goals_are_judged_on_whole_benchmarks(pair):
    define(pair, w=sized("w", 1, 2, goals=["1ns"]))
    pair.commit("Aim high")
    reports = merge(pair, 2, "--goals")
    assert sorted(len(report["cases"]) for report in reports) == [0, 2]
    assert "is missed" in pair.bb("check", "--shards", 2, status=1).stdout


def test_what_one_notebook_knows_does_not_move_the_split(pair):
    pair.bb("run", "w", "--param", "n=7,8,9", "-n", 1)
    pair.bb("run", "aardvark", "-n", 1, "--", "true")
    done = pair.bb(*CHECK, "--shard", "1/2", "--json")
    assert names(json.loads(done.stdout)) == ["n=1"]
    assert "aardvark is not in benchbook.json" in done.stderr
    merge(pair, 2, only=[2])
    assert names(pair.json("check", "--shards", 2)) == ["n=1", "n=2"]
    assert names(pair.json("run", "w", "-n", 1)) == ["n=7", "n=8", "n=9"]


def test_a_case_whose_name_is_a_glob_goes_to_one_shard(pair):
    define(pair, w=sized("w", "*", "a"))
    pair.commit("Other cases")
    assert [names(report) for report in merge(pair, 2)] == [["n=*"], ["n=a"]]


def test_saved_times_even_out_the_shards(pair):
    times = {"n=1": "10ms", "n=2": "10ms", "n=3": "30ms", "n=4": "10ms"}
    define(pair, w=sized("w", 1, 2, 3, 4, times=times))
    pair.commit("One long case")
    assert [names(report) for report in merge(pair, 2)] == [["n=3"], ["n=1", "n=2", "n=4"]]

    pair.bb("save", "--times")
    saved = json.loads(pair.read("benchbook.json"))["benchmarks"]["w"]["times"]
    assert list(saved) == list(times) and saved != times
    pair.bb("run", "w", "-n", 1, "--timeout", "1m")
    pair.bb("save")
    assert json.loads(pair.read("benchbook.json"))["benchmarks"]["w"]["times"] == saved


@pytest.mark.parametrize("times", [5, "soon", "0s", ["1s"], {"n=1": None}])
def test_a_malformed_time_is_refused_with_its_place(pair, times):
    define(pair, w=sized("w", 1, 2, times=times))
    assert "benchmarks.w.times" in pair.bb(*CHECK, "--shard", "1/2", status=4).stderr


@pytest.mark.parametrize(
    "words, cause",
    [
        ([*CHECK, "--shard", "0/2"], "from 1 to 2"),
        ([*CHECK, "--shard", "3/2"], "from 1 to 2"),
        ([*CHECK, "--shard", "1/0"], "the N"),
        ([*CHECK, "--shard", "/2"], "not K/N"),
        ([*CHECK, "--shard", "1/2/3"], "not K/N"),
        ([*CHECK, "--shard", "1/2", "--at", "HEAD"], "no --at"),
        (["check", "--all", "--shard", "1/2"], "--against"),
        (["check", "w", "--against", "main", "--shard", "1/2"], "--all"),
        (["check", "--shards", "0"], "from 1"),
        (["check", "--shards", "2", "--shard", "1/2"], "measures nothing"),
        (["check", "--shards", "2", "--judge", "cpu"], "measures nothing"),
        (["check", "w", "--shards", "2"], "no name"),
        (["save", "--times"], "measure first"),
        (["save", "--times", "other"], "no benchmark called"),
    ],
)
def test_misuse_is_refused(pair, words, cause):
    assert cause in pair.bb(*words, status=2).stderr


def test_shards_need_a_file_and_a_base_that_every_clone_has(repo):
    repo.bb("run", "x", "-n", 1, "--", "true")
    assert "benchbook save" in repo.bb(*CHECK, "--shard", "1/2", status=2).stderr
    words = ["check", "--all", "--against", "r1", "--shard", "1/2"]
    assert "git revision" in repo.bb(*words, status=2).stderr


def test_a_shallow_clone_is_told_to_fetch_the_base(pair):
    _, exports = measure(pair, 1)
    shallow = Project(pair.path.parent / "shallow", pair.home)
    shallow.git("clone", "-q", "--depth=1", pair.path.as_uri(), ".")
    shallow.bb("import", *exports)
    assert "--unshallow" in shallow.bb("check", "--shards", 1, status=2).stderr


def test_the_size_of_a_program_is_told_once_and_of_no_case(repo):
    repo.script("w", "echo cost 100")
    define(repo, w={"command": "./w {n}", "param": {"n": [1, 2, 3, 4]}})
    branch(repo)
    repo.script("w", "echo cost 100\n" + "# padding\n" * 10000)
    repo.commit("Grow")
    merge(repo, 2)
    for words in (CHECK, ["check", "--shards", 2]):
        (line,) = re.findall(r"Got worse: .*size.*", repo.bb(*words).stdout)
        assert "n=" not in line and "cases" not in line


# Each benchmark is named in `cases`, states the time that it finds there, and logs that it ran.
GOOGLE = """#include <benchmark/benchmark.h>
#include <fstream>
int main(int argc, char **argv) {
    std::ifstream cases("cases");
    std::string name;
    for (int ms; cases >> name >> ms;) {
        benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State &state) {
            std::ofstream(getenv("LOG"), std::ios::app) << name << "\\n";
            for (auto _ : state) state.SetIterationTime(ms / 1e3);
        })->UseManualTime();
    }
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
"""


@pytest.fixture(scope="module")
def google(tmp_path_factory):
    top = tmp_path_factory.mktemp("google")
    builder = Project(top, top)
    builder.write("suite.cc", GOOGLE)
    builder.call("g++", "suite.cc", "-o", "suite", "-lbenchmark")
    return top / "suite"


def define_suite(repo, **entry):
    entries = {"suite": {"harness": "auto", **entry}}
    repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": entries}))


def write_cases(repo, **times):
    repo.write("cases", "".join(f"{name} {ms}\n" for name, ms in times.items()))


@pytest.mark.once
@pytest.mark.parametrize("times", [{}, {f"{name}/manual_time": "1s" for name in "abcd"}])
def test_the_cases_of_one_harness_are_shared_out(repo, log, google, times):
    define_suite(repo, command=str(google), env={"LOG": str(log)}, times=times)
    write_cases(repo, a=100, b=100, c=100, gone=100)
    branch(repo)
    write_cases(repo, a=100, b=200, c=100, d=100)
    repo.commit("Change the suite")
    ran = []
    for index in range(1, 7):
        log.write_text("")
        (report,) = merge(repo, 6, only=[index])
        ran.append(set(log.read_text().split()))
        assert ran[-1] == {name.split("/")[0] for name in names(report)}
    assert sorted(name for shard in ran for name in shard) == ["a", "b", "c", "d", "gone"]
    assert max(map(len, ran)) < 4
    merged = repo.json("check", "--shards", 6, status=1)
    assert [result for _, _, result in cases(merged)] == "within slower within new removed".split()
    assert len(merged["benchmarks"]) == 1
    assert sum(alpha for (alpha,) in repo.sql("SELECT alpha FROM runs WHERE side = 1")) <= 0.05 / 8


GO = 'package suite\nimport "testing"\n' + "".join(
    f"""func Benchmark{name}(b *testing.B) {{
    for _, size := range []string{{"small", "large"}} {{
        b.Run(size, func(b *testing.B) {{ b.ReportMetric(100, "ns/op") }})
    }}
}}
"""
    for name in "ABCD"
)
PYTEST = "".join(
    f"def test_a{'a' * n}(benchmark): benchmark.pedantic(int, rounds=1)\n" for n in range(4)
)
STOPWATCH = """#define BENCHBOOK_LOOP_MS 1
#include "benchbook.h"
int main(void) {
    BENCHBOOK_LOOP("a") {} BENCHBOOK_LOOP("b") {} BENCHBOOK_LOOP("c") {} BENCHBOOK_LOOP("d") {}
}
"""
SUITES = {
    "go": ({"go.mod": "module suite\n", "a_test.go": GO}, {"command": "go test -bench=."}, 8),
    "pytest": ({"test_a.py": PYTEST}, {"command": "python3 -B -m pytest -p no:cacheprovider"}, 4),
    "stopwatch": ({"a.c": STOPWATCH}, {"command": "./a.out", "build": "cc a.c"}, 4),
}


@pytest.mark.once
@pytest.mark.parametrize("harness", SUITES)
def test_no_case_is_lost_or_doubled_however_a_harness_lists_them(repo, harness):
    files, entry, count = SUITES[harness]
    define(repo)
    branch(repo)
    for name, text in files.items():
        repo.write(name, text)
    shutil.copy(ROOT / "contrib/benchbook.h", repo.path)
    define_suite(repo, **entry)
    repo.commit("Add the suite")
    words = [*CHECK, "-n", 1]
    shares = [names(repo.json(*words, "--shard", f"{k}/2", status=None)) for k in (1, 2)]
    assert all(shares)
    assert list(collections.Counter(shares[0] + shares[1]).values()) == [1] * count
