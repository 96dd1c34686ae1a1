"""`profile eN`, `--against` and `--lines`, by instruments that count."""
import csv
import io
import re

import pytest

from harness import FIXTURES, codes

SOURCE = (FIXTURES / "known.c").read_text()
FEWER_ROUNDS = "/* This moves every line. */\n" + SOURCE.replace("ROUNDS 7", "ROUNDS 4")
STORE = "cells[i] = 1;"
CALLGRIND = ["--with", "callgrind"]


@pytest.fixture
def measured(repo):
    repo.write("known.c", SOURCE)
    repo.write(".gitignore", "known\n*.gcno\n*.gcda\n")
    repo.commit("Add the program")
    repo.bb("run", "known", "-n1", "-w0", "--build", "cc -g known.c -o known", "--", "./known")
    return repo


def row_of(text, ending):
    (row,) = [row for row in text.splitlines() if row.endswith(ending)]
    return row.split()


def test_an_experiment_is_profiled_as_it_was_and_both_sides_are_stored(measured):
    measured.bb("hypothesis", "Fewer rounds")
    measured.write("known.c", FEWER_ROUNDS)
    measured.bb("run", "-n1")
    measured.write("known.c", "this no longer compiles")
    report = measured.json("profile", "e1", *CALLGRIND)
    (fill,) = [row for row in report["functions"] if row["name"] == "fill"]
    assert (fill["before_calls"], fill["calls"], fill["verdict"]) == (7, 4, "less")
    assert fill["before"] * 4 == fill["after"] * 7
    assert report["change"] == report["total"] - report["before"]["total"]
    assert report["change"] == sum(row["change"] for row in report["functions"])
    assert measured.json("profile", "e1", "--show")["functions"] == report["functions"]
    table = measured.bb("profile", "e1", "--show", "--format", "csv").stdout
    assert {row["name"]: row["calls"] for row in csv.DictReader(io.StringIO(table))}["fill"] == "4"


def test_a_line_has_the_text_of_the_code_that_was_profiled(measured):
    measured.write("known.c", FEWER_ROUNDS)
    lines = measured.json("profile", "r1", *CALLGRIND, "--lines")["lines"]
    (store,) = [line for line in lines if line["text"] == STORE]
    assert SOURCE.splitlines()[store["line"] - 1].strip() == STORE


def test_lines_are_compared_by_their_text_though_they_moved(measured):
    measured.write("known.c", FEWER_ROUNDS)
    build = ["--build", "cc --coverage known.c -o known"]
    text = measured.bb("profile", "--against", "HEAD", "--with", "gcov", *build).stdout
    place = f"known.c:{FEWER_ROUNDS.splitlines().index(' ' * 8 + STORE) + 1}"
    assert row_of(text, STORE)[:4] == ["7,000", "4,000", "-3,000", place]


def test_the_projects_lines_are_listed_behind_hotter_ones_of_a_library(measured):
    library = "".join(f"{number} 100\n" for number in range(1, 9))
    own = f"fl={measured.path}/known.c\nfn=fill\n14 20\n"
    measured.write("out", f"cmd: a\nevents: Ir\nfl=/lib/x.c\nfn=x\n{library}{own}summary: 820\n")
    text = measured.bb("profile", "--from", "out", "--lines", "--top", "4").stdout
    assert len(re.findall(r"x\.c:\d", text)) == 4 and "known.c:14" in row_of(text, STORE)


def test_a_few_misses_do_not_hide_the_largest_change_in_instructions(measured):
    def attach(big, misses):
        cold = "".join(f"fn=cold{i}\n0 10 10 {misses}\n" for i in range(3))
        summary = f"summary: {big + 1030} 30 {3 * misses}\n"
        costs = f"fn=big\n0 {big} 0 0\nfn=rest\n0 1000 0 0\n{cold}"
        measured.bb("profile", "--from", "-", input=f"cmd: a\nevents: Ir Dr D1mr\n{costs}{summary}")

    attach(big=100, misses=0)
    measured.bb("run", "-n1")
    attach(big=50, misses=5)
    text = measured.bb("profile", "r2", "--against", "r1", "--show", "--top", "2").stdout
    assert row_of(text, " big")[:3] == ["100", "50", "-50"] and text.count(" cold") == 1


@pytest.mark.once
def test_a_build_without_debug_information_is_told_how_to_get_lines(measured):
    report = measured.json("profile", *CALLGRIND, "--lines", "--build", "cc known.c -o known")
    assert "profile-incomplete" in codes(report) and "-g" in report["warnings"][0]["message"]
