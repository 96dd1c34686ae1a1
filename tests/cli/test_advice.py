"""What a script needs to run the loop: advice, errors as JSON, and commands that can be pasted."""
import json

import pytest
from harness import ROOT, codes
from loop import experiment, program, start

SIZE = ("--metric", "cost=cost ([0-9]+)", "--metric", "room=room ([0-9]+)")


@pytest.mark.parametrize(
    "text, hypothesis, advice, reason",
    [
        (program(50), (), "keep", "the output is unchanged"),
        (program(80), ("--expect", "3x"), "keep", "better"),
        (program(200), (), "discard", "worse"),
        (program(100, extra="# a comment"), (), "discard", "same"),
        (program(50, answer="41"), (), "fix", "the output changed"),
    ],
)
def test_advice_follows_the_verdict_and_the_output(repo, text, hypothesis, advice, reason):
    run = experiment(start(repo), text, hypothesis=hypothesis)
    shown = repo.json("show", "e1")
    assert run["advice"] == shown["advice"] == advice
    assert run["reasons"] == shown["reasons"] and reason in "; ".join(run["reasons"])


def test_a_gain_beyond_a_limit_is_to_be_discarded(repo):
    start(repo)
    repo.write("work.sh", program(100, extra="echo room 10 >&2"))
    repo.bb("run", "-n", 6, *SIZE)
    after = program(50, extra="echo room 20 >&2")
    run = experiment(repo, after, hypothesis=("--limit", "room=5%"))
    assert run["advice"] == "discard" and any("room" in reason for reason in run["reasons"])


def test_too_few_rounds_are_to_be_measured_more(repo):
    repo.write("work.sh", "true")
    repo.bb("run", "work", "-n", 2, "--", "sh", "work.sh")
    repo.bb("hypothesis", "It helps")
    assert repo.json("show", "e1")["advice"] == "measure-more"
    repo.write("work.sh", ":")
    assert repo.json("run", "-n", 2)["advice"] == "measure-more"


def test_a_failed_run_has_its_page_its_error_and_advice_to_fix(repo):
    run = experiment(start(repo), "exit 7", "--json-errors", status=3)
    assert (run["status"], run["advice"], run["error"]["kind"]) == ("failed", "fix", "command")
    assert repo.json("show", "e1")["advice"] == "fix"


@pytest.mark.parametrize(
    "words, kind, status",
    [
        (["show", "r9"], "usage", 2),
        (["show", "--nonsense"], "usage", 2),
        (["nonsense"], "usage", 2),
        (["log", "--notebook", "junk"], "system", 4),
        (["run", "--build", "false", "-o", "out.json", "--", "true"], "command", 3),
    ],
)
def test_an_error_is_json_only_when_asked(repo, words, kind, status):
    repo.write("junk", "no database " * 100)
    plain = repo.bb(words[0], "--json", *words[1:], status=status)
    asked = repo.bb(words[0], "--json-errors", *words[1:], status=status)
    error = json.loads(asked.stdout)["error"]
    assert plain.stdout == "" and error["kind"] == kind
    assert f"benchbook: {error['message']}" in asked.stderr
    assert error["hint"] is None or f"hint: {error['hint']}" in asked.stderr


def test_an_option_given_twice_is_named_and_the_last_wins(repo):
    twice = ("--prepare", "touch first", "--prepare", "touch second", "-n", 2, "-n", 2)
    result = repo.json("versus", *twice, "true", "true x")
    [warning] = [item for item in result["warnings"] if item["code"] == "option-repeated"]
    assert "--prepare" in warning["message"]
    assert (repo.path / "second").exists() and not (repo.path / "first").exists()
    lists = repo.json("run", "-n", 2, "--env", "A=1", "--env", "B=2", "--", "true")
    assert "option-repeated" not in codes(lists)


def test_an_offered_command_is_whole_in_a_narrow_terminal(repo):
    build = "echo " + " ".join(f"-fflag{number}" for number in range(20))
    start(repo, "--build", build)
    experiment(repo, program(50), "--build", "echo -O3")
    lines = repo.bb("conclude", "--discard", env={"COLUMNS": "40"}).stdout.splitlines()
    revert, amend = [line for line in lines if line.lstrip().startswith("benchbook ")]
    repo.call("sh", "-c", amend.replace(" run ", " run -n 1 ", 1))
    assert repo.json("show")["definition"]["build"] == build
    repo.call("sh", "-c", revert)
    assert repo.read("work.sh") == program(100)


def test_the_common_options_of_run_are_on_its_first_screen(folder):
    screen = folder.bb("run", "--help", env={"COLUMNS": "80"}).stdout.splitlines()[:24]
    for option in ("--runs", "--warmup", "--build", "--input", "--prepare", "--against"):
        assert any(option in line for line in screen)


@pytest.mark.once
def test_the_example_tries_a_folder_of_patches_and_keeps_the_good_ones(repo, tmp_path):
    start(repo, "--build", "sh -n work.sh")
    patches = tmp_path / "patches"
    patches.mkdir()
    for name, before, after in (
        ("1-slower", program(100), program(200)),
        ("2-good", program(100), program(50)),
        ("3-wrong", program(50), program(10, answer="41")),
        ("4-broken", program(50), program(10, extra="if")),
        ("5-good", program(50), program(25)),
    ):
        repo.write("work.sh", before)
        repo.git("add", "work.sh")
        repo.write("work.sh", after)
        (patches / f"{name}.patch").write_text(repo.call("git", "diff").stdout)
    repo.git("reset", "-q", "--hard")
    example = ROOT / "contrib/try-patches"
    lines = repo.call(example, patches, "-n", 6).stdout.splitlines()
    assert [line.split()[1] for line in lines] == ["discard", "keep", "fix", "fix", "keep"]
    assert repo.git("log", "--format=%s").split()[:3] == ["5-good", "2-good", "Start"]
    assert repo.read("work.sh") == program(25) and repo.git("status", "--porcelain") == ""
    assert repo.json("report")["speedup"] == pytest.approx(4)
    assert len(example.read_text().splitlines()) < 40
