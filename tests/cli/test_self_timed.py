"""Commands that time themselves, and --case. A script stands in, so every time is exact."""
import pytest

from harness import codes


def suite(repo, before="", **times):
    lines = "".join(f"echo 'Benchmark{name} 100 {ns} ns/op'\n" for name, ns in times.items())
    repo.script("bench", f"{before}\n{lines}")


def names(report):
    return [case["name"] for case in report["cases"]]


@pytest.mark.parametrize(
    "line, harness",
    [
        ("echo 'BenchmarkX-2 100 %d ns/op'", "go"),
        ("echo 'test x ... bench:  %d ns/iter (+/- 1)'", "cargo"),
        ("echo 'x  time:   [1.0 ns %d ns 9.0 ms]'", "criterion"),
        ('echo "x %dns/op" >> "$BENCHBOOK_REGIONS"', "benchbook"),
    ],
)
def test_a_wall_time_that_says_nothing_settles_nothing(repo, line, harness):
    repo.script("bench", line % 4000)
    repo.commit("Add the suite")
    first = repo.bb("run", "b", "-n", 2, "--no-output-check", "--", "./bench")
    assert f"--harness {harness}" in first.stderr and "[self-timed]" in first.stderr
    repo.bb("goal", "100s")
    assert repo.bb("check", "--goals", status=None).returncode != 0
    repo.bb("hypothesis", "It gets faster", "--expect", "3x")
    repo.script("bench", line % 1000)
    assert repo.json("run", "-n", 8)["comparison"]["outcome"] is None
    gate = repo.bb("check", "--against", "HEAD", "-n", 8, "--max-slowdown", "500%", status=None)
    assert gate.returncode != 0 and "times itself" in gate.stdout

    report = repo.json("run", "-n", 8, "--harness", "auto")
    assert report["comparison"]["speedup"] == pytest.approx(4)
    assert report["comparison"]["outcome"] == "confirmed"
    assert "self-timed" not in codes(report)


def test_the_whole_process_can_be_asked_for(repo):
    suite(repo, A=5)
    report = repo.json("run", "b", "-n", 2, "--harness", "none", "--", "./bench")
    assert names(report) == ["default"] and "self-timed" not in codes(report)


def test_a_slower_benchmark_fails_the_gate_and_lone_ones_are_named(repo):
    suite(repo, A=100, B=100, Gone=100)
    repo.commit("Add the suite")
    suite(repo, A=100, B=400, New=100)
    options = ("--against", "HEAD", "-n", 8, "--harness", "go", "--", "./bench")
    done = repo.bb("check", "b", *options, status=1)
    assert "BenchmarkB" in done.stdout
    assert all(name in done.stdout + done.stderr for name in ("BenchmarkGone", "BenchmarkNew"))
    repo.bb("check", "b", "--case", "*A", *options)


def test_a_benchmark_that_vanishes_fails_the_run_and_keeps_its_samples(repo, log):
    vanishing = f"echo >> {log}; [ $(wc -l < {log}) -gt 3 ] && exec echo farewell"
    suite(repo, vanishing, A=100)
    said = repo.bb("run", "b", "-n", 5, "--harness", "go", "--", "./bench", status=3).stderr
    assert "BenchmarkA has no time in sample 3" in said and "farewell" in said
    assert repo.sql("SELECT failed, wall_ns FROM samples") == [(0, 100), (0, 100), (1, None)]


def test_a_suite_runs_for_each_parameter(repo):
    line = "echo BenchmarkA 1 {n} ns/op; true"
    report = repo.json("run", "-n", 2, "--harness", "go", "--param", "n=3,7", "--shell", "--", line)
    medians = {case["name"]: case["wall_ns"]["median"] for case in report["cases"]}
    assert medians == {"BenchmarkA n=3": 3, "BenchmarkA n=7": 7}


@pytest.mark.parametrize(
    "harness, status, said",
    [
        ("gtest", 2, "choose auto, google, go"),
        ("auto", 2, "shows a known harness"),
        ("go", 3, "reported no benchmark"),
        ("google", 3, '"$@"'),
    ],
)
def test_a_command_without_a_harness_is_refused(repo, harness, status, said):
    repo.script("bench", "echo 12")
    assert said in repo.bb("run", "--harness", harness, "--", "./bench", status=status).stderr


def test_case_chooses_among_parameters_and_is_not_remembered(repo, log):
    command = ("--param", "n=1,2,10", "--shell", "--", f"echo {{n}} >> {log}")
    assert names(repo.json("run", "b", "-n", 1, "--case", "n=1*", *command)) == ["n=1", "n=10"]
    assert set(log.read_text().split()) == {"1", "10"}
    assert names(repo.json("run", "-n", 1)) == ["n=1", "n=2", "n=10"]
    assert "n=1, n=2, n=10" in repo.bb("run", "--case", "n=3", status=2).stderr

    repo.bb("hypothesis", "It gets faster", "--expect", "2x")
    repo.write("README", "changed\n")
    report = repo.json("run", "-n", 2, "--case", "n=2", "--case", "n=10")
    assert [case["name"] for case in report["comparison"]["cases"]] == ["n=2", "n=10"]
    assert "cases-chosen" in codes(report)


def test_a_counter_can_be_judged(repo):
    repo.script("bench", "echo 'BenchmarkA 1 100 ns/op 8 allocs/op'")
    repo.commit("Add the suite")
    repo.script("bench", "echo 'BenchmarkA 1 100 ns/op 2 allocs/op'")
    options = ("--against", "HEAD", "--harness", "go", "--judge", "allocs/op")
    comparison = repo.json("run", "b", *options, "--", "./bench")["comparison"]
    assert (comparison["verdict"], comparison["speedup"]) == ("better", pytest.approx(4))
    assert "counter" in repo.bb("run", "--metric", "n=([0-9]+)", status=2).stderr
