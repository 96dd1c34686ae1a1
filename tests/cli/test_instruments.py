"""`profile --with`: each real tool on a program whose counts are known."""
import platform

import pytest

from harness import FIXTURES, codes

SOURCE = (FIXTURES / "known.c").read_text()
FLAGS = {"gprof": "-pg", "gcov": "--coverage"}
ROUNDS = 7


def line_of(text):
    return 1 + SOURCE[: SOURCE.index(text)].count("\n")


def build(flags="", compiler="cc"):
    return f"{compiler} -g -fcf-protection=none {flags} known.c -o known"


def measure(repo, *command, flags="", source=SOURCE, options=()):
    repo.write("known.c", source)
    repo.write(".gitignore", "known\nother\n*.gcda\n*.gcno\ngmon.out\n")
    repo.commit("Add the program")
    words = command or ["./known"]
    repo.bb("run", "known", "-n1", "-w0", "--build", build(flags), *options, "--", *words)


def profile(repo, tool, *options):
    own_build = ["--build", build(FLAGS[tool])] if tool in FLAGS else []
    return repo.json("profile", "--with", tool, *own_build, *options)


def refusal(repo, tool, *options, status=2, **more):
    return repo.bb("profile", "--with", tool, *options, status=status, **more).stderr


def functions(report):
    return {row["name"]: row for row in report["functions"]}


def calls(report):
    return {row["name"]: row["calls"] for row in report["functions"]}


def line(report, text):
    (row,) = [r for r in report["lines"] if (r["file"], r["line"]) == ("known.c", line_of(text))]
    return row


def changed(rounds=ROUNDS, overruns=0):
    source = SOURCE.replace("ROUNDS 7", f"ROUNDS {rounds}")
    return source.replace("OVERRUNS 0", f"OVERRUNS {overruns}")


def test_gprof_counts_calls_and_leaves_an_old_recording_alone(repo):
    measure(repo, flags="-pg")
    repo.write("gmon.out", "stale")
    assert calls(repo.json("profile", "--with", "gprof"))["fill"] == ROUNDS
    assert repo.read("gmon.out") == "stale"


def test_gprof_tells_apart_the_programs_that_a_script_runs(repo):
    repo.write("other.c", "void lone(void) {}\nint main(void) { lone(); lone(); lone(); }\n")
    repo.script("both", "./known; mkdir -p sub; cd sub; ../other 2>/dev/null; ../known")
    measure(repo, "./both")
    report = repo.json(
        "profile", "--with", "gprof", "--build", build("-pg") + "; cc -pg other.c -o other"
    )
    assert (calls(report)["fill"], calls(report)["lone"]) == (2 * ROUNDS, 3)
    twins = build("-pg") + "; cp known other"
    assert "any of known, other" in refusal(repo, "gprof", "--build", twins)


def test_gprof_says_what_is_wrong_with_a_build(repo):
    measure(repo)
    assert "stripped" in refusal(repo, "gprof", "--build", build("-pg -s"))
    only_linked = "cc -c known.c -o other && cc -pg other -o known"
    assert "not compiled with it" in refusal(repo, "gprof", "--build", only_linked, status=0)


@pytest.mark.parametrize("tool", FLAGS)
def test_old_data_does_not_stand_in_for_a_missing_flag(repo, tool):
    measure(repo)
    repo.call("sh", "-c", f"{build(FLAGS[tool])} && ./known")
    assert list(repo.path.glob("gmon.out")) + list(repo.path.glob("*.gcda"))
    said = refusal(repo, tool)
    assert FLAGS[tool] in said and "--build" in said


def test_gcov_counts_one_execution_and_leaves_the_users_counts_alone(repo):
    measure(repo, flags="--coverage")
    (counts,) = repo.path.glob("*.gcda")
    earlier = counts.read_bytes()
    report = repo.json("profile", "--with", "gcov", "--lines")
    assert calls(report) == {"fill": ROUNDS, "leak": ROUNDS, "main": 1}
    assert line(report, "cells[i] = 1")["count"] == 1000 * ROUNDS
    assert line(report, "for (int i = 0; i < 1000")["branches"] == [1000 * ROUNDS, ROUNDS]
    assert counts.read_bytes() == earlier


def test_gcov_reads_what_clang_built(repo):
    measure(repo)
    report = repo.json(
        "profile", "--with", "gcov", "--lines", "--build", build("--coverage", "clang")
    )
    assert line(report, "cells[i] = 1")["count"] == 1000 * ROUNDS


def test_cachegrind_counts_the_writes_of_a_line_and_their_misses(repo):
    measure(repo)
    report = profile(repo, "cachegrind", "--lines")
    assert line(report, "cells[i] = 1")["writes"] == 1000 * ROUNDS
    # Unoptimised, the line loads i once. The 4,000 bytes are 63 cache lines, each missed once.
    assert line(report, "cells[i] = 1")["reads"] == 1000 * ROUNDS
    assert 62 <= functions(report)["fill"]["d1_misses"] <= 65
    totals = report["totals"]
    assert totals["d1_miss_rate"] == pytest.approx(
        totals["d1_misses"] / (totals["reads"] + totals["writes"])
    )


@pytest.mark.parametrize("tool", ["cachegrind", "memcheck"])
def test_valgrind_warns_that_a_fork_counts_twice(repo, tool):
    measure(
        repo,
        source=SOURCE.replace("    return 0;", "    if (fork()) wait(0);"),
        flags="-include sys/wait.h",
    )
    assert "profile-incomplete" in codes(profile(repo, tool))


def test_memcheck_gives_leaks_and_errors_with_their_places(repo):
    measure(repo, source=changed(overruns=3))
    report = profile(repo, "memcheck")
    totals = report["totals"]
    assert (totals["leaked_bytes"], totals["errors"]) == (24 * ROUNDS, 3)
    assert (totals["allocations"], totals["allocated_bytes"]) == (ROUNDS + 3, 24 * ROUNDS + 3 * 8)
    keys = "kind", "function", "file", "line", "count"
    assert {tuple(row[key] for key in keys) for row in report["findings"]} == {
        ("invalid read", "overrun", "known.c", line_of("block[8]"), 3),
        ("leak", "leak", "known.c", line_of("malloc(24)"), ROUNDS),
    }


def test_a_crash_under_memcheck_shows_its_error(repo):
    measure(repo)
    crash = "echo 'int main(void) { return *(volatile int *)8; }' | cc -xc - -o known"
    assert "Invalid read of size 4" in refusal(repo, "memcheck", "--build", crash, status=3)


def test_strace_counts_and_times_each_call(repo):
    measure(repo)
    report = profile(repo, "strace")
    row = functions(report)["getppid"]
    assert (row["calls"], row["failed_calls"]) == (ROUNDS, 0) and row["time_ns"] > 0
    assert report["totals"]["calls"] == sum(calls(report).values())


def test_ltrace_counts_the_programs_own_calls(repo):
    measure(repo)
    report = profile(repo, "ltrace")
    assert calls(report) == {"malloc": ROUNDS, "getppid": ROUNDS}
    assert functions(report)["malloc"]["time_ns"] > 0


@pytest.mark.parametrize(
    "flags, words",
    [
        ("-static", "linked statically"),
        ("-fno-plt", "need not mean that there were none"),
        ("-fcf-protection=full -Wl,-z,ibtplt,-z,now", "need not mean that there were none"),
        ("-fcf-protection=full -Wl,-z,ibtplt,-z,lazy", "only the first call"),
    ],
)
def test_ltrace_says_when_it_is_blind(repo, flags, words):
    if "cf-protection" in flags and platform.machine() != "x86_64":
        pytest.skip("that is x86's")
    measure(repo, flags=flags)
    done = repo.bb("profile", "--with", "ltrace", status=None)
    if done.returncode == 0:  # a later ltrace sees through some of these
        assert calls(repo.json("profile", "--show", "--with", "ltrace"))["getppid"] == ROUNDS
    else:
        assert words in done.stderr


def test_a_static_program_is_refused_behind_a_shell_and_by_memcheck(repo):
    measure(repo, "true; ./known; true", flags="-static", options=["--shell"])
    assert "linked statically" in refusal(repo, "ltrace")
    repo.bb("run", "alone", "-n1", "-w0", "--", "./known")
    assert "linked statically" in refusal(repo, "memcheck")


def test_ltrace_does_not_hide_a_failure(repo):
    measure(repo)
    failing = build("-Dreturn=return\\ 3+")
    assert "exited (status 3)" in refusal(repo, "ltrace", "--build", failing, status=3)


KNOWN = {
    "gprof": (lambda report: calls(report)["fill"], 1),
    "gcov": (lambda report: line(report, "cells[i] = 1")["count"], 1000),
    "cachegrind": (lambda report: line(report, "cells[i] = 1")["writes"], 1000),
    "memcheck": (lambda report: report["totals"]["allocations"], 1),
    "strace": (lambda report: calls(report)["getppid"] - 1, 1),  # the shell makes one
    "ltrace": (lambda report: calls(report)["malloc"], 1),
}


@pytest.mark.parametrize("tool", KNOWN)
def test_the_children_of_a_shell_add_up(repo, tool):
    measure(repo, "sh", "-c", "./known; ./known")
    figure, each_round = KNOWN[tool]
    report = profile(repo, tool, *(["--lines"] if tool in ("gcov", "cachegrind") else []))
    assert figure(report) == 2 * ROUNDS * each_round
    assert "profile-incomplete" not in codes(report)


@pytest.mark.parametrize("tool", ["gprof", "gcov", "strace", "ltrace"])
def test_two_sides_give_the_change_in_calls(repo, tool):
    measure(repo)
    repo.write("known.c", changed(rounds=4))
    own_build = ["--build", build(FLAGS[tool])] if tool in FLAGS else []
    text = repo.bb("profile", "--against", "HEAD", "--with", tool, *own_build).stdout
    name = "fill" if tool in FLAGS else "getppid"
    (row,) = [row for row in text.splitlines() if row.endswith(f" {name}")]
    assert "7 → 4" in row if tool == "gprof" else row.split()[:3] == ["7", "4", "-3"]


def test_two_sides_give_the_change_in_instructions(repo):
    measure(repo)
    repo.write("known.c", changed(rounds=4))
    row = functions(profile(repo, "cachegrind", "--against", "HEAD"))["fill"]
    assert (
        row["before"] * 4 == row["after"] * 7 and row["change"] == row["after"] - row["before"] < 0
    )


def test_a_memory_error_that_only_the_new_code_has_is_named(repo):
    measure(repo)
    repo.write("known.c", changed(rounds=4, overruns=1))
    text = repo.bb("profile", "--against", "HEAD", "--with", "memcheck").stdout
    rows = {row.split()[0]: row.split()[1:] for row in text.splitlines() if row.startswith("  ")}
    assert rows["errors"][:3] == ["0", "1", "+1"] and rows["leaked"][:4] == ["168", "B", "96", "B"]
    (said,) = [row for row in text.splitlines() if row.startswith("Only the new code")]
    assert f"invalid read in overrun (known.c:{line_of('block[8]')})" in said


@pytest.mark.parametrize(
    "tool, package",
    [("gprof", "binutils"), ("gcov", "gcc"), ("memcheck", "valgrind"), ("ltrace", "ltrace")],
)
def test_a_missing_tool_gets_the_command_that_installs_it(folder, tool, package):
    folder.bb("run", "-n1", "--", "/bin/true")
    assert f"apt install {package}" in refusal(folder, tool, status=4, env={"PATH": "/nowhere"})


@pytest.mark.once
@pytest.mark.parametrize("tool", ["strace", "ltrace"])
def test_a_forbidden_tracer_gets_the_remedy(folder, tool):
    folder.bb("run", "-n1", "--", "/bin/true")
    traced = ["strace", "-f", "-o", "/dev/null", folder.program]  # a process has only one tracer
    said = folder.call(*traced, "profile", "--with", tool, status=4).stderr
    assert f"{tool} does not work here" in said and "ptrace" in said
