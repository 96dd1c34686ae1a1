"""contrib/benchbook.h in real programs. Times are only ever checked against lower bounds."""
import shutil
from collections import Counter

import pytest

from harness import FIXTURES, ROOT

STRICT = "-O2 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Werror".split()
C_ONLY = "-Wstrict-prototypes -Wmissing-prototypes -Wdeclaration-after-statement".split()
POSIX = '#include "benchbook.h"\n#include <sys/wait.h>\n#include <unistd.h>\n'
MS = 1e6

EVERYTHING = """
#include <stdio.h>
#include "benchbook.h"
struct pair { double a, b[8]; };
void other(void);
int main(void) {
    struct pair pair = {1, {2}};
    double x = 1.5;
    benchbook_start("one");
    other();
    benchbook_lap("two");
    benchbook_stop();
    BENCHBOOK_LOOP("loop") {
        BENCHBOOK_HIDE(x);
        BENCHBOOK_HIDE(pair);
        BENCHBOOK_KEEP(x * x);
        BENCHBOOK_KEEP(pair);
        BENCHBOOK_KEEP(&pair);
    }
    return 0;
}
"""
OTHER = """
#include "benchbook.h"
void other(void);
void other(void) { BENCHBOOK_SCOPE("other"); BENCHBOOK_SCOPE("inner"); }
"""


def build(folder, source, *flags, compiler="cc", name="main.c"):
    folder.write(name, source)
    folder.call(compiler, f"-I{ROOT}/contrib", name, "-o", "program", *flags)


def lines_of(folder):
    done = folder.call("./program", env={"BENCHBOOK_REGIONS": "lines"})
    assert done.stderr == ""
    return folder.read("lines").splitlines()


def regions_of(folder):
    """{name: (nanoseconds, calls)}, added up over the lines."""
    totals = {}
    for line in lines_of(folder):
        name, time, calls = line.rsplit(" ", 2)
        earlier = totals.get(name, (0, 0))
        totals[name] = (earlier[0] + int(time.removesuffix("ns")), earlier[1] + int(calls))
    return totals


def calls_of(folder):
    return {name: calls for name, (_, calls) in regions_of(folder).items()}


@pytest.mark.parametrize(
    "compiler, standard",
    [("gcc", "c99"), ("gcc", "gnu17"), ("clang", "c11"), ("g++", "c++11"), ("clang++", "c++20")],
)
def test_two_files_share_their_regions_without_a_warning(folder, compiler, standard):
    if compiler.startswith("clang") and not shutil.which(compiler):
        pytest.skip("clang is not installed")
    is_cpp = "++" in compiler
    other = folder.write("other.cpp" if is_cpp else "other.c", OTHER)
    flags = [f"-std={standard}", "-DBENCHBOOK_LOOP_MS=2", *STRICT]
    flags += ["-Wold-style-cast"] if is_cpp else C_ONLY
    build(folder, EVERYTHING, other, *flags, compiler=compiler, name="main" + other.suffix)
    names = [line.split()[0] for line in lines_of(folder)]
    assert names == ["loop", "one", "one;other", "one;other;inner", "two"]


def test_disabled_regions_leave_only_the_loop(folder):
    flags = ["-DBENCHBOOK_DISABLE", "-DBENCHBOOK_LOOP_MS=2", *STRICT]
    build(folder, EVERYTHING, folder.write("other.c", OTHER), *flags)
    assert [line.split()[0] for line in lines_of(folder)] == ["loop"]


def test_on_its_own_it_prints_a_tree_to_standard_error(folder):
    build(folder, EVERYTHING, folder.write("other.c", OTHER), "-DBENCHBOOK_LOOP_MS=2")
    done = folder.call("./program")
    assert done.stdout == ""
    assert "an iteration  loop\n" in done.stderr
    assert "1 call  one\n" in done.stderr and "1 call      inner\n" in done.stderr


def test_a_shared_library_nests_inside_the_program(folder):
    other = folder.write("other.c", OTHER)
    folder.call("cc", f"-I{ROOT}/contrib", other, "-shared", "-fPIC", "-o", "libother.so")
    source = POSIX + 'void other(void); int main(void) { BENCHBOOK_SCOPE("a"); other(); }'
    build(folder, source, folder.path / "libother.so")
    assert calls_of(folder) == {"a": 1, "a;other": 1, "a;other;inner": 1}


def test_stop_and_lap_return_the_time_that_is_reported(folder):
    body = """int main(void) {
        benchbook_start("a"); usleep(3000);
        long a = benchbook_lap("b"); usleep(2000);
        long b = benchbook_stop();
        FILE *out = fopen("returned", "w");
        fprintf(out, "%ld %ld %ld", a, b, (long)benchbook_stop());
    }"""
    build(folder, POSIX + body)
    regions = regions_of(folder)
    a, b, unmatched = map(int, folder.read("returned").split())
    assert regions == {"a": (a, 1), "b": (b, 1)}
    assert a >= 3 * MS and b >= 2 * MS and unmatched == 0


def test_threads_lose_no_call_even_while_another_reports(folder):
    body = """
    static void *work(void *unused) {
        for (int i = 0; i < 20000; i++) { BENCHBOOK_SCOPE("step"); }
        return unused;
    }
    int main(void) {
        pthread_t threads[8];
        for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, work, NULL);
        for (int i = 0; i < 8; i++) { benchbook_report(); pthread_join(threads[i], NULL); }
    }"""
    build(folder, POSIX + body, "-pthread", "-O2")
    assert calls_of(folder) == {"step": 160000}


def test_a_forked_child_reports_only_its_own_calls(folder):
    body = """int main(void) {
        benchbook_start("before"); benchbook_lap("around");
        if (fork() == 0) { BENCHBOOK_SCOPE("child"); exit(0); }
        wait(NULL);
        benchbook_stop();
    }"""
    build(folder, POSIX + body)
    assert calls_of(folder) == {"before": 1, "around": 1, "around;child": 1}


def test_recursion_counts_once(folder):
    body = """
    static void ping(int depth);
    static void pong(int depth) { BENCHBOOK_SCOPE("pong"); ping(depth - 1); }
    static void ping(int depth) {
        BENCHBOOK_SCOPE("ping");
        if (depth > 0) { pong(depth); } else { BENCHBOOK_SCOPE("leaf"); }
    }
    int main(void) { ping(5000); ping(5000); BENCHBOOK_SCOPE("after"); }"""
    build(folder, POSIX + body)
    assert calls_of(folder) == {"ping": 2, "ping;pong": 2, "ping;pong;leaf": 2, "after": 1}


def test_an_exception_closes_the_scope_and_what_was_left_open_in_it(folder):
    body = """int main() {
        try { BENCHBOOK_SCOPE("outer"); benchbook_start("open"); throw 1; } catch (int) {}
        BENCHBOOK_SCOPE("after");
    }"""
    build(folder, POSIX + body, compiler="g++", name="main.cpp")
    assert calls_of(folder) == {"outer": 1, "outer;open": 1, "after": 1}


def test_a_region_that_is_open_at_exit_keeps_its_time(folder):
    build(folder, POSIX + 'int main(void) { benchbook_start("a"); usleep(3000); exit(0); }')
    ns, calls = regions_of(folder)["a"]
    assert 3 * MS <= ns < 1e12 and calls == 1


def test_names_are_copied_cleaned_and_limited(folder):
    body = r"""int main(void) {
        char name[16];
        benchbook_start("a;b\nc"); benchbook_stop();
        for (int i = 0; i < 600; i++) { sprintf(name, "n %d", i); BENCHBOOK_SCOPE(name); }
    }"""
    build(folder, POSIX + body)
    expected = {"a_b_c": 1, **{f"n {i}": 1 for i in range(499)}, "(others)": 101}
    assert calls_of(folder) == expected


def test_a_loop_reports_one_iteration_and_nothing_after_a_break(folder):
    body = """int main(void) {
        BENCHBOOK_LOOP("slow") usleep(3000);
        BENCHBOOK_LOOP("left") { break; }
    }"""
    build(folder, POSIX + body, "-DBENCHBOOK_LOOP_MS=1")
    [line] = lines_of(folder)
    assert line.startswith("slow ") and float(line[5:].removesuffix("ns/op")) >= 3 * MS


@pytest.mark.parametrize("guarded", [True, False])
def test_hide_and_keep_stop_the_optimiser_from_removing_work(folder, guarded):
    work = "BENCHBOOK_HIDE(x); BENCHBOOK_KEEP(x ^ 123456789);" if guarded else "x ^ 123456789;"
    folder.write(
        "main.c", POSIX + f'int main(void) {{ int x = 5; BENCHBOOK_LOOP("a") {{{work}}} }}'
    )
    code = folder.call("cc", f"-I{ROOT}/contrib", "-O2", "-S", "-o-", "main.c").stdout
    # Some processors load the constant in halves, of which 0xcd15 is the lower.
    assert ("123456789" in code or "52501" in code) == guarded


def spans_of(folder):
    """The lines of $BENCHBOOK_SPANS, as (kind, (process, thread), figures, name)."""
    folder.call("./program", env={"BENCHBOOK_REGIONS": "lines", "BENCHBOOK_SPANS": "spans"})
    lines = [line.split() for line in folder.read("spans").splitlines()]
    return [
        (kind, (process, thread), [None if it == "-" else int(it) for it in figures], name)
        for kind, process, thread, *figures, name in lines
    ]


def test_a_full_track_keeps_the_longest_spans_and_counts_the_rest(folder):
    body = """int main(void) {
        FILE *out = fopen("returned", "w");
        for (int i = 0; i < 30000; i++) {
            benchbook_start("a");
            for (volatile int k = i * 7919 % 200; k > 0; k--) {}
            fprintf(out, "%ld ", (long)benchbook_stop());
        }
    }"""
    build(folder, POSIX + body)
    *kept, (kind, _, (_, _, _, count, total), _) = spans_of(folder)
    returned = sorted(map(int, folder.read("returned").split()))
    assert sorted(figures[1] for _, _, figures, _ in kept) == returned[-10240:]
    assert (kind, count, total) == ("dropped", 30000 - 10240, sum(returned[:-10240]))


def test_a_process_keeps_a_bounded_number_of_spans(folder):
    body = """int main(void) {
        char names[30][8];
        for (int i = 0; i < 30; i++) sprintf(names[i], "n%d", i);
        for (int i = 0; i < 330000; i++) { BENCHBOOK_SCOPE(names[i % 30]); }
    }"""
    build(folder, POSIX + body, "-O1")
    spans = spans_of(folder)
    kept = sum(kind == "span" for kind, *_ in spans)
    assert 150000 < kept <= 200000 + 30 * 10
    assert kept + sum(figures[3] for kind, _, figures, _ in spans if kind == "dropped") == 330000


def test_threads_lose_no_span_even_while_another_reports(folder):
    body = """
    static void *work(void *unused) {
        for (int i = 0; i < 5000; i++) { BENCHBOOK_SCOPE("step"); }
        return unused;
    }
    int main(void) {
        pthread_t threads[4];
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, NULL);
        for (int i = 0; i < 4; i++) { benchbook_report(); pthread_join(threads[i], NULL); }
    }"""
    build(folder, POSIX + body, "-pthread", "-O2")
    threads = Counter(thread for kind, thread, _, _ in spans_of(folder) if kind == "span")
    assert list(threads.values()) == [5000] * 4


@pytest.mark.parametrize("released", ["main.c", "other.c"])
def test_a_file_built_with_the_released_header_still_nests(folder, released):
    folder.write("other.c", OTHER)
    folder.write(
        "main.c", POSIX + 'void other(void); int main() { BENCHBOOK_SCOPE("a"); other(); }'
    )
    for name in ["main.c", "other.c"]:
        headers = FIXTURES / "v1-stopwatch" if name == released else ROOT / "contrib"
        folder.call("cc", f"-I{headers}", "-c", name)
    folder.call("cc", "main.o", "other.o", "-o", "program")
    assert calls_of(folder) == {"a": 1, "a;other": 1, "a;other;inner": 1}
    names = [name for *_, name in spans_of(folder)]
    assert names == (["a"] if released == "other.c" else ["a;other", "a;other;inner"])
