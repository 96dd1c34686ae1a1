"""A kept side is built on only where that gives what a full build would."""
import pytest

RULES = """
p: a.o b.o
\tcat a.o b.o > p
%.o: %.c
\techo $@ >> $(HOME)/made; sh -c '. ./$<; echo $${WORD}$(FLAG) > $@'
"""


@pytest.fixture
def project(lab):
    """Each .c file sets WORD, perhaps from a header of which the makefile knows nothing."""
    lab.ignore("p", "*.o", "local.mk")
    lab.files(Makefile="-include local.mk" + RULES, a_c="WORD=a", b_c=". ./v.h", v_h="WORD=b")
    lab.commit("Start")
    lab.files(notes="")
    lab.call("make")
    assert after(lab) == ("a b", ["a.o", "a.o", "b.o", "b.o"])
    return lab


def after(lab, *options, old="a b", **files):
    """What the new side prints after these edits, and the objects that were made for both."""
    lab.files(**files)
    (lab.home / "made").write_text("")
    seen = lab.sides("cat p", "make", *options)
    assert seen[0] == old
    return seen[1], sorted((lab.home / "made").read_text().split())


def test_an_edit_remakes_only_its_own_object_whatever_the_user_builds_meanwhile(project):
    assert after(project, a_c="WORD=x") == ("x b", ["a.o"])
    project.call("make")
    assert after(project, a_c="WORD=y") == ("y b", ["a.o"])
    assert after(project) == ("y b", [])
    assert after(project, "--rebuild") == ("y b", ["a.o", "a.o", "b.o", "b.o"])


def test_a_dependency_that_the_makefile_lacks_is_seen_even_if_it_came_later(project):
    assert after(project, v_h="WORD=c", a_c="WORD=x")[0] == "x c"
    assert after(project, a_c=". ./v.h") == ("c c", ["a.o"])
    assert after(project, v_h="WORD=d", b_c=". ./v.h # edited")[0] == "d d"


def test_new_flags_in_the_makefile_or_in_an_ignored_file_remake_everything(project):
    assert after(project, Makefile="-include local.mk\nFLAG ?= 1" + RULES)[0] == "a1 b1"
    assert after(project, local_mk="FLAG = 2", old="a2 b2")[0] == "a2 b2"
    assert after(project, local_mk="FLAG = 3", old="a3 b3")[0] == "a3 b3"


def test_flags_that_reach_make_through_a_pipe_remake_everything(any_lab):
    any_lab.ignore("p", "*.o")
    rules = "FLAG := $(shell cat flag)" + RULES
    any_lab.files(Makefile=rules, a_c="WORD=a", b_c="WORD=b", flag="")
    any_lab.commit("Start")
    assert after(any_lab, flag="1")[0] == "a1 b1"
    assert after(any_lab, flag="2", a_c="WORD=x")[0] == "x2 b2"


def test_a_generated_header_that_the_makefile_forgets_is_seen(any_lab):
    any_lab.ignore("p", "*.o", "g.h")
    rules = RULES + "a.o: g.h\ng.h: g.in\n\tcp g.in g.h"
    any_lab.files(Makefile=rules, a_c=". ./g.h", b_c=". ./g.h", g_in="WORD=a")
    any_lab.commit("Start")
    for word in "xy":
        assert after(any_lab, g_in=f"WORD={word}", old="a a")[0] == f"{word} {word}"


def test_the_object_of_a_deleted_source_goes_with_it(any_lab):
    any_lab.ignore("*.o")
    any_lab.files(a_c="a")
    any_lab.commit("Start")
    build = "for c in *.c; do cp $c $c.o; done"
    any_lab.files(b_c="b")
    assert any_lab.sides("cat *.o", build) == ("a", "a b")
    (any_lab.path / "b.c").rename(any_lab.path / "c.c")
    assert any_lab.sides("ls *.o", build) == ("a.c.o", "a.c.o c.c.o")


def test_a_failed_build_leaves_no_half_product_and_costs_no_full_build(project):
    project.files(a_c="echo half > a.o; exit 1")
    project.check("cat p", "make", status=3)
    assert after(project, a_c="WORD=x") == ("x b", ["a.o"])


def test_a_program_that_the_makefile_calls_is_part_of_what_a_kept_build_depends_on(lab):
    lab.files(Makefile="out:\n\tgenerate > out")
    lab.commit("Start")
    lab.env["PATH"] = f"{lab.top}/first:{lab.top}/second:{lab.env['PATH']}"
    for folder, word in [("second", "1"), ("second", "2"), ("first", "3")]:
        lab.script(lab.top / folder / "generate", f"echo {word}")
        assert lab.sides("cat out", "make") == (word, word)
    assert lab.sides("cat out", "make") == ("3", "3") and lab.builds == 0


@pytest.mark.once
def test_a_cmake_project_that_was_never_built_by_hand_is_built_on_too(any_lab):
    lab = any_lab
    start = "cmake_minimum_required(VERSION 3.18)\nproject(p C)\n"
    lab.write("CMakeLists.txt", start + "add_library(l a.c b.c)\nadd_executable(p p.c)\n")
    lab.files(a_c="int a;", b_c="int b;", p_c="int main(void) { return 0; }")
    lab.commit("Start")
    build = "cmake -B build && cmake --build build | grep Building >> $HOME/made"
    for value in (1, 2):
        lab.files(a_c=f"int a = {value};")
        (lab.home / "made").write_text("")
        lab.sides("build/p", build)
    assert [line.split("/")[-1] for line in (lab.home / "made").read_text().splitlines()] == [
        "a.c.o"
    ]
