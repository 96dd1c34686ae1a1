"""Looking at the processes that a measured command started, and at a terminal."""
import contextlib
import os
import pty
import select
import subprocess
import sys
from pathlib import Path

from harness import BENCHBOOK, PATIENCE, wait_until

# Makes standard input the controlling terminal of a new session, then becomes the command.
TAKE_TERMINAL = (
    "import fcntl, os, sys, termios; os.setsid(); fcntl.ioctl(0, termios.TIOCSCTTY, 0); "
    "os.execv(sys.argv[1], sys.argv[1:])"
)


def state(pid):
    """The kernel's letter for a process, or None when it is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return None


def is_alive(pid):
    return state(pid) not in (None, "Z")


def written_pid(project, name="pid"):
    path = project.path / name
    wait_until(lambda: path.exists() and path.read_text().endswith("\n"))
    return int(path.read_text().split()[-1])


def counting(body):
    """Shell text in which $n is the number of this execution, from 1."""
    return f"echo >> count; n=$(wc -l < count)\n{body}"


class OnTerminal:
    """benchbook with a terminal of its own."""

    def __init__(self, project, *words):
        self.master, slave = pty.openpty()
        self.screen = b""
        self.process = subprocess.Popen(
            [sys.executable, "-c", TAKE_TERMINAL, BENCHBOOK, *words],
            cwd=project.path,
            env={**project.env, "TERM": "xterm", "COLUMNS": "100"},
            stdin=slave,
            stdout=slave,
            stderr=slave,
        )
        os.close(slave)

    def _read(self):
        assert select.select([self.master], [], [], PATIENCE)[0], self.screen
        self.screen += os.read(self.master, 65536)

    def expect(self, text):
        while text.encode() not in self.screen:
            self._read()

    def type(self, text):
        os.write(self.master, text.encode())

    def finish(self):
        with contextlib.suppress(OSError):
            while True:
                self._read()
        os.close(self.master)
        return self.process.wait(PATIENCE)
