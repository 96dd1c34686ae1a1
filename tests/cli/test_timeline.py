"""`profile --with timeline`. Real times are only checked against lower bounds; exact figures come
from programs that write their own spans."""
import csv
import io
import json
import re

from harness import FIXTURES, ROOT, codes

MS = 10**6
POSIX = '#include "benchbook.h"\n#include <sys/wait.h>\n#include <unistd.h>\n'
WITH = ["--with", "timeline"]


def measure_program(project, body, headers=ROOT / "contrib"):
    project.write("main.c", POSIX + body)
    project.call("cc", f"-I{headers}", "-pthread", "main.c", "-o", "program")
    project.bb("run", "demo", "-n", "2", "--", "./program")


def measure_lines(project, lines):
    project.write("lines", "".join(f"{line}\n" for line in lines))
    script = project.script(
        "report", '[ -z "$BENCHBOOK_SPANS" ] || cat lines >> "$BENCHBOOK_SPANS"'
    )
    project.bb("run", "demo", "-n", "2", "--", f"./{script.name}")


def in_a_row(name, lengths, thread="a", start=0):
    """Spans of these milliseconds, one after the other."""
    lines = []
    for length in lengths:
        lines.append(f"span 1 {thread} {round(start * MS)} {round(length * MS)} 0 {name}")
        start += length
    return lines


def test_threads_and_processes_get_lanes_and_a_sleep_is_a_stall(folder):
    measure_program(
        folder,
        """
        static void *work(void *unused) {
            for (int i = 0; i < 50; i++) {
                BENCHBOOK_SCOPE("step");
                BENCHBOOK_SCOPE("write");
                if (i == 30) usleep(60000);
            }
            return unused;
        }
        int main(void) {
            pthread_t thread;
            benchbook_start("main");
            pthread_create(&thread, NULL, work, NULL);
            pthread_join(thread, NULL);
            benchbook_report();
            if (fork() == 0) { BENCHBOOK_SCOPE("child"); exit(0); }
            wait(NULL);
            benchbook_stop();
        }""",
    )
    report = folder.json("profile", *WITH)
    spans = report["spans"]
    assert [(it["region"], it["thread"], it["process"]) for it in spans] == [
        ("main", 1, 1),
        *[("step", 2, 1), ("step;write", 2, 1)] * 50,
        ("main", 3, 2),
        ("main;child", 3, 2),
    ]
    assert spans[0]["start_ns"] == 0 and codes(report) == []
    assert spans[0]["duration_ns"] >= spans[-1]["start_ns"] + spans[-1]["duration_ns"]
    sleep = spans[2 + 2 * 30]
    assert sleep["name"] == "write" and sleep["duration_ns"] >= sleep["waited_ns"] >= 55 * MS
    assert sleep["start_ns"] in [stall["start_ns"] for stall in report["stalls"]]
    assert folder.json("profile", "--show")["spans"] == spans


def test_computing_is_not_waiting(folder):
    measure_program(
        folder,
        """int main(void) {
            BENCHBOOK_SCOPE("spin");
            for (clock_t from = clock(); clock() - from < CLOCKS_PER_SEC / 50;) {}
        }""",
    )
    [span] = folder.json("profile", *WITH)["spans"]
    assert span["duration_ns"] - span["waited_ns"] >= 19 * MS


def test_a_stall_is_far_and_long_beyond_the_usual_and_the_innermost_is_named(folder):
    measure_lines(
        folder,
        in_a_row("steady", [2, 2, 7.9, 2, 2, 8, 2])
        + in_a_row("tiny", [0.01] * 5 + [1], thread="b")
        + in_a_row("rare", [1, 1, 1, 50], thread="c")
        + in_a_row("steady", [30] * 5, thread="d")
        + in_a_row("outer", [3] * 5 + [43, 23], thread="e")
        + [f"span 1 e {at * MS} {MS} 0 outer;inner" for at in [0, 3, 6, 9, 12, 58]]
        + [f"span 1 e {15 * MS} {41 * MS} {30.75 * MS:.0f} outer;inner"],
    )
    stalls = folder.json("profile", *WITH)["stalls"]
    assert [(it["region"], it["duration_ns"] / MS, it["usual_ns"] / MS) for it in stalls] == [
        ("outer;inner", 41, 1),
        ("outer", 23, 3),
        ("steady", 8, 2),
    ]
    text = folder.bb("profile", "--show").stdout
    assert "3 stalls took 66.0 ms more than usual" in text
    assert re.search(r"outer;inner +41.0 ms +1.00 ms +75% +15.0 ms", text)


def test_beyond_the_limit_the_longest_stay_and_the_rest_is_said(folder):
    busy = [f"span 1 a {i * 1000} {100 + i % 3 * 100} 0 busy" for i in range(210000)]
    measure_lines(folder, busy + in_a_row("busy", [5], start=300) + in_a_row("few", [1e-5] * 7))
    report = json.loads(folder.bb("profile", *WITH, "--json").stdout)
    [dropped] = report["dropped_spans"]
    assert len(report["spans"]) == 100000 and dropped["count"] == 110008
    assert sum(span["name"] == "few" for span in report["spans"]) == 7
    assert dropped["total_ns"] == 70000 * 100 + 40008 * 200
    assert [stall["duration_ns"] for stall in report["stalls"]] == [5 * MS]
    page = folder.bb("profile", "--show", "--format", "html").stdout
    assert "110,008 short spans were dropped" in page and "100,000 in all" in page
    assert 'class="dotted' in page and len(page) < 300_000


def test_many_threads_give_a_small_picture_that_has_the_stall(folder):
    lines = [line for i in range(300) for line in in_a_row("job", [1] * 5, f"t{i}", start=i)]
    measure_lines(folder, lines + in_a_row("job", [0.1] * 5 + [2], "late", start=400))
    page = folder.bb("profile", *WITH, "--format", "html").stdout
    assert "48 of 301 threads" in page and ">thread 301<" in page
    assert page.count("a stall, as it usually takes 100 µs") == 1


def test_a_trace_has_the_spans_in_microseconds(folder):
    now = 1_800_000_000 * 10**9
    lines = [
        f"span 9 a {now + 1} 5001 0 outer",
        f'span 9 a {now + 1501} 250 - outer;in "quotes"',
        f"span 4 a {now + 2001} 1000 0 other",
    ]
    measure_lines(folder, lines)
    folder.bb("profile", *WITH, "-o", "out.trace.json")
    trace = json.loads(folder.read("out.trace.json"))
    assert list(trace) == ["traceEvents", "displayTimeUnit"]
    events = trace["traceEvents"]
    assert [
        (it["name"], it["pid"], it["tid"], it["ts"], it["dur"]) for it in events if it["ph"] == "X"
    ] == [("outer", 1, 1, 0, 5.001), ('in "quotes"', 1, 1, 1.5, 0.25), ("other", 2, 2, 2, 1)]
    names = {it["tid"]: it["args"]["name"] for it in events if it["name"] == "thread_name"}
    assert names == {1: "thread 1", 2: "thread 2"}
    rows = csv.DictReader(io.StringIO(folder.bb("profile", "--show", "--format", "csv").stdout))
    assert [row["duration_ns"] for row in rows] == ["5001", "250", "1000"]


def test_a_trace_needs_a_timeline(folder):
    measure_lines(folder, [])
    folder.write("stacks", "main;solve 3\n")
    for words in [["profile"], ["profile", "--from", "stacks"]]:
        done = folder.bb(*words, "-o", "out.trace.json", status=2)
        assert "--with timeline" in done.stderr and not (folder.path / "out.trace.json").exists()


def test_both_sides_are_drawn_on_one_scale(repo):
    repo.write("lines", "\n".join(in_a_row("write", [1] * 9 + [31]) + in_a_row("gone", [2])))
    repo.script("report", '[ -z "$BENCHBOOK_SPANS" ] || cat lines >> "$BENCHBOOK_SPANS"')
    repo.commit("Report")
    measure_lines(repo, in_a_row("write", [1] * 10))
    words = ["profile", *WITH, "--against", "HEAD"]
    page = repo.bb(*words, "--format", "html").stdout
    before, after = re.findall(r"<figure.*?</figure>", page, re.S)
    for figure in before, after:
        assert re.search(r'width="2.50%"[^>]*><title>write: 1.00 ms at 9?\d', figure)
    assert 'width="77.50%"' in before and "flagged" in before and "flagged" not in after
    assert "1 stall took 30.0 ms more" in page and "No stalls" in page
    repo.bb(*words, "-o", "both.trace.json")
    events = json.loads(repo.read("both.trace.json"))["traceEvents"]
    names = {it["pid"]: it["args"]["name"] for it in events if it["name"] == "process_name"}
    sides = [names[it["pid"]].split(":")[0] for it in events if it["ph"] == "X"]
    assert sides == ["before"] * 11 + ["after"] * 10


def test_a_program_with_the_released_header_is_told_to_rebuild(folder):
    body = 'int main(void) { BENCHBOOK_SCOPE("a"); }'
    measure_program(folder, body, headers=FIXTURES / "v1-stopwatch")
    done = folder.bb("profile", *WITH, status=2)
    assert "older benchbook.h" in done.stderr and "rebuild" in done.stderr


def test_a_program_without_regions_is_told_how_to_mark_them(folder):
    measure_lines(folder, [])
    assert "BENCHBOOK_SCOPE" in folder.bb("profile", *WITH, status=2).stderr


def test_a_region_that_has_only_a_total_is_named(folder):
    line = 'echo "span 1 1 0 5 0 a" >> "${BENCHBOOK_SPANS:-/dev/null}"'
    totals = r'printf "a 5ns\nold one 3ms 2\nloop 1ns/op\n" >> "$BENCHBOOK_REGIONS"'
    folder.bb("run", "demo", "-n", "2", "--shell", "--", f"{line}; {totals}")
    [warning] = folder.json("profile", *WITH)["warnings"]
    assert warning["code"] == "profile-incomplete" and "totals: old one;" in warning["message"]


def test_bad_lines_are_left_out_and_said(folder):
    bad = ["span 1 a 5ms 1 0 x", "span 1 a 1 1 2 x", "span 1 a 1 1 0", f"span 1 a {10**30} 1 0 x"]
    measure_lines(folder, ["span 1 a 0 5 - good one", *bad])
    report = folder.json("profile", *WITH)
    assert [(span["name"], span["waited_ns"]) for span in report["spans"]] == [("good one", None)]
    assert codes(report) == ["bad-region"]
    assert "4 lines, first line 2" in report["warnings"][0]["message"]


def test_a_file_of_spans_is_read_with_from(folder):
    folder.write("spans", "open 1 a 10 5 0 closes\nspan 1 a 10 9 0 closes\nopen 1 a 30 4 - stays\n")
    spans = folder.json("profile", "--from", "spans")["spans"]
    assert [(span["name"], span["duration_ns"]) for span in spans] == [("closes", 9), ("stays", 4)]
