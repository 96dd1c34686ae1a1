"""Large notebooks and long runs. They are real runs, multiplied with SQL."""
import contextlib
import json
import random
import shutil
import sqlite3

from bench import BENCHBOOK, MIB, ROOT, alternate, duration


NOISE = "(1 + abs(random() % 1000) / 10000.0)"
UID = "lower(hex(randomblob(16)))"


def multiply(db, table, where, times, **changes):
    """Adds copies of some rows; in `changes`, `copy` counts them from 1."""
    columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
    values = ", ".join(changes.get(column, column) for column in columns)
    db.execute(
        f"WITH RECURSIVE copies(copy) AS (SELECT 1 UNION ALL SELECT copy + 1 FROM copies "
        f"WHERE copy < {times}) INSERT INTO {table} SELECT {values} FROM copies, {table} "
        f"WHERE {where}"
    )


def first_experiment(bench):
    """r1, then e1 with its control r2 and its run r3, of 100 rounds."""
    bench.script("p", "true")
    bench.commit("Add p")
    bench.bb("run", "-n", 100, "--", "./p")
    bench.bb("hypothesis", "The short form is faster", "--expect", "1.1x")
    bench.script("p", ":")
    bench.bb("run", "-n", 100)
    bench.bb("conclude", "--keep")


def with_experiments(bench, count):
    """A copy of the notebook with that many experiments, each a step on from the last."""
    path = bench.home / f"{count}.db"
    shutil.copy(bench.notebook, path)

    def later(column):
        return f"strftime('%Y-%m-%dT%H:%M:%fZ', {column}, copy || ' minutes')"

    with contextlib.closing(sqlite3.connect(path)) as db, db:
        last_tree = db.execute("SELECT tree FROM runs WHERE id = 3").fetchone()[0]
        step = "(copy + id - 3)"
        multiply(db, "sessions", "id = 2", count - 1, id="id + copy", uid=UID)
        multiply(
            db,
            "runs",
            "id > 1",
            count - 1,
            id="id + 2 * copy",
            uid=UID,
            experiment_id="experiment_id + copy",
            session_id="session_id + copy",
            control_id="control_id + 2 * copy",
            repeats_id="repeats_id + 2 * copy",
            tree=f"iif({step} = 0, '{last_tree}', printf('%040d', {step}))",
            **{
                column: later(column)
                for column in ("recorded_at", "placed_at", "started_at", "finished_at")
            },
        )
        multiply(
            db,
            "experiments",
            "id = 1",
            count - 1,
            id="id + copy",
            uid=UID,
            before_id="before_id + 2 * copy",
            opened_at=later("opened_at"),
            closed_at=later("closed_at"),
        )
        moved = {"run_id": "run_id + 2 * copy"}
        multiply(db, "cases", "run_id > 1", count - 1, **moved)
        multiply(
            db, "samples", "run_id > 1", count - 1, wall_ns=f"round(wall_ns * {NOISE})", **moved
        )
    return path


def measure_large_notebook(bench):
    first_experiment(bench)
    for number in range(30):
        bench.git("commit", "-q", "--allow-empty", "-m", f"Commit {number}")
    small, large = with_experiments(bench, 5), with_experiments(bench, 5000)
    for command in ("log", "show", "compare"):
        times = alternate(
            41,
            small=lambda: bench.seconds(BENCHBOOK, command, "--notebook", small),
            large=lambda: bench.seconds(BENCHBOOK, command, "--notebook", large),
            git=lambda: bench.seconds("git", "log", "-20"),
        )
        work = f"`{command}` with 10,000 runs and a million samples"
        bench.ratio(work, times["large"], times["small"], "its cost with 10 runs", 1.5)
        bench.ratio(work, times["large"], times["git"], "`git log -20`", 5)


def in_version_1(bench, source):
    """The same records in a notebook that release 1 could have written."""
    path = bench.home / "version-1.db"
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.executescript((ROOT / "schema/001_notebook.sql").read_text())
        db.executescript("PRAGMA application_id = 0x424E4348; PRAGMA user_version = 1")
        db.execute("ATTACH ? AS source", [str(source)])
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for (table,) in db.execute(tables).fetchall():
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM source.{table}")
    return path


def measure_migration(bench):
    first_experiment(bench)
    current = with_experiments(bench, 5000)
    older, copy = in_version_1(bench, current), bench.home / "copy.db"
    for command, rounds in ("log", 41), ("report", 3):
        times = alternate(
            rounds,
            older=lambda: bench.seconds(BENCHBOOK, command, "--notebook", older),
            current=lambda: bench.seconds(BENCHBOOK, command, "--notebook", current),
        )
        work = f"`{command}` with a million samples in a version 1 notebook"
        bench.ratio(work, times["older"], times["current"], "its cost after migration", 1.5)

    def migrate(how):
        shutil.copy(older, copy)
        return how(BENCHBOOK, "note", "Migrate", "--notebook", copy)

    work = "Migration of 10,000 runs and a million samples"
    seconds = max(migrate(bench.seconds) for _ in range(3))
    bench.row(work, duration(seconds), "at most 30 s", seconds <= 30)
    bench.memory(work, migrate(bench.peak_mib), 256)


def measure_report(bench):
    first_experiment(bench)
    notebook = with_experiments(bench, 1000)
    report = [BENCHBOOK, "report", "--notebook", notebook]
    times = alternate(
        7,
        ours=lambda: bench.seconds(*report),
        peer=lambda: bench.seconds("sqlite3", notebook, "SELECT * FROM samples"),
    )
    work = "`report` for 1,000 experiments and 200,000 samples"
    bench.ratio(work, times["ours"], times["peer"], "`sqlite3` printing them", 3)
    bench.memory(work, bench.peak_mib(*report), 64)


def with_rounds(bench, rounds):
    """A copy of the notebook in which r2 and r3 have that many rounds."""
    path = bench.home / f"rounds-{rounds}.db"
    shutil.copy(bench.notebook, path)
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        changes = {"round": "round + 100 * copy", "wall_ns": f"round(wall_ns * {NOISE})"}
        multiply(db, "samples", "run_id > 1", rounds // 100 - 1, **changes)
    return path


def commands_on_samples(bench, count):
    noise = random.Random(count)
    times = [round(noise.uniform(0.010, 0.012), 9) for _ in range(count)]
    table = bench.write(f"{count}.csv", "seconds\n" + "".join(f"{time}\n" for time in times))
    result = bench.write(
        f"{count}.json", json.dumps({"results": [{"command": "p", "times": times}]})
    )
    notebook, export = with_rounds(bench, count // 2), bench.home / f"{count}.jsonl"
    bench.bb("export", "--notebook", notebook, "-o", export)
    fresh = ["--notebook", bench.home / "fresh.db"]
    return {
        "Import of CSV": ["import", table, *fresh],
        "Import of JSON": ["import", result, *fresh],
        "Import of an export": ["import", export, *fresh],
        "Export": ["export", "--notebook", notebook],
        "Paired comparison": ["compare", "--notebook", with_rounds(bench, count)],
    }


def measure_many_samples(bench):
    def afresh(how, words):
        (bench.home / "fresh.db").unlink(missing_ok=True)
        return how(BENCHBOOK, *words)

    first_experiment(bench)
    few, many = commands_on_samples(bench, 100000), commands_on_samples(bench, 1000000)
    for name in few:
        times = alternate(
            3,
            few=lambda: afresh(bench.seconds, few[name]),
            many=lambda: afresh(bench.seconds, many[name]),
        )
        work = f"{name}, a million samples"
        bench.ratio(work, times["many"], times["few"], "its time for 100,000", 13)
        allowed = 256 + (100 * 1000000 / MIB if "JSON" in name else 0)
        bench.memory(work, afresh(bench.peak_mib, many[name]), allowed)
