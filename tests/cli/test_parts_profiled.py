"""What must be in a profile for its shares to be true: inlined functions, and every program."""
import pytest
from pytest import approx

# Each loop is the same instructions, so the shares are those of the counts.
SPIN = """
#define SPIN(n) for (long i = 0; i < (n) * UNIT; i++) __asm__ volatile("")
#define INLINE static inline __attribute__((always_inline)) void
#define CALLED __attribute__((noinline)) void
"""
INLINED = """
CALLED leaf(void) { SPIN(2); }
INLINE inner(void) { SPIN(2); }
INLINE outer(void) { inner(); leaf(); SPIN(1); }
CALLED walk(int depth);
INLINE descend(int depth) { if (depth) walk(depth - 1); SPIN(1); }
CALLED walk(int depth) { descend(depth); __asm__ volatile(""); }
int main(void) { outer(); inner(); walk(2); }
"""
REPLACED = """
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
CALLED first(void) { SPIN(5); }
CALLED second(void) { SPIN(3); }
CALLED child(void) { SPIN(2); }
int main(int count, char **words) {
    if (count == 1) {
        first();
        return execl(words[0], words[0], "again", (char *)0);
    }
    second();
    if (vfork() == 0) _exit(execl("/bin/true", "true", (char *)0));
    if (fork() == 0) child();
    while (wait(0) > 0) {}
}
"""


def build(project, source, unit):
    project.write("p.c", SPIN + source)
    project.call("cc", "-O1", "-g", f"-DUNIT={unit}L", "p.c", "-o", "p")


def shares(project, tool):
    project.bb("run", "-n", "1", "--", "./p")
    done = project.bb("profile", "--with", tool, status=None)
    if "perf does not work here" in done.stderr:
        pytest.skip("perf is not allowed")
    return {row["name"]: row for row in project.json("profile", "--show")["functions"]}


def test_callgrind_gives_inlined_functions_their_shares(folder):
    build(folder, INLINED, 2_000_000)
    rows = shares(folder, "callgrind")
    found = [(rows[name]["self"], rows[name]["inclusive"]) for name in ("inner", "outer", "walk")]
    assert found == [approx(pair, abs=0.005) for pair in [(0.4, 0.4), (0.1, 0.5), (0.3, 0.3)]]
    assert "descend" not in rows  # it runs inside itself, so its calls would count twice
    assert sum(row["self"] for row in rows.values()) == approx(1)
    assert folder.json("amdahl", "--part", "outer:5")["overall"] == approx(1 / 0.6, abs=0.01)
    assert "inside" in folder.bb("amdahl", "--part", "outer:2", "--part", "leaf:2", status=2).stderr


def test_perf_sees_inlined_functions(folder):
    build(folder, INLINED, 30_000_000)
    rows = shares(folder, "perf")
    assert rows["inner"]["self"] > 0 and rows["outer"]["inclusive"] > rows["leaf"]["inclusive"] > 0


def test_callgrind_counts_work_once_across_fork_and_exec(folder):
    build(folder, REPLACED, 3_000_000)
    rows = shares(folder, "callgrind")
    found = [rows[name]["self"] for name in ("first", "second", "child")]
    assert found == approx([0.5, 0.3, 0.2], abs=0.006)


@pytest.mark.once
def test_simulated_instructions_count_work_once_across_fork_and_exec(folder):
    def count(*command):
        words = ["-n", "1", "--warmup", "0", "--judge", "instructions", "--", *command]
        run = folder.json("run", *words, env={"BENCHBOOK_COUNTERS": "off"})
        return run["cases"][0]["instructions"]["median"]

    build(folder, "int main(void) { SPIN(10); }", 2_000_000)
    alone = count("./p")
    build(folder, REPLACED, 2_000_000)
    assert count("./p") == approx(alone, rel=0.02)
