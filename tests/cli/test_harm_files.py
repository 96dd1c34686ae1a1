"""A write replaces a file whole or not at all, and an odd system gets its true name."""
import datetime
import json
import os
import subprocess
from pathlib import Path

import pytest

from harness import BENCHBOOK, wait_until
from notebooks import log_ids, neighbour

UNDER_PRELOAD = {"ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0"}
# Ways in which `out` is more than its contents.
DRESSINGS = {
    "plain": "true",
    "hard link": "ln out twin",
    "symbolic link": "mv out real; ln -s real out",
    "other group": "chgrp 100 out; chmod 664 out",
    "other owner": "chown 60001 out",
    "mounted": "mv out real; touch out; mount --bind real out",
}


def on_small_disk(project, dressing, script):
    """Runs the script on a disk of 64 KiB, where `out` holds "old"."""
    unshare = ["unshare", "-m" if os.geteuid() == 0 else "-rm"]
    if project.call(*unshare, "true", status=None).returncode != 0:
        pytest.skip("needs a mount namespace")
    if dressing.startswith("other") and os.geteuid() != 0:
        pytest.skip("needs to give files away")
    facts = "ls -A; stat -Lc '%u %g %a %h' out"
    whole = f"""mkdir disk; mount -t tmpfs -o size=64k none disk; cd disk
        echo old > out; {DRESSINGS[dressing]}; before=$({facts})
        {script}
        [ "$before" = "$({facts})" ]; cat out; [ ! -e twin ] || cmp out twin"""
    return project.call(*unshare, "sh", "-ec", whole)


@pytest.mark.parametrize("dressing", DRESSINGS)
def test_a_full_disk_leaves_the_old_output_whole(folder, dressing):
    folder.write("times.csv", "time (ms)\n" + "1.5\n" * 3000)
    folder.bb("import", "times.csv")
    done = on_small_disk(folder, dressing, "benchbook export -o out || [ $? = 4 ]")
    assert done.stdout == "old\n" and "No space left" in done.stderr


@pytest.mark.parametrize("dressing", DRESSINGS)
def test_a_replaced_output_keeps_its_owner_group_mode_and_links(folder, dressing):
    done = on_small_disk(folder, dressing, "benchbook mean 2 4 --json -o out")
    assert json.loads(done.stdout)["arithmetic"] == 3


def test_a_full_disk_makes_no_half_file_behind_a_dangling_link(folder):
    folder.write("times.csv", "time (ms)\n" + "1.5\n" * 3000)
    folder.bb("import", "times.csv")
    script = "ln -s made link; benchbook export -o link || [ $? = 4 ]; rm link"
    assert "No space left" in on_small_disk(folder, "plain", script).stderr


def test_saves_at_once_all_reach_the_file_and_its_other_name(repo):
    names = [f"b{number}" for number in range(8)]
    for name in names:
        repo.bb("run", name, "-n1", "--", "true")
    os.link(repo.write("benchbook.json", ""), repo.path / "twin")
    for _ in range(5):
        repo.write("benchbook.json", '{"version": 1, "benchmarks": {}}')
        savers = [repo.start("save", name) for name in names]
        assert [saver.communicate()[1] for saver in savers] == [""] * 8
        assert sorted(json.loads(repo.read("twin"))["benchmarks"]) == names


@pytest.fixture(scope="module")
def refuse(tmp_path_factory):
    """A program that runs another under a filter on system calls."""
    program = tmp_path_factory.mktemp("refuse") / "refuse"
    source = Path(__file__).with_name("refuse.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-o", program, source], check=True)
    return program


@pytest.mark.parametrize("cause", ["ENOLCK", "ENOSYS", "EOPNOTSUPP"])
def test_a_file_system_without_locks_is_named_as_the_cause(folder, refuse, cause):
    def complaint(*words):
        return folder.call(refuse, cause, BENCHBOOK, *words, status=4).stderr

    said = complaint("run", "--", "touch", "ran")
    assert "file system" in said and "--notebook" in said and "another program" not in said
    assert os.listdir(folder.path) == []
    folder.bb("run", "-n1", "--", "true")
    assert complaint("log") == said


@pytest.mark.parametrize("way", ["kill", "trap"])
def test_a_filter_against_counters_costs_only_the_counters(folder, refuse, way):
    done = folder.call(refuse, way, BENCHBOOK, "run", "-n3", "--json", "--", "true")
    (case,) = json.loads(done.stdout)["cases"]
    assert [(one["exit"], one["instructions"]) for one in case["samples"]] == [(0, None)] * 3
    doctor = json.loads(folder.call(refuse, way, BENCHBOOK, "doctor", "--json").stdout)
    assert doctor["machine"]["counters"] is False


@pytest.mark.parametrize("setting, asks", [("", True), ("off", False)])
def test_counters_are_not_asked_for_when_they_are_switched_off(folder, setting, asks):
    trace = ["strace", "-f", "-e", "trace=perf_event_open", "-o", "calls"]
    env = {"BENCHBOOK_COUNTERS": setting, "ASAN_OPTIONS": "exitcode=99:detect_leaks=0"}
    folder.call(*trace, BENCHBOOK, "run", "-n1", "--", "true", env=env)
    assert ("perf_event_open(" in folder.read("calls")) == asks


def test_a_repository_that_is_renamed_during_a_run_is_named_as_the_cause(repo):
    stall = f"touch {repo.home}/started; until [ -e {repo.home}/go ]; do sleep 0.02; done"
    running = repo.start("run", "-n1", "-w0", "--shell", "--", stall)
    wait_until((repo.home / "started").exists)
    repo.path.rename(repo.path.with_name("renamed"))
    (repo.home / "go").touch()
    said = running.communicate()[1]
    assert running.returncode == 4 and "moved or deleted" in said and "read-only" not in said

    renamed = neighbour(repo, "renamed")
    (rescue,) = repo.home.rglob("benchbook-rescue-*")
    assert "updated 1 record" in " ".join(renamed.bb("import", rescue).stdout.split())
    assert renamed.json("show", "r1")["cases"][0]["n"] == 1
    assert "nothing new" in " ".join(renamed.bb("import", rescue).stdout.split())


@pytest.mark.parametrize("days", [400, -400])
def test_one_run_under_a_wrong_clock_misdates_no_other(folder, days):
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketime.so.1")
    wrong = {"LD_PRELOAD": str(library), "FAKETIME": f"{days:+}d", "DONT_FAKE_MONOTONIC": "1"}
    start = datetime.datetime.now(datetime.timezone.utc)
    folder.bb("run", "w", "-n1", "--", "true")
    folder.bb("run", "-n1", env={**wrong, **UNDER_PRELOAD})
    folder.bb("run", "-n1")
    folder.bb("note", "Between")
    folder.bb("run", "-n1")
    folder.bb("note", "After")
    assert log_ids(folder) == ["n2", "r4", "n1", "r3", "r2", "r1"]
    assert log_ids(folder, "-n", 2) == ["n2", "r4"]
    times = [
        datetime.datetime.fromisoformat(one["recorded_at"]) for one in folder.json("log")["entries"]
    ]
    assert [round((time - start).total_seconds() / 86400) for time in times] == [0] * 4 + [days, 0]
    assert folder.json("show", "last")["id"] == "r4"
