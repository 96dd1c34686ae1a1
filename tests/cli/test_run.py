"""What `run` measures and records."""
import hashlib
import json
import os
import re

import pytest

from harness import codes
from processes import counting

MIB = 1 << 20
ALLOCATE = """
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    size_t size = (size_t)atol(argv[argc - 1]) << 20;
    char *volatile memory = malloc(size);
    memset(memory, 1, size);
    return 0;
}
"""


@pytest.fixture
def allocate(folder):
    folder.write("allocate.c", ALLOCATE)
    folder.call("cc", "allocate.c", "-o", "allocate")
    return folder


def gnu_time_rss(project, *command):
    runs = [project.call("/usr/bin/time", "-f", "%M", *command) for _ in range(5)]
    return sorted(int(done.stderr) for done in runs)[2] * 1024


def test_a_sample_holds_every_figure(repo):
    run = repo.json("run", "-n", 3, "--", "sleep", "0.02")
    assert (run["id"], run["benchmark"], run["status"]) == ("r1", "sleep", "complete")
    assert run["code"]["commit"] == repo.git("rev-parse", "HEAD")
    (case,) = run["cases"]
    assert (case["name"], case["n"], case["failed"]) == ("default", 3, 0)
    assert [sample["round"] for sample in case["samples"]] == [1, 2, 3]
    for sample in case["samples"]:
        assert sample["wall_ns"] >= 20e6
        assert (sample["exit"], sample["signal"], sample["timed_out"]) == (0, None, False)
        assert sample["max_rss_bytes"] > 0 and sample["minor_faults"] > 0
        assert sample["voluntary_switches"] >= 1


def test_instructions_are_counted_exactly_where_perf_can_count_them(repo):
    command = ["sh", "-c", "i=0; while [ $i -lt 5000 ]; do i=$((i + 1)); done"]
    said = repo.call("perf", "stat", "-x,", "-e", "instructions:u", *command, status=None).stderr
    by_perf = re.search(r"^(\d+),.*instructions", said, re.MULTILINE)
    (case,) = repo.json("run", "-n", 3, "--", *command)["cases"]
    expected = by_perf and pytest.approx(int(by_perf[1]), rel=0.2)
    assert [sample["instructions"] for sample in case["samples"]] == [expected] * 3


@pytest.mark.parametrize("sizes", ["1,100", "100,1"])
def test_peak_memory_agrees_with_gnu_time_in_either_order(allocate, sizes):
    run = allocate.json("run", "-n", 5, "--param", f"mib={sizes}", "--", "./allocate", "{mib}")
    for case, size in zip(run["cases"], sizes.split(",")):
        expected = gnu_time_rss(allocate, "./allocate", size)
        assert abs(case["max_rss_bytes"]["median"] - expected) <= max(0.1 * expected, MIB / 2)


def test_true_shows_its_own_peak_after_a_large_hook(allocate):
    run = allocate.json("run", "-n", 5, "--prepare", "./allocate 100", "--", "true")
    expected = gnu_time_rss(allocate, "true")
    assert abs(run["cases"][0]["max_rss_bytes"]["median"] - expected) <= MIB / 2


def test_a_failing_third_execution_keeps_two_samples(folder):
    folder.script("p", counting('[ "$n" != 3 ] || { seq 5000; echo "disk on fire"; exit 1; } >&2'))
    done = folder.bb("run", "--json", "-n", 10, "-w", 0, "--", "./p", status=3)
    run = json.loads(done.stdout)
    assert (run["status"], run["cases"][0]["n"], run["cases"][0]["failed"]) == ("failed", 2, 1)
    assert "sample 3 exited with status 1" in done.stderr
    assert "disk on fire" in done.stderr and len(done.stderr) < 1000


@pytest.mark.parametrize("shell", [[], ["--shell"]])
def test_a_misspelt_program_is_an_error_even_when_failures_are_ignored(folder, shell):
    folder.bb("run", "b", "-n", 1, "--", "true")
    done = folder.bb("run", "b", "--ignore-failure", *shell, "--", "slepe 1", status=3)
    assert "slepe" in done.stderr and done.stdout == ""
    assert [entry["id"] for entry in folder.json("log")["entries"]] == ["r1"]
    assert folder.json("run", "-n", 1)["status"] == "complete"


@pytest.mark.parametrize(
    "option, ending, status",
    [
        ("--ignore-failure", "exit 7", 0),
        ("--ignore-failure=1,7", "exit 7", 0),
        ("--ignore-failure=1", "exit 7", 3),
        ("--ignore-failure", "kill -SEGV $$", 3),
    ],
)
def test_only_ignored_exit_statuses_count_as_success(folder, option, ending, status):
    run = folder.json("run", "-n", 2, option, "--shell", "--", ending, status=status)
    sample = run["cases"][0]["samples"][0]
    assert run["cases"][0]["n"] == (0 if status else 2)
    assert (sample["exit"], sample["signal"]) == ((7, None) if "exit" in ending else (None, 11))


def test_a_shell_operator_without_shell_is_refused(folder):
    done = folder.bb("run", "--", "./p < in", status=2)
    assert "--shell" in done.stderr and "--stdin" in done.stderr


@pytest.mark.parametrize(
    "command",
    [["printf", "[%s]", "a b"], ["printf '[%s]' \"a b\""], ["--shell", "printf", "[%s]", "a b"]],
)
def test_arguments_arrive_exactly(folder, command):
    options = [word for word in command if word == "--shell"]
    done = folder.bb("run", "-n", 1, "--show-output", *options, "--", *command[len(options) :])
    assert done.stderr.startswith("[a b][a b]")


@pytest.mark.parametrize("name", ["a b;c.txt", "it's $(touch hit) `touch hit`.txt", '-n "x'])
@pytest.mark.parametrize("use", ["{input}", "'{input}'", '"{input}"'])
def test_an_input_name_is_data_under_the_shell(folder, name, use):
    folder.write(name, "payload\n")
    run = folder.json("run", "-n", 1, f"--input={name}", "--shell", "--", f"cat {use} > seen")
    assert folder.read("seen") == "payload\n" and not (folder.path / "hit").exists()
    assert run["cases"][0]["name"] == name


def test_inputs_and_the_executable_are_hashed(folder):
    data = folder.write("data.bin", os.urandom(3 * MIB)).read_bytes()
    program = folder.script("p", "true").read_bytes()
    for _ in range(2):
        run = folder.json("run", "-n", 1, "--input", "big=data.bin", "--", "./p", "{input}")
        recorded = [(entry["name"], entry["sha256"], entry["bytes"]) for entry in run["inputs"]]
        assert recorded == [("big", hashlib.sha256(data).hexdigest(), len(data))]
        assert run["executable"]["sha256"] == hashlib.sha256(program).hexdigest()


def test_a_large_input_is_hashed_again_after_a_change_that_keeps_its_size_and_date(folder):
    path = folder.write("data.bin", b"a" * 2 * MIB)
    folder.bb("run", "-n", 1, "--input", "data.bin", "--", "sleep", "0.05")
    status = path.stat()
    path.write_bytes(b"b" * 2 * MIB)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    expected = hashlib.sha256(b"b" * 2 * MIB).hexdigest()
    assert folder.json("run", "-n", 1)["inputs"][0]["sha256"] == expected


def test_a_folder_is_an_input_whose_hash_follows_its_files(folder):
    folder.write("data/a", "one")
    folder.write("data/deep/b", "three")
    first = folder.json("run", "-n", 1, "--input", "data/", "--", "ls", "{input}")["inputs"][0]
    (folder.path / "data/a").rename(folder.path / "data/c")
    second = folder.json("run", "-n", 1)["inputs"][0]
    assert (first["name"], first["bytes"], second["bytes"]) == ("data", 8, 8)
    assert first["sha256"] != second["sha256"]


def test_an_input_that_changes_during_the_run_fails_it(folder):
    folder.write("data", "x")
    words = ["-n", 2, "--input", "data", "--shell", "--", "echo >> {input}"]
    run = folder.json("run", *words, status=4)
    assert run["status"] == "failed" and "input-changed" in codes(run)


def test_a_changed_file_on_standard_input_withholds_the_verdict(folder):
    folder.write("data", "x")
    folder.bb("run", "-n", 5, "--stdin", "data", "--", "wc")
    folder.write("data", "xy")
    folder.bb("run", "-n", 5)
    comparison = folder.json("compare")
    assert "input-changed" in codes(comparison) and comparison["cases"][0]["verdict"] is None


def test_hooks_run_in_order_around_each_case(folder):
    hooks = ["build", "setup", "prepare", "cleanup", "verify"]
    words = [word for hook in hooks for word in (f"--{hook}", f"echo {hook}{{n}} >> log")]
    folder.bb("run", "-n", 2, "--param", "n=1,2", *words, "--shell", "--", "echo run{n} >> log")
    case = "setup# prepare# run# verify# prepare# run# prepare# run# cleanup#"
    expected = f"build{{n}} {case.replace('#', '1')} {case.replace('#', '2')}"
    assert folder.read("log").split() == expected.split()


@pytest.mark.parametrize("hook", ["build", "setup", "prepare", "cleanup", "verify"])
def test_a_failing_hook_fails_the_run_and_is_quoted(folder, hook):
    done = folder.bb("run", "-n", 1, f"--{hook}", "seq 41 42; exit 9", "--", "true", status=3)
    assert f"--{hook}" in done.stderr and "status 9" in done.stderr and "  42\n" in done.stderr


def test_the_child_gets_its_surroundings_and_only_passed_variables_are_kept(folder):
    folder.write("in3", "fed\n")
    cpu = min(os.sched_getaffinity(0))
    folder.script("p", "{ cat; echo $K; nice; grep Cpus_allowed_list /proc/self/status; } > seen")
    words = ["--param", "n=3", "--env", "K=v{n}", "--stdin", "in{n}", "--nice", 19, "--cpu", cpu]
    folder.bb("run", "-n", 1, *words, "--", "./p", env={"TOKEN": "hunter2-secret"})
    assert folder.read("seen").split() == ["fed", "v3", "19", "Cpus_allowed_list:", str(cpu)]
    assert b"hunter2-secret" not in folder.notebook.read_bytes()


def test_the_notebook_is_not_touched_while_a_sample_is_timed(folder):
    look = "stat -c '%n %y' .benchbook/*"
    folder.script("p", f'before=$({look}); sleep 0.3; [ "$before" = "$({look})" ]')
    assert folder.json("run", "-n", 8, "-w", 0, "--", "./p")["cases"][0]["n"] == 8


def test_without_a_count_it_takes_at_least_ten_samples(folder):
    assert folder.json("run", "--budget", "1ms", "--", "sleep", "0.002")["cases"][0]["n"] == 10


def test_a_command_that_does_nothing_is_too_short_and_a_longer_one_is_not(folder):
    assert "too-short" not in codes(folder.json("run", "-n", 3, "--", "sleep", "0.05"))
    # Next to the floor itself; a burst of noise would have to hit all three runs.
    assert any("too-short" in codes(folder.json("run", "-n", 200, "--", "true")) for _ in range(3))


def test_an_edit_without_a_rebuild_is_a_stale_executable(repo):
    repo.write("p.c", "int main(void) { return 0; }\n")
    repo.call("cc", "p.c", "-o", "p")
    assert "stale-executable" not in codes(repo.json("run", "-n", 1, "--", "./p"))
    repo.write("README", "other words\n")
    assert "stale-executable" not in codes(repo.json("run", "-n", 1))
    repo.write("p.c", "int main(void) { return 1 - 1; }\n")
    assert "stale-executable" in codes(repo.json("run", "-n", 1))
    repo.commit("Edit")
    assert "stale-executable" in codes(repo.json("run", "-n", 1))
    repo.call("cc", "p.c", "-o", "p")
    assert "stale-executable" not in codes(repo.json("run", "-n", 1))


def test_a_changed_output_is_noticed_without_a_control(folder):
    folder.script("p", "echo 1")
    folder.bb("run", "-n", 1, "--", "./p")
    assert "output-changed" not in codes(folder.json("run", "-n", 1))
    folder.script("p", "echo 2")
    assert "output-changed" in codes(folder.json("run", "-n", 1))
    folder.script("p", "date +%N")
    assert "output-changed" not in codes(folder.json("run", "-n", 1))


@pytest.mark.parametrize(
    "words, status, named",
    [
        (["-n", "0"], 2, "-n"),
        (["-n", "1e3"], 2, "1e3"),
        (["-n", "99999999999999999999"], 2, "range"),
        (["-w", "-1"], 2, "--warmup"),
        (["--budget", "5"], 2, "500ms"),
        (["--timeout", "1,5s"], 2, "point"),
        (["--param", "n=5..1"], 2, "below its start"),
        (["--param", "n=1..2147483647"], 2, "limit"),
        (["--param", "a=1..200", "--param", "b=1..200"], 2, "limit"),
        (["--param", "n=1", "--param", "n=2"], 2, "twice"),
        (["--env", "K"], 2, "NAME=VALUE"),
        (["--work", "lots"], 2, "--work"),
        (["--cpu", "1000"], 2, "--cpu"),
        (["--label", "r7"], 2, "r7"),
        (["--inputs", "nowhere"], 2, "nowhere"),
        (["--against", "nowhere"], 2, "nowhere"),
        (["--input", "absent.txt"], 4, "absent.txt"),
        (["--stdin", "absent.txt"], 4, "absent.txt"),
    ],
)
def test_bad_input_is_refused_and_leaves_the_notebook_as_it_was(repo, words, status, named):
    repo.bb("run", "-n", 1, "--", "true")
    before = repo.call("sqlite3", repo.notebook, ".dump").stdout
    done = repo.bb("run", *words, status=status)
    assert named in done.stderr and done.stdout == ""
    assert repo.call("sqlite3", repo.notebook, ".dump").stdout == before


def test_a_missing_program_creates_no_notebook_and_spares_the_output_file(folder):
    folder.write("result.json", "precious")
    done = folder.bb("run", "-o", "result.json", "--", "no-such-program", status=3)
    assert "no-such-program" in done.stderr
    assert sorted(os.listdir(folder.path)) == ["result.json"]
    assert folder.read("result.json") == "precious"


def test_a_range_may_end_at_the_largest_int(folder):
    run = folder.json("run", "-n", 1, "--param", "n=2147483646..2147483647", "--", "echo", "{n}")
    assert [case["name"] for case in run["cases"]] == ["n=2147483646", "n=2147483647"]


def test_what_a_run_writes_is_not_taken_for_a_change_of_code(repo):
    repo.write("data", "untracked input")
    words = ["--input", "data", "--build", "date +%N > made.h", "--shell", "--", "date +%N > out"]
    repo.bb("run", "-n", 1, "-o", "result.json", *words)
    assert repo.json("run", "-n", 1)["code"]["dirty"] is False
