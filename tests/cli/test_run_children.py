"""Signals, timeouts, and children that behave badly."""
import json
import os
import resource
import signal

import pytest

from harness import PATIENCE, codes, wait_until
from processes import OnTerminal, counting, is_alive, state, written_pid

HANG_AT_SIX = counting('[ "$n" != 6 ] || { sleep 999 & echo $! > pid; wait; }')


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_at_sample_six_keeps_five_and_cleans_up(folder, number):
    folder.script("p", HANG_AT_SIX)
    process = folder.start("run", "-n", 50, "-w", 0, "--cleanup", "touch cleaned", "--", "./p")
    child = written_pid(folder)
    process.send_signal(number)
    process.communicate(timeout=PATIENCE)
    run = folder.json("show")
    assert process.returncode == 128 + number
    assert (run["status"], run["cases"][0]["n"], run["cases"][0]["failed"]) == ("interrupted", 5, 0)
    assert (folder.path / "cleaned").exists() and not is_alive(child)


def test_kill_9_during_a_hang_loses_no_sample_and_leaves_no_child(folder):
    folder.script("p", HANG_AT_SIX)
    process = folder.start("run", "-n", 50, "-w", 0, "--", "./p", start_new_session=True)
    child = written_pid(folder)
    assert folder.json("show", "r1")["status"] == "running"
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate(timeout=PATIENCE)
    wait_until(lambda: not is_alive(child))
    run = folder.json("show", "r1")
    assert (run["status"], run["cases"][0]["n"]) == ("interrupted", 5)


@pytest.mark.parametrize(
    "body",
    [
        "sleep 999 & echo $! > pid; wait",
        "trap '' TERM; sleep 999 & echo $! > pid; wait",
        "setsid sh -c 'echo $$ > pid; exec sleep 999' & sleep 999",
    ],
)
def test_a_timeout_is_not_a_time_and_nothing_survives(folder, body):
    run = folder.json("run", "--timeout", "1s", "--ignore-failure", "--shell", "--", body, status=3)
    (case,) = run["cases"]
    assert (run["status"], case["n"], case["wall_ns"]["median"]) == ("failed", 0, None)
    assert [(s["timed_out"], s["wall_ns"]) for s in case["samples"]] == [(True, None)]
    assert not is_alive(written_pid(folder))


@pytest.mark.parametrize("start", ["sleep 999", "setsid sleep 999"])
def test_a_command_that_leaves_a_process_running_is_told_so(folder, start):
    run = folder.json("run", "-n", 2, "--shell", "--", f"{start} & echo $! >> pid")
    assert "left-running" in codes(run)
    assert not any(is_alive(pid) for pid in folder.read("pid").split())


def test_a_server_from_setup_lives_through_the_samples_and_no_longer(folder):
    words = ["--setup", "sleep 999 & echo $! > pid", "--shell", "--", "kill -0 $(cat pid)"]
    assert "left-running" not in codes(folder.json("run", "-n", 3, *words))
    assert not is_alive(written_pid(folder))


def test_a_flood_of_output_costs_no_memory(folder):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8 << 20, 8 << 20))

    flood = "head -c 300M /dev/zero; head -c 300M /dev/zero >&2"
    process = folder.start("run", "-n", 1, "--shell", "--", flood, preexec_fn=cap_files)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 and usage.ru_maxrss < 150 << 10


def test_a_suspended_execution_is_not_a_sample(folder):
    folder.script("p", counting('[ "$n" != 2 ] || { echo $$ > pid; read -r _ < gate; }'))
    os.mkfifo(folder.path / "gate")
    process = folder.start("run", "--json", "-n", 3, "-w", 0, "--", "./p", preexec_fn=os.setpgrp)
    child = written_pid(folder)
    process.send_signal(signal.SIGTSTP)
    wait_until(lambda: state(process.pid) == "T" and state(child) == "T")
    process.send_signal(signal.SIGCONT)
    (folder.path / "gate").write_text("go\n")
    run = json.loads(process.communicate(timeout=PATIENCE)[0])
    assert run["cases"][0]["n"] == 3 and folder.read("count") == "\n" * 4


def test_ignored_signals_do_not_reach_the_command(folder):
    def ignore():
        for number in (signal.SIGCHLD, signal.SIGPIPE, signal.SIGINT):
            signal.signal(number, signal.SIG_IGN)

    words = ["--show-output", "--", "grep", "-E", "Sig(Ign|Blk)", "/proc/self/status"]
    masks = folder.bb("run", "-n", 1, "-w", 0, *words, preexec_fn=ignore).stderr.split()[1:4:2]
    assert [int(mask, 16) & 0x7FFFFFFF for mask in masks] == [0, 0]


def test_on_a_terminal_stdin_is_empty_time_shows_and_ctrl_c_works(folder):
    terminal = OnTerminal(folder, "run", "--shell", "--", "cat; sleep 999")
    terminal.expect("elapsed 0:0")
    terminal.type("\x03")
    assert terminal.finish() == 130
    assert folder.json("show")["status"] == "interrupted"


def test_a_command_that_opens_the_terminal_fails_rather_than_hangs(folder):
    terminal = OnTerminal(folder, "run", "--", "cat", "/dev/tty")
    assert terminal.finish() == 3 and b"terminal" in terminal.screen


def test_only_a_terminal_gets_a_progress_bar_with_an_eta_and_the_interval(folder):
    words = ["versus", "-n", "20", "sleep 0.01", "sleep 0.02"]
    terminal = OnTerminal(folder, *words)
    assert terminal.finish() == 0 and ")  ETA" in terminal.screen.decode()
    assert "\r" not in folder.bb(*words).stderr


def test_a_second_benchbook_says_that_another_is_measuring(folder):
    first = folder.start("run", "a", "--shell", "--", "echo $$ > pid; exec sleep 999")
    written_pid(folder)
    second = folder.bb("run", "b", "-n", 1, "--", "true")
    first.terminate()
    first.communicate(timeout=PATIENCE)
    assert "measuring r1" in second.stderr
