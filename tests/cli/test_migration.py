"""A notebook or an export of version 1 gives what it gave, before and after migration."""
import contextlib
import itertools
import json
import math
import sqlite3
import struct

import pytest

from harness import FIXTURES
from notebooks import V1, V2, assert_sound, exported, neighbour, place_notebook, records

RELEASE_1_ANSWERS = {
    line["words"]: line["answer"]
    for line in map(json.loads, (FIXTURES / "v1-answers/answers.jsonl").read_text().splitlines())
}


def version(project):
    return project.sql("PRAGMA user_version")[0][0]


def migrate(project):
    """A write that adds no record."""
    project.write("nothing", '{"type":"benchbook-export","version":1}\n{"type":"end","records":0}')
    project.bb("import", "nothing")
    assert version(project) == 2


def answers(project):
    return {words: project.json(*words.split()) for words in RELEASE_1_ANSWERS}


def released_part(answer, released):
    """Without the keys that have been added since."""
    if isinstance(answer, dict) and isinstance(released, dict):
        return {key: released_part(answer[key], released[key]) for key in released}
    if isinstance(answer, list) and isinstance(released, list) and len(answer) == len(released):
        return list(map(released_part, answer, released))
    return answer


def test_version_1_gives_the_json_of_release_1_before_and_after_migration(folder):
    place_notebook(folder)
    before, export = answers(folder), folder.bb("export").stdout
    assert folder.notebook.read_bytes() == (V1 / "notebook.db").read_bytes()
    assert released_part(before, RELEASE_1_ANSWERS) == RELEASE_1_ANSWERS
    migrate(folder)
    assert answers(folder) == before
    assert folder.bb("export").stdout == export
    assert_sound(folder)


def test_the_version_1_export_gives_the_json_of_release_1(folder):
    folder.bb("import", V1 / "export.jsonl")
    assert released_part(answers(folder), RELEASE_1_ANSWERS) == RELEASE_1_ANSWERS


def test_released_tables_columns_and_view_answer_the_same(folder):
    place_notebook(folder)
    migrate(folder)
    with contextlib.closing(sqlite3.connect(f"file:{V1}/notebook.db?mode=ro", uri=True)) as old:
        names = old.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
        names = {name for (name,) in names} - {"sqlite_sequence"}
        assert {"runs", "samples", "timings"} <= names
        for name in names:
            columns = old.execute(f"PRAGMA table_info({name})").fetchall()
            assert folder.sql(f"PRAGMA table_info({name})")[: len(columns)] == columns
            query = f"SELECT {', '.join(column[1] for column in columns)} FROM {name}"
            assert folder.sql(query) == old.execute(query).fetchall()
        query = "SELECT * FROM timings"
        assert folder.sql(query) == old.execute(query).fetchall()


def sides(project):
    return project.sql(
        "SELECT kind, group_concat(runs.id || '/' || side, ' ') FROM sessions "
        "LEFT JOIN runs ON session_id = sessions.id GROUP BY sessions.id"
    )


def test_every_measured_run_is_a_side_of_a_session(repo):
    repo.bb("run", "x", "-n", 2, "--", "true")
    repo.bb("versus", "-n", 2, "true", "true 1", "true 2")
    repo.write("edit", "")
    repo.git("add", "edit")
    repo.bb("check", "x", "-n", 2, "--against", "HEAD", status=None)
    repo.bb("run", "absent", "--", "./no-such-program", status=None)
    repo.bb("import", FIXTURES / "formats/gbench/aggregates-only.json", "-b", "library")
    assert sides(repo) == [("run", "1/0"), ("versus", "2/0 3/1 4/2"), ("check", "5/0 6/1")]
    assert repo.sql("SELECT role FROM runs WHERE session_id IS NULL") == [("imported",)]


def add_side(project, uid, control):
    project.sql(
        "INSERT INTO runs (uid, benchmark, role, status, control_id) "
        "VALUES (?, 'tools', 'versus', 'complete', ?)",
        *(uid, control),
    )


def test_runs_that_a_script_adds_with_the_released_columns_get_a_session(folder):
    place_notebook(folder)
    migrate(folder)
    for uid, control in ("a", None), ("b", 8), ("c", 8):
        add_side(folder, uid, control)
    assert sides(folder)[-1] == ("versus", "8/0 9/1 10/2")


def test_a_control_deleted_by_hand_does_not_stop_the_migration(folder):
    place_notebook(folder)
    folder.sql("DELETE FROM runs WHERE id = 4")
    migrate(folder)
    assert folder.json("show", "r5")["status"] == "complete"


def test_any_order_of_migrating_and_merging_gives_the_same_records(folder):
    old, migrated = neighbour(folder, "old"), neighbour(folder, "migrated")
    for project in old, migrated:
        place_notebook(project)
    migrated.bb("run", "new", "-n", 1, "--", "true")
    migrated.bb("export", "-o", "../2.jsonl")
    files = [V1 / "export.jsonl", V1 / "notebook.db", "../2.jsonl"]
    for number, order in enumerate(itertools.permutations(files)):
        pool = neighbour(folder, f"pool{number}")
        pool.bb("import", *order)
        assert records(pool) == records(migrated)
    for _ in range(2):
        old.bb("import", "../2.jsonl", V1 / "export.jsonl")
        assert records(old) == records(migrated)
    assert_sound(old)


def test_unrelated_exports_of_both_versions_merge_in_either_order(folder):
    files = [V1 / "export.jsonl", V2 / "export.jsonl"]
    folder.bb("import", *files)
    other = neighbour(folder, "other")
    other.bb("import", *reversed(files), *files)
    assert records(other) == records(folder)
    assert other.sql("SELECT count(*) FROM runs") == [
        (sum(path.read_text().count('"type":"run"') for path in files),)
    ]
    assert_sound(other)


def test_an_old_export_with_only_some_sides_of_a_session_merges_in_either_order(folder):
    first = {"type": "run", "uid": "a", "benchmark": "x", "role": "versus", "status": "complete"}
    runs = {"a": first, **{uid: {**first, "uid": uid, "control": "a"} for uid in "bc"}}
    for uids in "ac", "abc":
        header, end = {"type": "benchbook-export", "version": 1}, {"type": "end"}
        lines = [header, *map(runs.get, uids), {**end, "records": len(uids)}]
        folder.write(f"../{uids}.jsonl", "\n".join(map(json.dumps, lines)))
    for order in ("ac", "abc"), ("abc", "ac"):
        pool = neighbour(folder, "-".join(order))
        pool.bb("import", *(f"../{name}.jsonl" for name in order))
        assert pool.sql("SELECT uid, side FROM runs ORDER BY 1") == [("a", 0), ("b", 1), ("c", 2)]
        assert pool.sql("SELECT uid, kind FROM sessions") == [("a", "versus")]


@pytest.mark.parametrize("migrated", [False, True])
def test_one_benchmark_exports_with_the_sessions_of_its_runs(folder, migrated):
    place_notebook(folder)
    folder.sql("UPDATE experiments SET before_id = 5 WHERE id = 2")
    if migrated:
        migrate(folder)
    lines = exported(folder, "-b", "words")
    assert [line["kind"] for line in lines if line["type"] == "session"] == ["run", "run", "versus"]
    assert [line["side"] for line in lines if line["type"] == "run"] == [0, 0, 1, 0, 1]


def test_samples_that_release_1_left_beside_a_killed_run_are_taken_in(folder):
    place_notebook(folder)
    folder.sql("UPDATE runs SET status = 'running', finished_at = NULL WHERE id = 1")
    ((uid,),) = folder.sql("SELECT uid FROM runs WHERE id = 1")
    metrics = [5e6, 4e6, *[math.nan] * 8]
    left = folder.notebook.with_name("notebook.db-r1.jots")
    left.write_bytes(struct.pack("=16sQ10dihBB", uid.encode(), 1, *metrics, 4, 0, 0, 0))
    shown = folder.json("show", "r1")
    assert (shown["status"], [case["n"] for case in shown["cases"]]) == ("interrupted", [3, 4])
    query = "SELECT case_index, wall_ns, user_ns, exit FROM samples WHERE run_id = 1 AND round = 4"
    assert folder.sql(query) == [(1, 5e6, 4e6, 0)]
    assert not left.exists() and version(folder) == 1
