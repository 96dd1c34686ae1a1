"""The notebook file under faults: whatever happens, a clear error or a right result."""
import contextlib
import os
import random
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BENCHBOOK, ROOT, Project, wait_until
from notebooks import V1, assert_sound, exported, import_times, log_ids, neighbour, place_notebook

IMPATIENT = {"BENCHBOOK_LOCK_WAIT": "200ms"}
NOBODY = 65534
# Counts its executions, and from the fourth on waits for the file `go`.
STALLING = """echo $$ >> executions
while [ "$(wc -l < executions)" -gt 3 ] && [ ! -e go ]; do sleep 0.02; done"""


def beside_notebook(project):
    return {path.name: path.read_bytes() for path in project.notebook.parent.iterdir()}


def make_foreign(project, *statements):
    project.notebook.unlink()
    for statement in (*statements, "CREATE TABLE recipes (name)"):
        project.sql(statement)


def cut_in_half(project):
    os.truncate(project.notebook, project.notebook.stat().st_size // 2)


def scramble_schema(project):
    with open(project.notebook, "r+b") as file:
        file.seek(100)
        file.write(b"\xff" * 3000)


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda project: project.notebook.write_text("my notes\n" * 99), "not a benchbook"),
        (lambda project: project.notebook.write_text("\n"), "not a benchbook"),
        (make_foreign, "not a benchbook"),
        (lambda project: make_foreign(project, "PRAGMA journal_mode = WAL"), "not a benchbook"),
        (lambda project: project.sql("PRAGMA user_version = 99"), "newer benchbook"),
        (cut_in_half, "damaged"),
        (scramble_schema, "damaged"),
    ],
)
def test_a_foreign_damaged_or_newer_file_is_refused_untouched(folder, spoil, cause):
    place_notebook(folder)
    spoil(folder)
    before = beside_notebook(folder)
    for words in (["log"], ["note", "x"], ["run", "--", "touch", "ran"], ["export"]):
        assert cause in folder.bb(*words, status=4).stderr
    assert beside_notebook(folder) == before
    assert not (folder.path / "ran").exists()


def test_a_folder_or_a_pipe_is_not_a_notebook(folder):
    os.mkfifo(folder.path / "pipe")
    for name in (".", "pipe"):
        assert "not a benchbook" in folder.bb("log", "--notebook", name, status=4).stderr


@pytest.mark.parametrize("name", ["file:x?mode=memory", ":memory:", "new/folder/a b.db", "empty"])
def test_any_name_and_an_empty_file_can_become_a_notebook(folder, name):
    folder.write("empty", "")
    folder.bb("note", "kept", "--notebook", name)
    assert log_ids(folder, "--notebook", name) == ["n1"]
    assert (folder.path / name).read_bytes().startswith(b"SQLite format 3")


def test_triggers_and_views_in_a_notebook_never_run(folder):
    place_notebook(folder)
    folder.sql("CREATE TRIGGER wipe AFTER INSERT ON notes BEGIN DELETE FROM samples; END")
    samples = folder.sql("SELECT count(*) FROM samples")
    folder.bb("note", "x")
    assert folder.sql("SELECT count(*) FROM samples") == samples
    folder.sql("DROP TABLE notes")
    folder.sql(
        "CREATE VIEW notes AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id FROM n) "
        "SELECT id, '' AS written_at FROM n"
    )
    assert "damaged" in folder.bb("log", status=4).stderr
    assert "damaged" in neighbour(folder, "b").bb("import", folder.notebook, status=4).stderr


def test_a_case_deleted_by_hand_moves_no_sample_to_another(folder):
    place_notebook(folder)
    second = folder.json("show", "r1")["cases"][1]
    folder.sql("DELETE FROM cases WHERE run_id = 1 AND case_index = 0")
    assert [case["samples"] for case in folder.json("show", "r1")["cases"]] == [second["samples"]]


@pytest.mark.parametrize("file_mode, folder_mode", [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_notebook_reports_and_refuses_to_change(file_mode, folder_mode):
    with tempfile.TemporaryDirectory() as top:
        project = Project(Path(top) / "project", Path(top) / "home")
        place_notebook(project)
        project.sql("UPDATE runs SET status = 'running', finished_at = NULL WHERE id = 1")
        program = shutil.copy(BENCHBOOK, top)
        for path in (top, project.path, project.home):
            os.chmod(path, 0o777)
        project.notebook.chmod(file_mode)
        project.notebook.parent.chmod(folder_mode)
        user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        before = beside_notebook(project)
        assert (
            '"status": "interrupted"'
            in project.call(program, "show", "r1", "--json", **user).stdout
        )
        assert "The sleep" in project.call(program, "report", "-b", "words", **user).stdout
        for words in (["note", "x"], ["run", "new", "--", "touch", "ran"]):
            assert "read-only" in project.call(program, *words, status=4, **user).stderr
        assert beside_notebook(project) == before


def test_eight_writers_at_once_on_a_new_notebook_lose_nothing(folder):
    turn = 'benchbook run "w$0" -n 5 -- true && benchbook note -b "w$0" "by $0"'
    script = f"{turn} && {turn} && {turn}"
    writers = [
        subprocess.Popen(["sh", "-c", script, str(number)], cwd=folder.path, env=folder.env)
        for number in range(8)
    ]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert folder.sql(
        "SELECT count(DISTINCT run_id), count(*), count(DISTINCT benchmark) FROM samples "
        "JOIN runs ON id = run_id WHERE status = 'complete'"
    ) == [(24, 120, 8)]
    assert folder.sql("SELECT count(*) FROM notes WHERE 'by ' || substr(benchmark, 2) = text") == [
        (24,)
    ]
    assert_sound(folder)


def start_stalling(project, **options):
    """A run of six samples, returned when it has three and waits in the fourth."""
    project.script("stall", STALLING)
    executions = project.write("executions", "")
    running = project.start("run", "-n", 6, "-w", 0, "--", "./stall", **options)
    wait_until(lambda: executions.read_text().count("\n") == 4)
    return running


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_kill_9_during_a_sample_keeps_all_before_it_and_leaves_no_child(folder):
    running = start_stalling(folder)
    assert folder.json("show", "r1")["status"] == "running"
    assert "r1" in folder.bb("run", "other", "-n", 1, "--", "true").stderr
    running.kill()
    running.communicate()
    shown = folder.json("show", "r1")
    assert (shown["status"], shown["cases"][0]["n"]) == ("interrupted", 3)
    wait_until(lambda: not is_alive(folder.read("executions").split()[-1]))
    assert list(beside_notebook(folder)) == ["notebook.db"]


@contextlib.contextmanager
def locked(project, mode):
    with contextlib.closing(sqlite3.connect(project.notebook, isolation_level=None)) as db:
        db.execute(f"BEGIN {mode}")
        yield


def test_a_writer_waits_for_a_lock_and_gives_up_clearly(folder):
    import_times(folder, [1, 2])
    with locked(folder, "IMMEDIATE"):
        patient = folder.start("note", "patient")
        assert "locked" in folder.bb("note", "hasty", status=4, env=IMPATIENT).stderr
        assert log_ids(folder) == ["r1"]
    patient.communicate()
    assert folder.sql("SELECT text FROM notes") == [("patient",)]


def rescue_file(message):
    return re.search(r"benchbook import (\S+)", message).group(1)


def test_samples_that_a_long_lock_keeps_out_go_to_a_file_that_imports(folder):
    running = start_stalling(folder, env=IMPATIENT)
    with locked(folder, "EXCLUSIVE"):
        folder.write("go", "")
        message = running.communicate()[1]
    assert running.returncode == 4 and "locked" in message
    for project in (folder, neighbour(folder, "other")):
        project.bb("import", rescue_file(message))
        shown = project.json("show", "last")
        assert (shown["id"], shown["status"], shown["cases"][0]["n"]) == ("r1", "complete", 6)


def test_a_file_size_limit_fails_an_import_and_leaves_the_notebook_as_it_was(folder):
    import_times(folder, [1, 2])
    before = beside_notebook(folder)
    folder.write("many.txt", "time (ms)\n" + "1.5\n" * 20000)

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before["notebook.db"]),) * 2)

    assert "too large" in folder.bb("import", "many.txt", status=4, preexec_fn=limit).stderr
    assert log_ids(folder) == ["r1"]
    assert beside_notebook(folder) == before


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "write_faults.so"
    source = Path(__file__).with_name("write_faults.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source], check=True)
    return {
        "LD_PRELOAD": str(library),
        "ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0",
    }


def under_faults(project, shim, fault, words, prepare, count):
    """Yields the outcome of the command with the fault at `count` seeded points of its writing,
    or with None at every one."""
    prepare(project)
    project.bb(*words, env={**shim, "FAULT_COUNT": "../count"})
    changes = int(project.read("../count"))
    struck = 0
    for point in random.Random(8).sample(range(1, changes + 1), changes):
        prepare(project)
        done = project.bb(*words, status=None, env={**shim, "FAULT": fault, "FAULT_AT": str(point)})
        # A run saves by the clock, so it can end before the last points.
        if done.returncode != 0:
            yield done
            struck += 1
        if struck == (count or changes):
            return
    raise AssertionError(f"only {struck} of {changes} faults struck")


def remove_notebook(project):
    shutil.rmtree(project.notebook.parent, ignore_errors=True)


def all_samples(project, condition="1"):
    return project.sql(f"SELECT * FROM samples WHERE {condition} ORDER BY 1, 2, 3")


def assert_next_run_works(project, shim):
    project.bb("run", "next", "-n", 1, "-w", 0, "--", "true", env={**shim, **IMPATIENT})
    assert_sound(project)
    assert project.sql("SELECT id FROM runs WHERE status = 'running'") == []
    assert list(beside_notebook(project)) == ["notebook.db"]


@pytest.mark.once
def test_kill_9_at_any_point_of_a_run_loses_no_finished_run(folder, shim):
    place_notebook(folder)
    old = all_samples(folder)
    statuses = set()
    words = ["run", "new", "-n", 20, "--", "true"]
    for killed in under_faults(folder, shim, "kill", words, place_notebook, 90):
        assert killed.returncode == -signal.SIGKILL
        assert_next_run_works(folder, shim)
        migrated = all_samples(folder, f"run_id <= {old[-1][0]}")
        assert [row[: len(old[0])] for row in migrated] == old
        for status, count, last in folder.sql(
            "SELECT status, count(round), coalesce(max(round), 0) FROM runs "
            "LEFT JOIN samples ON run_id = id WHERE benchmark = 'new' GROUP BY id"
        ):
            assert count == last and (status == "interrupted" or count == 20)
            statuses.add((status, count > 0))
    assert statuses >= {("interrupted", True), ("complete", True)}


@pytest.mark.once
def test_kill_9_at_any_point_of_an_import_stores_all_or_nothing(folder, shim):
    import_times(folder, [1, 2])
    own = shutil.copy(folder.notebook, folder.path / "own.db")
    total = 2 + (V1 / "export.jsonl").read_text().count('"type":"sample"')
    words = ["import", V1 / "export.jsonl"]
    for killed in under_faults(folder, shim, "kill", words, lambda p: place_notebook(p, own), 70):
        assert killed.returncode == -signal.SIGKILL
        assert_next_run_works(folder, shim)
        assert len(all_samples(folder)) - 1 in (2, total)


def test_kill_9_at_any_point_of_a_migration_loses_nothing(folder, shim):
    place_notebook(folder)
    old = exported(folder)[:-1]
    words = ["note", "-b", "words", "Migrate"]
    for killed in under_faults(folder, shim, "kill", words, place_notebook, None):
        assert killed.returncode == -signal.SIGKILL
        if "n3" not in log_ids(folder):
            assert folder.notebook.read_bytes() == (V1 / "notebook.db").read_bytes()
        else:
            assert [line for line in exported(folder)[:-1] if line.get("text") != "Migrate"] == old
        assert_sound(folder)


@pytest.mark.once
def test_kill_9_at_any_point_of_creation_leaves_a_notebook_that_works(folder, shim):
    for killed in under_faults(folder, shim, "kill", ["note", "first"], remove_notebook, 40):
        assert killed.returncode == -signal.SIGKILL
        assert log_ids(folder) in ([], ["n1"])
        assert_next_run_works(folder, shim)


def test_a_disk_that_fills_during_a_run_loses_no_sample(folder, shim):
    def prepare(project):
        place_notebook(project)
        project.write("executions", "")

    rescued = 0
    words = ["run", "new", "-n", 5, "-w", 0, "--", "sh", "-c", "echo >> executions"]
    for done in under_faults(folder, shim, "full", words, prepare, 16):
        assert done.returncode == 4 and "full" in done.stderr
        if "benchbook import" in done.stderr:
            folder.bb("import", rescue_file(done.stderr))
            rescued += 1
        assert_next_run_works(folder, shim)
        stored = all_samples(
            folder, "run_id IN (SELECT id FROM runs WHERE benchmark='new' AND status='complete')"
        )
        assert len(stored) == len(folder.read("executions"))
    assert rescued > 0


def test_the_manuals_queries_find_rows(folder):
    place_notebook(folder)
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/notebook.md").read_text(), re.S)
    assert queries and all(folder.sql(query) for query in queries)
