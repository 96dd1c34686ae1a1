"""Stand-ins for GitHub and GitLab, which run the script lines of the recipes in contrib/ci."""
import functools
import json
import re

import yaml

from harness import BENCHBOOK, ROOT, Project

RECIPES = ROOT / "contrib" / "ci"
GITHUB, GITLAB = (
    yaml.safe_load((RECIPES / name).read_text()) for name in ("github-actions.yml", "gitlab-ci.yml")
)
BOT = "github-actions[bot]"
# Runs if a shell ever reads it, and is still a legal name for a branch.
HOSTILE = "x$(touch${IFS}$HOME/ran)`touch${IFS}$HOME/ran`'\";"

# `gh api` for the comments of pull request 7, two to a page.
GH = """#!/usr/bin/python3 -S
import argparse, json, os, subprocess, sys
parser = argparse.ArgumentParser()
for name in ("api", "path", "--jq", "--method", "--raw-field"):
    parser.add_argument(name)
for name in ("--paginate", "--silent"):
    parser.add_argument(name, action="store_true")
call = parser.parse_args()
store = os.environ["HOME"] + "/comments"
comments = json.load(open(store))
path = call.path.removeprefix("repos/us/project/issues/")
method = call.method or "GET"
if method == os.environ.get("REFUSE") or not os.environ.get("GH_TOKEN"):
    sys.exit("HTTP 403")
if (method, path) == ("GET", "7/comments"):
    for at in range(0, len(comments) if call.paginate else 1, 2):
        page = json.dumps(comments[at : at + 2])
        subprocess.run(["jq", "-r", call.jq], input=page, text=True, check=True)
    sys.exit()
key, body = call.raw_field.split("=", 1)
assert key == "body" and len(body.encode().decode()) <= 65536
if (method, path) == ("POST", "7/comments"):
    comments.append({"id": len(comments), "user": {"login": "github-actions[bot]"}, "body": body})
else:
    assert method == "PATCH"
    comments[int(path.removeprefix("comments/"))]["body"] = body
json.dump(comments, open(store, "w"))
"""


def evaluate(expression, values):
    """What the recipes use of both services' expressions. An unknown name is empty."""
    words = {"&&": "and", "||": "or", "!": "not", "==": "==", "cancelled()": "False"}
    tokens = re.findall(r"""'[^']*'|"[^"]*"|&&|\|\||==|!|[^\s!]+""", expression)
    python = (words.get(t) or (t if t[0] in "'\"" else repr(values.get(t, ""))) for t in tokens)
    return eval(" ".join(python))


def expand(text, values):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(evaluate(found[1], values)), text)


def gitlab_allows(rules, variables):
    values = {f"${name}": value for name, value in variables.items()}
    matching = (rule for rule in rules if "if" not in rule or evaluate(rule["if"], values))
    return next(matching, {"when": "never"}).get("when") != "never"


class Runner(Project):
    """A fresh machine, with benchbook installed and `sha` checked out from the bare `remote`."""

    def __init__(self, top, remote, sha, depth):
        super().__init__(top / "checkout", top / "home")
        self.sha = sha
        self.env = {k: v for k, v in self.env.items() if not k.endswith(("_NAME", "_EMAIL"))}
        self.env["PATH"] = f"{top}/bin:{self.env['PATH']}"
        # The tests' changes show in the output, so that no verdict hangs on a time.
        self.script("../bin/benchbook", f'exec {BENCHBOOK} "$@" -n 6 --max-slowdown 100000%')
        self.script("../bin/sudo", 'echo "$@" >>"$HOME/sudo"; exit "${SUDO_STATUS:-0}"')
        self.write("../bin/gh", GH).chmod(0o755)
        self.comments = []
        self.git("init", "-q")
        self.git("remote", "add", "origin", remote.as_uri())
        self.git(
            "fetch", "-q", "--no-tags", *([f"--depth={depth}"] if depth else []), "origin", sha
        )
        self.git("checkout", "-q", "--detach", sha)
        self.bash = functools.partial(self.call, "bash", "-eo", "pipefail", "-c", status=None)

    def github(self, event, ref, context):
        """Runs the job but for its installation, and gives the status of its first failure."""
        assert event in GITHUB[True]  # as YAML 1.1 reads `on`
        assert GITHUB["defaults"]["run"]["shell"] == "bash"
        ((name, job),) = GITHUB["jobs"].items()
        values = {
            "github.event_name": event,
            "github.repository": "us/project",
            "github.workflow": GITHUB["name"],
            "github.job": name,
            "github.token": "token",
            "strategy.job-index": 0,
            **context,
        }
        variables = {
            "GITHUB_SHA": self.sha,
            "GITHUB_REF": ref,
            "GITHUB_REPOSITORY": "us/project",
            "GITHUB_SERVER_URL": "https://example.org",
            "GITHUB_RUN_ID": "1",
            "GITHUB_STEP_SUMMARY": str(self.home / "summary"),
            "RUNNER_TEMP": str(self.home),
        }
        (self.home / "comments").write_text(json.dumps(self.comments))
        status = 0
        for step in job["steps"]:
            condition = step.get("if", "'always'").strip("${} ")
            wanted = evaluate(condition, values) and (not status or "cancelled()" in condition)
            if wanted and "run" in step and step["name"] != "Install benchbook":
                own = {key: expand(text, values) for key, text in step.get("env", {}).items()}
                done = self.bash(expand(step["run"], values), env={**variables, **own})
                print(step["name"], done.returncode, done.stdout, done.stderr)
                status = status or (0 if step.get("continue-on-error") else done.returncode)
        self.comments = json.loads((self.home / "comments").read_text())
        self.report = (self.home / "summary").read_text()
        return status

    def gitlab(self, variables):
        """Runs the job's `script`, and gives its status."""
        variables = {
            "CI_PIPELINE_SOURCE": "merge_request_event",
            "CI_COMMIT_SHA": self.sha,
            **variables,
        }
        job = GITLAB["benchmarks"]
        assert gitlab_allows(job["rules"], variables)
        done = self.bash("\n".join(job["script"]), env=variables)
        print(done.stdout, done.stderr)
        (page,) = (self.path / name for name in job["artifacts"]["paths"])
        self.report = page.read_text() if page.exists() else None
        return done.returncode
