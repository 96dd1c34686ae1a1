"""Judging other metrics than wall time. Figures are printed or written, so none needs a clock."""
import json

import pytest

from harness import codes

ALLOCS = ["--metric", "allocs=allocs: *(-?[0-9.]+)"]
RATE = ["--metric", "rps:higher=rate ([0-9.]+)"]


def prints(repo, allocs=10, rate=100, answer=42):
    repo.script("app", f"echo 'answer {answer}, allocs: {allocs}'\necho 'rate {rate}'")


def counts_up(repo, log, start, step=1):
    """Prints start, start + step and so on, through a counter that each version has to itself."""
    counter = f"{log}{start}"
    body = f"echo >>{counter}\necho allocs: $(({start} + {step} * ($(wc -l <{counter}) % 3)))"
    repo.script("app", body)


def begin(repo, *options):
    repo.commit("Add the app")
    return repo.json("run", "app", "-n", 4, *options, "--", "./app")


def metric(comparison, name):
    return next(entry for entry in comparison["metrics"] if entry["name"] == name)


@pytest.mark.parametrize(
    "before, after, speedup, verdict, outcome",
    [
        (10, 4, 2.5, "better", "confirmed"),
        (10, 8, 1.25, "better", "partial"),
        (10, 20, 0.5, "worse", "refuted"),
        (3, 0, None, "better", "confirmed"),
        (0, 1, None, "worse", "refuted"),
        (0, "0.0", 1, "same", "refuted"),
        (-10, -30, None, "better", "confirmed"),
        (-10, -5, None, "worse", "refuted"),
    ],
)
def test_an_exact_figure_is_settled_in_three_rounds(repo, before, after, speedup, verdict, outcome):
    prints(repo, allocs=before)
    begin(repo, *ALLOCS, "--judge", "allocs")
    repo.bb("hypothesis", "fewer", "--expect", "2x")
    prints(repo, allocs=after)
    run = repo.json("run")
    result = run["comparison"]
    assert (result["metric"], result["rounds"]) == ("allocs", 3)
    assert [result[key] for key in ("speedup", "low", "high")] == [speedup] * 3
    assert (result["verdict"], result["outcome"]) == (verdict, outcome)
    assert run["cases"][0]["output"] == "same"
    case = metric(result, "allocs")["cases"][0]
    assert (case["before"], case["after"]) == (before, float(after))
    assert repo.json("report")["verdict"] == verdict
    for page in ["report"], ["show"], ["show", "e1"], ["log"]:
        text = repo.bb(*page).stdout + repo.bb(*page, "--format", "html").stdout
        assert "faster" not in text and "slower" not in text and "nan" not in text.split()


def test_the_rest_of_a_figures_line_is_still_checked(repo):
    prints(repo)
    begin(repo, *ALLOCS, "--judge", "allocs")
    repo.bb("hypothesis", "fewer")
    prints(repo, allocs=5, answer=41)
    run = repo.json("run")
    assert "output-changed" in codes(run) and run["comparison"]["outcome"] == "inconclusive"


def test_adding_a_metric_is_no_change_of_output(repo):
    prints(repo)
    begin(repo)
    repo.bb("hypothesis", "fewer")
    prints(repo, allocs=5)
    run = repo.json("run", *ALLOCS, "--judge", "allocs")
    assert codes(run) == [] and run["comparison"]["outcome"] == "confirmed"


def test_exact_values_need_no_control_and_no_allowance_for_drift(folder):
    for allocs in 100, 110:
        prints(folder, allocs=allocs)
        folder.bb("run", *ALLOCS, "--judge", "allocs", "--", "./app")
    assert folder.json("check", status=1)["cases"][0]["speedup"] == 100 / 110


def test_values_around_zero_are_compared_by_difference_and_no_round_is_dropped(repo, log):
    counts_up(repo, log, -1)
    begin(repo, *ALLOCS, "--judge", "allocs")
    counts_up(repo, log, 5)
    result = repo.json("run", "--against", "HEAD", "-n", 9)["comparison"]
    assert (result["verdict"], result["speedup"], result["rounds"]) == ("worse", None, 9)
    assert not metric(result, "allocs")["exact"]
    assert (result["cases"][0]["before"], result["cases"][0]["after"]) == (0, 6)


@pytest.mark.parametrize(
    "allocs, rate, outcome",
    [(101, 200, "confirmed"), (102, 200, "refuted"), (100, 50, "refuted")],
)
def test_a_limit_refutes_a_gain_that_costs_too_much(repo, allocs, rate, outcome):
    prints(repo, allocs=100)
    begin(repo, *ALLOCS, *RATE)
    repo.bb("hypothesis", "more a second", "--judge", "rps", "--limit", "allocs=1%")
    prints(repo, allocs=allocs, rate=rate)
    run = repo.json("run")
    result = run["comparison"]
    assert (result["speedup"], result["outcome"]) == (rate / 100, outcome)
    assert ("limit-exceeded" in codes(run)) == (allocs > 101)
    limited = metric(result, "allocs")
    assert (limited["limit"], limited["better"], limited["speedup"]) == (
        0.01,
        "lower",
        100 / allocs,
    )
    assert metric(result, "rps")["better"] == "higher"
    assert repo.json("show", "e1")["outcome"] == outcome
    assert repo.json("report")["experiments"][0]["outcome"] == outcome

    repo.bb("conclude", "--keep")
    assert repo.json("report")["metric"] == repo.json("run", "-n", 1)["metric"] == "wall"


def test_a_limit_without_an_interval_confirms_nothing_and_is_waited_for(repo):
    prints(repo)
    begin(repo, *ALLOCS, "--judge", "allocs", "--limit", "wall=100000%")
    repo.bb("hypothesis", "fewer")
    prints(repo, allocs=5)
    result = repo.json("run", "-n", 3)["comparison"]
    assert result["outcome"] == "inconclusive" and "limit" in result["withheld"]
    result = repo.json("run")["comparison"]
    assert (result["outcome"], result["rounds"], result["attempt"]) == ("confirmed", 10, 2)


def test_the_gate_keeps_to_the_files_criteria_and_not_to_an_experiments(repo):
    prints(repo)
    benchmark = {
        "command": "./app",
        "metric": [ALLOCS[1], RATE[1]],
        "judge": "allocs",
        "limit": {"rps": "10%"},
    }
    repo.write("benchbook.json", json.dumps({"benchmarks": {"app": benchmark}}))
    repo.commit("Add the app")
    repo.bb("run")
    repo.bb("hypothesis", "smaller", "--judge", "size", "--limit", "rps=50%")
    prints(repo, rate=90)
    assert repo.json("check", "--against", "HEAD")["result"] == "passed"
    prints(repo, rate=89)
    gate = repo.json("check", "--against", "HEAD", status=1)
    assert "limit-exceeded" in codes(gate) and "rps" in gate["benchmarks"][0]["reasons"][0]
    assert repo.json("check", "--limit", "rps=20%")["passed"]
    prints(repo, allocs=11)
    assert repo.json("check", "--against", "HEAD", status=1)["cases"][0]["result"] == "worse"
    repo.bb("run")
    assert repo.json("check", status=1)["benchmarks"][0]["metric"] == "allocs"


def test_criteria_are_remembered_and_saved_but_are_no_change_of_definition(repo):
    prints(repo)
    begin(repo, *ALLOCS)
    repo.bb("save")
    repo.bb("run", "--judge", "allocs", "--limit", "size=1%")
    run = repo.json("run")
    assert (run["metric"], run["cases"][0]["n"]) == ("allocs", 3)
    assert "definition-changed" not in codes(repo.json("compare", "r1", "r3"))
    repo.bb("save")
    saved = json.loads(repo.read("benchbook.json"))["benchmarks"]["app"]
    assert (saved["judge"], saved["limit"]) == ("allocs", ["size=1%"])
    assert repo.json("run", "-n", 1, "--judge=")["metric"] == "wall"


def test_the_worst_case_of_what_else_got_worse_is_named_everywhere(repo):
    repo.script("app", "echo allocs: 10")
    repo.commit("Add the app")
    repo.bb("run", "app", "-n", 3, *ALLOCS, "--param", "n=1,2,3", "--", "./app", "{n}")
    repo.bb("hypothesis", "faster")
    repo.script("app", "echo allocs: $((10 * $1))")
    line = "Got worse: allocs of n=3, 3.00× as much (10, then 30), the worst of 2 such cases."
    assert line in repo.bb("run", "-n", 8).stdout
    assert line in repo.bb("check", "--max-slowdown", "100000%").stdout
    assert line in repo.bb("report").stdout


def test_chains_and_goals_follow_the_judged_metric(repo):
    prints(repo, allocs=60)
    begin(repo, *ALLOCS, *RATE, "--judge", "allocs")
    for allocs in 30, 10:
        repo.bb("hypothesis", "fewer")
        prints(repo, allocs=allocs)
        repo.bb("run")
        repo.bb("conclude", "--keep")
    repo.bb("hypothesis", "more", "--judge", "rps")
    prints(repo, allocs=10, rate=700)
    repo.bb("run")
    repo.bb("conclude", "--keep")
    for target in "5x", "allocs=8", "rps=500":
        repo.bb("goal", target)
    report = repo.json("report")
    assert (report["metric"], report["basis"], report["speedup"]) == ("allocs", "chained", 6)
    assert (report["kept"]["count"], report["kept"]["product"]) == (2, 6)
    assert [goal["met"] for goal in report["goals"]] == [True, False, True]
    assert report["goals"][1]["remaining"] == 10 / 8
    assert "gain in allocs" in repo.bb("report", "--format", "html").stdout
    repo.bb("save")
    assert "allocs=8" in json.loads(repo.read("benchbook.json"))["benchmarks"]["app"]["goals"]
    assert "unit" in repo.bb("goal", "allocs=8ms", status=2).stderr


def test_the_size_of_the_executable_and_of_a_result(repo):
    def writes(size, padding):
        body = f"mkdir -p out; head -c {size} /dev/zero | tee out/a >out/b # {'x' * padding}"
        return repo.script("app", body).stat().st_size

    repo.write(".gitignore", "out\n")
    old = writes(500, 1000)
    begin(repo, "--writes", "out", "--no-output-check", "--judge", "size")
    repo.bb("hypothesis", "smaller", "--limit", "size:out=1%")
    new = writes(530, 0)
    result = repo.json("run")["comparison"]
    assert (result["speedup"], result["verdict"]) == (old / new, "better")
    case = metric(result, "size:out")["cases"][0]
    assert (case["before"], case["after"], result["outcome"]) == (1000, 1060, "refuted")


def test_memory_and_regions_can_be_judged(repo):
    def holds(mebibytes, ms):
        region = f'echo "parse {ms}ms" >>"$BENCHBOOK_REGIONS"'
        repo.script("app", f"{region}\ndd if=/dev/zero of=/dev/null bs={mebibytes}M count=1")

    holds(10, 8)
    begin(repo, "--judge", "region:parse", "--limit", "rss=50%")
    holds(40, 2)
    run = repo.json("run", "--against", "HEAD", "-n", 6)
    assert run["comparison"]["verdict"] == "faster"
    assert run["comparison"]["speedup"] == pytest.approx(4)
    assert "limit-exceeded" in codes(run) and metric(run["comparison"], "rss")["verdict"] == "worse"


def test_a_harnesss_counter_is_judged_by_its_name(folder):
    for name, allocs in ("old.txt", 3), ("new.txt", 4):
        folder.write(name, f"BenchmarkA-2 1000 50 ns/op {allocs} allocs/op\n" * 5)
        folder.bb("import", name, "-b", "go")
    gate = folder.json("check", "--judge", "allocs/op", status=1)
    assert (gate["cases"][0]["speedup"], gate["cases"][0]["verdict"]) == (0.75, "worse")


@pytest.mark.parametrize(
    "script, value, unit",
    [
        ("echo n=1; printf 'n=2\\r\\n'", 2, None),
        ("echo n=1,234,567", 1234567, None),
        ("printf n=1.5ms", 1.5e6, "ns"),
        ("echo 'n=2 KiB' >&2", 2048, "bytes"),
        ("head -c 20000000 /dev/zero; echo n=7", 7, None),
    ],
)
@pytest.mark.parametrize("stdout", ["pipe", "null", "out.txt"])
def test_figures_as_programs_print_them(folder, script, value, unit, stdout):
    folder.script("app", script)
    run = folder.json("run", "-n", 1, "--metric", "n=n=(.*)$", "--stdout", stdout, "--", "./app")
    figure = run["counters"][0]
    assert (figure["name"], figure["value"], figure["unit"]) == ("n", value, unit)


@pytest.mark.parametrize(
    "options, status, words",
    [
        (["--judge", "rs"], 2, ["'rs'", "wall", "cpu", "size", "did you mean rss"]),
        (["--limit", "region:x=1%", "--param", "n=1,2"], 2, ["'region:x'", "rss"]),
        (["--limit", "rss"], 2, ["METRIC=PERCENT"]),
        (["--limit", "rss=-5%"], 2, ["-5%"]),
        (["--metric", "a=([0-9]"], 2, ["does not compile"]),
        (["--metric", "a=[0-9]+"], 2, ["no group"]),
        (["--metric", "a:up=([0-9]+)"], 2, ["NAME:higher=REGEX"]),
        (["--metric", "rss=([0-9]+)"], 2, ["called rss"]),
        (["--metric", "a=total ([0-9]+)"], 3, ["matches no line", "\n  rate 100"]),
        (["--metric", "a=(answer)"], 3, ["'answer' is not a number"]),
    ],
)
def test_bad_criteria_fail_at_once_and_are_not_remembered(repo, options, status, words):
    prints(repo)
    begin(repo)
    said = repo.bb("run", "-n", 2, *options, "--", "./app", "{n}", status=status).stderr
    assert all(word in said for word in words), said
    assert repo.json("run", "-n", 1)["id"] and repo.sql("SELECT count(*) FROM runs") == [(2,)]


def test_a_hypothesis_with_a_slip_is_refused(repo):
    prints(repo)
    begin(repo)
    assert "rss" in repo.bb("hypothesis", "less", "--judge", "memory", status=2).stderr
    assert repo.sql("SELECT count(*) FROM experiments") == [(0,)]


LOOP = """int main(void) {
    for (long i = 0; i < %d; i++) __asm__ volatile("");
    return 0;
}
"""


def test_instructions_are_simulated_without_counters(repo):
    def peer():
        repo.call("sh", "-c", build)
        words = ["--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={repo.home}/out"]
        repo.call("valgrind", *words, "./app")
        return int((repo.home / "out").read_text().split("summary:")[1])

    build = "cc -O1 -o app app.c"
    repo.env["BENCHBOOK_COUNTERS"] = "off"
    repo.write(".gitignore", "app\n")
    repo.write("app.c", LOOP % 6_000_000)
    repo.commit("Loop")
    before = peer()
    said = repo.bb("run", "--build", build, "--judge", "instructions", "--", "./app").stdout
    assert "simulated by cachegrind" in said
    repo.bb("hypothesis", "half the work")
    repo.write("app.c", LOOP % 3_000_000)
    run = repo.json("run")
    case = run["comparison"]["cases"][0]
    assert run["simulated"] and run["comparison"]["outcome"] == "confirmed"
    assert run["comparison"]["rounds"] == 3
    # The loader's work depends on the environment.
    assert (case["before"], case["after"]) == pytest.approx((before, peer()), rel=0.002)


def test_without_counters_or_valgrind_the_remedy_is_named(folder):
    env = {"BENCHBOOK_COUNTERS": "off", "PATH": str(folder.home)}
    done = folder.bb("run", "--judge", "instructions", "--", "/bin/true", env=env, status=4)
    assert "install valgrind" in done.stderr
