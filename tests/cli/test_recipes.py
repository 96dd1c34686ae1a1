"""The CI recipes' own script lines, in checkouts shaped as each service makes them."""
import json
import shutil

import pytest

from services import BOT, GITHUB, GITHUB_MATRIX, GITLAB, GITLAB_PARALLEL, HOSTILE, RECIPES
from services import Runner, gitlab_allows, gitlab_lines

pytestmark = pytest.mark.once

ACCEPT = "\n\nBenchbook-Accept: words"


class Request:
    """A branch of three commits, behind a target that has changed the output meanwhile.

    The benchmark logs `TARGET BRANCH`, which tells what code each side had.
    """

    def __init__(self, repo, log, output="same", trailer=""):
        self.repo, self.log, self.runners = repo, log, 0
        command = f"echo $(cat target branch) >> {log}; cat target output"
        benchmarks = {"words": {"command": command, "shell": True}}
        repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": benchmarks}))
        self.change("An old one" + ACCEPT, target="fork", branch="without", output="same")
        self.fork = self.change("Fork here")
        self.stale = self.change("Meanwhile", target="stale")
        self.tip = self.change("Later", target="tip")
        repo.git("checkout", "-q", "-b", HOSTILE, self.fork)
        self.change(HOSTILE + trailer, branch="with", output=output)
        self.change("Second", notes="2")
        self.head = self.change("Third", notes="3")

    def change(self, message, **files):
        for name, word in files.items():
            self.repo.write(name, f"{word}\n")
        return self.repo.commit(message)

    def merged(self, base, method="merge"):
        self.repo.git("checkout", "-q", "--detach", base)
        if method == "rebase":
            self.repo.git("cherry-pick", f"{self.fork}..{self.head}")
            return self.repo.git("rev-parse", "HEAD")
        how = "--squash" if method == "squash" else "--no-ff"
        self.repo.git("merge", "-q", "--no-commit", how, self.head)
        return self.repo.commit(HOSTILE)

    def queued(self, method):
        """Behind another entry, whose acceptance is not ours."""
        self.repo.git("checkout", "-q", "--detach", self.tip)
        ahead = self.change("The entry ahead" + ACCEPT, target="ahead")
        return ahead, self.merged(ahead, method)

    def runner(self, sha, depth):
        self.runners += 1
        top = self.repo.path.parent
        remote = top / "remote.git"
        self.repo.git("init", "-q", "--bare", remote)
        refs = ["main", f"{self.head}:refs/pull/7/head", f"+{sha}:refs/pipelines/1"]
        self.repo.git("push", "-q", remote, *refs)
        self.last = Runner(top / f"runner{self.runners}", remote, sha, depth)
        return self.last

    def pull_request(self, runner=None, source="us/project", **context):
        event = {
            "number": 7,
            "title": HOSTILE,
            "head.ref": HOSTILE,
            "head.repo.full_name": source,
            "head.repo.fork": True,  # as for a fork's own branches too
            "base.sha": self.stale,
        }
        context |= {f"github.event.pull_request.{key}": value for key, value in event.items()}
        runner = runner or self.runner(self.merged(self.tip), 1)
        return runner.github("pull_request", "refs/pull/7/merge", context)

    def merge_queue(self, method):
        base, sha = self.queued(method)
        ref = f"refs/heads/gh-readonly-queue/pr-1-{HOSTILE}/pr-7-{base}"
        context = {"github.event.merge_group.base_sha": base}
        return self.runner(sha, 1).github("merge_group", ref, context)

    def pipeline(self, kind, method="merge", depth=2):
        if kind == "merge_train":
            base, sha = self.queued(method)
        else:
            base, sha = ("", self.head) if kind == "detached" else (self.tip, self.merged(self.tip))
        variables = {
            "EVENT_TYPE": kind,
            "TITLE": HOSTILE,
            "SOURCE_BRANCH_NAME": HOSTILE,
            "DIFF_BASE_SHA": self.fork,
            "TARGET_BRANCH_SHA": base,
            "SOURCE_BRANCH_SHA": base and self.head,
        }
        variables = {f"CI_MERGE_REQUEST_{name}": value for name, value in variables.items()}
        return self.runner(sha, depth).gitlab(variables)


# How the job is started, and the state of the target that both sides must have.
SHAPES = {
    "pull request": (Request.pull_request, "tip"),
    "queue, merged": (lambda request: request.merge_queue("merge"), "ahead"),
    "queue, rebased": (lambda request: request.merge_queue("rebase"), "ahead"),
    "queue, squashed": (lambda request: request.merge_queue("squash"), "ahead"),
    "merge request": (lambda request: request.pipeline("detached"), "fork"),
    "merge request, whole history": (lambda request: request.pipeline("detached", depth=0), "fork"),
    "merged results": (lambda request: request.pipeline("merged_result"), "tip"),
    "train, merged": (lambda request: request.pipeline("merge_train"), "ahead"),
    "train, rebased": (lambda request: request.pipeline("merge_train", "rebase"), "ahead"),
    "train, squashed": (lambda request: request.pipeline("merge_train", "squash"), "ahead"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_sides_differ_by_the_branch_alone(repo, log, shape):
    start, target = SHAPES[shape]
    request = Request(repo, log)
    assert start(request) == 0
    assert set(log.read_text().splitlines()) == {f"{target} without", f"{target} with"}
    assert "words" in request.last.report
    assert not (request.last.home / "ran").exists()


@pytest.mark.parametrize("shape", ["queue, squashed", "merged results", "train, squashed"])
def test_a_change_of_output_fails_though_other_commits_accepted_theirs(repo, log, shape):
    request = Request(repo, log, output="other")
    assert SHAPES[shape][0](request) == 1
    assert "output" in request.last.report


@pytest.mark.parametrize("shape", [name for name in SHAPES if "rebased" not in name])
def test_a_trailer_in_the_first_commit_of_the_branch_is_found(repo, log, shape):
    request = Request(repo, log, output="other", trailer=ACCEPT)
    assert SHAPES[shape][0](request) == 0
    assert "accepted" in request.last.report.lower()


def comment(number, author, body):
    return {"id": number, "user": {"login": author}, "body": body}


def test_our_comment_is_posted_on_failure_then_updated_and_no_other(repo, log):
    request = Request(repo, log, output="other")
    assert request.pull_request() == 1
    (first,) = request.last.comments
    assert request.last.report.strip() in first["body"]

    comments = [
        comment(0, "someone", "Looks good"),
        comment(1, BOT, "Coverage is 90%"),
        comment(2, BOT, first["body"]),
        comment(3, "someone", first["body"]),
        comment(4, BOT, "Quoted by another workflow: " + first["body"]),
    ]
    repo.git("checkout", "-q", HOSTILE)
    request.head = request.change("Mend it", output="same")
    runner = request.runner(request.merged(request.tip), 1)
    runner.comments = comments
    assert request.pull_request(runner) == 0
    assert [now["id"] for now in runner.comments if now not in comments] == [2]
    assert runner.report.strip() in runner.comments[2]["body"]


@pytest.fixture
def scripted(repo, log):
    """A pull request whose check is the given script, as only the steps around it matter."""
    request = Request(repo, log)
    runner = request.runner(request.merged(request.tip), 1)

    def run(check='echo passed >"$RUNNER_TEMP/check.md"', **context):
        runner.script("../bin/benchbook", check)
        return request.pull_request(runner, **context)

    return runner, run


def test_a_check_that_breaks_replaces_the_earlier_verdict(scripted):
    runner, run = scripted
    run()
    assert run('rm "$RUNNER_TEMP/check.md"; exit 3') == 3
    (only,) = runner.comments
    assert "could not be checked" in only["body"] and "passed" not in only["body"]


def test_each_job_of_a_matrix_has_its_own_comment(scripted):
    runner, run = scripted
    for index in (10, 1, 10):
        run(**{"strategy.job-index": index})
    assert len(runner.comments) == 2


def test_a_fork_gets_the_summary_and_no_comment(scripted):
    runner, run = scripted
    assert run(source="them/project") == 0
    assert (runner.report, runner.comments) == ("passed\n", [])


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_refused_comment_does_not_fail_the_job(scripted, method):
    runner, run = scripted
    runner.env["REFUSE"] = method
    assert run() == 0
    assert runner.comments == []


def test_a_long_report_is_cut_to_fit_a_comment(scripted):
    runner, run = scripted
    run("""yes '| größer | `id` $(id) |' | head -n 9000 >"$RUNNER_TEMP/check.md" """)
    (only,) = runner.comments
    assert "| größer | `id` $(id) |\n\n(cut short)" in only["body"]
    assert runner.report.count("\n") == 9000


def test_namespaces_are_asked_for_and_a_refusal_is_no_failure(scripted):
    runner, run = scripted
    runner.env["SUDO_STATUS"] = "1"
    assert run() == 0
    assert "apparmor_restrict_unprivileged_userns=0" in (runner.home / "sudo").read_text()


def test_without_a_base_gitlab_fails_rather_than_compare_head_with_itself(repo, log):
    request = Request(repo, log)
    assert request.runner(request.head, 2).gitlab({}) != 0
    assert not log.exists()


@pytest.mark.parametrize(
    "source, variables, has_tests, has_benchmarks",
    [
        ("merge_request_event", {"CI_OPEN_MERGE_REQUESTS": "us/project!7"}, True, True),
        ("push", {"CI_COMMIT_BRANCH": "a", "CI_OPEN_MERGE_REQUESTS": "us/project!7"}, False, False),
        ("push", {"CI_COMMIT_BRANCH": "main"}, True, False),
        ("push", {"CI_COMMIT_TAG": "v1"}, True, False),
        ("schedule", {"CI_COMMIT_BRANCH": "a", "CI_OPEN_MERGE_REQUESTS": "!7"}, True, False),
    ],
)
def test_no_gitlab_pipeline_lacks_the_tests(source, variables, has_tests, has_benchmarks):
    """A job without rules is in every pipeline that `workflow` allows."""
    variables = {"CI_PIPELINE_SOURCE": source, **variables}
    assert gitlab_allows(GITLAB["workflow"]["rules"], variables) == has_tests
    assert gitlab_allows(GITLAB["benchmarks"]["rules"], variables) == has_benchmarks


def on_github_matrix(request, shards):
    base, sha = request.queued("squash")
    event = ("merge_group", f"refs/heads/gh-readonly-queue/main/pr-7-{base}")
    context = {"github.event.merge_group.base_sha": base}
    jobs = GITHUB_MATRIX["jobs"]
    assert jobs["shard"]["strategy"] == {"fail-fast": False, "matrix": {"shard": [1, 2, 3, 4]}}
    for index in shards:
        own = {**context, "matrix.shard": index}
        request.runner(sha, 1).github(*event, own, GITHUB_MATRIX, "shard")
    assert jobs["benchmarks"]["if"] == "${{ always() }}"
    return request.runner(sha, 1).github(*event, context, GITHUB_MATRIX)


def on_gitlab_parallel(request, shards):
    base, sha = request.queued("squash")
    variables = {
        "CI_MERGE_REQUEST_EVENT_TYPE": "merge_train",
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": base,
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": request.head,
    }
    assert GITLAB_PARALLEL["benchmark-shards"]["parallel"] == 4
    for index in shards:
        own = {**variables, "CI_NODE_INDEX": str(index)}
        request.runner(sha, 2).gitlab(own, GITLAB_PARALLEL, "benchmark-shards")
    assert GITLAB_PARALLEL["benchmarks"]["rules"][0]["when"] == "always"
    return request.runner(sha, 2).gitlab(variables, GITLAB_PARALLEL)


@pytest.mark.parametrize("service", [on_github_matrix, on_gitlab_parallel])
@pytest.mark.parametrize(
    "trailer, shards, status, words",
    [
        (ACCEPT, [1, 2, 3, 4], 0, "in 4 shards: 1 accepted"),
        ("", [1], 1, "shards 2, 3, 4 of 4 are missing"),
        ("", [], 2, "of 4 are missing"),
    ],
    ids=["all", "one", "none"],
)
def test_the_last_job_judges_every_shard(repo, log, service, trailer, shards, status, words):
    request = Request(repo, log, output="other", trailer=trailer)
    assert service(request, shards) == status
    assert words in request.last.report
    assert not shards or set(log.read_text().splitlines()) == {"ahead without", "ahead with"}


def test_the_split_recipes_have_the_other_steps_of_the_plain_ones():
    plain = GITHUB["jobs"]["benchmarks"]["steps"]
    assert GITHUB_MATRIX["jobs"]["shard"]["steps"][:4] == plain[:4]
    assert GITHUB_MATRIX["jobs"]["benchmarks"]["steps"][-2:] == plain[-2:]
    assert GITLAB_PARALLEL["workflow"] == GITLAB["workflow"]
    assert GITLAB_PARALLEL[".benchbook"]["before_script"] == GITLAB["benchmarks"]["before_script"]


@pytest.mark.parametrize("workflow", [GITHUB, GITHUB_MATRIX])
def test_github_pastes_nothing_into_a_script(workflow):
    scripts = [step.get("run", "") for job in workflow["jobs"].values() for step in job["steps"]]
    assert [script for script in scripts if "${{" in script] == []


def test_shellcheck_passes_the_gitlab_jobs(folder):
    for job in (
        GITLAB["benchmarks"],
        *map(GITLAB_PARALLEL.get, ["benchmark-shards", "benchmarks"]),
    ):
        lines = job.get("before_script", []) + job["script"] + job.get("after_script", [])
        folder.call("shellcheck", "--shell=sh", "-", input="\n".join(gitlab_lines(lines)))


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_passes_the_github_recipes(folder):
    folder.call(shutil.which("actionlint"), *RECIPES.glob("github-*.yml"))
