"""--layouts. The programs say where their own code lies, so nothing here depends on a clock."""
import math
import re
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from harness import codes, wait_until

MAIN = r"""
#include <stdint.h>
#include <stdio.h>
int first(void), second(void);
int main(int argc, char **argv) {
    FILE *log = fopen(argv[argc - 1], "a");
    unsigned a = (uintptr_t)first % 4096, b = (uintptr_t)second % 4096;
    fprintf(log, "%s %u %u\n", first() == 1 ? "old" : "new", a, b);
    printf("cost: %.4f ms\n", (a % 64 < 32 ? 15.0 : 10.0) * second() / 100 + a / 1e5);
    return 0;
}
"""
ONE_STEP = "cc -O2 main.c first.c second.c -o prog"
OBJECTS = "cc -O2 -c main.c first.c second.c"
MAKEFILE = """CFLAGS = -O2 -g
prog: main.o libparts.a
\t$(CC) main.o -L. -lparts -Wl,-Map,prog.map -o $@
libparts.a: first.o second.o
\tar rcs $@ $^"""
CMAKE = """cmake_minimum_required(VERSION 3.13)
project(p C)
add_library(parts STATIC first.c second.c)
add_executable(prog main.c)
target_link_libraries(prog parts)"""
COST = ["--metric", "cost=cost: (.*)", "--judge", "cost", "--no-output-check"]


def start(lab, main=MAIN):
    lab.ignore("prog*", "*.o", "*.a", "*.so", "build/", "bin/", "target/", "Cargo.lock")
    lab.files(main_c=main, Makefile=MAKEFILE, CMakeLists_txt=CMAKE)
    lab.files(first_c="int first(void) { return 1; }", second_c="int second(void) { return 100; }")
    lab.commit("Start")
    lab.files(first_c="int first(void) { return 2; }")


def words(lab, build, command="./prog", *options, rounds=4):
    lab.log.write_text("")
    line = f"echo >> {lab.top}/builds; {build}"
    given = ["-n", rounds, "--against", "HEAD", "--layouts", "--build", line, *options]
    return [*given, "--", *command.split(), lab.log]


def measure(lab, *arguments, env=None, **options):
    return lab.json("run", "b", *words(lab, *arguments, **options), env=env)


def places(lab, side):
    """Where the two functions lay in each execution of this side."""
    lines = [line.split() for line in lab.log.read_text().splitlines()]
    return [(int(a), int(b)) for word, a, b in lines if word == side]


def assert_one_block(lab, report):
    """The log has the warm-up, a trial of the first layout, four layouts, and four as built."""
    assert report["comparison"]["layouts"] == 4, report["warnings"]
    for side in ("old", "new"):
        built, _, *rest = places(lab, side)
        assert rest[4:] == [built] * 4
        for function in (0, 1):
            assert len({place[function] % 64 for place in rest[:4]}) == 4


def assert_one_layout(report, because):
    assert (report["comparison"]["layouts"], report["comparison"]["as_built"]) == (None, None)
    (warning,) = (each for each in report["warnings"] if each["code"] == "one-layout")
    assert because in warning["message"]


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name, path="/usr/local/bin:/usr/bin")]
    return pytest.mark.skipif(bool(missing), reason=f"needs {missing}")


def builds(lab):
    return len((lab.top / "builds").read_text())


def kept_programs(lab):
    return sorted(path.read_bytes() for path in lab.cache.glob("*/tree/prog"))


def test_make_with_a_static_library_in_every_way(lab):
    start(lab)
    before = lab.git("status", "--short", "--ignored")
    assert_one_block(lab, measure(lab, "make"))
    assert lab.git("status", "--short", "--ignored") == before
    # The members of the library do not move as one.
    assert len({b - a for a, b in places(lab, "new") + places(lab, "old")}) > 1


@pytest.mark.once
@pytest.mark.parametrize(
    "build, command",
    [
        (ONE_STEP, "./prog"),
        (f"{ONE_STEP} -ffunction-sections -Wl,--gc-sections -static", "./prog"),
        (f"{ONE_STEP} -g && mkdir -p bin && strip prog -o bin/copy", "bin/copy"),
        (f"{OBJECTS} && ls *.o >prog.list && cc @prog.list && mv a.out prog && rm *.o", "./prog"),
        ("cc -O2 -fPIC -shared first.c second.c -o p.so && cc main.c ./p.so -o prog", "./prog"),
        pytest.param(f"{ONE_STEP} -fuse-ld=gold", "./prog", marks=needs("ld.gold")),
        pytest.param("make CC=clang", "./prog", marks=needs("clang")),
        pytest.param("make CC='clang -fuse-ld=lld'", "./prog", marks=needs("clang", "ld.lld")),
        ("cmake -B build -DCMAKE_C_FLAGS=-O2 && cmake --build build", "build/prog"),
    ],
    ids="one-step static stripped moved shared gold clang lld cmake".split(),
)
def test_builds_whose_code_moves(any_lab, build, command):
    start(any_lab)
    assert_one_block(any_lab, measure(any_lab, build, command))


def test_objects_move_though_one_before_them_is_aligned(any_lab):
    start(any_lab, MAIN + "__attribute__((aligned(64))) int third(void) { return 3; }")
    assert_one_block(any_lab, measure(any_lab, ONE_STEP))


def test_the_static_c_library_moves_though_the_programs_own_code_is_aligned(any_lab):
    start(any_lab, re.sub(r"uintptr_t\)\w+", "uintptr_t)fprintf", MAIN))
    assert_one_block(any_lab, measure(any_lab, f"{ONE_STEP} -falign-functions=64 -static"))


@pytest.mark.once
def test_cargo(any_lab):
    if not shutil.which("cargo"):
        pytest.skip("needs cargo")
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    any_lab.env["PATH"] = f"{sysroot}/bin:{any_lab.env['PATH']}"
    source = """use std::io::Write;
        #[inline(never)] fn word() -> &'static str { "%s" }
        fn main() {
            let path = std::env::args().last().unwrap();
            let mut log = std::fs::OpenOptions::new().append(true).open(path).unwrap();
            let at = |place: *const ()| place as usize %% 4096;
            writeln!(log, "{} {} {}", word(), at(word as _), at(main as _)).unwrap();
        }"""
    manifest = '[package]\nname = "prog"\nversion = "0.1.0"\nedition = "2021"'
    any_lab.files(Cargo_toml=manifest, src__main_rs=source % "old")
    start(any_lab)
    any_lab.files(src__main_rs=source % "new")
    options = "--release --offline -q"
    assert_one_block(any_lab, measure(any_lab, f"cargo build {options}", f"cargo run {options}"))


@pytest.mark.once
@needs("go")
def test_go_has_layouts_where_its_linker_shuffles(any_lab):
    source = """package main
        import "syscall"
        import "unsafe"
        func word() string { return "%s" }
        func main() {
            f := word
            println(f(), **(**uintptr)(unsafe.Pointer(&f)), syscall.Getpid())
        }"""
    any_lab.files(go_mod="module prog\ngo 1.18", cmd__main_go=source % "old")
    start(any_lab)
    any_lab.files(cmd__main_go=source % "new")
    go = shutil.which("go")
    any_lab.env["PATH"] = f"{Path(go).parent}:{any_lab.env['PATH']}"
    any_lab.script("run", './prog 2>>"$1"')
    any_lab.git("add", "run")
    any_lab.git("commit", "-qm", "Add a driver")
    report = measure(any_lab, "go build -o prog ./cmd", "./run")
    addresses = {address for address, _ in places(any_lab, "new")}
    if "-randlayout" in any_lab.call(go, "tool", "link", status=None).stderr:
        assert report["comparison"]["layouts"] == 4 and len(addresses) > 2
    else:
        assert_one_layout(report, "lacks -randlayout")
        assert len(addresses) == 1


def test_kept_sides_are_as_built_and_need_no_build_for_more_layouts(any_lab):
    start(any_lab)
    measure(any_lab, "make")
    programs, count = kept_programs(any_lab), builds(any_lab)
    assert len(programs) == 2 and not any(b"benchbook's pad" in each for each in programs)
    assert_one_block(any_lab, measure(any_lab, "make"))
    assert (kept_programs(any_lab), builds(any_lab)) == (programs, count)
    # This build runs, and links nothing.
    any_lab.files(NOTES="nothing that is compiled")
    assert_one_block(any_lab, measure(any_lab, "make"))
    assert (kept_programs(any_lab), builds(any_lab)) == (programs, count + 1)


def test_sides_that_were_kept_without_layouts_get_them(any_lab):
    start(any_lab)
    plain = [word for word in words(any_lab, "make") if word != "--layouts"]
    assert any_lab.json("run", "b", *plain)["comparison"]["layouts"] is None
    programs = kept_programs(any_lab)
    report = measure(any_lab, "make")
    assert_one_block(any_lab, report)
    assert kept_programs(any_lab) == programs and "definition-changed" not in codes(report)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_later_session_takes_a_layout_for_the_product(any_lab, number):
    start(any_lab)
    process = any_lab.start("run", "b", *words(any_lab, ONE_STEP, rounds=10000))
    wait_until(lambda: len(any_lab.log.read_text().splitlines()) > 8)
    process.send_signal(number)
    process.communicate()
    built = places(any_lab, "new")[0]
    layouts = any_lab.sql("SELECT DISTINCT layout FROM samples")
    assert (None,) not in layouts
    wait_until(lambda: any_lab.json("show", "r2")["status"] == "interrupted")
    assert any_lab.json("show", "r2")["comparison"]["layouts"] >= 2
    measure(any_lab, ONE_STEP, rounds=1)
    assert places(any_lab, "new")[-1] == built
    assert not any(b"benchbook's pad" in each for each in kept_programs(any_lab))


def edit_that_moves_the_code(lab, percent):
    """Puts `first` in the other half of its cache line, where the cost is another."""
    start(lab)
    dead = '__asm__(".text; .fill 32");'
    lab.files(first_c=f"{dead}\nint first(void) {{ return 2; }}")
    lab.files(second_c=f"int second(void) {{ return {percent}; }}")


def test_luck_gets_no_credit_and_every_later_page_agrees(any_lab):
    edit_that_moves_the_code(any_lab, 100)
    report = measure(any_lab, "make", "./prog", *COST, rounds=40)
    comparison = report["comparison"]
    assert (comparison["verdict"], comparison["layouts"], comparison["rounds"]) == ("same", 40, 40)
    assert abs(math.log(comparison["as_built"]["speedup"])) == pytest.approx(math.log(1.5), 0.02)
    assert "layout-luck" in codes(report)
    samples = report["cases"][0]["samples"]
    assert [sample["layout"] for sample in samples] == [*range(1, 41), *[-1] * 6]
    assert report["cases"][0]["n"] == 40

    any_lab.bb("export", "-o", any_lab.top / "export.jsonl")
    other = ["--notebook", any_lab.top / "other.db"]
    any_lab.bb("import", *other, any_lab.top / "export.jsonl")
    for page in (
        any_lab.json("show", "r2")["comparison"],
        any_lab.json("compare", "r1", "r2"),
        any_lab.json("compare", "r1", "r2", *other),
    ):
        for key in ("verdict", "speedup", "low", "high", "layouts", "as_built"):
            assert page[key] == comparison[key]
    assert re.search(r"40 layouts.*As built: 1\.5", any_lab.bb("show", "r2").stdout)


def test_a_true_gain_is_found_through_the_luck(moved_lab):
    edit_that_moves_the_code(moved_lab, 95)
    comparison = measure(moved_lab, "make", "./prog", *COST, rounds=40)["comparison"]
    assert comparison["verdict"] == "faster"
    assert comparison["speedup"] == pytest.approx(1 / 0.95, abs=0.003)


def test_rounds_that_share_a_layout_are_one_unit(any_lab):
    start(any_lab)
    measure(any_lab, ONE_STEP, rounds=12)
    any_lab.sql("UPDATE samples SET layout = (round + 1) / 2 WHERE layout > 0")
    any_lab.sql("UPDATE samples SET wall_ns = iif(run_id = 1, 1e6 + round * round * 1e3, 1e6)")
    logs = [math.log(1 + k * k / 1e3) for k in range(1, 13)]
    units = [statistics.mean(logs[k : k + 2]) for k in range(0, 12, 2)]
    page = any_lab.json("compare", "r1", "r2")
    # With six units, the interval at 5% runs from the least to the greatest.
    assert [page["low"], page["high"]] == pytest.approx([math.exp(units[0]), math.exp(units[-1])])
    assert page["layouts"] == 6


def test_it_is_remembered_saved_and_forgotten(any_lab):
    start(any_lab)
    alone = any_lab.bb(
        "run", "b", "-n", 1, "--layouts", "--build", ONE_STEP, "--", "./prog", "/dev/null"
    )
    assert "measured as built" in alone.stderr
    any_lab.bb("save")
    assert '"layouts": true' in any_lab.read("benchbook.json")
    shutil.rmtree(any_lab.notebook.parent)
    again = ["b", "-n", 1, "--against", "HEAD"]
    gate = any_lab.json("check", *again, "--max-slowdown", "10000%", status=None)
    assert gate["benchmarks"][0]["layouts"] == 1
    assert any_lab.json("run", *again, "--no-layouts")["comparison"]["layouts"] is None


def test_versus_leaves_the_work_tree_alone(any_lab):
    start(any_lab)
    command = f"./prog {any_lab.log}"
    report = any_lab.json("versus", "-n", 4, "--layouts", "--build", ONE_STEP, command, command)
    assert report["comparisons"][0]["layouts"] == 4
    assert len(set(places(any_lab, "new"))) > 4 and not (any_lab.path / "prog").exists()


def test_versus_goes_on_unmounted_where_a_server_does_the_build(any_lab):
    start(any_lab)
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/build.sock")
        server.listen(8)
        ask = f"import socket; socket.socket(socket.AF_UNIX).connect('{folder}/build.sock')"
        build = f'{sys.executable} -c "{ask}"'
        any_lab.bb("versus", "-n", 2, "--layouts", "--build", build, "true", "true")
    assert any_lab.sql("SELECT status FROM runs WHERE role = 'versus'") == [("complete",)] * 2


@pytest.mark.parametrize(
    "build, command, options, because",
    [
        ("true", "sh -c :", [], "runs no native code"),
        (ONE_STEP, "cksum prog", [], "runs no native code"),
        (ONE_STEP, "./prog", ["--warmup", 0], "no warm-up"),
        (ONE_STEP, "./prog2", ["--setup", "cp prog prog2"], "a hook makes prog2"),
        (f"env -u COMPILER_PATH {ONE_STEP}", "./prog", [], "no link by GCC"),
        (f"{ONE_STEP} && sed -i s/cost/COST/ prog", "./prog", [], "changes prog after linking"),
    ],
    ids="script data unwatched hook unseen patched".split(),
)
def test_what_cannot_have_layouts_is_told_so(any_lab, build, command, options, because):
    start(any_lab)
    report = measure(any_lab, build, command, *options, rounds=2)
    assert_one_layout(report, because)
    assert len(set(places(any_lab, "new"))) <= 1
