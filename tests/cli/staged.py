"""Runs with chosen samples, written straight into a notebook, so that their figures are known."""
import contextlib
import sqlite3
import uuid

STEADY = [1000, 1002, 998, 1001, 999, 1003, 997, 1004, 996, 1005]


def scaled(factor, times=STEADY):
    return [time * factor for time in times]


class Stage:
    """A notebook whose open experiment, e1, has r1 as its "before"."""

    def __init__(self, project, *prediction, before=None):
        self.project = project
        project.bb("hypothesis", "A table is quicker", *prediction)
        project.sql("INSERT INTO benchmarks (name, use_order) VALUES ('words', 1)")
        self.run(before or scaled(2), tree="old")
        project.sql("UPDATE experiments SET benchmark = 'words', before_id = 1")

    def run(self, cases, tree="new", minute=0, **columns):
        """`cases` is a list of times, or a dict of such lists by name. Returns the run's number."""
        columns = {
            "uid": uuid.uuid4().hex,
            "benchmark": "words",
            "role": "measured",
            "status": "complete",
            "definition": "command=./words",
            "started_at": f"2024-05-01T10:{minute:02}:00.000Z",
            **dict.fromkeys(["git_commit", "snapshot", "tree"], tree.encode().hex().ljust(40, "0")),
            **columns,
        }
        named = cases if isinstance(cases, dict) else {"default": cases}
        with contextlib.closing(sqlite3.connect(self.project.notebook)) as db, db:
            marks = ", ".join("?" * len(columns))
            insert = f"INSERT INTO runs ({', '.join(columns)}) VALUES ({marks})"
            run = db.execute(insert, list(columns.values())).lastrowid
            for index, (name, times) in enumerate(named.items()):
                db.execute(
                    "INSERT INTO cases (run_id, case_index, name) VALUES (?, ?, ?)",
                    (run, index, name),
                )
                db.executemany(
                    "INSERT INTO samples (run_id, case_index, round, wall_ns, exit)"
                    " VALUES (?, ?, ?, ?, 0)",
                    ((run, index, number, time) for number, time in enumerate(times, 1)),
                )
        return run

    def pair(self, before, after, alpha=0.05, **columns):
        """A run of e1 with its control. Returns the run's number."""
        control = self.run(before, tree="old", role="control", repeats_id=1)
        return self.run(after, control_id=control, alpha=alpha, **{"experiment_id": 1, **columns})
