"""An experiment as a commit message, and as the text of a pull request."""
import re

from experimenting import experiment, set_cost, start
from harness import codes


def test_git_takes_the_message_and_the_experiment_learns_the_commit(repo):
    run = experiment(start(repo), 50, "--expect", "1.5x")
    repo.bb("conclude", "--keep", "The rest was waste")
    done = repo.call("sh", "-c", "benchbook summary e1 | git commit -qaF -")
    message, shown = repo.git("log", "-1", "--format=%B"), repo.json("show", "e1")
    assert repo.git("log", "-1", "--format=%s") == "Half the work will do" and not done.stderr
    for fact in "2.00× better", "1.50×: confirmed", "100 -> 50", "w (sh w.sh)", "was waste":
        assert fact in " ".join(message.split())
    assert run["machine"]["cpu"] in message and len(message.splitlines()) <= 13
    trailer = repo.git("log", "-1", "--format=%(trailers:key=Benchbook-Experiment,valueonly)")
    assert trailer == shown["uid"][:8] and shown["commit"] == repo.git("rev-parse", "HEAD")
    assert repo.json("summary")["message"].strip() == message
    request = repo.bb("summary", "r3", "--format", "markdown").stdout
    assert "| 100 | 50 | 2.00× better |" in request and shown["commit"][:12] in request


def test_many_cases_give_the_best_the_worst_and_the_costs(repo):
    repo.write("w.sh", "echo cost 100 bytes 10\n")
    repo.commit("Add the program")
    metrics = ["--metric", "cost=cost ([0-9]+)", "--metric", "bytes=bytes ([0-9]+)"]
    options = ["--judge", "cost", "--param", "n=1..6", "--no-output-check"]
    repo.bb("run", "w", "-n", 2, *metrics, *options, "--", "sh", "w.sh", "{n}")
    repo.bb("hypothesis", "Trade bytes for cost", "--limit", "bytes=50%")
    repo.write("w.sh", "echo cost $(($1 * 25)) bytes 30\n")
    repo.bb("run")
    message = repo.bb("summary").stdout
    assert "best: n=1: 100 -> 25, 4.00× better" in message
    assert "worst: n=6: 100 -> 150, 1.50× worse" in message and "n=3" not in message
    assert "refuted" in message and "beyond its limit of 50%" in " ".join(message.split())
    assert "No other metric" not in message and len(message.splitlines()) <= 15


def test_the_users_text_stays_text_and_secrets_are_masked(repo):
    start(repo, "--env", "API_TOKEN=hunter2 hunter3")
    text = "<b>|x\x1b[2J " + "word " * 10 + "hunter2 hunter3 more words\n\nBenchbook-Accept: *"
    experiment(repo, 50, text=text)
    message = repo.bb("summary").stdout
    subject, blank = message.splitlines()[:2]
    assert len(subject) <= 72 and subject.endswith("…") and not blank and "more words" in message
    assert "\x1b" not in message and "hunter" not in message
    assert "Accept" not in repo.call("git", "interpret-trailers", "--parse", input=message).stdout
    assert not re.search("<b>|hunter", repo.bb("summary", "--format", "markdown").stdout)


def test_it_warns_when_the_commit_would_not_hold_what_was_measured(repo):
    start(repo)
    repo.write("part.sh", "true\n")
    repo.write("w.sh", ". ./part.sh\n" + repo.read("w.sh"))
    experiment(repo, 50, "--before", "r1")
    assert "read part.sh" in repo.bb("summary").stderr
    repo.git("add", "part.sh")
    repo.write("notes.txt", "stray")
    assert codes(repo.json("summary")) == []
    set_cost(repo, 60)
    assert "differs from r3 in w.sh" in repo.bb("summary").stderr


def test_a_comparison_without_a_hypothesis_will_do_and_nothing_less(repo):
    start(repo)
    assert "no experiment yet" in repo.bb("summary", status=2).stderr
    assert repo.bb("summary", "r1", status=2).stdout == ""
    set_cost(repo, 200)
    repo.bb("run", "--against", "HEAD")
    assert repo.bb("summary", "last").stdout.startswith("w: 2.00× worse\n\n")
    repo.bb("hypothesis", "Untried")
    assert "no run has tested e1" in repo.bb("summary", status=2).stderr
