"""check on pull requests: each side by its own definition, no false pass, no innocent failure.

A program prints its own cost, which the gate judges, so no result depends on the machine's speed.
"""
import json

import pytest

from harness import codes

COST = {"metric": ["cost=cost ([0-9]+)"], "judge": "cost"}


def define(repo, **benchmarks):
    entries = {name: {"command": f"sh {name}", **COST, **own} for name, own in benchmarks.items()}
    repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": entries}))


def costs(repo, **programs):
    for name, cost in programs.items():
        repo.write(name, f"echo cost {cost}\n")


def branch(repo):
    repo.commit("The base")
    repo.git("checkout", "-qb", "work")


def gate(repo, *words, status=0):
    return repo.json("check", "--all", "--against", "main...", *words, status=status)


def comment(repo, *words, status=0):
    words = ["--all", "--against", "main...", "--format", "markdown", *words]
    return repo.bb("check", *words, status=status).stdout


def in_sight(text):
    return text.split("<details>")[0]


def benchmarks(report):
    return {entry["name"]: entry["result"] for entry in report["benchmarks"]}


def cases(report):
    return {case["name"]: case["result"] for case in report["cases"]}


@pytest.fixture
def sized(repo):
    """One benchmark whose two cases both double on the branch."""
    repo.write("w", "echo cost $(($1 * 100))\n")
    define(repo, w={"command": "sh w {n}", "param": {"n": [1, 2]}})
    branch(repo)
    repo.write("w", "echo cost $(($1 * 200))\n")
    repo.commit("Double it")
    return repo


def limit(repo, value):
    define(repo, w={"command": "sh w {n}", "param": {"n": [1, 2]}, "max-slowdown": value})


@pytest.mark.parametrize(
    "key, before, after",
    [
        ("build", "echo echo cost 10 >made", "echo echo cost 40 >made"),
        ("env", ["COST=10"], ["COST=40"]),
        ("command", "sh w 10", "sh w 40"),
    ],
)
def test_the_base_is_built_and_run_by_its_own_file(repo, key, before, after):
    repo.write(".gitignore", "made\n")
    repo.write("w", "[ -e made ] && . ./made || echo cost $COST$1\n")
    define(repo, w={key: before})
    branch(repo)
    define(repo, w={key: after})
    report = gate(repo, status=1)
    assert report["cases"][0]["speedup"] == 0.25
    (change,) = report["definitions"]
    assert (change["benchmark"], change["change"], change["key"]) == ("w", "changed", key)
    assert "10" in change["before"] and "40" in change["after"]
    assert repo.json("run", "--against", "main")["comparison"]["speedup"] == 0.25


def test_both_sides_get_todays_inputs_and_what_is_typed_now(repo):
    repo.write("w", "echo cost $(($(cat $1) * FACTOR))\n")
    repo.write("old.txt", "1")
    define(repo, w={"command": "sh w {input}", "input": ["old.txt"], "env": ["FACTOR=1"]})
    branch(repo)
    repo.write("new.txt", "7")
    define(repo, w={"command": "sh w {input}", "input": ["new.txt"], "env": ["FACTOR=2"]})
    (case,) = gate(repo, status=1)["cases"]
    assert (case["name"], case["before"], case["after"]) == ("new.txt", 7, 14)
    (case,) = gate(repo, "--env", "FACTOR=3")["cases"]
    assert case["result"] == "within"


def test_a_branch_that_loosens_its_own_gate_shows_it(sized):
    limit(sized, "off")
    text = in_sight(comment(sized))
    assert "max-slowdown added: off" in text and "held nothing to a limit" in text
    assert benchmarks(gate(sized)) == {"w": "muted"}


def test_a_damaged_file_on_the_base_is_told_and_todays_is_used(repo):
    costs(repo, w=1)
    repo.write("benchbook.json", "{")
    branch(repo)
    define(repo, w={})
    costs(repo, w=2)
    assert "its own is damaged" in in_sight(comment(repo, status=1))


def test_a_benchmark_that_the_file_dropped_is_gone_and_one_defined_by_hand_stays(repo):
    costs(repo, w=1, old=1)
    define(repo, w={}, old={})
    repo.bb("run", "--all", "-n1")
    repo.bb("run", "mine", "-n1", "--", "cat", "README")
    repo.bb("run", "saved", "-n1", "--", "cat", "w")
    repo.bb("save", "saved")
    branch(repo)
    repo.git("rm", "-q", "old")
    define(repo, w={})
    expected = {"mine": "passed", "w": "passed", "old": "removed", "saved": "removed"}
    assert benchmarks(gate(repo)) == expected
    assert [run["benchmark"] for run in repo.json("run", "--all", "-n1")["runs"]] == ["mine", "w"]
    repo.bb("run", "old", "-n1", "--metric=", "--judge=", "--", "true")
    assert len(repo.json("run", "--all", "-n1")["runs"]) == 3


def test_a_new_benchmark_is_measured_alone(repo):
    costs(repo, w=1)
    define(repo, w={})
    branch(repo)
    costs(repo, n=7)
    define(repo, w={}, n={})
    report = gate(repo)
    assert (report["result"], benchmarks(report)) == ("passed", {"n": "new", "w": "passed"})
    assert [report["cases"][0][key] for key in ("before", "after", "result")] == [None, 7, "new"]
    assert repo.sql("SELECT benchmark, role, status FROM runs") == [("n", "measured", "complete")]
    assert benchmarks(repo.json("check", "n", "--against", "main")) == {"n": "new"}


def test_a_benchmark_asked_for_by_name_is_tried_on_a_base_whose_file_lacks_it(repo):
    costs(repo, w=1, n=1)
    define(repo, w={})
    branch(repo)
    costs(repo, n=2)
    define(repo, w={}, n={})
    repo.bb("check", "n", "--against", "main", status=1)


@pytest.mark.parametrize(
    "own",
    [
        {"build": "sh step"},
        {"setup": "sh step"},
        {"verify": "sh step"},
        {"command": "sh step", "warmup": 0},
        {"command": "sh step"},
    ],
)
def test_broken_only_on_the_base_is_new_and_broken_on_both_is_not(repo, own):
    costs(repo, w=1)
    repo.write("step", "echo boom >&2; exit 1\n")
    define(repo, w=own)
    branch(repo)
    repo.write("README", "no cure\n")
    assert benchmarks(gate(repo, status=3)) == {"w": "unjudged"}
    costs(repo, step=1)
    (entry,) = gate(repo)["benchmarks"]
    assert entry["result"] == "new" and "boom" in entry["reasons"][0]


def test_a_base_that_fails_only_after_some_rounds_is_no_pass(repo, log):
    log.write_text("")
    repo.write("w", f"echo >>{log}; [ $(wc -l <{log}) -lt 4 ] && echo cost 1\n")
    define(repo, w={})
    branch(repo)
    costs(repo, w=1)
    assert benchmarks(gate(repo, "-n6", status=3)) == {"w": "unjudged"}


def test_one_case_that_the_base_cannot_run_leaves_the_others_in_the_gate(repo):
    repo.write("w", "[ $1 != 2 ] && echo cost 10\n")
    define(repo, w={"command": "sh w {n}", "param": {"n": [1, 3]}})
    branch(repo)
    repo.write("w", "echo cost $(($1 * 10))\n")
    define(repo, w={"command": "sh w {n}", "param": {"n": [1, 2, 3]}})
    assert cases(gate(repo, status=1)) == {"n=1": "within", "n=3": "worse", "n=2": "new"}


def test_an_untouched_benchmark_takes_no_rounds_and_leaves_no_run(repo, log):
    repo.write("w", f"echo >>{log}; echo cost 1\n")
    define(repo, w={})
    branch(repo)
    repo.write("README", "better words\n")
    report = gate(repo)
    assert log.read_text() == "\n" * 2  # one warm-up a side
    assert (report["warnings"], cases(report)) == ([], {"default": "within"})
    assert report["benchmarks"][0]["untouched"] and repo.sql("SELECT * FROM runs") == []
    assert not gate(repo, "-w0")["benchmarks"][0]["untouched"]


def test_a_branch_behind_main_passes_by_the_merge_base_and_is_told_otherwise(repo):
    costs(repo, w=8)
    define(repo, w={})
    branch(repo)
    repo.write("README", "better words\n")
    repo.commit("Reword")
    repo.git("checkout", "-q", "main")
    costs(repo, w=3)
    repo.commit("Make it cheaper")
    repo.git("checkout", "-q", "work")
    assert gate(repo)["warnings"] == []
    done = repo.bb("check", "--all", "--against", "main", "--format", "markdown", status=1)
    assert "1 commit behind main" in in_sight(done.stdout) and "main..." in done.stderr
    assert "base-moved" in codes(repo.json("run", "--against", "main"))
    assert "base-moved" not in codes(repo.json("run", "--against", "HEAD^"))


def test_shared_dependencies_are_not_judged_and_cannot_be_accepted(repo):
    repo.write(".gitignore", "node_modules\n")
    repo.write("w", ". node_modules/dep/index\n")
    repo.write("node_modules/dep/index", "echo cost 4\n")
    repo.write("package-lock.json", "1")
    define(repo, w={})
    branch(repo)
    repo.write("package-lock.json", "2")
    text = in_sight(comment(repo, "--accept", "*", status=2))
    assert "node_modules; have --build install them" in text and "passed" not in text


@pytest.mark.parametrize(
    "option, program, status",
    [
        ("--no-output-check", "echo cost 1; echo wrong", 1),
        ("--ignore-failure --no-output-check", "echo cost 1; exit 1", 3),
        ("--limit=other=900%", "echo cost 1; echo other 5", 1),
        ("--judge=other", "echo cost 5; echo other 1", 1),
        ("--warmup=0", "echo cost 1; echo other 1; echo wrong", 1),
        ("--carry=w", "echo cost 5; echo other 1", 1),
    ],
)
def test_an_option_that_weakens_the_gate_holds_for_one_call(repo, option, program, status):
    metrics = [*COST["metric"], "other=other ([0-9]+)"]
    repo.write("w", "echo cost 1; echo other 1\n")
    define(repo, w={"metric": metrics, "limit": {"other": "10%"}})
    branch(repo)
    repo.write("w", program if "other" in program else f"echo other 1; {program}")
    gate(repo, *option.split())
    gate(repo, status=status)


def test_a_command_given_to_check_is_remembered_without_its_waiver(repo):
    repo.write("w", "echo 1\n")
    branch(repo)
    repo.write("w", "echo 2\n")
    words = ["check", "w", "--against", "main", "-n6", "--max-slowdown=1e6"]
    assert "the output check is off" in repo.bb(*words, "--no-output-check", "--", "sh w").stdout
    repo.bb(*words, status=1)


def test_old_code_is_never_the_before(repo):
    costs(repo, w=9)
    define(repo, w={})
    repo.commit("Dear")
    repo.bb("run", "--at", "HEAD")
    repo.bb("run")
    assert "no earlier run" in repo.bb("check", status=2).stderr


def test_a_slower_region_is_named_and_fails_nothing(repo):
    program = 'echo cost 1; echo "parse {}ms 1" >>"$BENCHBOOK_REGIONS"\n'
    repo.write("w", program.format(4))
    define(repo, w={})
    branch(repo)
    repo.write("w", program.format(40))
    assert "region:parse is 10.0× slower" in in_sight(comment(repo, "-n8"))
    (region,) = repo.json("check")["benchmarks"][0]["slower_regions"]
    assert (region["name"], region["speedup"]) == ("parse", pytest.approx(0.1))


@pytest.mark.parametrize(
    "value, expected",
    [
        ("150%", ["within", "within"]),
        (50, ["worse", "worse"]),
        ({"n=1": "off"}, ["muted", "worse"]),
        ({"*": "off", "n=*": "150%", "n=2": "1%"}, ["within", "worse"]),
    ],
)
def test_the_file_limits_or_mutes_each_case_over_the_option(sized, value, expected):
    limit(sized, value)
    option = "10%" if isinstance(value, dict) or value == "150%" else "500%"
    report = gate(sized, "--max-slowdown", option, status=int("worse" in expected))
    assert list(cases(report).values()) == expected
    sized.bb("save", "w")
    saved = json.loads(sized.read("benchbook.json"))["benchmarks"]["w"]["max-slowdown"]
    assert saved == (value if isinstance(value, dict) else str(value))


@pytest.mark.parametrize("value", ["soon", "-5%", 0.05, True, ["5%"], {"n=1": None}])
def test_a_bad_limit_in_the_file_is_refused_with_its_place(sized, value):
    limit(sized, value)
    assert "line 1: benchmarks.w.max-slowdown" in sized.bb("check", "--all", status=4).stderr


def test_muting_does_not_hide_a_change_of_output(sized):
    limit(sized, "off")
    sized.write("w", "echo cost 1; echo wrong\n")
    assert "the output changed" in gate(sized, status=1)["benchmarks"][0]["reasons"]


def test_accept_lets_through_only_what_it_names_and_only_once(sized):
    report = gate(sized, "--accept", "w/n=1", status=1)
    assert cases(report) == {"n=1": "accepted", "n=2": "worse"}
    assert [case["finding"] for case in report["cases"]] == ["worse", "worse"]
    assert benchmarks(gate(sized, "--accept", "w")) == {"w": "accepted"}
    assert "matches nothing" in in_sight(comment(sized, "--accept", "n=1", status=1))


def test_the_trailer_that_the_report_offers_accepts_the_branchs_change(sized):
    sized.write("w", "echo cost $(($1 * 200)); [ $1 = 1 ] || echo other\n")
    offered = [line for line in comment(sized, status=1).splitlines() if "-Accept: " in line]
    commit = sized.commit("\n".join(["Check twice", "", *offered]))
    text = in_sight(comment(sized))
    assert text.count(f"accepted by the trailer of {commit[:7]}") == 3
    assert sized.json("check")["benchmarks"][0]["result"] == "accepted"
    sized.git("branch", "-f", "main")
    sized.write("w", "echo cost $(($1 * 400)); [ $1 = 1 ] || echo other\n")
    assert gate(sized, status=1)["accepted"] == []


def test_the_comment_has_the_verdict_the_worse_and_the_better_and_folds_the_rest(repo):
    costs(repo, dear=100, cheap=100, level=100, apart=100)
    define(repo, dear={}, cheap={}, level={}, apart={})
    branch(repo)
    costs(repo, dear=200, cheap=50, level=101)
    text = comment(repo, status=1)
    lines = [line for line in in_sight(text).splitlines() if line]
    assert lines[0] == "# Benchmark check failed" and len(lines) <= 10
    assert [line.split("**")[1] for line in lines if line.startswith("- ")] == ["dear", "cheap"]
    assert "level" not in in_sight(text) and "| level |" in text


def test_a_comment_on_thousands_of_cases_fits_in_a_pull_request(folder):
    for name, factor in ("old.txt", 1), ("new.txt", 9):
        rows = [
            f"BenchmarkCase{i} 1 {factor * 100 + k} ns/op\n" for i in range(3000) for k in range(4)
        ]
        folder.bb("import", folder.write(name, "".join(rows)), "-b", "go")
    text = folder.bb("check", "--format", "markdown", status=1).stdout
    assert len(text) < 65536 and "And 2990 more." in text


def import_both(folder, form, before, after):
    for name, figure in ("old", before), ("new", after):
        folder.bb("import", folder.write(name, form.format(figure)), "-b", "x")


SUMMARIES = {
    # Each typical value is 100, give or take 10.
    "criterion": "sort  time:   [{0[0]} ms {0[1]} ms {0[2]} ms]\n",
    "libtest": "test sort ... bench: {0[1]} ns/iter (+/- 10)\n",
    "jmh": "Benchmark Mode Cnt Score Error Units\nA.sort avgt 5 {0[1]}.0 ± 10.0 ms/op\n",
    "dotnet": "| Method | Mean | Error |\n|--|--|--|\n| A | {0[1]} ms | 10 ms |\n",
    # Student's t for 15 degrees of freedom is 2.131, and 2.131 × 18.77 / √16 is 10.
    "table": "case,mean (ms),stddev (ms),runs\nsort,{0[1]},18.77,16\n",
    "range": "case,median (ms),min (ms),max (ms)\nsort,{0[1]},{0[0]},{0[2]}\n",
}


@pytest.mark.parametrize("tool", SUMMARIES)
def test_imported_summaries_are_gated_on_the_spread_that_they_give(folder, tool):
    import_both(folder, SUMMARIES[tool], (90, 100, 110), (190, 200, 210))
    (case,) = folder.json("check", "--drift", "0", status=1)["cases"]
    assert (case["low"], case["high"]) == pytest.approx((90 / 210, 110 / 190), rel=1e-3)


def test_a_summary_without_a_spread_is_not_judged(folder):
    import_both(folder, "case,mean (ms)\nsort,{}\n", 100, 900)
    said = folder.bb("check", "--drift", "0", status=2).stderr
    assert "no spread" in said and "-n" not in said


def test_undecided_fails_only_when_that_is_asked_for(folder):
    import_both(folder, SUMMARIES["libtest"], (0, 100), (0, 105))
    assert folder.json("check", "--drift", "0")["result"] == "undecided"
    report = folder.json("check", "--drift", "0", "--fail-undecided", status=1)
    assert (report["passed"], cases(report)) == (False, {"sort": "undecided"})
    folder.bb("check", "--drift", "0", "--fail-undecided", "--accept", "x")


def test_cases_that_come_and_go_are_told(folder):
    form = "test kept ... bench: 100 ns/iter (+/- 0)\ntest {} ... bench: 100 ns/iter (+/- 0)\n"
    import_both(folder, form, "gone", "come")
    report = folder.json("check", "--drift", "0")
    assert cases(report) == {"kept": "within", "come": "new", "gone": "removed"}
    assert benchmarks(report) == {"x": "passed"}


def test_a_case_whose_input_changed_is_no_pass_beside_one_that_was_judged(repo):
    repo.write("w", "echo cost 1\n")
    define(repo, w={"command": "sh w {input}", "input": ["w", "README"]})
    repo.bb("run")
    repo.write("README", "other work\n")
    repo.bb("run")
    assert cases(repo.json("check", status=2)) == {"w": "within", "README": "unjudged"}
