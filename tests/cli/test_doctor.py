import os


def problems(report):
    return {row["topic"]: row for row in report["problems"]}


def test_it_measures_the_machine_and_creates_nothing(folder):
    report = folder.json("doctor", env={"PATH": "/nowhere"})
    assert all(clock["resolution_ns"] > 0 and clock["latency_ns"] > 0 for clock in report["clocks"])
    assert report["floor"]["wall_ns"] > 0 and 0 < report["floor"]["max_rss_bytes"] < 4 << 20
    assert report["noise"]["spread"] > 0 and report["noise"]["smallest_change"] > 0
    assert report["machine"]["cores"] == os.cpu_count()
    assert {"perf", "callgrind"} <= set(report["profilers"])
    assert set(report["profilers"].values()) == {False}
    assert "apt install valgrind" in problems(report)["callgrind"]["remedy"]
    assert report["notebook"]["exists"] is False and os.listdir(folder.path) == []


def test_a_damaged_notebook_fails_the_check_and_stays_as_it_is(folder):
    folder.bb("run", "-n", "1", "--", "true")
    assert folder.json("doctor")["notebook"]["healthy"] is True
    whole = folder.notebook.read_bytes()
    damaged = whole[:-4096] + b"\xff" * 4096
    folder.notebook.write_bytes(damaged)
    report = folder.json("doctor", status=4)
    assert report["notebook"]["healthy"] is False and "notebook" in problems(report)
    assert folder.notebook.read_bytes() == damaged
