"""export, and the merging of exports and notebooks."""
import base64
import gzip
import itertools
import json
import os

import pytest

from harness import FIXTURES, codes, wait_until
from notebooks import (
    V1,
    V2,
    assert_sound,
    exported,
    import_times,
    log_ids,
    neighbour,
    place_notebook,
    records,
)


def with_sessions(export):
    """An export of version 1, as version 2 writes the same records."""
    _, *lines, _ = map(json.loads, export.split("\n")[:-1])
    runs = [line for line in lines if line["type"] == "run"]
    sessions = {}
    for run in runs:
        sides = []
        if run["role"] != "imported":
            run["session"] = run.get("control", run["uid"])
            sides = sessions.setdefault(run["session"], [])
        run["side"] = len(sides)
        sides.append(run["role"])
    first = lines.index(runs[0])
    lines[first:first] = [
        {"type": "session", "uid": uid, "kind": "versus" if "versus" in roles else "run"}
        for uid, roles in sessions.items()
    ]
    header, end = {"type": "benchbook-export", "version": 2}, {"type": "end", "records": len(lines)}
    return "".join(
        json.dumps(line, separators=(",", ":"), ensure_ascii=False) + "\n"
        for line in (header, *lines, end)
    )


OLD_EXPORT = (V1 / "export.jsonl").read_text()
EXPORT = with_sessions(OLD_EXPORT)
LOCAL_TABLES = {"products", "remotes", "seals", "shared", "sqlite_sequence"}
RELEASED = pytest.mark.parametrize(
    "fixtures, export", [(V1, EXPORT), (V2, (V2 / "export.jsonl").read_text())], ids=["v1", "v2"]
)


@RELEASED
def test_the_notebook_of_each_version_has_every_kind_of_record_and_opens_whole(
    folder, fixtures, export
):
    place_notebook(folder, fixtures / "notebook.db")
    tables = {name for (name,) in folder.sql("SELECT name FROM sqlite_master WHERE type='table'")}
    empty = {name for name in tables if not folder.sql(f"SELECT 1 FROM {name}")}
    assert empty <= LOCAL_TABLES
    assert folder.bb("export").stdout == export
    for id in log_ids(folder, "--all"):
        assert id.startswith("n") or folder.json("show", id)["id"] == id
    assert folder.json("show", "e1")["decision"] == "keep"
    assert [goal["target"] for goal in folder.json("report", "-b", "words")["goals"]] == [3]
    assert folder.notebook.read_bytes() == (fixtures / "notebook.db").read_bytes()


@RELEASED
@pytest.mark.parametrize("name", ["export.jsonl", "notebook.db"])
@pytest.mark.parametrize("packing", ["plain", "gzip", "pipe"])
def test_what_is_imported_exports_as_it_came(folder, fixtures, export, name, packing):
    content = (fixtures / name).read_bytes()
    path = folder.write("theirs", gzip.compress(content) if packing == "gzip" else content)
    if packing == "pipe":
        folder.call("sh", "-c", "cat theirs | benchbook import -")
    else:
        folder.bb("import", "theirs")
    assert folder.bb("export").stdout == export
    assert not any(folder.json("import", "theirs")["added"].values())
    assert folder.bb("export").stdout == export
    assert packing == "gzip" or path.read_bytes() == content
    assert_sound(folder)


def test_an_export_survives_windows_and_being_joined_to_another(folder):
    folder.write(
        "two", ("\ufeff" + OLD_EXPORT + "\n" + EXPORT).replace("\n", "\r\n").encode("utf-16")
    )
    folder.bb("import", "two")
    assert folder.bb("export").stdout == EXPORT


def test_references_are_renumbered_and_the_machine_is_kept(folder):
    original = neighbour(folder, "original")
    place_notebook(original)
    import_times(folder, [1, 2])
    folder.bb("hypothesis", "Mine")
    folder.bb("import", V1 / "export.jsonl")
    theirs, moved = original.json("show", "e1"), folder.json("show", "e2")
    assert (theirs["before"], theirs["runs"]) == ("r1", ["r3"])
    assert (moved["before"], moved["runs"], moved["comparison"]["before"]) == ("r2", ["r4"], "r3")
    assert moved["comparison"]["speedup"] == theirs["comparison"]["speedup"]
    assert folder.json("show", "r4")["cases"] == original.json("show", "r3")["cases"]
    assert folder.sql("SELECT host FROM runs WHERE id = 4") == [("example",)]
    assert folder.json("show", "baseline", "-b", "words")["id"] == "r4"
    assert "-sleep 0.02" in folder.bb("diff", "r3", "r4").stdout


def test_figures_and_bytes_come_back_exactly(repo):
    name = os.fsdecode(b"caf\xe9.txt")
    repo.write(name, b"one\r\n")
    repo.commit("Latin-1")
    repo.write(name, b"\xef\xbb\xbftwo \xff\r\n")
    repo.bb("run", "-n", 2, "--", "cat", name)
    text = '\ufeff\r\n\t\x1b\\"\u2028 😀'
    repo.bb("note", text)
    figures = (0.1 + 0.2, 2**53 - 1, 1.7976931348623157e308, 5e-324)
    repo.sql("UPDATE samples SET wall_ns = ?, cycles = ?, user_ns = ?, sys_ns = ?", *figures)
    patch = next(line["patch"] for line in exported(repo) if line["type"] == "patch")
    assert b"+\xef\xbb\xbftwo \xff\r\n" in base64.b64decode(patch["base64"])
    repo.bb("export", "-o", "../all.jsonl")
    other = neighbour(repo, "other")
    other.bb("import", "../all.jsonl")
    assert other.sql("SELECT wall_ns, cycles, user_ns, sys_ns FROM samples") == [figures] * 2
    assert other.sql("SELECT text FROM notes") == [(text,)]
    assert other.bb("export").stdout == repo.read("../all.jsonl")


def diverged(folder):
    """Three notebooks with a common past, which then disagree about all that can change."""
    copies = [neighbour(folder, name) for name in "abc"]
    for copy in copies:
        place_notebook(copy)
        copy.write("data", copy.path.name)
        copy.bb("inputs", "texts", "data")
        copy.bb("run", "mine", "-n", 1, "--", "echo", copy.path.name)
    a, b, c = copies
    a.bb("forget", "r1")
    b.bb("forget", "r1")
    b.bb("forget", "--undo", "r1")
    c.bb("forget", "r4")
    a.bb("conclude", "-b", "words", "--keep", "Good")
    b.bb("conclude", "-b", "words", "--discard", "Bad")
    c.bb("hypothesis", "-b", "words", "Something else")
    a.bb("goal", "-b", "words", "--remove", "all")
    b.bb("baseline", "-b", "words", "r1")
    for copy in copies:
        copy.bb("export", "-o", f"../{copy.path.name}.jsonl")
    return copies


def test_notebooks_that_diverged_give_the_same_records_in_every_order(folder):
    a, b, c = diverged(folder)
    for order in itertools.permutations("abc"):
        pool = neighbour(folder, "".join(order))
        pool.bb("import", *(f"../{name}.jsonl" for name in order))
        if order == ("a", "b", "c"):
            first = pool
        assert records(pool) == records(first)
    a.bb("import", b.notebook, c.notebook)
    b.bb("import", "../c.jsonl", "../a.jsonl")
    assert records(a) == records(b) == records(first)

    assert first.sql("SELECT id FROM runs WHERE forgotten") == [(4,), (6,)]
    settled = first.json("show", "e2")
    assert (settled["decision"], settled["conclusion"]) == ("discard", "Bad")
    assert [note["text"] for note in settled["notes"]] == ["Concluded earlier (keep): Good"]
    assert first.sql("SELECT * FROM goals WHERE removed_at IS NULL") == []
    assert first.json("show", "baseline", "-b", "words")["id"] == "r1"


def test_a_merge_leaves_my_command_inputs_and_open_experiment_in_force(folder):
    a, b, c = diverged(folder)
    a.bb("hypothesis", "-b", "words", "My own")
    a.bb("run", "mine", "-n", 1)
    c.bb("hypothesis", "-b", "words", "Newer than yours")
    a.bb("import", c.notebook)
    assert a.bb("run", "-n", 1, "--show-output").returncode == 0
    assert a.sql("SELECT definition FROM runs ORDER BY id DESC")[0][0].startswith(
        "command=echo command=a"
    )
    assert a.sql("SELECT count(*) FROM input_sets") == [(3,)]
    assert a.json("conclude", "-b", "words", "--keep")["text"] == "My own"
    a.bb("conclude", "-b", "words", "--keep", status=2)


@pytest.mark.parametrize("as_export", [True, False])
def test_a_merged_command_needs_consent_even_from_the_same_user(folder, as_export):
    folder.bb("run", "mark", "-n", 1, "--", "touch", "ran")
    folder.bb("export", "-o", "../all.jsonl")
    other = neighbour(folder, "other")
    other.bb("import", "../all.jsonl" if as_export else folder.notebook)
    assert folder.sql("SELECT * FROM seals") and not other.sql("SELECT * FROM seals")
    assert "touch ran" in other.bb("run", "-n", 1, status=2).stderr
    assert not (other.path / "ran").exists()


def test_one_benchmark_exports_with_the_runs_that_it_refers_to(folder):
    import_times(folder, [1], "-b", "reference")
    import_times(folder, [2], "-b", "reference")
    import_times(folder, [3], "-b", "private")
    folder.bb("note", "A secret")
    import_times(folder, [4], "-b", "sort")
    folder.bb("hypothesis", "x", "-b", "sort", "--before", "r2")
    folder.bb("export", "-b", "sort", "-o", "../sort.jsonl")
    assert "secret" not in folder.read("../sort.jsonl")
    assert "private" not in folder.read("../sort.jsonl")
    other = neighbour(folder, "other")
    assert codes(other.json("import", "../sort.jsonl")) == []
    assert other.sql("SELECT wall_ns FROM samples ORDER BY 1") == [(2e6,), (4e6,)]
    assert other.json("show", "e1")["before"] == "r1"


def test_a_run_exported_while_running_is_completed_by_a_later_export(folder):
    folder.script("slow", "echo >> started; while [ ! -e go ]; do sleep 0.02; done")
    running = folder.start("run", "-n", 3, "-w", 0, "--", "./slow")
    wait_until((folder.path / "started").exists)
    folder.bb("export", "-o", "../early.jsonl")
    folder.write("go", "")
    running.communicate()
    folder.bb("export", "-o", "../late.jsonl")
    other = neighbour(folder, "other")
    other.bb("import", "../early.jsonl")
    assert other.json("show", "r1")["status"] == "interrupted"
    other.bb("import", "../late.jsonl", "../early.jsonl")
    assert records(other) == records(folder)
    assert other.json("show", "r1")["cases"][0]["n"] == 3


def test_the_commit_that_an_experiment_landed_in_settles_in_any_order(folder):
    for commit in None, "aa", "bb":
        folder.write(f"../{commit}.jsonl", altered("experiment", landed_commit=commit)[0])
    for order in (None, "bb", "aa"), ("aa", "bb", None):
        pool = neighbour(folder, f"from-{order[0]}")
        pool.bb("import", *(f"../{commit}.jsonl" for commit in order))
        assert pool.sql("SELECT landed_commit FROM experiments") == [("aa",), (None,)]


def test_a_finished_run_is_never_changed_by_a_merge(folder):
    place_notebook(folder)
    folder.write("altered", EXPORT.replace('"wall_ns":', '"wall_ns":9').replace("first", "other"))
    folder.bb("import", "altered")
    assert folder.bb("export").stdout == EXPORT


def altered(type, **changes):
    """The export with the first record of this type changed, and that record's line."""
    lines = EXPORT.split("\n")
    index = next(i for i, line in enumerate(lines) if json.loads(line)["type"] == type)
    lines[index] = json.dumps({**json.loads(lines[index]), **changes})
    return "\n".join(lines), index + 1


def test_a_timestamp_in_another_zone_is_put_in_utc(folder):
    folder.write("zoned", altered("note", written_at="2030-01-01 02:00:00+05:30")[0])
    folder.bb("import", "zoned")
    assert ("2029-12-31T20:30:00.000Z",) in folder.sql("SELECT written_at FROM notes")


def test_other_tools_results_survive_export_and_import(folder):
    tools = "bash-time gbench gnu-time gobench hyperfine perf-stat pyperf pytest-benchmark".split()
    for tool in tools:
        for path in (FIXTURES / "formats" / tool).iterdir():
            folder.bb("import", path, status=None)
    assert len(folder.sql("SELECT DISTINCT source_format FROM runs")) >= len(tools) - 1
    folder.bb("export", "-o", "../all.jsonl")
    other = neighbour(folder, "other")
    other.bb("import", "../all.jsonl")
    assert other.bb("export").stdout == folder.read("../all.jsonl")


LINES = EXPORT.count("\n")


@pytest.mark.parametrize(
    "damage, cause",
    [
        (altered("benchbook-export", version=3), "upgrade benchbook"),
        (altered("benchbook-export", version="1"), '"version" is not a number'),
        (altered("note", written_at="yesterday"), "timestamp"),
        (altered("sample", wall_ns="fast"), '"wall_ns" of this sample is not a number'),
        (altered("sample", wall_ns=-1), "wall_ns >= 0"),
        (altered("sample", round=1.5), "whole number"),
        (altered("sample", wall_ms=1), 'unknown key "wall_ms"'),
        (altered("sample", case_index=7), "not valid"),
        (altered("sample", exit=[0]), "neither text nor a number"),
        (altered("run", status="done"), "status"),
        (altered("run", uid=None), 'no "uid"'),
        (altered("run", definition="colour=red"), "definition"),
        (altered("benchmark", definition="command=rm"), "unknown key"),
        (altered("note", experiment="0123"), "missing"),
        (altered("session", kind="party"), "kind"),
        (altered("run", files_read="it's"), "files_read"),
        (altered("run", limits="it's"), "limits"),
        (altered("experiment", limits="it's"), "limits"),
        (altered("goal", target=0), "target"),
        (altered("end", records=3), "should have 3 records"),
        ((EXPORT[: EXPORT.rindex("{")], LINES - 1), "cut short"),
        ((EXPORT[:-9], LINES), "whole JSON object"),
        ((EXPORT.replace('"type":"end"', '"type":"seal"'), LINES), "not a type of record"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_export_names_file_line_and_cause_and_changes_nothing(folder, damage, cause):
    text, line = damage
    folder.write("bad.jsonl", text)
    message = folder.bb("import", "bad.jsonl", status=4).stderr
    assert f"bad.jsonl: line {line}:" in message and cause in message
    assert not folder.notebook.parent.exists()
    folder.bb("note", "mine")
    before = folder.notebook.read_bytes()
    folder.bb("import", "bad.jsonl", status=4)
    assert folder.notebook.read_bytes() == before


def test_the_notebook_in_use_and_other_databases_are_not_merged(folder):
    place_notebook(folder)
    assert "in use" in folder.bb("import", folder.notebook, status=2).stderr
    other = neighbour(folder, "other")
    other.notebook.parent.mkdir()
    other.sql("CREATE TABLE recipes (name)")
    assert "not a benchbook notebook" in folder.bb("import", other.notebook, status=4).stderr


def test_an_export_that_nobody_reads_does_not_lock_the_notebook(folder):
    import_times(folder, range(1, 5000))
    stalled = folder.start("export")
    assert "benchbook-export" in stalled.stdout.readline()
    folder.bb("note", "meanwhile", env={"BENCHBOOK_LOCK_WAIT": "100ms"})
    stalled.stdout.close()
    assert stalled.stderr.read() == ""
    stalled.wait()


def test_runs_stand_in_the_order_of_their_recording_however_they_were_merged(folder):
    other = neighbour(folder, "other")
    for project, time in (other, 400), (folder, 300), (other, 200), (folder, 100):
        import_times(project, [time + i / 100 for i in range(-3, 4)])
    folder.bb("export", "-o", "../mine.jsonl")
    other.bb("export", "-o", "../theirs.jsonl")
    said = folder.bb("import", "../theirs.jsonl").stdout
    assert "The baseline of sort is now r3, not r1" in said
    assert "baseline" not in other.bb("import", "../mine.jsonl").stdout
    for project in folder, other:
        assert project.json("report")["speedup"] == pytest.approx(4)
        assert project.json("show", "last")["cases"][0]["wall_ns"]["median"] == 100e6
        assert project.json("check")["cases"][0]["speedup"] == pytest.approx(2)


def test_a_wrong_clock_hides_no_run(folder):
    other = neighbour(folder, "other")
    import_times(other, [1, 2])
    other.sql("UPDATE runs SET recorded_at = '2999-01-01T00:00:00.000Z', placed_at = '2999'")
    other.bb("export", "-o", "../theirs.jsonl")
    folder.bb("import", "../theirs.jsonl")
    for project in folder, other:
        assert import_times(project, [3, 4]) == project.json("show", "last")["id"] == "r2"
    folder.bb("note", "Written last")
    assert log_ids(folder) == ["n1", "r2", "r1"]
    assert folder.sql("SELECT id FROM runs WHERE recorded_at > '2999'") == [(1,)]


def test_a_merge_says_when_it_closes_the_open_experiment(folder):
    other = neighbour(folder, "other")
    import_times(folder, [1, 2])
    folder.bb("hypothesis", "Mine")
    other.bb("import", folder.notebook)
    assert "was open here" not in folder.bb("import", other.notebook).stdout
    other.bb("hypothesis", "Theirs")
    assert "e1 was open here" in folder.bb("import", other.notebook).stdout


def test_a_hypothesis_starts_from_code_that_this_repository_has(repo):
    repo.bb("run", "x", "-n4", "--", "true")
    other = neighbour(repo, "clone")
    repo.git("clone", ".", other.path)
    other.write("theirs.txt", "Never committed\n")
    other.bb("run", "x", "-n4", "--", "true")
    repo.bb("import", other.notebook)
    repo.write("mine.txt", "An edit\n")
    assert repo.json("hypothesis", "It helps")["before"] == "r1"
