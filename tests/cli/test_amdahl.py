import re

import pytest
from pytest import approx

from harness import codes
from history import History
from notebooks import import_times


@pytest.mark.parametrize(
    "words, key, value",
    [
        ("--fraction 0.8 --speedup 1.3", "overall", 1.2264),
        ("--fraction 80% --speedup 30%", "overall", 1.2264),
        ("--fraction 0.1 --speedup 100x", "overall", 1.1099),
        ("--fraction 0.1 --speedup 100x", "limit", 1.1111),
        ("--fraction 0.7 --speedup 3", "overall", 1.875),
        ("--fraction 0.7 --overall 1.875", "speedup", 3),
        ("--speedup 4 --overall 2", "fraction", 2 / 3),
        ("--fraction 0.5 --speedup 0.5", "overall", 2 / 3),
        ("--part .5/2.2:1 --part 1/2.2:5/3 --part .3/2.2:1 --part .4/2.2:1", "overall", 2.2 / 1.8),
        ("--part 0.5:2 --part 0.3:3", "overall", 1 / 0.55),
        ("--part 0.5:2 --part 0.3:3", "limit", 5),
    ],
)
def test_the_textbook_figures_come_out_without_a_notebook(folder, words, key, value):
    assert folder.json("amdahl", *words.split())[key] == approx(value, abs=5e-5)
    assert not folder.notebook.exists()


def test_a_fraction_alone_gives_a_table(folder):
    answer = folder.json("amdahl", "--fraction", "0.5")
    assert (answer["speedup"], answer["overall"], answer["limit"]) == (None, None, 2)
    assert {row["speedup"]: row["overall"] for row in answer["table"]}[3] == approx(1.5)


def test_the_whole_of_the_time_has_no_limit(folder):
    words = ["--fraction", "1", "--speedup", "3"]
    assert folder.json("amdahl", *words)["limit"] is None
    assert not re.search(r"\b(inf|nan)", folder.bb("amdahl", *words).stdout)


@pytest.mark.parametrize(
    "words, cause",
    [
        ("--fraction 1.2 --speedup 2", "more than the whole"),
        ("--fraction=-0.1", "less than none"),
        ("--fraction 0,8", "not a share"),
        ("--fraction 0.5 --overall 3", "limit would be 2×"),
        ("--fraction 0.8 --overall 5", "out of reach"),
        ("--fraction 0 --overall 2", "changes nothing"),
        ("--speedup 2 --overall 3", "whatever its share"),
        ("--speedup 2 --overall 0.5", "whatever its share"),
        ("--speedup 1 --overall 1", "changes nothing"),
        ("--fraction 0.5 --speedup 0", "not a speedup"),
        ("--part 0.7:2 --part 0.4:2", "110%"),
        ("--part 0.7", "WHAT:SPEEDUP"),
        ("--part std::sort", "WHAT:SPEEDUP"),
        ("--speedup 2", "not enough"),
        ("--fraction 0.5 --speedup 2 --overall 2", "all three"),
        ("", "--fraction"),
    ],
)
def test_the_impossible_is_explained(folder, words, cause):
    done = folder.bb("amdahl", *words.split(), status=2)
    assert cause in done.stderr and done.stdout == ""


def test_a_notebook_adds_the_projected_time_and_what_each_goal_needs(folder):
    History(folder).step(400, 200)
    folder.bb("goal", "4x")
    folder.bb("goal", "20ms")
    answer = folder.json("amdahl", "--fraction", "0.8", "--speedup", "2")
    (case,) = answer["projected"]
    assert (case["projected_ns"], case["floor_ns"]) == approx((120e6, 40e6))
    found = [(goal["needed"], goal["reachable"], goal["reached"]) for goal in answer["goals"]]
    assert found == [(approx(8 / 3), True, False), (None, False, False)]
    table = folder.bb("amdahl", "--fraction", "0.75", "--speedup", "3", "--format", "csv").stdout
    assert table.split() == ["fraction,speedup,overall,limit", "0.75,3,2,4"]


def add_regions(project, shares):
    for index, (name, share) in enumerate(shares.items()):
        insert = "INSERT INTO regions SELECT run_id, case_index, ?, ?, NULL FROM cases"
        project.sql(insert, index, name)
        project.sql(
            "INSERT INTO region_samples SELECT run_id, case_index, ?, round, wall_ns * ?, 1"
            " FROM samples",
            *(index, share),
        )


def test_a_part_can_be_named_and_a_goal_names_those_that_could_reach_it(folder):
    History(folder)
    add_regions(folder, {"words::parse": 0.7, "sort": 0.2})
    answer = folder.json("amdahl", "--part", "words::parse:3x")
    assert (answer["fraction"], answer["overall"]) == approx((0.7, 1.875))
    assert "r1" in answer["source"]
    assert "sort" in folder.bb("amdahl", "--part", "srot:2", status=2).stderr
    folder.bb("goal", "1.875x")
    for command in ("amdahl", "report"):
        (reach,) = folder.json(command)["reach"]
        assert [(part["name"], part["speedup"]) for part in reach["parts"]] == [
            ("words::parse", approx(3))
        ]


@pytest.mark.parametrize("after, implied, warned", [(200, 8 / 3, False), (40, None, True)])
def test_a_measurement_says_what_the_predicted_part_really_gained(folder, after, implied, warned):
    history = History(folder, 400)
    expect = folder.json("hypothesis", "Quicker", "--part", "0.8:1.3", "--before", "r1")["expect"]
    assert expect == approx(1.2264, abs=5e-5)
    history.against("old", 400, after, 1, experiment_id=1)
    page = folder.json("show", "e1")
    assert page["comparison"]["implied"]["speedup"] == approx(implied)
    assert ("too-good" in codes(page), "too-good" in codes(folder.json("report"))) == (warned,) * 2


def test_the_parts_within_reach_of_a_goal_come_as_csv_and_json(folder):
    import_times(folder, [100] * 6)
    folder.bb("profile", "--from", "-", input="main;solve 3\nmain;parse 1\n")
    folder.bb("goal", "50ms")
    header, row = folder.bb("amdahl", "--format", "csv").stdout.splitlines()
    assert header == "goal,name,fraction,speedup"
    assert row.split(",")[1] == "solve"
    assert [float(cell) for cell in row.split(",")[2:]] == pytest.approx([0.75, 3])
    assert folder.json("amdahl")["overall"] is None
    import_times(folder, [40] * 6)
    assert "goal" not in folder.bb("profile", "r1", "--show").stdout


def profile(project, case, **weights):
    stacks = "".join(f"main;{name} {weight}\n" for name, weight in weights.items())
    project.bb("profile", "r1", "--case", case, "--from", "-", input=stacks)


@pytest.fixture
def uneven(folder):
    """Case a takes 200 ms, 90% of them in hot. Case b takes 50 ms, none in hot and 60% in cold."""
    history = History(folder, {"a": 200, "b=1": 50})
    profile(folder, "a", hot=90, cold=5, rest=5)
    profile(folder, "b=1", cold=60, rest=40)
    return history


def test_each_case_is_projected_from_its_own_share(folder, uneven):
    answer = folder.json("amdahl", "--part", "hot:9x")
    assert (answer["overall"], answer["limit"]) == approx((5**0.5, 10**0.5))
    assert [(case["fraction"], case["projected_ns"]) for case in answer["projected"]] == [
        approx((0.9, 40e6)),
        approx((0, 50e6)),
    ]
    assert folder.json("amdahl", "--fraction", "hot", "--overall", "2")["speedup"] == approx(6)
    assert "3.1623" in folder.bb("amdahl", "--fraction", "hot", "--overall", "4", status=2).stderr
    table = folder.json("amdahl", "--fraction", "hot")["table"]
    assert {row["speedup"]: row["overall"] for row in table}[3] == approx(2.5**0.5)
    assert folder.json("amdahl", "--part", "hot:9x", "--case", "a")["overall"] == approx(5)
    both = folder.json("amdahl", "--part", "hot:9x", "--part", "cold:2x")
    assert both["overall"] == approx((1 / 0.175 / 0.7) ** 0.5)
    assert "110%" in folder.bb("amdahl", "--part", "hot:2", "--part", "0.2:2", status=2).stderr


@pytest.mark.parametrize(
    "goal, needed",
    [
        (["2x"], 6),  # a must gain 4 times
        (["3.2x"], None),
        (["2x", "--case", "a"], 2.25),
        (["80ms"], 3),
        (["45ms"], None),  # a could get there, and then b is the slowest
        (["20items/s"], 6),  # 2 items in 100 ms, of which b keeps 50
    ],
)
def test_a_goal_combines_the_cases_in_its_own_way(folder, uneven, goal, needed):
    folder.sql("UPDATE cases SET work = 1, work_unit = 'items'")
    folder.bb("goal", *goal)
    for narrowing in [], ["--case", "a"]:
        (found,) = folder.json("amdahl", "--fraction", "hot", *narrowing)["goals"]
        assert (found["needed"], found["reachable"]) == (approx(needed), needed is not None)
    for command in ["amdahl"], ["report"], ["profile", "--show"]:
        (reach,) = folder.json(*command)["reach"]
        assert {p["name"]: p["speedup"] for p in reach["parts"]}.get("hot") == approx(needed)
    assert "goal needs" not in folder.bb("profile", "--show").stdout


def test_a_prediction_and_what_the_part_really_gained_are_of_all_cases(folder, uneven):
    opened = folder.json("hypothesis", "Quicker", "--part", "hot:9x", "--before", "r1")
    assert opened["expect"] == approx(5**0.5)
    shares = {case["name"]: case["fraction"] for case in opened["parts"][0]["cases"]}
    assert shares == approx({"a": 0.9, "b=1": 0})
    profile(folder, "a", rest=1)  # the prediction keeps the shares that it was made with
    uneven.against("old", {"a": 200, "b=1": 50}, {"a": 25, "b=1": 50}, 1, experiment_id=1)
    page = folder.json("show", "e1")
    implied = page["comparison"]["implied"]
    assert (implied["speedup"], implied["limit"]) == approx((36, 10**0.5))
    assert not {"too-good", "shares-missing"} & {*codes(page), *codes(folder.json("report"))}

    uneven.against("old", {"a": 200}, {"a": 25}, 1, experiment_id=1, tree="newer")
    page = folder.json("show", "r5")
    assert page["comparison"]["implied"]["speedup"] == approx(36)
    assert "shares-missing" in codes(page) and "too-good" not in codes(page)


def test_a_case_without_a_profile_is_not_guessed(folder):
    History(folder, {"a": 200, "b": 100})
    profile(folder, "a", hot=1, rest=1)
    words = ["hypothesis", "Quicker", "--part", "hot:5x", "--before", "r1"]
    assert "benchbook profile r1 --case b" in folder.bb(*words, status=2).stderr
    assert folder.json(*words, "--expect", "1.3")["parts"][0]["cases"][1]["fraction"] is None
    folder.bb("goal", "3x")
    folder.bb("goal", "90ms")
    answer = folder.json("amdahl", "--part", "hot:5x")
    assert answer["overall"] == approx((1 / 0.6) ** 0.5) and "shares-missing" in codes(answer)
    assert [case["projected_ns"] for case in answer["projected"]] == [approx(120e6), None]
    assert [goal["reachable"] for goal in answer["goals"]] == [None, False]
    assert "shares-missing" in codes(folder.json("report"))


def test_a_region_that_one_case_lacks_takes_none_of_it(folder):
    History(folder, {"a": 200, "b": 100})
    add_regions(folder, {"parse": 0.75})
    folder.sql("DELETE FROM region_samples WHERE case_index = 1")
    folder.sql("DELETE FROM regions WHERE case_index = 1")
    answer = folder.json("amdahl", "--fraction", "parse")
    assert answer["limit"] == approx(2) and not codes(answer)
    assert "2.00×" in folder.bb("report", "--format", "html").stdout
