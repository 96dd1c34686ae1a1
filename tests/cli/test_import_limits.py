"""Input past each limit is refused, and large input is read, under a cap on memory and CPU time."""
import gzip
import resource
from pathlib import Path

import pytest

from harness import BENCHBOOK

pytestmark = pytest.mark.once

MIB = 1 << 20
# A sanitizer reserves terabytes of address space and is several times slower.
SANITIZED = b"__asan_init" in Path(BENCHBOOK).read_bytes()


def capped(mebibytes):
    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (170 if SANITIZED else 60,) * 2)
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB,) * 2)

    return {"preexec_fn": apply}


def repeated(head, piece, count):
    """`head`, then `piece` at least `count` times, as gzip members that take no time to make."""
    each = max(1, MIB // len(piece))
    return gzip.compress(head) + gzip.compress(piece * each) * (count // each + 1)


PAST_A_LIMIT = {
    "1.0 GiB after gunzip": (64, lambda: repeated(b"[\n", b" " * 9999 + b"\n", 110_000)),
    "128 MiB for a line": (320, lambda: repeated(b"[", b" ", 129 * MIB)),
    "50,000,000 lines": (192, lambda: repeated(b"[", b"\n", 50_000_000)),
    "100 levels": (64, lambda: "[" * 1_000_000),
    "30,000,000 JSON values": (256, lambda: repeated(b"[", b"0," * 99 + b"\n", 310_000)),
    "of 5,000,000 samples": (768, lambda: repeated(b"ns\n", b"1\n", 5_000_000)),
    "5,000,000 values of counters": (
        768,
        lambda: repeated(
            b"goarch: amd64\n", b"BenchmarkA 1 1 ns/op" + b" 1 x" * 100 + b"\n", 50_001
        ),
    ),
    "100,000 cases": (192, lambda: "case,ns\n" + "".join(f"c{i},1\n" for i in range(100_001))),
    "64.0 KiB": (64, lambda: "case,ns\n" + "a" * 70_000 + ",1\n"),
    "1000 columns": (64, lambda: "a," * 1001 + "ns\n" + "1," * 1001 + "1\n"),
    "row is longer": (64, lambda: 'case,ns\na,1\n"' + "b\n" * MIB),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(folder, limit):
    mebibytes, make = PAST_A_LIMIT[limit]
    folder.write("huge", make())
    message = folder.bb("import", "huge", status=4, **capped(mebibytes)).stderr
    assert "limit" in message and limit in message
    assert not folder.notebook.parent.exists()


def call_pairs(count):
    """Folded stacks in which each of `count` functions calls every one."""
    return "".join(";".join(f"{a};{b}" for b in range(count)) + " 1\n" for a in range(count))


@pytest.mark.parametrize(
    "limit, make",
    [
        ("1,000,000 functions", lambda: "".join(f"main;f{i} 1\n" for i in range(1_000_000))),
        ("4,000,000", lambda: call_pairs(2001)),
    ],
)
def test_a_profile_past_a_limit_is_refused(folder, limit, make):
    folder.write("huge", make())
    message = folder.bb("profile", "--from", "huge", status=4, **capped(768)).stderr
    assert f"at most {limit}" in message


def test_an_export_past_its_limit_is_refused(folder):
    folder.write("huge", repeated(b'{"type":"benchbook-export","version":1}\n', b"\n", 50_000_000))
    assert "50,000,000 lines" in folder.bb("import", "huge", status=4, **capped(64)).stderr


def test_a_project_file_past_its_limit_is_refused(repo):
    repo.write("benchbook.json", '{"benchmarks": {}' + " " * 4 * MIB + "}")
    assert "limit of 4.0 MiB" in repo.bb("run", status=4, **capped(64)).stderr


def test_regions_past_their_limit_fail_the_run(folder):
    flood = 'yes "a 1ms" | head -c 70000000 >> "$BENCHBOOK_REGIONS"'
    message = folder.bb("run", "--shell", "--", flood, status=3, **capped(64)).stderr
    assert "limit of 64.0 MiB" in message


def test_a_file_that_is_too_large_is_refused_by_its_size(folder):
    with folder.write("huge", "1 ms\n" * MIB).open("r+") as file:
        file.truncate(2 << 30)
    assert "limit of 1.0 GiB" in folder.bb("import", "huge", status=4, **capped(64)).stderr


@pytest.mark.parametrize(
    "head, row, tail, mebibytes",
    [
        ("case,ns\n", "a,%d\n", "a,0\n", 256),
        ('{"results": [{"command": "a", "times": [', "%de-9,", "0]}]}", 256 + 95),
    ],
    ids=["table", "json"],
)
def test_a_million_samples_fit_in_bounded_memory(folder, head, row, tail, mebibytes):
    count = 1_000_000
    folder.write("many", head + "".join(row % i for i in range(1, count)) + tail)
    folder.bb("import", "many", **capped(mebibytes))
    totals = folder.sql("SELECT count(*), sum(wall_ns) FROM samples")
    assert totals == [(count, count * (count - 1) // 2)]
