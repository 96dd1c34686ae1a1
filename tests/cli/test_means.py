"""`mean`, and the sections that explain a comparison or a run."""
import math

import pytest
from pytest import approx

from harness import codes
from history import History


def means(answer):
    return [answer[key] for key in ("arithmetic", "geometric", "harmonic")]


def test_the_textbook_means_come_out_without_a_notebook(folder):
    assert folder.json("mean", 1.1, 1.2, 1.15)["geometric"] == approx(1.1493, abs=5e-5)
    assert folder.json("mean", "10%", "1.2x", "1.15×")["geometric"] == approx(1.1493, abs=5e-5)
    assert folder.json("mean", 15, 30)["harmonic"] == approx(20)
    assert not folder.notebook.exists()


@pytest.mark.parametrize(
    "text",
    [
        "15\n30\n",
        "15 30",
        "15,30",
        "15.0,30.0\n",
        "\ufeff15\r\n\r\n30\r\n",
        "[15, 30]",
        '"15";"30"',
        "\t1.5e1\t+30\t",
        "speed (mph)\n15\n30\n",
        "# two legs\n15 # out\n30\n",
        "15 mph\n30mph\n",
        "```\nThe trip\n\nspeed\nmph\n15\n30\n```\n",
        "15\u00a0B/s\n0.03 kB/s",
        "15ns 0.03us",
    ],
)
def test_numbers_are_read_as_people_paste_them(folder, text):
    assert means(folder.json("mean", input=text)) == approx([22.5, math.sqrt(450), 20])


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "no numbers"),
        ("words only\n", "not a number"),
        ("1\n2\nthree\n", "line 3"),
        ("nan\n2\n", "line 1"),
        ("#N/A\n2\n", "line 1"),
        ("1\ninf\n", "'inf'"),
        ("1e999\n2\n", "line 1"),
        ("0x10 2", "0x10"),
        ("1,5\n2,5\n", "'1,5'"),
        ("980\n1,234.5\n", "'1,234.5'"),
        ("1\u00a0234\n5\n", "line 1"),
        ("n,time\n1,2.5\n2,3.5\n", "several columns"),
        ("10ms 5MB", "same kind"),
        ("10ms 5", "same kind"),
        ("10mph 5km/h", "same kind"),
    ],
)
def test_what_is_not_clearly_a_number_is_refused(folder, text, cause):
    assert cause in folder.bb("mean", input=text, status=2).stderr


@pytest.mark.parametrize("value, arithmetic", [(0, 2), (-2, 1)])
def test_zero_and_negative_values_have_only_an_arithmetic_mean(folder, value, arithmetic):
    assert means(folder.json("mean", 4, value)) == [arithmetic, None, None]
    assert "no geometric or harmonic mean" in folder.bb("mean", 4, value).stdout


def test_a_comparison_labels_its_means_and_sets_throughput_beside_latency(folder):
    History(folder).step({"a": 100, "b": 800}, {"a": 50, "b": 100})
    folder.sql("UPDATE cases SET work = 1e6 + 3e6 * case_index")
    comparison = folder.json("compare")
    assert comparison["means"] == approx({"geometric": 4, "harmonic": 3.2, "total_time": 6})
    rates = comparison["throughput"]
    assert [case["after_per_second"] for case in rates["cases"]] == approx([20e6, 40e6])
    assert rates["total"]["after_per_second"] == approx(5e6 / 0.15)
    assert rates["harmonic"]["after_per_second"] == approx(80e6 / 3)
    text = folder.bb("compare").stdout
    assert "typical factor" in text and "running each case once" in text and "40.0 MB/s" in text


def test_a_case_that_one_side_lacks_stays_out_of_the_means(folder):
    History(folder, {"A": 100, "B": 10000}).alone({"A": 100})
    comparison = folder.json("compare")
    assert [comparison["speedup"], *comparison["means"].values()] == approx([1] * 4)
    assert "cases-differ" in codes(comparison)


def test_skipped_cases_and_times_of_zero_are_left_out_and_named(folder):
    History(folder, {"a": 100, "zero": 5, "gone": 5}).alone({"a": 50, "zero": [0] * 10, "gone": []})
    folder.sql("UPDATE cases SET skipped = 'no GPU' WHERE run_id = 2 AND name = 'gone'")
    assert list(folder.json("compare")["means"].values()) == approx([2] * 3)
    assert folder.json("report")["speedup"] == approx(2)
    for command in ("compare", "report"):
        done = folder.bb(command)
        assert "zero" in done.stderr and "gone" in done.stderr
        assert not {"inf", "nan"} & set(done.stdout.lower().replace("×", " ").split())


def spend(project, run, **columns):
    for column, value in columns.items():
        project.sql(f"UPDATE samples SET {column} = ? WHERE run_id = ?", value, run)


def test_a_speedup_splits_into_instructions_cycles_per_instruction_and_clock(folder):
    History(folder).step([1200e6] * 10, [200e6] * 10)
    spend(folder, 2, user_ns=900e6, sys_ns=200e6, instructions=1200e6, cycles=1800e6)
    spend(folder, 3, user_ns=100e6, sys_ns=0, instructions=400e6, cycles=300e6)
    causes = folder.json("compare")["causes"]
    assert causes["factors"] == approx(
        {"instructions": 3, "cycles_per_instruction": 2, "clock": 1.5, "rest": 2 / 3, "product": 6}
    )
    assert causes["before_ns"] == approx({"user": 900e6, "kernel": 200e6, "waiting": 100e6})
    assert "saved came from: user code 80%, the kernel 20%." in folder.bb("compare").stdout


def test_without_counters_it_still_says_where_the_time_went(folder):
    History(folder).step([100e6] * 10, [300e6] * 10)
    for run in (2, 3):
        spend(folder, run, user_ns=50e6, sys_ns=10e6)
    assert "factors" not in folder.json("compare")["causes"]
    assert "extra time went to: waiting 100%" in folder.bb("compare").stdout


def test_more_cores_are_not_negative_waiting(folder):
    History(folder).step([400e6] * 10, [100e6] * 10)
    for run in (2, 3):
        spend(folder, run, user_ns=400e6, sys_ns=0)
    assert folder.json("compare")["causes"]["after_ns"]["waiting"] == 0
    assert "Busy cores: 1.00 before, 4.00 after" in folder.bb("compare").stdout


def test_growth_over_a_parameter_allows_for_start_up_in_each_group(folder):
    laws = {"bubble": lambda n: 5 + n * n / 1e4, "scan": lambda n: 5 + n / 50}
    sizes = [100, 300, 1000, 3000, 10000]
    History(folder, {f"n={n} way={way}": law(n) for way, law in laws.items() for n in sizes})
    folder.sql("UPDATE cases SET parameters = name")
    for command in ("show", "report"):
        fits = folder.json(command)["growth"]
        keys = ("fixed", "nearest", "exponent", "startup_ns")
        assert [tuple(fit[key] for key in keys) for fit in fits] == [
            ("way=bubble", "n²", approx(2, abs=1e-3), approx(5e6, rel=1e-3)),
            ("way=scan", "n", approx(1, abs=1e-3), approx(5e6, rel=1e-3)),
        ]


@pytest.mark.parametrize("sizes, nearest", [((10, 100, 1000), "n³"), ((10, 11, 12), None)])
def test_growth_over_input_sizes_says_when_the_data_cannot_tell(folder, sizes, nearest):
    History(folder, {f"{size}.txt": size**3 / 100 for size in sizes})
    folder.sql("UPDATE cases SET input = name")
    folder.sql("INSERT INTO inputs SELECT 1, case_index, name, name, 'ab', name + 0 FROM cases")
    assert [fit["nearest"] for fit in folder.json("show")["growth"]] == [nearest]
    assert ("cannot tell" in folder.bb("show").stdout) == (nearest is None)


def test_more_numbers_than_the_limit_are_refused(folder):
    assert "more than 1000000" in folder.bb("mean", input="1 " * 1_000_001, status=2).stderr
