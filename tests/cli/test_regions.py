"""Regions under `run`. Scripts report times that they make up, so the figures are exact."""
import statistics

import pytest

from harness import FIXTURES, ROOT, codes


def reporting(project, *lines):
    project.write("lines", "".join(f"{line}\n" for line in lines))
    project.script("program", 'cat lines >> "$BENCHBOOK_REGIONS"')


def run(project, *options):
    return project.json("run", "-n", "3", *options, "--", "./program")


def by_name(report):
    return {row["name"]: row for row in report["regions"]}


def test_lines_of_one_name_add_up_and_loops_are_averaged(folder):
    lines = ["step 2 1.5us", "step 2\t.5us 3\r", "", "a;b 1e-6s", "hash 3ns/op", "hash 4ns/op"]
    reporting(folder, *lines)
    walls = [sample["wall_ns"] for sample in run(folder)["cases"][0]["samples"]]
    regions = by_name(folder.json("show"))
    assert (regions["step 2"]["median_ns"], regions["step 2"]["calls"]) == (2000, 4)
    assert regions["step 2"]["share"] == pytest.approx(2000 / statistics.median(walls))
    assert regions["a;b"]["parent"] == "a"
    assert [regions["hash"][key] for key in ("median_ns", "loop", "share")] == [3.5, True, None]


@pytest.mark.parametrize(
    "line",
    [
        "parse 12",
        "\f\f12ms",
        "parse -1ms",
        "parse 1kg",
        "a 1ms 2.5",
        "good 1ns/op",
        "x" * 5000 + " 1ms",
    ],
    ids=lambda line: line[:12],
)
def test_a_bad_line_warns_once_and_loses_nothing_else(folder, line):
    reporting(folder, "good 1us", line, "last 2us")
    report = run(folder)
    assert codes(report).count("bad-region") == 1 and report["status"] == "complete"
    assert list(by_name(folder.json("show"))) == ["good", "last"]


def test_a_case_has_at_most_a_thousand_regions(folder):
    reporting(folder, *(f"r{i} 1ns" for i in range(1001)))
    assert "bad-region" in codes(run(folder))
    assert len(folder.json("show")["regions"]) == 1000


def test_the_stopwatch_reports_to_run(folder):
    folder.call("cc", "-O1", f"-I{ROOT}/contrib", FIXTURES / "split.c", "-o", "program")
    run(folder)
    regions = by_name(folder.json("show"))
    assert list(regions) == ["parsing", "solving", "printing"]
    assert all(0 < row["share"] < 1 and row["calls"] == 1 for row in regions.values())


def test_regions_are_compared_with_the_control(repo):
    reporting(repo, "solve 30us", "parse 10us", "old 1us")
    repo.commit("Add the program")
    reporting(repo, "solve 10us", "parse 10us", "new 1us")
    repo.bb("run", "-n", "10", "--against", "HEAD", "--", "./program")
    regions = by_name(repo.json("compare"))
    verdicts = {name: row["verdict"] for name, row in regions.items()}
    assert verdicts == {"solve": "faster", "parse": "same", "new": None, "old": None}
    assert regions["solve"]["speedup"] == pytest.approx(3)
    assert (regions["old"]["before_ns"], regions["old"]["after_ns"]) == (1000, None)


def test_the_first_look_of_a_run_gives_each_of_eight_regions_a_verdict(repo):
    reporting(repo, *(f"{name} 30us" for name in "abcd"))
    repo.commit("Add the program")
    reporting(repo, *(f"{name} 10us" for name in "abcd"))
    options = "--budget 1ms --param n=1,2 --against HEAD -- ./program {n}".split()
    regions = repo.json("run", *options)["comparison"]["regions"]
    assert [row["verdict"] for row in regions] == ["faster"] * 8


def test_regions_measured_apart_only_look_faster(folder):
    for time in "15us", "10us":
        reporting(folder, f"solve {time}")
        folder.bb("run", "-n", "8", "--", "./program")
    assert by_name(folder.json("compare", "r1", "r2"))["solve"]["verdict"] == "looks-faster"


def test_a_part_is_every_region_of_that_name_and_never_overlaps_another(folder):
    reporting(folder, "solve 9us", "solve;lookup 4us", "lookup 2us", "threads 1h")
    run(folder)
    share = {name: row["share"] for name, row in by_name(folder.json("show")).items()}
    fraction = folder.json("amdahl", "--part", "lookup:2")["fraction"]
    assert fraction == pytest.approx(share["solve;lookup"] + share["lookup"])
    said = folder.bb("amdahl", "--part", "solve:2", "--part", "lookup:2", status=2).stderr
    assert '"solve;lookup" runs inside "solve"' in said
    assert "side by side" in folder.bb("amdahl", "--part", "threads:2", status=2).stderr

    folder.bb("profile", "--from", "-", input="main;solve 1\nmain;parse 3\n")
    assert folder.json("amdahl", "--part", "solve:2")["fraction"] == pytest.approx(share["solve"])
    assert folder.json("amdahl", "--part", "function:solve:2")["fraction"] == 0.25
    said = folder.bb("amdahl", "--part", "solve:2", "--part", "parse:2", status=2).stderr
    assert "may overlap" in said
