"""A project folder in which a test acts as a user would."""
import contextlib
import json
import os
import sqlite3
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
BENCHBOOK = str(Path(os.environ.get("BENCHBOOK", ROOT / "build" / "benchbook")).resolve())
PATIENCE = 400  # seconds; only a hang should ever reach it


class Project:
    def __init__(self, path, home):
        self.path, self.home = Path(path), Path(home)
        self.path.mkdir(parents=True, exist_ok=True)
        self.home.mkdir(parents=True, exist_ok=True)
        self.program = BENCHBOOK
        self.env = {
            "PATH": f"{Path(BENCHBOOK).parent}:/usr/local/bin:/usr/bin:/bin",
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_AUTHOR_NAME": "Test",
            "GIT_AUTHOR_EMAIL": "test@example.org",
            "GIT_COMMITTER_NAME": "Test",
            "GIT_COMMITTER_EMAIL": "test@example.org",
            # A status that no expected failure has.
            "ASAN_OPTIONS": "exitcode=99",
            "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
        }

    def _popen_options(self, cwd=".", env=None, **options):
        text = {"encoding": "utf-8", "errors": "surrogateescape"}
        return {"cwd": self.path / cwd, "env": {**self.env, **(env or {})}, **text, **options}

    def call(self, *argv, status=0, input="", **options):
        """Runs any program to its end, and checks its exit status unless that is None."""
        done = subprocess.run(
            [str(word) for word in argv],
            input=input,
            capture_output=True,
            timeout=PATIENCE,
            **self._popen_options(**options),
        )
        assert status in (None, done.returncode), f"{done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def bb(self, *words, **options):
        return self.call(self.program, *words, **options)

    def json(self, command, *words, **options):
        return json.loads(self.bb(command, "--json", *words, **options).stdout)

    def start(self, *words, **options):
        """Starts benchbook and returns at once."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        argv = [self.program, *map(str, words)]
        return subprocess.Popen(argv, **self._popen_options(**{**pipes, **options}))

    def git(self, *words, **options):
        return self.call("git", *words, **options).stdout.strip()

    def commit(self, subject):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject)
        return self.git("rev-parse", "HEAD")

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def read(self, name):
        return (self.path / name).read_text()

    @property
    def notebook(self):
        in_git = (self.path / ".git").is_dir()
        return self.path / (".git/benchbook" if in_git else ".benchbook") / "notebook.db"

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.notebook, timeout=PATIENCE)) as db, db:
            return db.execute(statement, values).fetchall()


def codes(report):
    """The warning codes of a JSON report."""
    return [warning["code"] for warning in report["warnings"]]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
