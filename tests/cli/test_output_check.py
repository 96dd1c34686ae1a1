"""A faster wrong answer is not a win; and `versus`."""
import json

import pytest

from harness import codes


def change(repo, old, new, *options, **expected):
    repo.script("p", old)
    repo.bb("run", "-n", 1, "--", "./p")
    repo.bb("hypothesis", "it is faster")
    repo.script("p", new)
    return repo.bb("run", "--json", "-n", 6, *options, **expected)


def test_a_much_faster_wrong_answer_is_not_confirmed(repo):
    run = json.loads(change(repo, "sleep 0.2; echo a; echo 42", "echo a; echo 41").stdout)
    assert run["comparison"]["outcome"] == "inconclusive"
    (message,) = [w["message"] for w in run["warnings"] if w["code"] == "output-changed"]
    assert 'line 2 was "42" and is now "41"' in message


def test_the_parting_line_is_found_deep_in_a_large_output(repo):
    done = change(repo, "seq 3000000", "seq 2999998; echo 7; echo 3000000", "-n", 1)
    assert 'line 2999999 was "2999999" and is now "7"' in done.stderr


@pytest.mark.parametrize(
    "old, options", [("date +%N", []), ("echo 1", ["-w", 0]), ("echo 1", ["--no-output-check"])]
)
def test_output_that_cannot_be_checked_is_not_flagged(repo, old, options):
    assert "output-changed" not in codes(json.loads(change(repo, old, "echo 2", *options).stdout))
    text = repo.bb("compare").stdout
    assert "Output unchanged" not in text
    assert "--no-output-check" in options or "uncheckable" in text


def test_output_that_was_stable_and_now_varies_has_changed(repo):
    done = change(repo, "sleep 0.05; echo 42", "date +%N", "-n", 6)
    assert "now varies" in done.stderr and 'was "42"' in done.stderr
    assert json.loads(done.stdout)["comparison"]["outcome"] != "confirmed"
    repo.bb("check", status=1)


def test_it_has_changed_without_a_control_too_once_it_was_seen_to_be_stable(folder):
    folder.script("p", "echo 42")
    for _ in range(2):
        folder.bb("run", "-n", 1, "--", "./p")
    folder.script("p", "date +%N")
    assert "output-changed" in codes(folder.json("run", "-n", 1))
    assert "output-changed" not in codes(folder.json("run", "-n", 1))


def test_old_output_that_repeats_once_by_chance_is_not_taken_for_stable(repo, log):
    log.write_text("")
    old = f"echo >>{log}; [ $(wc -l <{log}) -le 4 ] && echo 1 || date +%N"
    repo.script("p", old)
    repo.commit("Add the program")
    repo.script("p", "date +%N")
    assert "output-changed" not in codes(repo.json("run", "--against=HEAD", "-n1", "--", "./p"))


def test_an_ignored_failure_that_changes_is_a_changed_output(repo):
    repo.script("p", "sleep 0.1; exit 1")
    repo.bb("run", "-n", 1, "--ignore-failure", "--", "./p")
    repo.bb("hypothesis", "it is faster")
    repo.script("p", "if then")
    done = repo.bb("run", "-n", 6)
    assert "e1 inconclusive" in done.stdout and "exit status 2" in done.stderr


def test_a_failing_verify_fails_the_run(repo):
    done = change(repo, "echo 1 > out", "echo 2 > out", "--verify", "grep 1 out", status=3)
    assert json.loads(done.stdout)["status"] == "failed" and "the new code" in done.stderr


def test_versus_compares_each_command_with_the_first_and_is_recorded(folder):
    report = folder.json("versus", "-n", 8, "sleep 0.1", "true", "sleep 0.3")
    verdicts = [(c["before"], c["after"], c["verdict"]) for c in report["comparisons"]]
    assert verdicts == [("r1", "r2", "faster"), ("r1", "r3", "slower")]
    assert folder.json("compare", "r1", "r2")["controlled"] is True


def test_versus_leaves_the_default_benchmark_alone(folder):
    folder.bb("run", "mine", "-n", 1, "--", "true")
    report = folder.json("versus", "-n", 1, "--param", "n=1,2", "echo {n}", "echo 1")
    assert [case["name"] for case in report["comparisons"][0]["cases"]] == ["n=1", "n=2"]
    assert codes(report).count("output-changed") == 1
    assert folder.json("run", "-n", 1)["benchmark"] == "mine"


def test_versus_never_calls_a_misspelt_program_faster(folder):
    for shell in ([], ["--shell"]):
        done = folder.bb("versus", "--ignore-failure", *shell, "sleep 0.01", "slepe 1", status=3)
        assert "slepe" in done.stderr and done.stdout == ""
