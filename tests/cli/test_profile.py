"""Profiles of stored runs, and parts named after their functions."""
import os
import shutil
import subprocess

import pytest

from harness import FIXTURES, ROOT

FORMATS = FIXTURES / "formats"
BUILD = f"cc -O1 -I{ROOT}/contrib split.c -o split"
STACKS = "main;solve;search 60\nmain;solve 10\nmain;parse 20\nmain;print 10\n"


def shares(report, key="inclusive"):
    return {row["name"]: row[key] for row in report["functions"]}


def run_split(repo, *options):
    shutil.copy(FIXTURES / "split.c", repo.path)
    repo.write(".gitignore", "split\n")
    repo.commit("Add the program")
    repo.bb("run", "split", "-n", "1", "-w", "0", "--build", BUILD, *options)


def attach(project, stacks, *options):
    return project.bb("profile", "--from", "-", *options, input=stacks)


@pytest.fixture
def measured(repo):
    repo.bb("run", "-n", "1", "--", "true")
    return repo


def test_callgrind_recovers_the_split_and_adds_no_sample(repo):
    run_split(repo, "--", "./split", "100000")
    before = repo.json("show", "r1")["cases"]
    report = repo.json("profile", "--with", "callgrind")
    found = [shares(report)[name] for name in ("solve", "search", "parse", "print")]
    assert found == pytest.approx([0.7, 0.6, 0.2, 0.1], abs=0.005)
    assert (report["run"], report["metric"]) == ("r1", "instructions")
    assert repo.json("show", "r1")["cases"] == before
    assert repo.json("profile", "--show")["functions"] == report["functions"]
    assert repo.json("amdahl", "--part", "solve:3")["overall"] == pytest.approx(1.875, abs=0.02)


def test_perf_finds_the_functions_and_their_callers(repo):
    if subprocess.run("perf stat -e cpu-clock true", shell=True, capture_output=True).returncode:
        pytest.skip("perf is not allowed here")
    run_split(repo, "--", "./split", "1000000")
    report = repo.json("profile", "--with", "perf")
    found = shares(report)
    assert report["functions"][0]["name"] == "search" and report["samples"] > 0
    assert found["main"] > found["solve"] > found["search"] > found["parse"] > 0


def test_each_case_of_old_code_is_profiled_through_a_shell(repo):
    run_split(repo, "--param", "gain=1,7", "--shell", "--", "./split 100000 {gain}; true")
    repo.write("split.c", "this no longer compiles")
    cases = repo.json("profile", "r1", "--with", "callgrind")["cases"]
    found = {case["case"]: shares(case)["solve"] for case in cases}
    assert found == pytest.approx({"gain=1": 70 / 100, "gain=7": 10 / 40}, abs=0.015)


def test_work_before_a_fork_is_counted_once(folder):
    source = (FIXTURES / "split.c").read_text().replace("int main(", "int unused(")
    main = "int main(void) { parse(3000000); if (fork()) { wait(0); print(1000000); } }"
    folder.write("split.c", f"#include <sys/wait.h>\n#include <unistd.h>\n{source}{main}")
    folder.bb("run", "-n", "1", "--build", BUILD, "--", "./split")
    found = shares(folder.json("profile", "--with", "callgrind"), "self")
    assert found["parse"] / found["print"] == pytest.approx(3, abs=0.01)


def test_a_failing_command_attaches_nothing_and_leaves_no_recording(folder):
    folder.bb("run", "-n", "1", "--shell", "--", "test ! -e broken")
    folder.write("broken", "")
    (folder.home / "tmp").mkdir()
    folder.bb("profile", "--with", "callgrind", env={"TMPDIR": str(folder.home / "tmp")}, status=3)
    assert os.listdir(folder.home / "tmp") == []
    assert "no profile yet" in folder.bb("profile", "--show", status=2).stderr


def test_a_missing_or_forbidden_profiler_comes_with_its_fix(measured):
    only_here = {"PATH": str(measured.path / "bin")}
    said = measured.bb("profile", env=only_here, status=4).stderr
    assert "apt install linux-perf" in said and "apt install valgrind" in said
    measured.script("bin/perf", "echo No permission to enable the event >&2; exit 255")
    said = measured.bb("profile", "--with", "perf", env=only_here, status=4).stderr
    assert "No permission" in said and "perf_event_paranoid" in said


@pytest.mark.parametrize(
    "answer, event, user_only",
    [
        ("1234 $3", "cycles", False),
        ("1234 $3:u", "cycles", True),
        ("$lack $3:u", "cpu-clock", True),
    ],
)
def test_perf_is_asked_only_for_what_the_machine_allows(folder, answer, event, user_only):
    folder.bb("run", "-n", "1", "--", "true")
    lines = [
        '[ "$3" = cycles ] && lack="<not supported>"',
        f'case $1 in stat) echo "{answer}" >&2;; record) echo "$*" > asked;; esac',
    ]
    folder.script("bin/perf", "\n".join(lines))
    folder.bb("profile", env={"PATH": f"{folder.path}/bin:/usr/bin:/bin"})
    asked = folder.read("asked").split()
    assert f"--event={event}" in asked and ("--user-callchains" in asked) == user_only


@pytest.mark.parametrize(
    "words",
    ["--with other", "--with perf --from x", "--case other", "--top 0", "--call-graph x", "r9"],
)
def test_wrong_usage_is_refused(measured, words):
    measured.bb("profile", *words.split(), status=2)


def test_a_file_needs_its_case_and_parts_have_a_share_in_each(repo):
    repo.bb("run", "-n", "1", "--param", "n=1,2", "--", "echo", "{n}")
    assert "n=1, n=2" in repo.bb("profile", "--from", "-", input=STACKS, status=2).stderr
    assert "Attached" not in attach(repo, STACKS, "--no-save").stdout
    attach(repo, STACKS, "--case", "n=1")
    assert "for n=1 alone" in repo.bb("amdahl", "--part", "solve:2").stdout
    attach(repo, "main;solve 30\nmain;parse 70\n", "--case", "n=2")
    assert repo.json("amdahl", "--part", "solve:2")["fraction"] == pytest.approx(0.5)


def test_a_hypothesis_takes_a_function_and_says_which_share(measured):
    attach(measured, STACKS)
    report = measured.json("hypothesis", "Index it", "--part", "solve:3")
    assert report["expect"] == pytest.approx(1.875)
    assert "inclusive share" in measured.bb("show", "e1").stdout


def test_a_later_run_of_the_same_code_borrows_the_profile(measured):
    attach(measured, STACKS)
    measured.bb("run", "-n", "1")
    assert measured.json("amdahl", "--part", "parse:2")["fraction"] == pytest.approx(0.2)
    measured.write("README", "other code\n")
    measured.bb("run", "-n", "1")
    assert "no profile" in measured.bb("amdahl", "--part", "parse:2", status=2).stderr


@pytest.mark.parametrize(
    "name",
    [
        "gprof/c-full.txt",
        "callgrind/c.callgrind.out",
        "perf-report/c-children-callgraph.txt",
        "perf-script/c-callchains.txt",
        "folded/c-stackcollapse.folded",
    ],
)
def test_a_caller_overlaps_its_callee_but_not_another_caller(measured, name):
    found = shares(measured.json("profile", "--from", FORMATS / name))
    for outer, inner in ("solve", "hot_loop"), ("ping", "checksum"):
        done = measured.bb("amdahl", "--part", f"{inner}:2", "--part", f"{outer}:2", status=2)
        assert f'"{inner}" runs inside "{outer}"' in done.stderr
    report = measured.json("amdahl", "--part", "solve:2", "--part", "parse:2", "--part", "walk:2")
    assert report["fraction"] == pytest.approx(found["solve"] + found["parse"] + found["walk"])


def test_names_may_be_short_unless_they_are_ambiguous(measured):
    attach(
        measured,
        "main;long geo::reduce<int, long>(std::pair<int, long>) const 40\n"
        "main;geo::scale(long) 20\nmain;geo::scale(double) 10\n"
        "main;lookup.constprop.0 25\nmain;gemm::kernel::h037533f74146b5d9 5\n",
    )
    typed = {"reduce": 0.4, "geo::reduce": 0.4, "scale(long)": 0.2, "lookup": 0.25, "kernel": 0.05}
    for name, share in typed.items():
        assert measured.json("amdahl", "--part", f"{name}:2")["fraction"] == pytest.approx(share)
    said = measured.bb("amdahl", "--part", "scale:2", status=2).stderr
    assert "geo::scale(long) (20%)" in said and "geo::scale(double) (10%)" in said
    assert "lookup.constprop.0" in measured.bb("amdahl", "--part", "other:2", status=2).stderr


def test_with_a_goal_it_names_what_could_reach_it_alone(measured):
    measured.bb("goal", "3x")
    assert "the goal still needs: solve." in attach(measured, STACKS).stdout


def test_compare_shows_how_the_hot_spots_moved(measured):
    attach(measured, "events: Ir\nfn=solve\n1 700\nfn=parse\n1 300\n")
    measured.write("README", "other code\n")
    measured.bb("run", "-n", "1")
    assert measured.json("compare", "r1", "r2")["hot_spots"] == []
    attach(measured, "events: Ir\nfn=index\n1 100\nfn=parse\n1 300\n")
    [case] = measured.json("compare", "r1", "r2")["hot_spots"]
    keys = ("name", "before", "after", "before_count", "after_count")
    assert [tuple(row[key] for key in keys) for row in case["functions"]] == [
        ("parse", 0.3, 0.75, 300, 300),
        ("solve", 0.7, 0, 700, 0),
        ("index", 0, 0.25, 0, 100),
    ]
    assert "How the hot spots moved" in measured.bb("compare", "r1", "r2").stdout
