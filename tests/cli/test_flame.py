"""The geometry of flame graphs, read back from the SVG. test_html.py opens them in a browser."""
import html
import re

from pytest import approx

from harness import FIXTURES

BOX = r'<rect class="box ([^"]*)" x="([\d.]+)%" y="(\d+)" width="([\d.]+)%"[^>]*><title>(.*?)</'


def boxes_in(page):
    """For each graph, {stack: (width, classes, tip)}, with the stacks read off the positions."""
    graphs = []
    for classes, x, y, width, tip in re.findall(BOX, page):
        name = html.unescape(tip).rsplit(": ", 1)[0]
        if name == "all":
            graphs.append({})
            bottom, below = int(y), []
        below[(bottom - int(y)) // 18 :] = [(name, float(x), float(x) + float(width))]
        if len(below) > 1:
            assert below[-2][1] <= below[-1][1] and below[-1][2] <= below[-2][2] + 0.08
        stack = ";".join(name for name, _, _ in below[1:])
        graphs[-1][stack] = (float(width), classes.split(), html.unescape(tip))
    return graphs


def page_of(folder, text):
    folder.write("profile.txt", text)
    return folder.bb("profile", "--from", "profile.txt", "--format", "html").stdout


def widths(graph):
    return {stack: width for stack, (width, _, _) in graph.items()}


def callgrind(costs, calls):
    lines = ["# callgrind format", "events: Ir"]
    for name, cost in costs.items():
        lines += [f"fn={name}", f"1 {cost}"]
        for caller, callee, inclusive in calls:
            lines += [f"cfn={callee}", "calls=1 1", f"1 {inclusive}"] if caller == name else []
    return "\n".join(lines) + "\n"


def test_a_frame_stands_on_its_caller_and_is_as_wide_as_its_share(folder):
    page = page_of(folder, "m;a;x 30\nm;a 10\nm;a2;x 20\nm;a b 25\nm 5\nother 10\n")
    assert [widths(graph) for graph in boxes_in(page)] == [
        {
            **{"": 100, "m": 90, "m;a": 40, "m;a;x": 30, "m;a b": 25},
            **{"m;a2": 20, "m;a2;x": 20, "other": 10},
        }
    ]
    assert "left out" not in page


def test_without_stacks_a_shared_callee_is_not_split_among_its_callers(folder):
    costs = {"main": 5, "a": 10, "b": 15, "own": 30, "shared": 40}
    calls = [("main", "a", 79), ("main", "b", 16), ("a", "own", 30)]
    page = page_of(folder, callgrind(costs, calls + [("a", "shared", 39), ("b", "shared", 1)]))
    assert widths(*boxes_in(page)) == {
        **{"": 100, "main": 100, "main;a": 40, "main;a;own": 30},
        **{"main;b": 15, "main;shared": 40},
    }
    assert "callers but no stacks" in page


def test_a_negligible_caller_does_not_take_a_callee_off_its_main_one(folder):
    costs = {"main": 0, "work": 4998, "at_exit": 1, "print": 5001}
    calls = [("main", "work", 9998), ("main", "at_exit", 2), ("work", "print", 5000)]
    page = page_of(folder, callgrind(costs, calls + [("at_exit", "print", 1)]))
    assert widths(*boxes_in(page))["main;work;print"] == approx(50, abs=0.02)


def test_a_caller_gains_what_its_shared_callee_gains(folder):
    """a does 5 more itself, and asks 30 less of the callee that it shares with b."""
    for own, asked in (10, 39), (15, 9):
        folder.bb("run", "demo", "-n", "1", "--", "true")
        calls = [("main", "a", own + asked), ("main", "b", 35), ("a", "f", asked), ("b", "f", 20)]
        page_of(folder, callgrind({"main": 5, "a": own, "b": 15, "f": asked + 20}, calls))
    page = folder.bb("profile", "r2", "--against", "r1", "--show", "--format", "html").stdout
    _, classes, tip = boxes_in(page)[1]["main;a"]
    assert "good" in classes and tip == "a: 49 before, 24 after (−25)"


def test_no_box_is_wider_than_callgrind_annotate_allows(folder):
    file = FIXTURES / "formats" / "callgrind"
    [graph] = boxes_in(page_of(folder, (file / "c.callgrind.out").read_text()))
    oracle = (file / "oracle" / "c.annotate-inclusive.txt").read_text()
    shares = {name: float(share) for share, name in re.findall(r"([\d.]+)%\) +\S*:(\w+) ", oracle)}
    drawn = {stack.split(";")[-1]: width for stack, width in widths(graph).items()}
    known = drawn.keys() & shares.keys()
    assert len(known) >= 4 and all(drawn[name] <= shares[name] + 0.02 for name in known)


def test_a_huge_profile_gives_a_small_page(folder):
    stacks = [";".join(f"f{i}_{depth}" for depth in range(30)) + " 1\n" for i in range(200)]
    page = page_of(folder, "".join(stacks) + "main;hot 20\n")
    [graph] = boxes_in(page)
    assert graph["main;hot"][0] == approx(100 * 20 / 220, abs=0.01)
    assert len(graph) <= 1200 and "of the width are left out" in page


def test_deep_stacks_still_show_their_hot_leaf(folder):
    trunk = ";".join(f"frame{i}" for i in range(60))
    page = page_of(folder, "".join(f"{trunk};{'a;b;' * n}leaf 1\n" for n in range(1, 41)))
    [graph] = boxes_in(page)
    assert graph["frame0;(61 frames);leaf"][0] == 100 and "Recursive calls are folded" in page


def test_the_report_has_the_flame_graph(folder):
    folder.bb("run", "demo", "-n", "2", "--", "true")
    page_of(folder, "main;solve 3\nmain 1\n")
    [graph] = boxes_in(folder.bb("report", "--format", "html").stdout)
    assert graph["main;solve"][0] == 75


PROGRAM = """
volatile int sink;
#define SPIN(name, n) void name(void) { for (int i = 0; i < n; i++) sink = i; }
SPIN(steady, 200000) SPIN(shrinks, %d) SPIN(%s, 100000)
int main(void) { steady(); shrinks(); %s(); }
"""


def test_two_sides_are_coloured_by_their_absolute_change(repo):
    repo.write(".gitignore", "program\n")
    repo.write("main.c", PROGRAM % (700000, "vanishes", "vanishes"))
    repo.commit("Add the program")
    repo.write("main.c", PROGRAM % (100000, "appears", "appears"))
    repo.bb("run", "demo", "-n", "2", "--build", "cc -static main.c -o program", "--", "./program")
    page = repo.bb("profile", "--with", "callgrind", "--against", "HEAD", "--format", "html").stdout
    before, after = [
        {stack.split(";")[-1]: box for stack, box in graph.items()} for graph in boxes_in(page)[:2]
    ]
    # Its share has more than doubled, but its cost is the same.
    assert before["steady"] == after["steady"] and "no clear change" in after["steady"][2]
    assert [before["shrinks"][0], after["shrinks"][0]] == approx([70, 10], abs=1)
    assert "good" in after["shrinks"][1] and "▼shrinks" in page
    assert {"good", "dashed"} <= set(before["vanishes"][1]) and "gone" in before["vanishes"][2]
    assert {"bad", "dashed"} <= set(after["appears"][1]) and "▲appears" in page
    assert "vanishes" not in after and "appears" not in before
