"""--time-slice: what the sides see, what is judged by which rounds, and when it stands down."""
import itertools
import json
import math
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness import PATIENCE, Project, codes, wait_until
from processes import is_alive, state

SLICED = ["--time-slice", "--no-output-check"]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    program = tmp_path_factory.mktemp("sliced") / "sliced"
    source = Path(__file__).with_name("sliced.c")
    subprocess.run(["cc", "-O1", "-pthread", source, "-o", program], check=True)
    return program


def kinds(run, case=0):
    return "".join("S" if s.get("time_sliced") else "P" for s in run["cases"][case]["samples"])


def distortion(report):
    (message,) = {w["message"] for w in report["warnings"] if w["code"] == "slicing-distorts"}
    return message


@pytest.mark.parametrize("form", ["exec {} cpu 40 {}", "{} cpu 40 {}; :", "{} threads 20 {}; :"])
def test_three_sides_take_turns_with_their_children_and_threads(folder, work, form):
    lines = [f"exec >> log$BENCHBOOK_ROUND; {form.format(work, letter)}" for letter in "abc"]
    report = folder.json("versus", "-n", 2, *SLICED, "--shell", *lines)
    turns = [[k for k, _ in itertools.groupby(folder.read(f"log{n}"))] for n in (1, 2)]
    assert [kinds(run)[:2] for run in report["runs"]] == ["PS"] * 3
    assert sorted(turns[0]) == list("abc") and len(turns[1]) > 6
    assert len(folder.read("log2")) == pytest.approx(len(folder.read("log1")), abs=6)


def test_only_one_side_runs_at_a_time(folder):
    """The loop uses only built-ins, so each side is one process."""
    peek = """[ $BENCHBOOK_ROUND = 2 ] || exit 0
    echo $$ > $1; until read -r pid < $2; do :; done
    while [ $((n += 1)) -lt 500 ]; do
        read -r _ _ state _ < /proc/$pid/stat && echo $state
    done >> seen; :"""
    folder.script("p", peek)
    folder.json("versus", "-n", 2, *SLICED, "./p a b", "./p b a")
    assert set(folder.read("seen").split()) - {"Z"} == {"T"}


def test_a_sliced_time_is_the_sides_own(folder, work):
    report = folder.json("versus", "-n", 2, *SLICED, f"{work} cpu 20", f"{work} cpu 60")
    for run, ms in zip(report["runs"], (20, 60)):
        sample = run["cases"][0]["samples"][1]
        assert ms <= (sample["user_ns"] + sample["sys_ns"]) / 1e6 < ms + 15
        assert sample["wall_ns"] / 1e6 >= ms and sample["max_rss_bytes"] > 0


def test_a_side_that_sleeps_does_not_do_so_for_free(folder):
    """One sample in thousands is stopped in the instant in which it falls asleep."""
    report = folder.json("versus", "-n", 6, *SLICED, "sleep 0.1", "sleep 0.05")
    for run, least in zip(report["runs"], (100e6, 50e6)):
        assert kinds(run).count("S") >= 3
        short = [s for s in run["cases"][0]["samples"] if s["wall_ns"] < least]
        assert len(short) <= 1 and all(sample["time_sliced"] for sample in short)


@pytest.mark.parametrize(
    "form",
    [
        "timeout 60 {0} cpu 40; :",
        "setsid {0} cpu 40 & {0} cpu 10; wait",
        "(setsid {0} cpu 40 &) | {{ {0} cpu 10; cat; }}",
    ],
)
def test_a_side_that_leaves_its_process_group_does_not_run_for_free(folder, work, form):
    line = form.format(work)
    report = folder.json("versus", "-n", 2, *SLICED, "--shell", line, line)
    assert all(run["cases"][0]["samples"][1]["wall_ns"] >= 40e6 for run in report["runs"])


def only_sliced(line):
    return f"[ $BENCHBOOK_ROUND = 2 ] || exit 0; {line}"


def test_what_a_side_leaves_outside_its_group_ends_with_it(folder):
    leaves = "setsid sh -c 'echo $$ > left; exec sleep 60' & until [ -s left ]; do :; done"
    outlives = """until read -r pid < left; do :; done
    while read -r _ _ state _ < /proc/$pid/stat && [ $state != Z ]; do :; done"""
    lines = map(only_sliced, (leaves, outlives))
    report = folder.json("versus", "-n", 2, *SLICED, "--timeout", "30s", "--shell", *lines)
    assert kinds(report["runs"][0])[:2] == "PS"


def test_a_process_that_is_stopped_outside_its_group_goes_on(folder):
    line = only_sliced("setsid sh -c 'kill -STOP $$; echo >> continued'; :")
    folder.json("versus", "-n", 2, *SLICED, "--timeout", "30s", "--shell", line, line)
    assert folder.read("continued") == "\n\n"


@pytest.mark.parametrize("sliced_ms, words", [(30, "longer sliced"), (2, "less sliced")])
def test_a_side_that_changes_under_slicing_is_judged_by_plain_rounds(
    folder, work, sliced_ms, words
):
    """In doubt every other round is sliced, so the script knows which are."""
    folder.script("p", f"exec {work} cpu $((BENCHBOOK_ROUND % 2 ? 10 : {sliced_ms}))")
    report = folder.json("versus", "-n", 7, *SLICED, "./p", f"{work} cpu 10", "./p")
    assert re.match(f"'./p' took .* {words}", distortion(report))
    for comparison in report["comparisons"]:
        assert (comparison["time_sliced"], comparison["rounds"]) == (False, 7)
    assert kinds(report["runs"][0]).count("P") == 7


def test_sides_that_wait_for_each_others_lock_end_in_plain_rounds(folder, work):
    folder.write("lock", "")
    line = f"exec 3< lock; flock 3; exec {work} cpu 40"
    report = folder.json("versus", "-n", 3, *SLICED, "--shell", line, line)
    assert "lock" in distortion(report) and kinds(report["runs"][0]) == "PSPP"


@pytest.mark.parametrize(
    "options, line, reason",
    [
        ([], "echo > out", "each writes out"),
        (["--prepare", "echo > state"], "true", "each writes state"),
        (["-w", 0, "--writes", "out"], "echo > out", "each writes out"),
        (["-w", 0, "--stdout", "out"], "echo", "each writes out"),
        (["--setup", "sleep 60 &"], "true", "a hook leaves running"),
        (["--server", "sleep 60", "--ready", "true"], "true", "a server"),
    ],
)
def test_sides_that_cannot_run_at_once_are_never_sliced(folder, options, line, reason):
    report = folder.json("versus", "-n", 2, *SLICED, *options, "--shell", line, line)
    assert reason in distortion(report) and kinds(report["runs"][0]) == "PP"
    assert report["comparisons"][0]["time_sliced"] is False


@pytest.mark.parametrize(
    "options, reason",
    [
        (["--metric", "n=n ([0-9]+)", "--judge", "n"], "not for n"),
        (["--judge", "rss"], "not for rss"),
        (["--judge", "region:a"], "not for region:a"),
        (["--harness", "go"], "harness"),
    ],
)
def test_what_a_program_measures_itself_is_judged_by_plain_rounds(repo, options, reason):
    body = """echo n 5; echo 'BenchmarkA 100 25 ns/op'; echo 'a 1ms' >> $BENCHBOOK_REGIONS"""
    repo.script("p", body)
    repo.commit("Add it")
    run = repo.json("run", "-n", 2, "--against", "HEAD", *SLICED, *options, "--", "./p")
    assert reason in distortion(run) and kinds(run) == "PP"
    assert run["comparison"]["alpha"] == 0.05


def test_figures_and_regions_come_from_plain_rounds_alone(folder):
    line = "echo n $BENCHBOOK_ROUND; echo a ${BENCHBOOK_ROUND}us >> $BENCHBOOK_REGIONS"
    words = ["--metric", "n=n ([0-9]+)", "--shell", line, line]
    report = folder.json("versus", "-n", 4, *SLICED, *words)
    plain = [(i + 1, i + 1) for i, kind in enumerate(kinds(report["runs"][0])) if kind == "P"]
    assert len(plain) >= 2 and (2, 2) not in plain
    assert folder.sql("SELECT round, value FROM counters WHERE run_id = 1") == plain
    assert folder.sql("SELECT round, total_ns / 1000 FROM region_samples WHERE run_id = 2") == plain


def test_each_side_has_its_own_files_hooks_and_input_in_every_case(lab):
    lab.files(word="old", a="first", b="second")
    lab.commit("Start")
    lab.files(word="new")
    say = f"echo $BENCHBOOK_ROUND $(cat word) %s >> {lab.log}"
    hooks = ["--setup", say % "setup", "--prepare", "cp word made", "--cleanup", say % "cleanup"]
    line = say % "$(cat made -)" + "; cat word"
    cases = ["--input", "a", "--input", "b", "--stdin", "{input}"]
    words = ["-n", 2, "--against", "HEAD", "--time-slice", *hooks, *cases, "--shell", "--", line]
    run = lab.json("run", *words)
    heard = [line[2:] for line in lab.log.read_text().splitlines() if line.startswith("2 ")]
    assert (kinds(run, 0)[:2], kinds(run, 1)[:2]) == ("PS", "PS") and "output-changed" in codes(run)
    assert [set(heard[i : i + 2]) for i in range(0, len(heard), 2)] == [
        {f"{word} {step.format(word)}" for word in ("old", "new")}
        for case in ("first", "second")
        for step in ("setup", "{} " + case, "cleanup")
    ]


def test_a_failure_in_a_sliced_round_fails_the_run_with_that_sides_last_words(folder):
    folder.script("p", 'echo "I am $1" >&2; [ $BENCHBOOK_ROUND$1 != 2b ] || exit 7; exit 1')
    words = ["--ignore-failure=1", "--cleanup", "echo $BENCHBOOK_ROUND >> cleaned"]
    said = folder.bb("versus", *SLICED, *words, "./p a", "./p b", "./p c", status=3).stderr
    assert "'./p b': sample 2 exited with status 7" in said and "--no-time-slice" in said
    assert re.findall("I am .", said) == ["I am b"]
    assert folder.read("cleaned").split().count("2") == 3


def start_forever(folder, work, *options):
    """In round 2 each side is a shell with a child, which has two threads. Once both have begun,
    one starts a process outside its group, and so keeps the turn."""
    folder.env["PIDS"] = str(folder.write("pids", ""))
    aside = """echo $$ >> "$PIDS"
    { until [ $(wc -l < "$PIDS") -ge 4 ]; do :; done; setsid sleep 60 & echo $! >> "$PIDS"; } &"""
    body = f"trap '' TERM; if [ $BENCHBOOK_ROUND = 2 ]; then {aside} fi\n{work} forever 5; :"
    folder.script("p", body)
    words = ["versus", "--json", *SLICED, *options, "./p", "./p"]
    process = folder.start(*words, preexec_fn=os.setpgrp)
    wait_until(lambda: folder.read("pids").count("\n") >= 5)
    return process, folder.read("pids").split()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_in_a_sliced_round_leaves_nothing(folder, work, number):
    process, pids = start_forever(folder, work)
    os.killpg(process.pid, number)
    process.communicate(timeout=PATIENCE)
    if number == signal.SIGKILL:
        wait_until(lambda: not any(map(is_alive, pids)))
    run = folder.json("show", "r2")
    assert not any(map(is_alive, pids)) and (run["status"], kinds(run)) == ("interrupted", "P")


def test_a_timeout_in_a_sliced_round_leaves_nothing(folder, work):
    process, pids = start_forever(folder, work, "-w", 0, "--timeout", "500ms")
    report, said = process.communicate(timeout=PATIENCE)
    assert process.returncode == 3 and "timed out" in said and not any(map(is_alive, pids))
    samples = [s for run in json.loads(report)["runs"] for s in run["cases"][0]["samples"][1:]]
    assert [(s["timed_out"], s["wall_ns"]) for s in samples] == [(True, None)]


def test_ctrl_z_stops_every_side_and_the_round_is_taken_again(folder):
    spin = "echo $$ >> pids; until [ -e go ]; do :; done"
    line = f"[ $BENCHBOOK_ROUND != 2 ] || {{ {spin}; }}"
    folder.write("pids", "")
    words = ["versus", "--json", "-n", 2, *SLICED, "--shell", line, line]
    process = folder.start(*words, preexec_fn=os.setpgrp)
    wait_until(lambda: folder.read("pids").count("\n") == 2)
    pids = [process.pid, *folder.read("pids").split()]
    process.send_signal(signal.SIGTSTP)
    # Sides that took turns would not be seen stopped so often in a row.
    wait_until(lambda: all(state(pid) == "T" for pid in pids * 300))
    folder.write("go", "")
    process.send_signal(signal.SIGCONT)
    report = json.loads(process.communicate(timeout=PATIENCE)[0])
    assert kinds(report["runs"][0])[:2] == "PS" and folder.read("pids").count("\n") == 4
    assert not any(map(is_alive, pids))


PLAIN_NS = 100e6
KINDS = "PSSS" * 3


def stage(repo, plain, sliced, kinds=KINDS):
    """A stored pair with the times of the two sides, by the kind of round, in shares of 100 ms."""
    repo.json("run", "-n", len(kinds), "--against", "HEAD", "--", "true")
    for (index, kind), side in itertools.product(enumerate(kinds), (0, 1)):
        ns = PLAIN_NS * (sliced if kind == "S" else plain)[side] * (1 + side * index * 1e-4)
        values = (ns, ns, kind == "S" or None, side + 1, index + 1)
        change = "wall_ns = ?, user_ns = ?, sys_ns = 0, sliced = ?"
        repo.sql(f"UPDATE samples SET {change} WHERE run_id = ? AND round = ?", *values)


def test_the_speedup_is_of_sliced_rounds_and_the_times_of_plain_ones(repo, tmp_path):
    stage(repo, plain=(1, 0.955), sliced=(1.05, 1))
    other = Project(tmp_path / "other", tmp_path / "home")
    repo.bb("export", "-o", tmp_path / "export.jsonl")
    other.bb("import", tmp_path / "export.jsonl")
    for project in (repo, other):
        shown = project.json("show", "r2")
        for comparison in (shown["comparison"], project.json("compare", "r1", "r2")):
            assert (comparison["time_sliced"], comparison["rounds"]) == (True, 9)
            assert comparison["speedup"] == pytest.approx(1.05 / 1.0006, abs=1e-4)
            assert comparison["verdict"] == "faster"
        case = shown["cases"][0]
        assert case["n"] == 3 and case["wall_ns"]["median"] == pytest.approx(95.5e6 * 1.0004)
    assert "9 sliced rounds" in repo.bb("show", "r2").stdout
    assert "faster" in repo.bb("log").stdout + repo.bb("report").stdout
    assert repo.sql("SELECT count(*) FROM timings") == [(6,)]


@pytest.mark.parametrize("sliced", [(1.21, 1.15), (0.5, 0.45), (1.05, 1), (1.008, 1)])
def test_stored_rounds_that_show_distortion_are_judged_by_the_plain_ones(repo, sliced):
    stage(repo, plain=(1, 1), sliced=sliced)
    comparison = repo.json("compare", "r1", "r2")
    assert (comparison["time_sliced"], comparison["rounds"]) == (False, 3)
    assert math.isclose(comparison["speedup"], 1 / 1.0004, abs_tol=1e-5)


@pytest.mark.parametrize("slowed, trusted", [(1.03, True), (1.06, False)])
def test_a_small_but_steady_slowing_is_distortion(repo, slowed, trusted):
    stage(repo, plain=(1, 1), sliced=(slowed, slowed), kinds="PSSS" * 4)
    assert repo.json("compare", "r1", "r2")["time_sliced"] is trusted


def test_one_disturbed_plain_round_hides_no_disagreement(repo):
    stage(repo, plain=(1, 1), sliced=(1.015, 1), kinds="PSSS" * 7)
    repo.sql("UPDATE samples SET user_ns = 1.1 * user_ns WHERE run_id = 1 AND round = 9")
    assert repo.json("compare", "r1", "r2")["time_sliced"] is False


def test_a_neighbour_in_the_plain_rounds_hides_no_disagreement(repo):
    stage(repo, plain=(1, 1), sliced=(1.05, 1))
    repo.sql(
        "UPDATE samples SET wall_ns = 2 * wall_ns WHERE (run_id, round) IN (VALUES (1, 1), (2, 5))"
    )
    assert repo.json("compare", "r1", "r2")["time_sliced"] is False


@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_sliced_sample_is_still_one_when_it_is_read_back(repo, form):
    stage(repo, plain=(1, 1), sliced=(1.05, 1.05))
    repo.write(f"r1.{form}", repo.bb("show", "r1", "--format", form).stdout)
    repo.bb("import", f"r1.{form}", "-b", "again")
    run = repo.json("show", "r3")
    assert kinds(run) == KINDS and run["cases"][0]["wall_ns"]["median"] == PLAIN_NS


def test_it_is_remembered_saved_and_forgotten_and_changes_no_definition(repo):
    def pair(command, *words):
        repo.bb(command, "b", "-n", 7, "--against", "HEAD", *words)
        return repo.json("show", "last")

    assert kinds(repo.json("run", "b", "-n", 2, "--time-slice", "--", "true")) == "PP"
    run = pair("run")
    assert kinds(run)[:2] == "PS" and run["comparison"]["alpha"] == 0.025
    assert "definition-changed" not in codes(run)
    repo.bb("save", "b")
    assert json.loads(repo.read("benchbook.json"))["benchmarks"]["b"]["time-slice"] is True
    repo.commit("Save it")
    repo.write("README", "changed\n")
    assert (
        kinds(
            pair("check", "--max-slowdown", "10000%", "--no-output-check", "--", "cat", "README")
        )[:2]
        == "PS"
    )
    assert kinds(pair("run", "--no-time-slice")) == kinds(pair("run")) == "P" * 7


def test_commands_and_hooks_know_the_round(folder):
    say = "echo %s$BENCHBOOK_ROUND >> log"
    words = ["--prepare", say % "p", "--param", "n=1,2", "--shell", "--", say % "{n}:"]
    folder.bb("run", "-n", 2, *words, env={"BENCHBOOK_ROUND": "9"})
    expected = [w for n in (1, 2) for r in (0, 1, 2) for w in (f"p{r}", f"{n}:{r}")]
    assert folder.read("log").split() == expected
